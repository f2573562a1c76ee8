"""The job that keeps a collection equal to all of PubMed."""

import logging
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from majr_catalog.errors import InputError
from majr_catalog.library.collections import checked_name
from majr_catalog.library.pruning import Pruning
from majr_catalog.library.synced_files import begin_file, mark_files, synced_files
from majr_catalog.wording import counted, for_operator
from majr_ingest.files.totals import Totals
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import Job
from majr_ingest.pubmed.baseline import (
    VARIABLE,
    PublishedFiles,
    PubmedFile,
    downloads,
    list_published,
)
from majr_ingest.pubmed.due_files import due_files, files_named, missing_files, unordered_updates
from majr_ingest.pubmed.loading import Loader, loading
from majr_ingest.pubmed.removals import kept_elsewhere, telling_removals
from majr_ingest.transfer import ServiceError

log = logging.getLogger("majr")

DEFAULT_COLLECTION = "PubMed"

# If more than this share, and this many, of the records are not in a new baseline, a person should look first.
_MOST_VANISHED_SHARE, _MOST_VANISHED = 0.01, 1000

_LOADING = "Loading PubMed's files"
_PRUNING = "Removing what PubMed no longer has"


@dataclass(frozen=True)
class SyncReport(Totals):
    """What a sync did.

    `files` were loaded by this run, and `waiting` are left for the next. `latest` is the last that is loaded. With
    nothing `rejected` and nothing `waiting`, the collection is what NLM's files say.
    """

    files: int = 0
    waiting: int = 0
    latest: str = ""

    def summary(self) -> str:
        state = "Not up to date." if self.rejected else "Up to date."
        state = f"Files waiting: {self.waiting:,}." if self.waiting else state
        return f"{super().summary()} Files loaded: {self.files:,}. The latest is {self.latest}. {state}"


