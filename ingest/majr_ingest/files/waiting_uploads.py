"""Uploads that wait for the user to choose their tables' columns. Nothing of them is in the library yet."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from majr_catalog.home.files import atomically
from majr_catalog.state.store import now
from majr_ingest.files.column_questions import ColumnQuestion
from majr_ingest.files.uploads import WAITING, Upload


@dataclass(frozen=True)
class WaitingUpload:
    """An upload that waits. `upload` is the job to queue, once it has the answers to `questions`."""

    upload: Upload
    questions: list[ColumnQuestion]
    created: str


def keep_waiting(home: Path, upload: Upload, questions: list[ColumnQuestion]) -> None:
    """Keep the questions beside the upload's files."""
    with atomically(_note(home, upload.folder)) as draft:
        draft.write_bytes(msgspec.json.encode(WaitingUpload(upload, questions, now())))


def find_waiting(home: Path, folder: str) -> WaitingUpload | None:
    """Return the upload that waits in the folder of this name, if there is one."""
    if re.fullmatch(r"[0-9a-f]{16}", folder):
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode(_note(home, folder).read_bytes(), type=WaitingUpload)
    return None


def list_waiting(home: Path) -> list[WaitingUpload]:
    """Return the uploads that wait, the latest first."""
    found = (find_waiting(home, note.parent.name) for note in home.glob(f"uploads/*/{WAITING}"))
    return sorted(filter(None, found), key=lambda one: one.created, reverse=True)


def end_waiting(home: Path, folder: str) -> None:
    """Leave the upload's files to its job."""
    _note(home, folder).unlink(missing_ok=True)


def _note(home: Path, folder: str) -> Path:
    return home / "uploads" / folder / WAITING
