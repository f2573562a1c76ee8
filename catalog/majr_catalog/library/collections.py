"""Names, lists and removes the collections of a library."""

import re
from collections.abc import Callable

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library.duplicates.neighbours import Neighbours
from majr_catalog.library.duplicates.regroup import regroup
from majr_catalog.library.intake import as_list
from majr_catalog.library.store import Library
from majr_catalog.wording import advice

MAX_NAME = 200

_BATCH = 2000


def checked_name(typed: str) -> str:
    """Return a name that a user gave, with single spaces, or refuse it."""
    name = re.sub(r"[^\S\r\n]+", " ", typed.strip())
    if not (name and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A collection's name is one line of 1 to {MAX_NAME} characters.")
    return name


def name_from(text: str) -> str:
    """Return a collection's name made of any text, such as a file's name. `checked_name` leaves it as it is."""
    name = "".join(letter if letter.isprintable() else "?" for letter in " ".join(text.split()))
    return name[:MAX_NAME].strip() or "unnamed"


def collection_names(library: Library) -> list[str]:
    """Return the names of the collections, the latest first."""
    return [row[0] for row in library.sql.execute("SELECT name FROM collections ORDER BY created DESC, name")]


def created_at(library: Library, name: str) -> str | None:
    """Return the time at which the collection was made, or None if there is none of that name."""
    row = library.sql.execute("SELECT created FROM collections WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def check_exists(library: Library, name: str) -> None:
    if not created_at(library, name):
        onward = advice(terminal="`majr collection list` names them.", site="It may have been renamed or removed.")
        raise NotFoundError(f"There is no collection {name!r}. {onward}")


def check_rename(library: Library, old: str, typed: str) -> str:
    """Return the new name, or refuse it if the collection cannot be renamed so."""
    check_exists(library, old)
    new = checked_name(typed)
    if created_at(library, new):
        raise InputError(f"There is already a collection {new!r}. Choose another name.")
    return new


def remove(library: Library, name: str, on_progress: Callable[[float], None] = lambda fraction: None) -> int:
    """Remove the collection, and return how many articles left.

    Their records stay, so their ids lead where they did.
    """
    check_exists(library, name)
    total = library.value("SELECT count(*) FROM memberships WHERE collection = ?", name)
    done = left = 0
    # These go first. After a removal that stopped halfway, a fetch or a sync would take its records to be there.
    with library.transaction():
        for table in ("pubmed_files", "pubmed_fetched"):
            library.sql.execute(f"DELETE FROM {table} WHERE collection = ?", (name,))
    while True:
        with library.transaction():
            # The latest go first, since a copy is quick to take out while earlier ones are still there.
            query = "SELECT record FROM memberships WHERE collection = ? ORDER BY record DESC LIMIT ?"
            numbers = {row[0] for row in library.sql.execute(query, (name, _BATCH))}
            if not numbers:
                library.sql.execute("DELETE FROM collections WHERE name = ?", (name,))
                return left
            left += _take_out(library, name, numbers)
        done += len(numbers)
        on_progress(done / max(total, done))


def _take_out(library: Library, name: str, numbers: set[int]) -> int:
    """Take the records out of the collection, and return how many articles left with them."""
    among = "IN (SELECT value FROM json_each(?))"
    were_live = {
        row[0]
        for row in library.sql.execute(f"SELECT number FROM live_records WHERE number {among}", [as_list(numbers)])
    }
    library.sql.execute(f"DELETE FROM memberships WHERE collection = ? AND record {among}", (name, as_list(numbers)))
    gone = (article for article in regroup(library, Neighbours(library), numbers) if not article.exists)
    return sum(any(record.number in were_live for record in article.records) for article in gone)
