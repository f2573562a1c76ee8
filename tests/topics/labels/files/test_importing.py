"""What an import does to a topic's labels, what it says of that, and what an export carries."""

import csv
import io
import json

import pytest

from majr_catalog.errors import EngineError, InputError
from majr_catalog.library.decisions import merge, undo
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Section
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.files.importing import ImportChoices, ImportPlan, StalePreviewError
from majr_topics.labels.files.imports import list_imports, undo_import
from majr_topics.labels.files.reading import read_label_file
from majr_topics.labels.judging import give_labels
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label
from tests.support.label_files import label_home


@pytest.fixture(scope="module")
def home(tmp_path_factory, cluster_url):
    with label_home(tmp_path_factory.mktemp("imports"), cluster_url) as made:
        yield made


@pytest.fixture
def settings(home, monkeypatch):
    """The shared home, which commands use too."""
    for name in ("home", "url", "index"):
        monkeypatch.setenv(f"MAJR_{name.upper()}", str(getattr(home.settings, name)))
    return home.settings


@pytest.fixture
def screened(home):
    """A topic in which Me has screened two articles, with notes, and Bo one of them."""
    topic = home.topic(collections=("pubmed",))
    labels = [("1", "relevant", "Me", "Good\ntrial"), ("2", "irrelevant", "Me", "Mice"), ("1", "relevant", "Bo", "Yes")]
    give_labels(home.state, topic, [Label(*one, "screening") for one in labels])
    return topic


def test_the_same_verdicts_without_notes_change_nothing(home, screened):
    before = home.standing(screened)
    report = home.plan("pmid,included,notes\n1,1,\n2,0,\n", screened).carry_out()
    assert (home.standing(screened), report.number, report.unchanged) == (before, None, 2)


def test_a_preview_stores_nothing_and_says_what_the_import_then_does(home, screened):
    before = home.standing(screened)
    text = f"pmid,majr_id,included,tags\n1,,1,rct\n2,,1,\n3,,maybe,\n,{home.poster},0,\n77,,1,\n4,,,\n"
    plan = home.plan(text, screened)
    preview = plan.preview()
    assert home.standing(screened) == before
    assert dict(preview.counts()) == {
        "New labels": 2,
        "Labels or notes that change": 1,
        "Labels that differ from those given on the site": 1,
        "Articles outside the pool": 1,
        "Rows that match no article": 1,
        "Rows with no label": 1,
    }
    assert preview.summary() == "Would label 4. The topic would then have 2 relevant and 1 irrelevant, with 1 maybe."
    report = plan.carry_out(preview.fingerprint)
    assert report.summary() == "Labelled 4. The topic now has 2 relevant and 1 irrelevant, with 1 maybe."
    assert home.standing(screened) == before | {
        ("1", "Me"): ("relevant", "Good\ntrial\nTags: rct"),
        ("2", "Me"): ("relevant", "Mice"),
        ("3", "Me"): ("maybe", ""),
        (home.poster, "Me"): ("irrelevant", ""),
    }
    undo_import(home.state, screened, report.number, "Me")
    assert home.standing(screened) == before


@pytest.mark.parametrize(
    ("since", "row", "effect"),
    [
        ([], "2,1,,", "overturns"),
        ([], "2,0,Rats,", "overturns"),
        ([], "2,0,Mice and rats,", "changed"),
        ([], "2,1,,2001-01-01", "outdated"),
        ([], "2,1,,2999-01-01", "changed"),
        ([Label("2", "none", "Me")], "2,0,,", "overturns"),
        ([Label("2", "irrelevant", "Me", "Mice. Tagged", "import")], "2,1,,", "overturns"),
        ([Label("2", "maybe", "Me", source="import")], "2,1,,", "changed"),
        ([Label("3", "skip", "Me", source="screening")], "3,1,,", "changed"),
        ([Label("3", "irrelevant", "Bo", source="settlement")], "3,1,,", "overturns"),
        ([Label("3", "irrelevant", "Bo", source="settlement")], "3,0,,", "new"),
    ],
)
def test_a_label_from_the_site_can_be_kept_against_one_that_may_be_older(home, screened, since, row, effect):
    give_labels(home.state, screened, since)
    report = home.plan(f"pmid,label,note,asreview_time\n{row}\n", screened, keeps_site_labels=True).carry_out()
    assert [one.effect for one in report.labels] == [effect]
    assert (report.number is not None) == (effect in ("new", "changed"))


