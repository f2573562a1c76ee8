"""Which of NLM's files a sync must load, and which it should have found and did not."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from majr_catalog.errors import NotFoundError
from majr_catalog.library.store import Library
from majr_catalog.library.synced_files import SyncedFile, note_listing, synced_files
from majr_ingest.jobs.runner import Job
from majr_ingest.pubmed.baseline import PublishedFiles, PubmedFile, published_md5
from majr_ingest.pubmed.wrongly_pruned import files_with_pruned_records

ALL = "all"

# A listing's times are only to the minute, so it can hide that a new file was at once replaced.
_NEWEST_CHECKED = 20


def files_named(published: PublishedFiles, names: Sequence[str]) -> list[str]:
    """Return the files that a user means by each name, with or without its ending, or by `all`."""
    by_stem = {file.name.partition(".")[0]: file.name for file in published.files}
    wanted = list(by_stem) if ALL in names else [name.rpartition("/")[2].partition(".")[0] for name in names]
    for name in wanted:
        if name not in by_stem:
            raise NotFoundError(
                f"{published.address} has no file {name!r} to load again. Name one from {published.files[0].name} to "
                f"{published.files[-1].name}, or `{ALL}`."
            )
    return [by_stem[name] for name in wanted]


def due_files(job: Job, library: Library, published: PublishedFiles, is_pruning_due: bool) -> list[PubmedFile]:
    """Return the files that are new, not loaded whole, or published again with other contents, in NLM's order.

    Of a file that format 1 loaded, the library does not know the entries. Such a file is due when they are needed: for
    pruning, or because it is an update that must overrule an earlier file which is loaded after it.
    """
    synced = synced_files(library)
    republished = _republished(job, library, published, synced)
    damaged = files_with_pruned_records(library, published.year)
    due, follows_entries = [], False
    for file in published.files:
        had = synced.get(file.name)
        is_due = had is None or not had.is_loaded or file.name in republished
        if had and not had.has_entries:
            is_due |= (
                is_pruning_due or bool(republished) or file.name in damaged or (file.is_update and follows_entries)
            )
        if is_due:
            due.append(file)
        follows_entries |= is_due or bool(had and had.has_entries)
    return due


def unordered_updates(published: PublishedFiles, synced: Mapping[str, SyncedFile]) -> list[PubmedFile]:
    """Return the update files that format 1 loaded, in which a later file did not always win."""
    updates = (file for file in published.files if file.is_update and file.name in synced)
    return [file for file in updates if not synced[file.name].has_entries]


def missing_files(published: PublishedFiles, synced: Mapping[str, SyncedFile]) -> list[str]:
    """Return a sentence for each sign that NLM has files which the folders do not list."""
    listed = {file.name for file in published.files}
    unlisted = [file for file in synced.values() if file.year == published.year and file.name not in listed]
    # A file that has left the list is no gap if the library has all of it.
    had = (_number(file.name) for file in unlisted if file.is_loaded and file.has_entries)
    end = max([published.announced, *(_number(file.name) for file in unlisted)])
    numbers = sorted({0, *had, *(file.number for file in published.files)})
    last = published.files[-1].number
    gaps = [(before + 1, after - 1) for before, after in pairwise(numbers) if before + 1 < after <= last]
    gaps += [(last + 1, end)] if end > last else []
    sentences = [
        f"{published.address} lacks {_numbered(first, final)} of {published.year}, so articles may be missing or "
        "out of date. Sync again later."
        for first, final in gaps
    ]
    if later := [file.year for file in published.others if file.year > published.year]:
        sentences.append(
            f"{published.address} has update files of {later[0]}, and not yet its baseline. Sync again later."
        )
    return sentences


def _republished(job: Job, library: Library, published: PublishedFiles, synced: Mapping[str, SyncedFile]) -> set[str]:
    """Return the loaded files whose sum has changed. NLM is not asked about older ones that are listed as before."""
    loaded = [file for file in published.files if file.name in synced]
    older, newest = loaded[:-_NEWEST_CHECKED], loaded[-_NEWEST_CHECKED:]
    doubtful = [file for file in older if not file.listing or file.listing != synced[file.name].listing] + newest
    changed = set()
    for place, file in enumerate(doubtful):
        job.report("Checking the files that are loaded", place / len(doubtful), place)
        if published_md5(file) == synced[file.name].md5:
            note_listing(library, file.name, file.listing)
        else:
            changed.add(file.name)
    return changed


def _number(name: str) -> int:
    return int(re.findall("[0-9]+", name)[1])


def _numbered(first: int, last: int) -> str:
    return f"the file numbered {first}" if first == last else f"the files numbered {first} to {last}"
