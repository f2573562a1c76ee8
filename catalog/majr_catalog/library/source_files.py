"""The files that brought PubMed's records and deletions, and the order in which they apply."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

from majr_catalog.home.database import Database

SCHEMA = """
    -- `place` orders NLM's own files, and is 0 for any other. `arrival` orders all of them by when they were read.
    CREATE TABLE source_files (
        number INTEGER PRIMARY KEY, key TEXT UNIQUE, route TEXT NOT NULL, place INTEGER NOT NULL,
        arrival INTEGER NOT NULL UNIQUE
    );
    -- Each PubMed record in a file, and each deletion, whose `record` is 0. A record of format 1 may have no row.
    CREATE TABLE file_entries (
        pmid TEXT NOT NULL, version INTEGER NOT NULL, file INTEGER NOT NULL, record INTEGER NOT NULL,
        position INTEGER NOT NULL, is_xml INTEGER NOT NULL, as_of TEXT NOT NULL,
        PRIMARY KEY (pmid, version, file, record)
    ) WITHOUT ROWID;
    INSERT INTO source_files SELECT NULL, file, 'format 1', 0, row_number() OVER () FROM deletions GROUP BY file;
    INSERT INTO file_entries
    SELECT pmid, version, number, 0, 0, 1, through FROM deletions JOIN source_files ON key = file
"""

_NLM_NAME = re.compile(r"pubmed([0-9]{2})n([0-9]{4})(?![0-9])")
_FILES_A_YEAR = 10_000


class FileRoute(StrEnum):
    """How a file reached the library."""

    INGEST = "ingest"
    FETCH = "fetch"
    SYNC = "sync"
    # Of such a file only the hash and the deletions were kept.
    FORMAT_1 = "format 1"


@dataclass(frozen=True)
class SourceFile:
    """A file that is being read. `positions` numbers its entries."""

    number: int
    positions: "count[int]" = field(default_factory=count)


def place_of(year: int, number: int = 0) -> int:
    """Return the place of one of NLM's files in the order of them all."""
    return year * _FILES_A_YEAR + number


def ingested_file(library: Database, name: str, file_hash: str) -> SourceFile:
    """Register a file that a user brought. With the same name and hash again, it keeps its first arrival."""
    place = _place_named(name)
    known = (f"{file_hash} {name}", *([] if place else [file_hash]))
    query = "SELECT max(number) FROM source_files WHERE key IN (?, ?)"
    number = library.value(query, known[0], known[-1]) if file_hash else 0
    return SourceFile(number) if number else _arrive(library, known[0] if file_hash else None, FileRoute.INGEST, place)


def fetched_file(library: Database) -> SourceFile:
    """Register a reply from PubMed itself."""
    return _arrive(library, None, FileRoute.FETCH, 0)


def synced_file(library: Database, name: str, md5: str) -> SourceFile:
    """Register one edition of one of NLM's files as the latest to arrive."""
    return _arrive(library, f"{name} {md5}", FileRoute.SYNC, _place_named(name))


def _arrive(library: Database, key: str | None, route: FileRoute, place: int) -> SourceFile:
    query = """
        INSERT INTO source_files VALUES (NULL, ?, ?, ?, (SELECT ifnull(max(arrival), 0) + 1 FROM source_files))
        ON CONFLICT (key) DO UPDATE SET arrival = excluded.arrival RETURNING number
    """
    ((number,),) = library.sql.execute(query, (key, route, place)).fetchall()
    return SourceFile(number)


def _place_named(name: str) -> int:
    found = _NLM_NAME.match(name)
    return place_of(2000 + int(found[1]), int(found[2])) if found else 0
