"""The baseline and update files that `majr sync` has loaded. The rows follow their collection."""

from collections.abc import Iterable
from dataclasses import dataclass

from majr_catalog.home.database import Database
from majr_catalog.library.source_files import SourceFile, synced_file
from majr_catalog.state.store import now

SCHEMA = """
    -- `source` is the file's row in `source_files`. One that format 1 loaded has none, and its PMIDs in `contents`.
    ALTER TABLE pubmed_files ADD COLUMN source INTEGER;
    ALTER TABLE pubmed_files ADD COLUMN is_loaded INTEGER NOT NULL DEFAULT 1;
    -- What NLM's folder showed beside the file when its sum was last read.
    ALTER TABLE pubmed_files ADD COLUMN listing TEXT NOT NULL DEFAULT '';
    -- The last change before a sync that has yet to say which articles it removed.
    CREATE TABLE unreported_sync (change INTEGER NOT NULL)
"""


@dataclass(frozen=True)
class SyncedFile:
    """One of NLM's files that a sync has begun to load.

    `is_loaded` is false while some of it may be missing. `has_entries` is false for a file that format 1 loaded.
    """

    name: str
    collection: str
    year: int
    md5: str
    listing: str
    is_loaded: bool
    has_entries: bool


def synced_files(library: Database) -> dict[str, SyncedFile]:
    """Return the files that a sync has begun to load, by name and in NLM's order."""
    query = "SELECT name, collection, year, md5, listing, is_loaded, source IS NOT NULL FROM pubmed_files ORDER BY name"
    return {row[0]: SyncedFile(*row) for row in library.sql.execute(query)}


def begin_file(library: Database, name: str, collection: str, year: int, md5: str, listing: str) -> SourceFile:
    """Note that this edition of the file is being loaded, in place of any other."""
    with library.transaction():
        # Registering the earlier edition leaves a trace of it for pruning, also where format 1 loaded it.
        for (earlier,) in library.sql.execute("SELECT md5 FROM pubmed_files WHERE name = ?", (name,)).fetchall():
            synced_file(library, name, earlier)
        source = synced_file(library, name, md5)
        query = "INSERT OR REPLACE INTO pubmed_files VALUES (?, ?, ?, ?, ?, x'', ?, 0, ?)"
        library.sql.execute(query, (name, collection, year, md5, now(), source.number, listing))
    return source


def note_listing(library: Database, name: str, listing: str) -> None:
    """Note how the folder lists the edition of the file that is loaded."""
    library.sql.execute("UPDATE pubmed_files SET listing = ?1 WHERE name = ?2 AND listing != ?1", (listing, name))


def mark_files(library: Database, names: Iterable[str], *, is_loaded: bool) -> None:
    """Note that the files are loaded whole, or that they are to be loaded again."""
    with library.transaction():
        query = "UPDATE pubmed_files SET is_loaded = ? WHERE name = ?"
        library.sql.executemany(query, ((is_loaded, name) for name in names))
