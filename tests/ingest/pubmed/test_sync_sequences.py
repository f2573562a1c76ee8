"""`majr sync` after any sequence of NLM's files, against a plain model: apply the year's files in their order."""

from contextlib import ExitStack, suppress
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import run_task
from majr_ingest.pubmed.sync import Sync
from majr_ingest.transfer import ServiceError
from tests.support.engine import documents, own_index
from tests.support.ncbi import WEB_PAGE
from tests.support.records import deletion, record

# Few values, so that the same record often comes again. Only B has an abstract, which A must not inherit.
CONTENTS = st.tuples(st.sampled_from("AB"), st.sampled_from(["2021-01-01", "2021-01-01", "2022-02-02"]))
KEYS = st.sampled_from([(1, 1), (1, 2), (2, 1), (3, 1)])
BASELINE_FILES = st.dictionaries(KEYS, CONTENTS, max_size=2)
UPDATE_FILES = st.dictionaries(KEYS, CONTENTS | st.none(), min_size=1, max_size=3)
STATES = st.sampled_from(["whole", "whole", "whole", "late", "late", "no sum", "cut"])
# A number is the step of progress at which the sync is interrupted.
TROUBLES = st.sampled_from([None, None, "limit", "maintenance", "reload"]) | st.none() | st.integers(1, 20)


def xml_of(key, content):
    if content is None:
        return deletion(key[0]).replace("<PMID>", f'<PMID Version="{key[1]}">')
    title, revised = content
    return record(
        key[0], f"{title} {key[1]} {revised}", "Text." if title == "B" else "", version=key[1], revised=revised
    )


def pubmed_after(files):
    """Each PMID's title and whether it has an abstract, in its highest version."""
    held = {key: content for file in files for key, content in file.items()}
    return {
        str(pmid): (f"{content[0]} {version} {content[1]}", content[0] == "B")
        for (pmid, version), content in sorted(held.items())
        if content
    }


class Nlm(RuleBasedStateMachine):
    """`files` are the year's, of which the first `baseline` are its baseline. `states` says how each is served."""

    def __init__(self, ncbi, new_home):
        super().__init__()
        self.ncbi, self.stack = ncbi, ExitStack()
        self.home = self.stack.enter_context(new_home())
        self.year, self.baseline, self.files, self.states = 24, 0, [], []
        self.indexed, self.from_last_year = {}, set()
        ncbi.files = {}

    def teardown(self):
        self.stack.close()

    def serve(self, place, state):
        folder, name = (
            "baseline" if place < self.baseline else "updatefiles",
            f"pubmed{self.year}n{place + 1:04}.xml.gz",
        )
        self.states[place], path = state, f"/{folder}/{name}"
        if state != "late":
            self.ncbi.publish(folder, name, *(xml_of(*entry) for entry in self.files[place].items()))
        if state == "no sum":
            del self.ncbi.files[f"{path}.md5"]
        if state == "cut":
            self.ncbi.files[path] = self.ncbi.files[path][:30]

    def start_year(self, files):
        self.year, self.baseline, self.from_last_year = self.year + 1, len(files), set(self.indexed)
        self.files, self.states = [], []
        self.add(files)

    def add(self, files):
        for file, state in files:
            self.from_last_year -= {str(pmid) for (pmid, _), content in file.items() if content is None}
            self.files.append(file)
            self.states.append(state)
            self.serve(len(self.files) - 1, state)

    @initialize(first=BASELINE_FILES)
    def first_year(self, first):
        self.start_year([({(4, 1): ("A", "2021-01-01"), **first}, "whole")])
        self.sync(None)

    @rule(files=st.lists(st.tuples(BASELINE_FILES, STATES), min_size=1, max_size=3), trouble=TROUBLES)
    def new_year(self, files, trouble):
        """In some years the last year's updates stay in their folder."""
        self.ncbi.files = {path: one for path, one in self.ncbi.files.items() if self.year % 2 and "/update" in path}
        self.start_year(files)
        self.sync(trouble)

    @rule(files=st.lists(st.tuples(UPDATE_FILES, STATES), min_size=1, max_size=3), trouble=TROUBLES)
    def update(self, files, trouble):
        self.add(files)
        self.sync(trouble)

    @rule(key=KEYS, contents=st.lists(CONTENTS | st.none(), min_size=2, max_size=2, unique=True))
    def overtake_a_file(self, key, contents):
        self.add([({key: contents[0]}, "late"), ({key: contents[1]}, "whole")])
        self.sync(None)
        self.complete_the_files()

    @rule(data=st.data(), trouble=TROUBLES)
    def publish_again(self, data, trouble):
        place = data.draw(st.integers(0, len(self.files) - 1))
        file = data.draw(BASELINE_FILES if place < self.baseline else UPDATE_FILES)
        self.from_last_year -= {str(pmid) for pmid, _ in (*file, *self.files[place])}
        self.files[place] = file
        self.serve(place, "whole")
        self.sync(trouble)

    @precondition(lambda self: set(self.states) != {"whole"})
    @rule()
    def complete_the_files(self):
        for place in range(len(self.files)):
            self.serve(place, "whole")
        self.sync(None)

    def sync(self, trouble):
        report = self.run(trouble)
        self.indexed = {key: (one["title"], bool(one.get("abstract"))) for key, one in documents(self.home).items()}
        listed = [place for place, state in enumerate(self.states) if state != "late"]
        has_gap = listed != list(range(len(listed)))
        has_end = len(listed) > self.baseline and not has_gap
        if report and not (report.rejected or report.waiting):
            assert trouble != "maintenance"
            assert not has_gap
            assert self.indexed == pubmed_after(self.files[: len(listed)])
        else:
            assert trouble not in (None, "reload") or not has_end or {"no sum", "cut"} & {*self.states}
        if has_end:
            self.from_last_year = set()
        assert self.from_last_year <= self.indexed.keys()

    def run(self, trouble):
        steps = count(1)

        def watch(progress):
            if next(steps) == trouble:
                raise KeyboardInterrupt

        again = {"reload": (f"pubmed{self.year}n0001",)} if trouble == "reload" and self.states[0] != "late" else {}
        task = Sync(limit=1 if trouble == "limit" else None, choice=Choice("frequency"), workers=1, **again)
        self.ncbi.faults[""] = [None, *[WEB_PAGE] * 7] if trouble == "maintenance" else []
        with suppress(ServiceError, KeyboardInterrupt):
            return run_task(self.home, task, watch)


def test_a_sync_that_succeeds_leaves_what_pubmed_has_and_none_prunes_early(ncbi, cluster_url, tmp_path_factory):
    run_state_machine_as_test(
        lambda: Nlm(ncbi, lambda: own_index(tmp_path_factory.mktemp("home"), cluster_url)),
        settings=settings(
            max_examples=4, stateful_step_count=10, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
        ),
    )
