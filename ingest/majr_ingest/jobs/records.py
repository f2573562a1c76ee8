"""What a running job writes down: the items that failed, and how far it came."""

from collections.abc import Callable
from typing import TypeVar

import msgspec

from majr_catalog.state import job_tables
from majr_catalog.state.jobs import SITE_MESSAGE, find_job
from majr_catalog.state.store import State

KEPT_ERRORS = 1000
# The note that has the collection which a job chose, since it was given none.
CHOSEN = "chosen collection"
# How the name begins of each note on a file that an ingest has stored.
READ_FILE = "file "

# The note that has, by the name that a collection had when the job was asked for, its name now, or null if it is gone.
_COLLECTIONS = "collections now"

Note = TypeVar("Note")


class ErrorLog:
    """The items that failed. All are counted, and the first 1,000 messages are kept.

    `shorten` takes the job's own folders out of a message.
    """

    def __init__(self, state: State, number: int) -> None:
        self.shorten: Callable[[str], str] = lambda message: message
        self._state = state
        self._number = number
        self._unsaved: list[str] = []

    def add(self, message: str) -> None:
        """Count a failure, whose message names the item and the cause. One from before a resume counts once."""
        self._unsaved.append(self.shorten(message))
        if len(self._unsaved) >= KEPT_ERRORS:
            self.save()

    def save(self) -> None:
        if not self._unsaved:
            return
        job_tables.add_errors(self._state, self._number, self._unsaved, KEPT_ERRORS)
        self._unsaved.clear()


class Notes:
    """What a job must know when it is resumed. All but its collections' names go once it is done."""

    def __init__(self, state: State, number: int) -> None:
        self._state = state
        self._number = number

    def get(self, name: str, kind: type[Note]) -> Note | None:
        content = job_tables.read_note(self._state, self._number, name)
        return None if content is None else msgspec.json.decode(content, type=kind)

    def put(self, name: str, note: object) -> None:
        job_tables.write_note(self._state, self._number, name, msgspec.json.encode(note).decode())

    def collection_now(self, name: str) -> str | None:
        """Return the present name of what was called `name` when the job was asked for, or None if it was removed."""
        return self._collections().get(name, name)

    def follow_collection(self, old: str, new: str | None) -> None:
        """Note that a collection has been renamed, or with no `new` name, removed."""
        names = {old: old} | self._collections()
        self.put(_COLLECTIONS, {asked: new if name == old else name for asked, name in names.items()})

    def _collections(self) -> dict[str, str | None]:
        return self.get(_COLLECTIONS, dict[str, str | None]) or {}

    def inherit(self) -> None:
        """Take over the notes of the same command's last run, if that stopped early, but for its collections."""
        last = job_tables.previous_run(self._state, self._number)
        if last and find_job(self._state, last).can_resume:
            job_tables.move_notes(self._state, last, self._number, but_for=(_COLLECTIONS, SITE_MESSAGE))

    def clear(self) -> None:
        job_tables.delete_notes(self._state, self._number, but_for=(_COLLECTIONS, CHOSEN))


def forget_read_files(state: State) -> None:
    """Make stopped ingests read their files again, since what they stored may have left with a collection."""
    job_tables.delete_notes_beginning(state, READ_FILE)