def test_a_preview_that_has_gone_stale_imports_nothing(home, screened):
    plan = home.plan("pmid,label\n3,1\n", screened)
    fingerprint = plan.preview().fingerprint
    give_labels(home.state, screened, [Label("2", "maybe", "Me")])
    assert plan.preview().fingerprint == fingerprint
    give_labels(home.state, screened, [Label("3", "irrelevant", "Me")])
    with pytest.raises(StalePreviewError):
        plan.carry_out(fingerprint)
    assert list_imports(home.state, screened) == []


def test_a_file_with_times_can_be_imported_again_after_its_undo(home):
    topic, text = home.topic(), "pmid,label,asreview_time\n1,1,2020-01-01\n"
    undo_import(home.state, topic, home.plan(text, topic).carry_out().number, "Me")
    assert home.take(text, topic)[0]["1"].outcome == "relevant"


def test_a_name_in_the_file_can_be_ones_own_or_be_left_out(home):
    topic, text = home.topic(), "pmid,label,reviewer\n1,1,Mel Smith\n2,0,MEL SMITH\n2,1,Bo\n3,1,Cy\n"
    home.plan(text, topic, own_names=["mel smith"], left_out=["Bo"]).carry_out()
    assert home.standing(topic).keys() == {("1", "Me"), ("2", "Me"), ("3", "Cy")}
    with pytest.raises(InputError, match=r"names no reviewer 'Mel'\. Its reviewers are 'Mel Smith', 'Bo', 'Cy'"):
        home.plan(text, topic, own_names=["Mel"])


def test_two_rows_on_one_article_keep_both_notes(home):
    topic = home.topic()
    home.take("pmid,doi,label,note\n1,,1,From PubMed\n,10.1000/one,1,From Embase\n", topic)
    assert home.standing(topic) == {("1", "Me"): ("relevant", "From PubMed\nFrom Embase")}


def test_a_label_stays_with_the_record_that_its_row_names_when_a_merge_is_undone(tmp_path):
    def no_engine():
        raise EngineError("Stopped.")

    poster = Article(title="A poster on moss", doi="10.1000/poster", journal="Posters")
    trial = Article(pmid="9", title="Moss for blisters in hikers", journal="Trails", abstract=(Section("A trial."),))
    (path := tmp_path / "labels.csv").write_text("doi,label\n10.1000/poster,0\n")
    with State(tmp_path) as state, Library(tmp_path) as library:
        library.store([trial, poster], "pool", "")
        topic, apart = create_topic(state, "Moss"), library.find(poster)
        merge(library, "9", apart)
        ImportPlan(state, topic, read_label_file(path, "Me"), ImportChoices("Me"), no_engine).carry_out()
        assert read_decisions(state, topic).keys() == {"9"}
        undo(library, "9")
        assert read_decisions(state, topic).keys() == {apart} != {"9"}


def test_a_file_of_another_topic_gets_a_warning(home, screened):
    other = home.topic(query="reply")
    plan = home.plan(home.export(screened, "csv", "labelled"), other, pool_only=True)
    assert [one.partition(". Is ")[0] for one in plan.preview().warnings] == [
        f"The file was exported from the topic {screened.id!r}",
        "2 of the file's 2 articles are not in the pool",
    ]
    assert (plan.carry_out().left_outside, home.standing(other)) == (2, {})
    assert home.plan(home.export(screened, "ris"), screened).preview().warnings == ()


def test_a_preview_tells_nothing_of_a_label_that_is_hidden(home):
    def previews(verdict):
        topic = home.topic(reviews=2)
        give_labels(home.state, topic, [Label("1", verdict, "Bo", verdict)])
        texts = ("pmid,label,reviewer\n1,1,Bo\n", "pmid,label\n1,1\n")
        return [home.plan(text, topic, viewer="Me").preview() for text in texts]

    assert previews("relevant") == previews("irrelevant")


