"""Notes each file that an ingest has stored, so that a resumed one need not read it again."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from majr_catalog.library.store import Library, Outcome
from majr_ingest.files.tally import REPORTED, FileReport, Tally
from majr_ingest.jobs.records import READ_FILE
from majr_ingest.jobs.runner import Job


@dataclass(frozen=True)
class FileNote:
    """What one file added to the tally. `change` is the library's last after it, and `own` are `Naming`'s."""

    identity: str
    change: int
    outcomes: dict[str, int]
    collections: list[str]
    own: list[str]
    read: int
    file_count: int
    warnings: list[str]
    files: list[FileReport]


def stored_before(job: Job, library: Library, place: int, identity: str) -> FileNote | None:
    """Return the job's note on the file at this place, if it has stored the file as it is now."""
    note = job.notes.get(f"{READ_FILE}{place}", FileNote)
    is_valid = note and identity and note.identity == identity and note.change <= library.last_change()
    return note if is_valid else None


def recall(note: FileNote, tally: Tally) -> None:
    """Add to the tally what the file added when it was stored."""
    tally.outcomes.update({Outcome[name]: count for name, count in note.outcomes.items()})
    tally.collections.update(dict.fromkeys(note.collections))
    tally.naming.own.update(note.own)
    tally.read += note.read
    tally.file_count += note.file_count
    for warning in note.warnings:
        tally.warn(warning)
    tally.files += note.files[: REPORTED - len(tally.files)]


@contextmanager
def noting(job: Job, library: Library, place: int, identity: str, tally: Tally) -> Iterator[None]:
    """Note what the block, which stores the file, adds to the tally."""
    outcomes, collections, own = tally.outcomes.copy(), len(tally.collections), set(tally.naming.own)
    read, rejected, file_count = tally.read, tally.rejected, tally.file_count
    warnings, files = len(tally.warnings), len(tally.files)
    yield
    # A file with a fault is read again, since the cause may pass.
    if tally.rejected > rejected:
        return
    note = FileNote(
        identity,
        library.last_change(),
        {outcome.name: count for outcome, count in (tally.outcomes - outcomes).items()},
        list(tally.collections)[collections:],
        sorted(tally.naming.own - own),
        tally.read - read,
        tally.file_count - file_count,
        tally.warnings[warnings:],
        tally.files[files:],
    )
    job.notes.put(f"{READ_FILE}{place}", note)


def identity_of(file: Path) -> str:
    """Return what changes when the file does, or nothing for a pipe. Take it before the file is read."""
    if not file.is_file():
        return ""
    found = file.stat()
    return f"{hashlib.sha256(os.fsencode(file.absolute())).hexdigest()[:16]} {found.st_size} {found.st_mtime_ns}"
