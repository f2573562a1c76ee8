"""Lists, renames and removes the collections of a library."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from majr_catalog.duplicates.neighbours import Neighbours
from majr_catalog.duplicates.regroup import regroup
from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.intake import as_list
from majr_catalog.library import Library
from majr_catalog.pool.names import draws_on, rename_collection
from majr_catalog.provenance import PubmedSearch, list_searches
from majr_catalog.state import State
from majr_catalog.topics import list_topics
from majr_catalog.wording import advice

MAX_NAME = 200
# Counting the articles of a larger collection would keep a page waiting.
MAX_COUNTED = 500_000

_BATCH = 2000
_ARTICLES = "SELECT DISTINCT article FROM memberships CROSS JOIN records ON number = record WHERE collection = ?1"


@dataclass(frozen=True)
class Collection:
    """`only_here` counts the articles that no other collection brought, and `topics` has those that name this one.

    The articles are not counted for more than 500,000 records. `searches` are those run in PubMed, the latest first.
    """

    name: str
    created: str
    records: int
    articles: int | None
    only_here: int | None
    topics: list[str]
    searches: list[PubmedSearch]


def checked_name(typed: str) -> str:
    """A name that a user gave, with single spaces."""
    name = re.sub(r"[^\S\r\n]+", " ", typed.strip())
    if not (name and name.isprintable() and len(name) <= MAX_NAME):
        raise InputError(f"A collection's name is one line of 1 to {MAX_NAME} characters.")
    return name


def name_from(text: str) -> str:
    """A name made of any text, such as a file's name. `checked_name` leaves it as it is."""
    name = "".join(letter if letter.isprintable() else "?" for letter in " ".join(text.split()))
    return name[:MAX_NAME].strip() or "unnamed"


def collection_names(library: Library) -> list[str]:
    """The latest first."""
    return [row[0] for row in library.sql.execute("SELECT name FROM collections ORDER BY created DESC, name")]


def describe(library: Library, state: State, names: Sequence[str]) -> list[Collection]:
    topics = list_topics(state, archived=True)
    with library.transaction(writes=False):
        return [_describe(library, name, [one.id for one in topics if draws_on(one, name)]) for name in names]


def created_at(library: Library, name: str) -> str | None:
    """Return the time at which the collection was made, or None if there is none of that name."""
    row = library.sql.execute("SELECT created FROM collections WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def check_exists(library: Library, name: str) -> None:
    if not created_at(library, name):
        onward = advice(terminal="`majr collection list` names them.", site="It may have been renamed or removed.")
        raise NotFoundError(f"There is no collection {name!r}. {onward}")


def check_rename(library: Library, old: str, typed: str) -> str:
    """Gives the new name."""
    check_exists(library, old)
    new = checked_name(typed)
    if created_at(library, new):
        raise InputError(f"There is already a collection {new!r}. Choose another name.")
    return new


def rename(library: Library, state: State, old: str, new: str) -> None:
    """An article names its collections, so each of this one's gets a new change number."""
    with library.transaction():
        new = check_rename(library, old, new)
        library.sql.execute("UPDATE collections SET name = ? WHERE name = ?", (new, old))
        query = f"""
            UPDATE articles SET change = ?2 + place
            FROM (SELECT article, row_number() OVER () AS place FROM ({_ARTICLES})) WHERE id = article AND NOT deleted
        """
        library.sql.execute(query, (new, library.last_change()))
        # Before the library commits, so that after a kill the same command can still finish the work.
        rename_collection(state, old, new)


def remove(library: Library, name: str, on_progress: Callable[[float], None] = lambda fraction: None) -> int:
    """Gives the number of articles that left. Their records stay, and so their ids lead where they did."""
    check_exists(library, name)
    total = library.value("SELECT count(*) FROM memberships WHERE collection = ?", name)
    done = left = 0
    # These go first. After a removal that stopped halfway, a fetch or a sync would take its records to be there.
    with library.transaction():
        for table in ("pubmed_files", "pubmed_fetched"):
            library.sql.execute(f"DELETE FROM {table} WHERE collection = ?", (name,))
    while True:
        with library.transaction():
            query = "SELECT record FROM memberships WHERE collection = ? LIMIT ?"
            numbers = {row[0] for row in library.sql.execute(query, (name, _BATCH))}
            if not numbers:
                library.sql.execute("DELETE FROM collections WHERE name = ?", (name,))
                return left
            left += _take_out(library, name, numbers)
        done += len(numbers)
        on_progress(done / max(total, done))


def _take_out(library: Library, name: str, numbers: set[int]) -> int:
    among = "IN (SELECT value FROM json_each(?))"
    were_live = {
        row[0]
        for row in library.sql.execute(f"SELECT number FROM live_records WHERE number {among}", [as_list(numbers)])
    }
    library.sql.execute(f"DELETE FROM memberships WHERE collection = ? AND record {among}", (name, as_list(numbers)))
    gone = (article for article in regroup(library, Neighbours(library), numbers) if not article.exists)
    return sum(any(record.number in were_live for record in article.records) for article in gone)


def _describe(library: Library, name: str, topics: list[str]) -> Collection:
    check_exists(library, name)
    created = created_at(library, name) or ""
    records = library.value("SELECT count(*) FROM memberships WHERE collection = ?", name)
    searches = list_searches(library, name)
    if records > MAX_COUNTED:
        return Collection(name, created, records, None, None, topics, searches)
    query = f"""
        SELECT count(*), total(NOT EXISTS (
            SELECT 1 FROM live_records r CROSS JOIN memberships m ON m.record = r.number
            WHERE r.article = id AND m.collection != ?1
        )) FROM ({_ARTICLES}) CROSS JOIN articles ON id = article WHERE NOT deleted
    """
    articles, only_here = library.sql.execute(query, (name,)).fetchone()
    return Collection(name, created, records, articles, int(only_here), topics, searches)