@pytest.fixture
def unfinished(home):
    """A topic with two reviewers, in which one article is maybe, one disputed and one waiting."""
    topic = home.topic(reviews=2, collections=("pubmed",))
    labels = [("1", "maybe", "A"), ("1", "relevant", "B"), ("2", "relevant", "A"), ("2", "irrelevant", "B")]
    give_labels(home.state, topic, [*(Label(*one) for one in labels), Label("3", "relevant", "A", "one\ntwo")])
    return topic


def test_an_export_takes_no_open_question_as_final_and_leaves_none_out_of_the_relevant_ones(home, unfinished):
    rows = csv.DictReader(io.StringIO(home.export(unfinished, "csv", "relevant")))
    assert [(row["pmid"], row["asreview_label"], row["majr_status"], row["asreview_note"]) for row in rows] == [
        *(("1", "", "maybe", ""), ("2", "", "disputed", ""), ("3", "", "waiting", "one\ntwo"))
    ]


def test_a_label_typed_into_an_export_is_the_second_opinion_or_the_settlement(home, unfinished):
    rows = list(csv.DictReader(io.StringIO(home.export(unfinished, "csv"))))
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(row | {"asreview_label": "0"} for row in rows)
    decisions = home.take(text.getvalue(), unfinished)[0]
    assert [(decisions[one].outcome, decisions[one].settlement.reviewer) for one in "12"] == [("irrelevant", "Me")] * 2
    assert [(one.reviewer, one.verdict) for one in decisions["3"].votes] == [("A", "relevant"), ("Me", "irrelevant")]


def test_an_export_for_one_reviewer_is_blind(majr, unfinished):
    result = majr("topic", "export", unfinished.id, "--reviewer", "b")
    (row,) = (row for row in csv.DictReader(io.StringIO(result.stdout)) if row["pmid"] == "3")
    assert (row["majr_status"], row["majr_labels"], row["asreview_note"]) == ("waiting", "", "")
    assert "left out for 1 article that you have yet to judge" in result.stderr


def test_the_command_line_tries_imports_lists_and_undoes(home, majr, screened, tmp_path):
    before, file = home.standing(screened), tmp_path / "mine.csv"
    file.write_text("PMID,Year,Included,Final included\n2,2020,0,1\n3,2021,1,0\n")
    label = ("topic", "label", screened.id, file, "--reviewer", "Me")
    asked = majr(*label)
    assert (asked.exit_code, "'Included', 'Final included'. Name the one" in asked.stderr) == (1, True)
    tried = majr(*label, "--label-column", "final included", "--dry-run")
    assert tried.stdout.splitlines()[1:3] == [
        "Columns read: 'PMID' (the PMID), 'Final included' (the label).",
        "Columns not read: 'Year', 'Included'.",
    ]
    assert "Article 2, Me: irrelevant ('Mice') to relevant ('Mice')" in tried.stdout
    assert home.standing(screened) == before
    done = majr(*label, "--label-column", "Final included", "--json")
    report = json.loads(done.stdout)
    assert (done.exit_code, report["changed"], "replaced 1 label given on the site" in done.stderr) == (0, 2, True)
    for _ in range(2):
        assert "2 labels from mine.csv is undone" in majr("topic", "undo-import", screened.id, report["number"]).stdout
    assert majr("topic", "imports", screened.id).stdout.split("\t")[2:] == ["Me", "2 labels, undone", "mine.csv\n"]
    assert home.standing(screened) == before


def test_labels_by_pmid_need_no_index(home, majr, monkeypatch):
    topic = home.topic()
    monkeypatch.setenv("MAJR_INDEX", "not-made")
    result = majr("topic", "label", topic.id, "--maybe", "3")
    assert (result.exit_code, "could not be checked against the pool" in result.stderr) == (0, True)
    assert read_decisions(home.state, topic)["3"].outcome == "maybe"
