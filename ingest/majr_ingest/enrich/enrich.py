"""The job that adds majr's fields to an index of the user's own."""

import math
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from typing import ClassVar

import msgspec

from majr_catalog.batches import batches
from majr_catalog.engine.foreign.index import PAGE, Address, ForeignIndex
from majr_catalog.engine.foreign.writes import Write, write
from majr_catalog.home.settings import Settings
from majr_catalog.state.jobs import Progress
from majr_catalog.state.store import State
from majr_ingest.enrich import checks
from majr_ingest.enrich.fields import (
    DEFAULT_KEY,
    Enrichment,
    checked_key,
    enrich_batch,
    enrich_in_place,
    mapping,
    plan_in_place,
)
from majr_ingest.enrich.preflight import check_writes
from majr_ingest.enrich.sorter import Due, EnrichReport, Layout, Sample, Sorter
from majr_ingest.indexing.plan import Plan, trained_topics
from majr_ingest.indexing.recipes import Choice, new_recipe
from majr_ingest.indexing.workers import Pool, awaited, job_pool
from majr_ingest.jobs.runner import Job, Watcher

_SAMPLE = 3
_REREADS = 3
# Below this many documents a second, one worker keeps up.
_LOW_RATE = 100
# A page is written in this time at most, so that the next is asked for before the scroll expires.
_PAGE_SECONDS = 60


@dataclass(frozen=True)
class Enrich:
    """`title`, `abstract` and `body` are the paths of text fields. `rate` limits the documents written a second."""

    kind: ClassVar[str] = "enrich"

    index: str
    title: tuple[str, ...] = ()
    abstract: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    key: str = DEFAULT_KEY
    query: str = ""
    rate: float | None = None
    keep_versions: bool = False
    choice: Choice = field(default_factory=Choice)
    workers: int | None = None

    def run(self, job: Job) -> EnrichReport:
        job.report(f"Checking {self.index}")
        index = self._checked_index(job.settings)
        index.refresh()
        total = index.count()
        plan = Plan(job.settings, new_recipe(job.settings, self.choice), trained_topics(job.state))
        sorter = Sorter(self._layout, index, plan, job.errors.add)
        unmapped = check_writes(sorter)
        pool = job_pool(job, self.workers, 0 if (self.rate or math.inf) < _LOW_RATE else total)
        for name in unmapped:
            index.add_mapping(name, mapping(self.key))
        _Writer(sorter, job, pool, total, self.rate or math.inf).enrich_all()
        index.refresh()
        job.report(f"Enriching {self.index}", 1, sorter.report.read)
        job.shortfall = next(iter(sorter.report.problems), "")
        return sorter.finished()

    def dry_run(self, settings: Settings, watcher: Watcher) -> EnrichReport:
        """Check all that a run does, read every document and annotate the first few. Nothing is changed."""
        index = self._checked_index(settings)
        total = index.count()
        with State(settings.home) as state:
            topics = trained_topics(state)
        sorter = Sorter(self._layout, index, plan_in_place(settings, self.choice, topics), lambda problem: None)
        check_writes(sorter)
        first: list[Due] = []
        for page in index.pages():
            sorter.report.read += len(page)
            due = sorter.due(page)
            sorter.report.enriched += len(due)
            first = [*first, *due][:_SAMPLE]
            watcher(Progress(f"Reading {self.index}", min(sorter.report.read / max(total, 1), 1), sorter.report.read))
        found = enrich_in_place(settings, self.choice, topics, [one.article for one in first])
        sorter.report.sample = [
            Sample(one.hit.address.index, one.hit.address.id, fields) for one, fields in zip(first, found, strict=True)
        ]
        return sorter.finished()

    @property
    def _layout(self) -> Layout:
        return Layout((self.title, self.abstract, self.body), self.key, self.keep_versions)

    def _checked_index(self, settings: Settings) -> ForeignIndex:
        key = checked_key(self.key)
        index = ForeignIndex(settings, self.index, self.query)
        for definition in index.definitions.values():
            checks.check_index(definition, key, self.keep_versions)
        checks.check_text_fields(index, (*self.title, *self.abstract, *self.body), key)
        for definition in index.definitions.values():
            checks.check_unmapped_key(index, definition, key)
        return index


class _Writer:
    """Annotates and writes what the sorter finds, with only a few pages in memory."""

    def __init__(self, sorter: Sorter, job: Job, pool: Pool, total: int, rate: float) -> None:
        self._sorter = sorter
        self._job = job
        self._pool = pool
        self._total = total
        self._rate = rate
        self._page_size = math.ceil(min(PAGE, self._rate * _PAGE_SECONDS))
        self._overtaken: list[Address] = []
        self._next_write = 0.0

    def enrich_all(self) -> None:
        waiting: deque[tuple[list[Due], Future[list[Enrichment]]]] = deque()
        with closing(self._sorter.index.pages(self._page_size)) as pages:
            for page in pages:
                self._sorter.report.read += len(page)
                if due := self._sorter.due(page):
                    waiting.append((due, self._annotate(due)))
                # One page of writes at most for each that is read, which keeps the scroll alive.
                if len(waiting) > self._pool.size + 1 or (waiting and waiting[0][1].done()):
                    self._write(*waiting.popleft())
                if len(self._overtaken) >= self._page_size:
                    self._redo_overtaken()
                self._show()
        while waiting:
            self._write(*waiting.popleft())
        self._redo_overtaken()

    def _annotate(self, due: Sequence[Due]) -> Future[list[Enrichment]]:
        return self._pool.submit(enrich_batch, self._sorter.plan, [one.article for one in due])

    def _write(self, due: Sequence[Due], annotated: Future[list[Enrichment]]) -> None:
        sorter = self._sorter
        writes = [
            Write(one.hit, one.way, sorter.layout.key, msgspec.to_builtins(fields))
            for one, fields in zip(due, awaited(self._job, annotated), strict=True)
        ]
        for part in batches(writes, max(1, int(min(PAGE, self._rate)))):
            time.sleep(max(0, self._next_write - time.monotonic()))
            self._next_write = time.monotonic() + len(part) / self._rate
            written = write(sorter.index, part)
            sorter.report.enriched += len(written.seq_nos)
            self._overtaken += written.overtaken
            for address, cause in written.refused:
                sorter.fail(address, cause)
            self._show()

    def _redo_overtaken(self) -> None:
        for _ in range(_REREADS):
            if not self._overtaken:
                return
            hits = self._sorter.index.read_again(self._overtaken)
            self._sorter.report.gone += len(self._overtaken) - len(hits)
            self._overtaken = []
            if due := self._sorter.due(hits):
                self._write(due, self._annotate(due))
        for address in self._overtaken:
            self._sorter.fail(address, f"it was edited each of the {_REREADS + 1} times that majr tried to write it")
        self._overtaken = []

    def _show(self) -> None:
        report = self._sorter.report
        done = report.enriched + report.unchanged + report.no_text + report.gone + report.failed
        self._job.report(f"Enriching {self._sorter.index.name}", min(done / max(self._total, 1), 0.99), done)
