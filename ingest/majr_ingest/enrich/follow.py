"""The job that keeps an index of the user's own enriched, until it is stopped."""

import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar

from majr_catalog.engine.foreign.changes import ChangeFeed, Shard
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.errors import EXPECTED, CancelledError, EngineError, InputError, explain
from majr_catalog.state.job_outcomes import dismiss_failures, failed_jobs
from majr_catalog.state.jobs import active_jobs
from majr_catalog.wording import counted, for_operator
from majr_ingest.enrich.checks import check_enrichable
from majr_ingest.enrich.enrich import Enrich, report_of
from majr_ingest.enrich.fields import plan_in_place
from majr_ingest.enrich.preflight import UnwritableError, check_enriching
from majr_ingest.enrich.reports import EnrichReport
from majr_ingest.indexing.plan import Plan, trained_topics
from majr_ingest.indexing.workers import SMALL_JOB, local_pool
from majr_ingest.jobs.records import Notes
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")

_LONGEST_SETBACK = 60
# The note that has the engine's ids of the indexes that a job follows, each with its key.
_FOLLOWED = "followed indexes"


@dataclass(frozen=True)
class Follow(Enrich):
    """An enrichment that looks for new and edited documents every `interval` seconds."""

    kind: ClassVar[str] = "enrich-follow"

    interval: float = 2

    def run(self, job: Job) -> EnrichReport:
        """Follow the index until Ctrl-C or SIGTERM, which are this job's normal end."""
        job.report(f"Checking {self.index}")
        follower = _Follower(self, job)
        # This job may never end, so its start is what makes up for an earlier one that failed or was killed.
        for earlier in failed_jobs(job.state, job.settings.index):
            if earlier.kind == self.kind:
                dismiss_failures(job.state, earlier.id)
        with suppress(KeyboardInterrupt):
            log.info("Following %s. To stop: Ctrl-C, or `majr jobs cancel %d`.", self.index, job.number)
            while True:
                follower.do_round()
                follower.stale.index.engine.pause(self.interval)
        job.shortfall = next(iter(follower.stale.problems), "")
        return report_of(follower.stale)


def check_not_followed(job: Job, index: ForeignIndex, key: str) -> None:
    """Refuse an index that another job of the home follows, since each job would undo the other's writes."""
    wanted = set(_places(index, key))
    for other in active_jobs(job.state):
        if other.id != job.number and wanted & set(Notes(job.state, other.id).get(_FOLLOWED, list[str]) or ()):
            step = for_operator(f"Stop it first: majr jobs cancel {other.id}")
            raise InputError(f"Job {other.id} keeps {key!r} in {index.name!r} up to date. {step}")


def _places(index: ForeignIndex, key: str) -> list[str]:
    return [f"{definition.settings['index.uuid']} {key}" for definition in index.definitions.values()]


@dataclass(frozen=True)
class _Setback:
    """An index has failed. It is tried again at the time `until`, or as soon as it has another definition."""

    definition: Definition
    seconds: float
    until: float


