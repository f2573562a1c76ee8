"""The one loop: apply the library's later changes to an index."""

import logging
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from itertools import chain

from majr_catalog.batches import BATCH_SIZE, batches
from majr_catalog.engine.client import RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.index.drift import compare, differing_ids
from majr_catalog.index.notes import note_refusals, refused_articles
from majr_catalog.index.store import Failure, Index, remove
from majr_catalog.library.store import Change, Library
from majr_catalog.wording import advice
from majr_ingest.indexing.plan import Plan
from majr_ingest.indexing.rescoring import catch_up_topics
from majr_ingest.indexing.workers import Prepared, all_cores, awaited, prepare, stage_pool, trained_topics
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")

# A mark is a change to the cluster's state, so it is made now and then. A kill repeats the work since the last.
_MARK_EVERY = 3.0
# How often one job fills an index again that was lost under it.
_REFILLS = 3


class _LostIndexError(EngineError):
    """The index is gone, and the engine has made another of its name."""


@dataclass
class Applied:
    """The documents that the engine refused, and how many articles are about each species with no gene list.

    `retried` counts the articles that were sent again, since the index had refused or lost them.
    `rescored` counts the topics' scores that were written afterwards.
    """

    failures: list[Failure] = field(default_factory=list)
    unlinked: Counter[str] = field(default_factory=Counter)
    retried: int = 0
    rescored: int = 0


def apply_changes(
    job: Job,
    library: Library,
    index: Index,
    workers: int,
    on_written: Callable[[int], None],
    read_more: Callable[[], bool] = lambda: False,
    *,
    here: bool = False,
) -> Applied:
    """Bring the index up to date, and write again what it has lost. With `here`, no Dask cluster is used.

    Whenever the library has nothing new, `read_more` is called to add to it, until that says False. So reading,
    annotating and writing overlap, and only a few batches are in memory. `on_written` is told each batch's size.
    """
    if not is_view_of(index, library):
        raise EngineError(
            advice(
                terminal=f"The index {job.settings.index!r} was not built from the library in {job.settings.home}. "
                "Name the right home with --home, choose another --index, or replace the index with "
                "`majr reindex --force`.",
                site="The index was not built from this site's library. Tell whoever runs this site.",
            )
        )
    # Once it has said False, it is not called again.
    reading = iter(read_more, False)
    for _ in range(_REFILLS + 1):
        applied = Applied()
        try:
            later = _later_changes(library, index.stamp.applied, lambda: next(reading, False))
            _write(job, index, chain(_refused_before(job, library, index), later), workers, here, applied, on_written)
            if (drift := compare(job.state, library, job.settings.index, index)) and drift.kind == "lost":
                log.warning("%s The articles that differ are written again.", drift)
                enough = all_cores() if drift.articles > 2 * BATCH_SIZE else workers
                _write(job, index, _lost(job, library, index), enough, here, applied, on_written)
            applied.rescored = catch_up_topics(job, index)
            return applied
        except (RefusedError, _LostIndexError):
            job.ending.clear()
            if not index.is_lost():
                raise
        log.warning("The engine has lost the index, so it is filled again from the library.")
        index.make_again()
    raise EngineError(f"The engine lost the index {_REFILLS + 1} times during this job. Find what is deleting it.")


def _write(
    job: Job,
    index: Index,
    to_write: Iterable[list[Change]],
    workers: int,
    here: bool,
    applied: Applied,
    on_written: Callable[[int], None],
) -> None:
    """Annotate and write each batch, and move the index's mark past those that are later than it."""
    start = index.stamp.applied
    writes: deque[tuple[Future[list[Failure]], Future[Prepared], list[Change]]] = deque()
    marked_at = time.monotonic()

    def write(prepared: Future[Prepared]) -> list[Failure]:
        return index.write(awaited(job, prepared).actions)

    def finish_oldest() -> None:
        nonlocal marked_at
        written, prepared, changes = writes.popleft()
        failures = written.result()
        is_due = changes[-1].number > start and (not writes or time.monotonic() - marked_at > _MARK_EVERY)
        if (failures or is_due) and index.is_lost():
            raise _LostIndexError
        applied.failures += failures
        applied.unlinked += prepared.result().unlinked
        applied.retried += sum(change.number <= start for change in changes)
        for failure in failures:
            job.errors.add(refusal(failure))
        # Before the mark, after which nothing else would bring these articles up again.
        note_refusals(job.state, index.name, job.number, [change.id for change in changes], failures)
        if is_due:
            index.mark_applied(changes[-1].number)
            marked_at = time.monotonic()
        on_written(len(changes))
        job.check()

    # One writer, so that an article's changes reach the engine in their order.
    with stage_pool(job, workers, here) as pool, ThreadPoolExecutor(1) as writer:
        try:
            for changes in to_write:
                # A topic may be trained while a reindex runs.
                plan = Plan(job.settings, index.stamp.recipe, trained_topics(job.state))
                prepared = pool.submit(prepare, plan, changes)
                writes.append((writer.submit(copy_context().run, write, prepared), prepared, changes))
                while len(writes) > pool.size + 2 or (len(writes) > 1 and writes[0][0].done()):
                    finish_oldest()
            while writes:
                finish_oldest()
        except BaseException:
            job.ending.set()
            writer.shutdown(cancel_futures=True)
            raise
    index.refresh()


def is_view_of(index: Index, library: Library) -> bool:
    """An index is ahead of a library that was put back from an older copy."""
    return index.stamp.library == library.id and index.stamp.applied <= library.last_change()


def refusal(failure: Failure) -> str:
    return f"Article {failure.id} is in the library, but the engine refused it: {failure.cause}"


def _refused_before(job: Job, library: Library, index: Index) -> Iterator[list[Change]]:
    for ids in refused_articles(job.state, index.name, but_in_job=job.number):
        yield from _applied_changes(library, index, ids)


def _lost(job: Job, library: Library, index: Index) -> Iterator[list[Change]]:
    """Yield the articles that the index should have and lacks. Documents of no article are removed on the way."""
    refused = {one for ids in refused_articles(job.state, index.name) for one in ids}
    for lacking, stray in differing_ids(library, index):
        job.check()
        for ids in batches(sorted(stray)):
            index.write([remove(one) for one in ids])
        yield from _applied_changes(library, index, sorted(lacking - refused))


def _applied_changes(library: Library, index: Index, ids: Iterable[str]) -> Iterator[list[Change]]:
    """Yield these articles in batches. One that has changed since the index's mark comes with the later changes."""
    numbers = ((one, library.value("SELECT change FROM articles WHERE id = ?", one)) for one in ids)
    yield from batches(
        change
        for one, number in numbers
        for change in library.changes(number - 1, 1)
        if change.id == one and change.number <= index.stamp.applied
    )


def _later_changes(library: Library, after: int, read_more: Callable[[], bool]) -> Iterator[list[Change]]:
    while True:
        if changes := library.changes(after, BATCH_SIZE):
            yield changes
            after = changes[-1].number
        elif not read_more():
            return
