"""The one loop: apply the library's later changes to an index."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from functools import partial

from majr_catalog.batches import BATCH_SIZE, batches, batches_of_bytes
from majr_catalog.engine.client import RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.home.running_job import awaited
from majr_catalog.index.drift import compare, differing_ids
from majr_catalog.index.notes import note_refusals, refused_articles
from majr_catalog.index.store import Failure, Index, remove
from majr_catalog.library.annotations import keep_annotations
from majr_catalog.library.store import Change, Library
from majr_catalog.wording import advice
from majr_ingest.indexing.documents import Batch, Prepared, prepare
from majr_ingest.indexing.plan import Plan, trained_topics
from majr_ingest.indexing.rescoring import catch_up_topics
from majr_ingest.indexing.workers import SMALL_JOB, InOrder, Pool, job_pool, threads
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")

# A mark is a change to the cluster's state, so it is made now and then. A kill repeats the work since the last.
_MARK_EVERY = 3.0
# How often one job fills an index again that was lost under it.
_REFILLS = 3
_WRITERS = 8
_LARGEST_BATCH = 1000


class _LostIndexError(EngineError):
    """The index is gone, and the engine has made another of its name."""


@dataclass
class Applied:
    """What a job has written to an index.

    `failures` has each article whose last write the engine refused, and `unlinked` counts the articles about each
    species with no gene list. Of the `written` changes, `mended` brought back what the index had refused or lost.
    `rescored` counts the topics' scores that were written afterwards.
    """

    failures: dict[str, Failure] = field(default_factory=dict)
    unlinked: Counter[str] = field(default_factory=Counter)
    written: int = 0
    mended: int = 0
    rescored: int = 0

    def indexed(self, library: Library, start: int) -> int:
        """Count the articles that reached the index, of those that were mended or changed after the change `start`."""
        refused = (change for ids in batches(self.failures) for change in library.changes_of(ids))
        return library.count(start) + self.mended - sum(one.number > start for one in refused if one.records)


def apply_changes(
    job: Job,
    library: Library,
    index: Index,
    workers: int | None = None,
    on_written: Callable[[int], None] = lambda count: None,
) -> Applied:
    """Bring the index up to the library, and write again what it has lost."""
    return Indexer(job, library, index, partial(job_pool, job, workers), on_written).finish()


class Indexer:
    """Applies the library's later changes to an index, several batches side by side.

    The index's mark moves to the end of the unbroken run of finished batches, so a kill loses nothing.
    `pool_for` gives the workers for a number of records, of which `coming` have yet to reach the library.
    `on_written` is told after each batch how many changes have been written.
    """

    def __init__(
        self,
        job: Job,
        library: Library,
        index: Index,
        pool_for: Callable[[int], Pool],
        on_written: Callable[[int], None],
        coming: int = 0,
    ) -> None:
        if not is_view_of(index, library):
            raise EngineError(
                advice(
                    terminal=f"The index {job.settings.index!r} was not built from the library in {job.settings.home}. "
                    "Name the right home with --home, choose another --index, or replace the index with "
                    "`majr reindex --force`.",
                    site="The index was not built from this site's library. Tell whoever runs this site.",
                )
            )
        self._job = job
        self._library = library
        self._index = index
        self._pool_for = pool_for
        self._on_written = on_written
        self._coming = coming
        # These write for workers that cannot. They must stop waiting before the job waits for them to end.
        self._writers = job.hold("writers", partial(threads, _WRITERS))
        job.resources.callback(job.ending.set)
        self._refills = 0
        self._begin()

    def advance(self) -> None:
        """Send off the changes that the library has now. Too few for a batch wait while the workers are busy."""
        self._refilling(self._advance)

    def finish(self) -> Applied:
        """Make all that the library has searchable."""
        self._refilling(self._finish)
        return self.applied

    def _begin(self) -> None:
        self.applied = Applied()
        self._sent = self._index.stamp.applied
        self._marked_at = time.monotonic()
        self._has_retried = False
        self._use(self._pool_for(self._coming + self._library.count_changes(self._sent)))

    def _use(self, pool: Pool) -> None:
        self._pool = pool
        self._batches: InOrder[Batch, Prepared] = InOrder(self._job, pool)

    def _refilling(self, step: Callable[[], None]) -> None:
        """Take the step. If the engine loses the index meanwhile, make it again and start from the first change."""
        while True:
            try:
                return step()
            except (RefusedError, _LostIndexError):
                if not self._index.is_lost():
                    raise
            self._refills += 1
            if self._refills > _REFILLS:
                raise EngineError(f"The engine lost the index {self._refills} times in this job. Find what deletes it.")
            log.warning("The engine has lost the index, so it is filled again from the library.")
            # A write that came later would make an index of that name.
            for _, written in self._batches.waiting:
                with suppress(RefusedError):
                    awaited(written, self._job.check)
            self._index.make_again()
            self._begin()

    def _advance(self) -> None:
        self._settle(self._batches.ready())
        is_busy = len(self._batches.waiting) >= self._pool.size
        self._send_later_changes(least=BATCH_SIZE if is_busy else 1)

    def _finish(self) -> None:
        job, library, index = self._job, self._library, self._index
        self._send_later_changes(least=1)
        self._settle(self._batches.rest())
        index.refresh()
        if (drift := compare(job.state, library, job.settings.index, index)) and drift.kind == "lost":
            log.warning("%s The articles that differ are written again.", drift)
            self._use(self._pool_for(drift.articles))
            self._mend(_lost(job, library, index))
            index.refresh()
        self.applied.rescored = catch_up_topics(job, index)
        if self.applied.written >= SMALL_JOB:
            index.flush()

    def _send_later_changes(self, least: int) -> None:
        if not self._has_retried:
            self._has_retried = True
            self._mend(refused_articles(self._job.state, self._index.name, but_in_job=self._job.number))
        while (backlog := self._library.last_change() - self._sent) >= least:
            # Larger batches cost less for each article, but near the end they would leave workers idle.
            size = max(BATCH_SIZE, min(_LARGEST_BATCH, backlog // (4 * max(self._pool.size, 1))))
            later = self._library.changes(self._sent, size)
            for changes in batches_of_bytes(later, lambda change: sum(map(len, change.records)), size):
                self._send(changes, mending=False)
            self._sent = later[-1].number

    def _mend(self, pages: Iterable[Sequence[str]]) -> None:
        """Write these articles again. One that has changed since the index's mark comes with the later changes."""
        for ids in pages:
            if changes := [one for one in self._library.changes_of(ids) if one.number <= self._index.stamp.applied]:
                self._send(changes, mending=True)
        self._settle(self._batches.rest())

    def _send(self, changes: list[Change], mending: bool) -> None:
        # The engine forgets a deletion's version after a minute, and a write held up for longer would undo it.
        deleted = {change.id for change in changes if not change.records}
        if deleted and any(one.id in deleted for batch, _ in self._batches.waiting for one in batch.changes):
            self._settle(self._batches.rest())
        job, index = self._job, self._index
        # The embedded engine's address changes when it is restarted, and a topic may be trained while a reindex runs.
        settings = replace(job.settings, url=job.settings.url or index.engine.url)
        batch = Batch(index.name, index.stamp, changes, mending)
        prepared = self._pool.submit(prepare, Plan(settings, index.stamp.recipe, trained_topics(job.state)), batch)
        self._batches.add(batch, self._writers.submit(copy_context().run, self._written, prepared))
        self._settle(self._batches.ready())

    def _written(self, future: Future[Prepared]) -> Prepared:
        """Wait for a batch, and write what its worker has not."""
        prepared = awaited(future, self._job.check)
        return replace(prepared, failures=self._index.write(prepared.actions)) if prepared.actions else prepared

    def _settle(self, finished: Iterable[tuple[Batch, Prepared]]) -> None:
        """Note what became of each finished batch, and move the index's mark past it."""
        job, index, applied = self._job, self._index, self.applied
        for batch, done in finished:
            keep_annotations(self._library, done.annotations)
            is_late = not self._batches.waiting or time.monotonic() - self._marked_at > _MARK_EVERY
            is_due = is_late and not batch.mending
            if (done.failures or is_due) and index.is_lost():
                raise _LostIndexError
            for change in batch.changes:
                applied.failures.pop(change.id, None)
            applied.unlinked += done.unlinked
            applied.written += len(batch.changes)
            applied.mended += len(batch.changes) - len(done.failures) if batch.mending else 0
            for failure in done.failures:
                applied.failures[failure.id] = failure
                job.errors.add(refusal(failure))
            # Before the mark, after which nothing else would bring these articles up again.
            note_refusals(job.state, index.name, job.number, [change.id for change in batch.changes], done.failures)
            if is_due:
                index.mark_applied(batch.changes[-1].number)
                self._marked_at = time.monotonic()
            self._on_written(applied.written)
            job.check()


def is_view_of(index: Index, library: Library) -> bool:
    """Say whether the index was built from this library, and not from a later state of it than it has now."""
    return index.stamp.library == library.id and index.stamp.applied <= library.last_change()


def refusal(failure: Failure) -> str:
    return f"Article {failure.id} is in the library, but the engine refused it: {failure.cause}"


def _lost(job: Job, library: Library, index: Index) -> Iterator[list[str]]:
    """Yield the ids that the index should have and lacks. Documents of no article are removed on the way."""
    refused = {one for ids in refused_articles(job.state, index.name) for one in ids}
    for lacking, stray in differing_ids(library, index):
        job.check()
        for ids in batches(sorted(stray)):
            index.write([remove(one) for one in ids])
        yield from batches(sorted(lacking - refused))
