"""The one loop: apply the library's later changes to an index."""

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain

from majr_catalog.engine.index import Failure, Index
from majr_catalog.errors import EngineError
from majr_catalog.index_notes import note_refusals, refused_articles
from majr_catalog.library import Change, Library
from majr_ingest.jobs import Job
from majr_ingest.rescoring import catch_up_topics
from majr_ingest.stages import BATCH_SIZE
from majr_ingest.workers import Plan, Prepared, awaited, prepare, stage_pool, trained_topics

# A mark is a change to the cluster's state, so it is made now and then. A kill repeats the work since the last.
_MARK_EVERY = 3.0


@dataclass
class Applied:
    """The documents that the engine refused, and how many articles are about each species with no gene list.

    `retried` counts the articles that were sent again, since the engine had refused them in an earlier job.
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
    """Bring the index up to date. With `here`, a Dask cluster in the settings is not used.

    Whenever the library has nothing new, `read_more` is called to add to it, until that says False. So reading,
    annotating and writing overlap, and only a few batches are in memory. `on_written` is told each batch's size.
    """
    if not is_view_of(index, library):
        raise EngineError(
            f"The index {job.settings.index!r} was not built from the library in {job.settings.home}. Name the "
            "right home with --home, choose another --index, or replace the index with `majr reindex --force`."
        )
    applied, start = Applied(), index.stamp.applied
    writes: deque[tuple[Future[list[Failure]], Future[Prepared], list[Change]]] = deque()
    marked_at = time.monotonic()

    def write(prepared: Future[Prepared]) -> list[Failure]:
        return index.write(awaited(job, prepared).actions)

    def finish_oldest() -> None:
        nonlocal marked_at
        written, prepared, changes = writes.popleft()
        failures = written.result()
        applied.failures += failures
        applied.unlinked += prepared.result().unlinked
        applied.retried += sum(change.number <= start for change in changes)
        for failure in failures:
            job.errors.add(refusal(failure))
        # Before the mark, after which nothing else would bring these articles up again.
        note_refusals(job.state, index.name, job.number, [change.id for change in changes], failures)
        if changes[-1].number > start and (not writes or time.monotonic() - marked_at > _MARK_EVERY):
            index.mark_applied(changes[-1].number)
            marked_at = time.monotonic()
        on_written(len(changes))
        job.check()

    # One writer, so that an article's changes reach the engine in their order.
    with stage_pool(job, workers, here) as pool, ThreadPoolExecutor(1) as writer:
        try:
            for changes in chain(_refused_before(job, library, index), _later_changes(library, start, read_more)):
                # A topic may be trained while a reindex runs.
                plan = Plan(job.settings, index.stamp.recipe, trained_topics(job.state))
                prepared = pool.submit(prepare, plan, changes)
                writes.append((writer.submit(write, prepared), prepared, changes))
                while len(writes) > pool.size + 2 or (len(writes) > 1 and writes[0][0].done()):
                    finish_oldest()
            while writes:
                finish_oldest()
        except BaseException:
            job.ending.set()
            writer.shutdown(cancel_futures=True)
            raise
    index.refresh()
    applied.rescored = catch_up_topics(job, index)
    return applied


def is_view_of(index: Index, library: Library) -> bool:
    """An index is ahead of a library that was put back from an older copy."""
    return index.stamp.library == library.id and index.stamp.applied <= library.last_change()


def refusal(failure: Failure) -> str:
    return f"Article {failure.id} is in the library, but the engine refused it: {failure.cause}"


def _refused_before(job: Job, library: Library, index: Index) -> Iterator[list[Change]]:
    """One that has changed since is left out, as it comes with the later changes."""
    start = index.stamp.applied
    for ids in refused_articles(job.state, index.name, but_in_job=job.number):
        numbers = {one: library.value("SELECT change FROM articles WHERE id = ?", one) for one in ids}
        found = (
            change
            for one, number in numbers.items()
            for change in library.changes(number - 1, 1)
            if change.id == one and change.number <= start
        )
        if changes := list(found):
            yield changes


def _later_changes(library: Library, after: int, read_more: Callable[[], bool]) -> Iterator[list[Change]]:
    while True:
        if changes := library.changes(after, BATCH_SIZE):
            yield changes
            after = changes[-1].number
        elif not read_more():
            return
