"""The jobs that bring a change made in the library to the index: a decision on duplicates, or one on a collection."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from majr_catalog.batches import BATCH_SIZE
from majr_catalog.errors import InputError
from majr_catalog.home.settings import Settings
from majr_catalog.index.store import find_index
from majr_catalog.library import collections
from majr_catalog.library.store import Library
from majr_catalog.pool.collections import rename
from majr_catalog.state.jobs import find_job
from majr_catalog.state.store import State
from majr_ingest.indexing.pipeline import apply_changes, refusal
from majr_ingest.indexing.workers import all_cores
from majr_ingest.jobs.records import Notes, forget_read_files
from majr_ingest.jobs.runner import Job, queue_task

log = logging.getLogger("majr")


@dataclass(frozen=True)
class UpkeepReport:
    """`indexed` counts the articles that were written again, and `removed` those that left with a collection."""

    indexed: int
    removed: int = 0


@dataclass(frozen=True)
class UpdateIndex:
    kind: ClassVar[str] = "update-index"

    def run(self, job: Job) -> UpkeepReport:
        with Library(job.settings.home) as library:
            return UpkeepReport(update_index(job, library))


@dataclass(frozen=True)
class RenameCollection:
    kind: ClassVar[str] = "rename-collection"

    old: str
    new: str

    def run(self, job: Job) -> UpkeepReport:
        job.report("Renaming the collection")
        with Library(job.settings.home) as library:
            with _changing(job, library, self.old, collections.checked_name(self.new)) as old:
                if old:
                    rename(library, job.state, old, self.new)
            return UpkeepReport(update_index(job, library))


@dataclass(frozen=True)
class RemoveCollection:
    kind: ClassVar[str] = "remove-collection"

    name: str

    def run(self, job: Job) -> UpkeepReport:
        with Library(job.settings.home) as library:
            with _changing(job, library, self.name, None) as name:
                show = partial(job.report, "Removing the collection")
                removed = collections.remove(library, name, show) if name else 0
            return UpkeepReport(update_index(job, library), removed)


@contextmanager
def _changing(job: Job, library: Library, asked: str, new: str | None) -> Iterator[str | None]:
    """Yield the present name of the collection to change, or None if an earlier run of the job has changed it.

    Afterwards the other unfinished jobs learn its `new` name, which is None for a removal.
    """
    reached, name = job.notes.get("collection", str), job.notes.collection_now(asked)
    forget_read_files(job.state)
    if reached is None or (new and reached == "begun"):
        name = job.collection_now(asked)
    if name and reached is None:
        _check_meant(job, library, name)
        job.notes.put("collection", "begun")
    if name is None or reached == "changed":
        yield None
        return
    yield name if _is_older(job, library, name) else None
    with job.state.transaction():
        _tell_other_jobs(job, name, new)
        job.notes.put("collection", "changed")


def _check_meant(job: Job, library: Library, name: str) -> None:
    """Refuse a collection that is not there, and never act on one that takes its name later."""
    if not _is_older(job, library, name):
        job.notes.follow_collection(name, None)
        collections.check_exists(library, name)
        raise InputError(f"The collection {name!r} is newer than this job, so the job has left it as it is.")


def _is_older(job: Job, library: Library, name: str) -> bool:
    created = collections.created_at(library, name)
    return created is not None and created <= find_job(job.state, job.number).created


def _tell_other_jobs(job: Job, old: str, new: str | None) -> None:
    """Tell the jobs that meant the old name. One that was asked for later, and still waits, means a new collection."""
    rows = job.state.sql.execute("SELECT id FROM jobs WHERE status != 'done' AND id != ?", (job.number,)).fetchall()
    for (other,) in rows:
        if other < job.number or not find_job(job.state, other).is_active:
            Notes(job.state, other).follow_collection(old, new)


def queue_update(settings: Settings) -> None:
    """One job that has yet to start is enough for any number of decisions."""
    with State(settings.home) as state:
        query = "SELECT max(id) FROM jobs WHERE kind = ? AND index_name = ?"
        last = state.value(query, UpdateIndex.kind, settings.index)
        if last and (job := find_job(state, last)).status == "queued" and not job.cancelling:
            return
    queue_task(settings, UpdateIndex())


def is_changing_collections(state: State) -> bool:
    query = "SELECT id FROM jobs WHERE kind IN (?, ?) AND status IN ('queued', 'running')"
    rows = state.sql.execute(query, (RenameCollection.kind, RemoveCollection.kind)).fetchall()
    return any(find_job(state, row[0]).is_active for row in rows)


def is_being_removed(state: State, name: str) -> bool:
    query = "SELECT id FROM jobs WHERE kind = ? AND status != 'done' AND json_extract(arguments, '$.name') = ?"
    rows = state.sql.execute(query, (RemoveCollection.kind, name)).fetchall()
    return any(find_job(state, row[0]).is_active for row in rows)


def update_index(job: Job, library: Library) -> int:
    """Apply the library's later changes, and give the number of articles written. With no index there is no need."""
    job.report("Updating the index")
    index = find_index(job.engine(), job.settings.index)
    if index is None:
        return 0
    start, done = index.stamp.applied, 0
    total, indexed = library.value("SELECT count(*) FROM articles WHERE change > ?", start), library.count(start)

    def show(newly_written: int) -> None:
        nonlocal done
        done += newly_written
        job.report("Updating the index", done / max(total, done), done)

    is_small = indexed <= 2 * BATCH_SIZE
    applied = apply_changes(job, library, index, 1 if is_small else all_cores(), show, here=is_small)
    for failure in applied.failures:
        log.warning("%s", refusal(failure))
    return library.count(start) + applied.retried - len(applied.failures)
