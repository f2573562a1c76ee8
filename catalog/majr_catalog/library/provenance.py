"""What a collection has had from PubMed: the searches, which a review must report.

The tables are in the library, and follow their collection when it is renamed or removed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import msgspec

from majr_catalog.home.database import Database

_COLLECTION = "collection TEXT NOT NULL REFERENCES collections ON UPDATE CASCADE ON DELETE CASCADE"

SCHEMA = f"""
    CREATE TABLE pubmed_searches (
        number INTEGER PRIMARY KEY, {_COLLECTION}, query TEXT NOT NULL, sent TEXT NOT NULL, date TEXT NOT NULL,
        count INTEGER NOT NULL, translation TEXT NOT NULL, warnings TEXT NOT NULL, lines TEXT NOT NULL,
        received INTEGER
    );
    -- A row is written once its record is in the index, so a fetch goes on with the hits that have none.
    CREATE TABLE pubmed_fetched (
        {_COLLECTION}, pmid INTEGER NOT NULL, pmcid TEXT NOT NULL, has_text INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (collection, pmid)
    ) WITHOUT ROWID;
    -- `synced_files.py` says what this holds.
    CREATE TABLE pubmed_files (
        name TEXT PRIMARY KEY, {_COLLECTION}, year INTEGER NOT NULL, md5 TEXT NOT NULL, loaded TEXT NOT NULL,
        contents BLOB NOT NULL
    )
"""
# Whether a search was fetched with full text, which an update of it then brings too.
FULL_TEXT_SCHEMA = """
    ALTER TABLE pubmed_searches ADD COLUMN full_text INTEGER NOT NULL DEFAULT 0;
    UPDATE pubmed_searches SET full_text = 1 WHERE collection IN (SELECT collection FROM pubmed_fetched WHERE has_text)
"""


@dataclass(frozen=True)
class LineCount:
    """A line of a numbered strategy, and PubMed's count for it."""

    number: int
    text: str
    count: int


@dataclass(frozen=True)
class PubmedSearch:
    """One run of a search.

    `query` is as the user gave it, and `sent` as PubMed got it, with a strategy written out. `date` is in UTC.
    `count`, `translation` and `warnings` are PubMed's. `received` is None if the fetch did not end.
    """

    collection: str
    query: str
    sent: str
    date: str
    count: int
    translation: str
    warnings: tuple[str, ...] = ()
    lines: tuple[LineCount, ...] = ()
    received: int | None = None


_WARNINGS = msgspec.json.Decoder(tuple[str, ...]).decode
_LINES = msgspec.json.Decoder(tuple[LineCount, ...]).decode


def list_searches(library: Database, collection: str | None = None) -> list[PubmedSearch]:
    """Return the searches of one collection or of all, the latest first."""
    rows = library.sql.execute(
        "SELECT collection, query, sent, date, count, translation, warnings, lines, received FROM pubmed_searches "
        "WHERE ?1 IS NULL OR collection = ?1 ORDER BY number DESC",
        (collection,),
    )
    return [
        PubmedSearch(name, query, sent, date, count, translation, _WARNINGS(warnings), _LINES(lines), received)
        for name, query, sent, date, count, translation, warnings, lines, received in rows
    ]


def start_search(library: Database, search: PubmedSearch) -> int:
    return library.value(
        "INSERT INTO pubmed_searches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0) RETURNING number",
        *(search.collection, search.query, search.sent, search.date, search.count, search.translation),
        *(msgspec.json.encode(one).decode() for one in (search.warnings, search.lines)),
    )


def end_search(library: Database, number: int, received: int) -> None:
    """Note how many records a search brought. One that brought all replaces the earlier runs that did not."""
    with library.transaction():
        library.sql.execute("UPDATE pubmed_searches SET received = ? WHERE number = ?", (received, number))
        library.sql.execute(
            "DELETE FROM pubmed_searches WHERE received IS NOT count AND (collection, sent) = "
            "(SELECT collection, sent FROM pubmed_searches WHERE number = ? AND received = count)",
            (number,),
        )


def fetched_pmids(library: Database, collection: str) -> set[int]:
    return {
        pmid for (pmid,) in library.sql.execute("SELECT pmid FROM pubmed_fetched WHERE collection = ?", [collection])
    }


def note_fetched(library: Database, collection: str, pmcids: Mapping[int, str]) -> None:
    """Note each PMID that arrived, with its PMCID if it has one."""
    with library.transaction():
        library.sql.executemany(
            "INSERT INTO pubmed_fetched VALUES (?1, ?2, ?3, 0) ON CONFLICT (collection, pmid) DO UPDATE SET pmcid = ?3",
            ((collection, pmid, pmcid) for pmid, pmcid in pmcids.items()),
        )


def awaiting_text(library: Database, collection: str | None) -> dict[str, dict[int, str]]:
    """Return, by collection and PMID, the PMCID of each fetched record whose full text has not come."""
    awaited: dict[str, dict[int, str]] = {}
    for name, pmid, pmcid in library.sql.execute(
        "SELECT collection, pmid, pmcid FROM pubmed_fetched "
        "WHERE (?1 IS NULL OR collection = ?1) AND pmcid != '' AND NOT has_text",
        (collection,),
    ):
        awaited.setdefault(name, {})[pmid] = pmcid
    return awaited


def note_texts(library: Database, collection: str, pmids: Iterable[int]) -> None:
    with library.transaction():
        query = "UPDATE pubmed_fetched SET has_text = 1 WHERE collection = ? AND pmid = ?"
        library.sql.executemany(query, ((collection, pmid) for pmid in pmids))
