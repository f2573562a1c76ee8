"""Which files each collection was named after, so that another file of the same name gets a collection of its own.

The table is in the library, and follows its collection when that is renamed or removed.
"""

from collections.abc import Iterable, Sequence

import msgspec

from majr_catalog.home.database import Database
from majr_catalog.record.article import Article
from majr_catalog.record.identity import digest_of, hash_id

# The mark of a collection that is older than this table, and so came from files that nobody noted.
UNNOTED = ""

# `name` is the file's, without its extension. A `mark` stands for its first records, or for its place on the disk.
SCHEMA = f"""
    CREATE TABLE collection_files (
        name TEXT NOT NULL, mark TEXT NOT NULL,
        collection TEXT NOT NULL REFERENCES collections ON UPDATE CASCADE ON DELETE CASCADE,
        PRIMARY KEY (name, mark)
    ) WITHOUT ROWID;
    INSERT INTO collection_files SELECT name, '{UNNOTED}', name FROM collections
"""


def noted_collections(library: Database, name: str) -> dict[str, str]:
    """Return the collection that goes with each mark of the files called `name`."""
    return dict(library.sql.execute("SELECT mark, collection FROM collection_files WHERE name = ?", (name,)))


def note_file(library: Database, name: str, marks: Iterable[str], collection: str) -> None:
    """Note that the file with this name and these marks went into the collection, which must exist."""
    library.sql.execute("DELETE FROM collection_files WHERE collection = ? AND mark = ?", (collection, UNNOTED))
    rows = [(name, mark, collection) for mark in marks]
    library.sql.executemany("INSERT OR REPLACE INTO collection_files VALUES (?, ?, ?)", rows)


def count_records(library: Database, collection: str, limit: int) -> int:
    """Count the collection's records, up to `limit`."""
    return library.value(
        "SELECT count(*) FROM (SELECT 1 FROM memberships WHERE collection = ? LIMIT ?)", collection, limit
    )


def count_held(library: Database, collection: str, records: Sequence[Article]) -> int:
    """Count the different ones among these records that the collection holds, word for word."""
    query = """
        SELECT count(*) FROM records JOIN memberships ON record = number
        WHERE name IN (?, ?) AND digest = ? AND collection = ?
    """
    pmids = {digest_of(msgspec.json.encode(record)): record.pmid for record in records}
    return sum(library.value(query, pmid, hash_id(digest), digest, collection) for digest, pmid in pmids.items())