class _Follower:
    """The state that a following job keeps between its rounds. Only what is wrong at the start is an error."""

    def __init__(self, task: Follow, job: Job) -> None:
        self._task = task
        self._job = job
        self._index = index = task.checked_index(job.settings)
        index.engine.waits_for_ever = True
        self._claimed: list[str] = []
        self._claim()
        self._feed = ChangeFeed(index)
        self._feed.check_access()
        index.refresh()
        index.count()
        self._plan_in_use = self._current_plan()
        self.stale = task.selection(index, task.plan(job), job.errors.add)
        preflight = check_enriching(self.stale, index.parts())
        preflight.add_mappings(self.stale)
        # The definitions with which indexes were found writable.
        self._checked = {definition.name: definition for definition in preflight.writable}
        self._setbacks: dict[str, _Setback] = {}
        self._is_first_round = True
        self._last_error = ""

    def do_round(self) -> None:
        """Enrich what has been written since the last round. After an error, the next round tries again."""
        before = self.stale.counts["written"]
        try:
            self._renew_plan()
            changed = self._feed.changed_shards()
            if changed and not self._is_first_round:
                self._reload()
            self._is_first_round = False
            self._try_indexes(changed)
            self._job.report(f"Following {self._task.index}", None, self.stale.counts["written"])
            self._last_error = ""
        except CancelledError:
            raise
        except EXPECTED as error:
            if explain(error) != self._last_error:
                log.warning("%s majr keeps trying.", explain(error))
            self._last_error = explain(error)
        if written := self.stale.counts["written"] - before:
            log.info("Enriched %s.", counted(written, "document"))

    def _current_plan(self) -> Plan:
        return plan_in_place(self._job.settings, self._task.choice, trained_topics(self._job.state))

    def _renew_plan(self) -> None:
        if (current := self._current_plan()) != self._plan_in_use:
            self.stale.plan, self._plan_in_use = self._task.plan(self._job), current
            self._feed = ChangeFeed(self._index)
            self._checked.clear()
            log.info("The home's topics, vocabulary or model have changed, so every document is enriched again.")

    def _reload(self) -> None:
        """Read the indexes' definitions again, and forget those that are gone."""
        self._index.reload()
        present = self._index.definitions
        self._checked = {name: one for name, one in self._checked.items() if one == present.get(name)}
        self._setbacks = {name: one for name, one in self._setbacks.items() if one.definition == present.get(name)}
        self._feed.forget_all_but(present)
        self._claim()

    def _claim(self) -> None:
        if (places := _places(self._index, self._task.key)) != self._claimed:
            with self._job.state.transaction():
                check_not_followed(self._job, self._index, self._task.key)
                self._job.notes.put(_FOLLOWED, places)
            self._claimed = places

    def _try_indexes(self, changed: Mapping[str, Sequence[Shard]]) -> None:
        """Enrich each index's changes. One that fails is left for longer each time, and the others go on."""
        # Workers end with the round, so that a job which only waits holds none.
        with self._job.resources:
            for name, definition in self._index.definitions.items():
                setback = self._setbacks.get(name)
                if name not in changed or (setback and time.monotonic() < setback.until):
                    continue
                try:
                    self._enrich(definition, changed[name])
                    self._setbacks.pop(name, None)
                except CancelledError:
                    raise
                except EXPECTED as error:
                    self._note_setback(definition, setback, error)

    def _note_setback(self, definition: Definition, earlier: _Setback | None, error: Exception) -> None:
        seconds = min(2 * earlier.seconds, _LONGEST_SETBACK) if earlier else self._task.interval
        self._setbacks[definition.name] = _Setback(definition, seconds, time.monotonic() + seconds)
        self._checked.pop(definition.name, None)
        # One failure of the engine, such as a scroll that a restart has lost, needs nobody's attention.
        if earlier or not isinstance(error, EngineError):
            cause = error.causes if isinstance(error, UnwritableError) else explain(error)
            warning = f"{definition.name!r} is not being enriched, and majr keeps trying. {cause}"
            if warning not in self.stale.warnings:
                self._job.errors.add(warning)
            self.stale.warn(warning)

    def _enrich(self, definition: Definition, shards: Sequence[Shard]) -> None:
        whole = self._index.unfiltered(definition.name)
        # Every write up to the shards' checkpoints is searchable after this.
        whole.refresh()
        parts = {shard: self._feed.changes(shard) for shard in shards}
        is_read = definition.name in self._checked or self._prepare(definition, list(parts.values()))
        before = self.stale.counts["written"]
        total = sum(part.count() for part in parts.values())
        if total < SMALL_JOB:
            rewriter = self._task.rewriter(self._job, self.stale, local_pool(self._job, 1, total), 0)
        else:
            rewriter = self._task.rewriter(self._job, self.stale, self._task.pool(self._job, total), total)
        for shard, part in parts.items():
            # A document that is edited meanwhile is among the next round's changes.
            for written in rewriter.rewrite(part) if is_read else ():
                self._feed.skip_own_writes(shard, written.seq_nos)
            self._feed.mark_read(shard)
        if self.stale.counts["written"] > before:
            whole.refresh()

    def _prepare(self, definition: Definition, parts: Sequence[ForeignIndex]) -> bool:
        """Check an index that is new or has changed, add majr's mapping to it, and say whether it is to be read."""
        check_enrichable(definition, self._task.key, self._task.keep_versions)
        preflight = check_enriching(self.stale, {definition.name: parts}, is_recheck=True)
        preflight.add_mappings(self.stale)
        self._checked |= {one.name: one for one in preflight.writable}
        return not preflight.left_out