@dataclass(frozen=True)
class Sync:
    """The task of loading NLM's files.

    `limit` is the most files to load, and `reload` names files to load again, or is `all`. With `force`, records that
    cannot be read are given up, and any number that a whole baseline lacks are removed.
    """

    kind: ClassVar[str] = "sync"

    collection: str | None = None
    limit: int | None = None
    choice: Choice = field(default_factory=Choice)
    workers: int | None = None
    reload: tuple[str, ...] = ()
    force: bool = False

    def run(self, job: Job) -> SyncReport:
        with loading(job, self.choice) as loader:
            library, collection = loader.library, self._collection(loader)
            published = self._published_files(loader)
            pruning = Pruning(library, collection, published.year, lambda: job.report(_PRUNING))
            waiting = due_files(job, library, published, pruning.is_due())
            chosen = waiting[: self.limit]
            loader.catch_up(self.workers)
            library.add_collection(collection)
            with telling_removals(loader, collection):
                self._load(loader, chosen, collection)
                synced = synced_files(library)
                gaps = missing_files(published, synced)
                for gap in gaps:
                    _fall_short(loader, gap)
                is_read = all(synced[file.name].is_loaded for file in chosen)
                if chosen == waiting and is_read and not gaps:
                    self._prune(loader, pruning, published)
            if unordered := unordered_updates(published, synced):
                loader.warn(
                    f"An earlier majr loaded {counted(len(unordered), 'update file')}, and could miss a record that "
                    "came back after a deletion or a change. "
                    + for_operator(f"To be sure: majr sync --reload {unordered[0].name}")
                )
        job.report(_LOADING, 1, loader.totals.indexed)
        job.shortfall = next(iter(loader.totals.problems), "")
        left = len(waiting) - len(chosen)
        return SyncReport(**vars(loader.totals), files=len(chosen), waiting=left, latest=max(synced))

    def _collection(self, loader: Loader) -> str:
        named = None if self.collection is None else checked_name(self.collection)
        known = (file.collection for file in synced_files(loader.library).values())
        collection = next(known, named) or loader.job.collection_now(DEFAULT_COLLECTION)
        if named not in (None, collection):
            raise InputError(
                f"This home syncs into the collection {collection!r}. " + for_operator("Leave out --collection.")
            )
        return collection

    def _published_files(self, loader: Loader) -> PublishedFiles:
        """List NLM's files, and mark those that are to be loaded again."""
        loader.job.report("Listing PubMed's files")
        published = list_published(loader.job.settings)
        if any(file.year > published.year for file in synced_files(loader.library).values()):
            raise ServiceError(
                f"The baseline on offer is of {published.year}, and this home has a later one. "
                + for_operator(f"Check {VARIABLE}.")
            )
        # A resumed job goes on with the files that are still marked.
        if self.reload and not loader.job.notes.get("marked", bool):
            mark_files(loader.library, files_named(published, self.reload), is_loaded=False)
            loader.job.notes.put("marked", True)
        return published

    def _load(self, loader: Loader, files: list[PubmedFile], collection: str) -> None:
        def show(place: int, fraction: float = 0, done: int = 0) -> None:
            loader.job.report(_LOADING, (place + fraction) / len(files), loader.totals.indexed + done)

        with closing(downloads(files, loader.folder, loader.job.check)) as arriving:
            for place, file in enumerate(files):
                show(place)
                path, md5 = next(arriving)
                source = begin_file(loader.library, file.name, collection, file.year, md5, file.listing)
                report = loader.load([path], collection, self.workers, partial(show, place), source)
                if report.rejected and not self.force:
                    loader.warn(
                        f"Not all of {file.name} could be loaded, so each sync tries it again and ends with an error. "
                        + for_operator("To go on without what was rejected: majr sync --force")
                    )
                else:
                    mark_files(loader.library, [file.name], is_loaded=True)

    def _prune(self, loader: Loader, pruning: Pruning, published: PublishedFiles) -> None:
        """Remove what has vanished. Call it only when all of the year's files are loaded, with no gap."""
        library, before = loader.library, loader.library.last_change()
        pruning.undo_replaced_editions()
        if not published.has_known_end:
            _tell_unknown_end(loader, pruning, published)
        if pruning.is_due() and (published.has_known_end or not pruning.has_earlier_year()):
            self._remove_vanished(loader, pruning)
        if pruning.kept:
            loader.warn(kept_elsewhere(pruning.collection, pruning.kept))
        if library.last_change() > before:
            loader.catch_up(self.workers)
            loader.totals = loader.totals.plus(Totals(deleted=pruning.removed, indexed=library.count(before)))

    def _remove_vanished(self, loader: Loader, pruning: Pruning) -> None:
        vanished = list(pruning.vanished())
        most = max(_MOST_VANISHED, _MOST_VANISHED_SHARE * loader.library.last_record())
        if len(vanished) <= most or self.force:
            pruning.remove(vanished)
            return
        _fall_short(
            loader,
            f"The files of {pruning.year} lack {len(vanished):,} records that earlier ones had. That is too many to be "
            "deletions, so none was deleted. "
            + for_operator(f"Check {VARIABLE}. If it is right, remove them with: majr sync --force"),
        )


def _tell_unknown_end(loader: Loader, pruning: Pruning, published: PublishedFiles) -> None:
    """Warn that the baseline may not be whole, and fail the sync if the year before suggests that it is not."""
    unknown = f"No update file of {published.year} is there yet to show where its baseline ends"
    if pruning.has_earlier_year() and next(pruning.vanished(), None):
        _fall_short(loader, f"{unknown}, so the articles that it lacks so far were kept. Sync again later.")
    elif {file.name for file in published.others} - synced_files(loader.library).keys():
        _fall_short(loader, f"{unknown}, and files of an earlier year are still listed. Sync again later.")
    else:
        loader.warn(f"{unknown}. If NLM is still adding to it, the next sync brings the rest.")


def _fall_short(loader: Loader, cause: str) -> None:
    """Fail the sync at its end, for a cause that no record has. The report lists it as a problem and as a warning."""
    log.warning("%s", cause)
    loader.totals = loader.totals.plus(Totals(rejected=1, problems=(cause,), warnings=(cause,)))
