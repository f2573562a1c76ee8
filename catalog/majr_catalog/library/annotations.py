"""The annotations that the library keeps, so that no stage runs twice on one text.

An article has one row, with the hash of the text that was annotated and the result of each stage's version. The
process that fills an index passes it on unread: only workers unpack it.
"""

import hashlib
import sqlite3
from collections.abc import Mapping, Sequence

import msgspec
from isal import isal_zlib

from majr_catalog.home.database import Database
from majr_catalog.record.article import Article

# `article` is the number of the article's first record.
SCHEMA = "CREATE TABLE annotations (article INTEGER PRIMARY KEY, content BLOB NOT NULL)"

# Of each stage: enough for an index and for the one that a rollback goes back to.
KEPT_VERSIONS = 2


class StoredAnnotations(msgspec.Struct, array_like=True):
    """The results for one text, by stage and then by the stage's version, the latest last."""

    text_hash: bytes
    results: dict[str, dict[str, msgspec.Raw]] = {}

    def of(self, versions: Mapping[str, str]) -> dict[str, msgspec.Raw]:
        """Return the result of each of these stages that is there in this version."""
        found = {stage: self.results.get(stage, {}).get(version) for stage, version in versions.items()}
        return {stage: result for stage, result in found.items() if result is not None}

    def add(self, stage: str, version: str, result: object) -> None:
        kept = [*self.results.get(stage, {}).items(), (version, msgspec.Raw(msgspec.msgpack.encode(result)))]
        self.results[stage] = dict(kept[-KEPT_VERSIONS:])

    def packed(self) -> bytes:
        return isal_zlib.compress(msgspec.msgpack.encode(self))


_decode = msgspec.msgpack.Decoder(StoredAnnotations).decode


def stored_annotations(content: bytes | None, article: Article) -> StoredAnnotations:
    """Unpack an article's row. One that is for another text, or damaged, counts as empty."""
    texts = msgspec.msgpack.encode((article.title, article.abstract, article.body))
    empty = StoredAnnotations(hashlib.sha256(texts).digest()[:12])
    try:
        stored = _decode(isal_zlib.decompress(content)) if content else empty
    except isal_zlib.error:  # type: ignore[misc]
        return empty
    return stored if stored.text_hash == empty.text_hash else empty


def keep_annotations(library: Database, rows: Sequence[tuple[int, bytes]]) -> None:
    """Store each article's row. They can be computed again, so a library that stays locked fails no job."""
    if not rows:
        return
    try:
        with library.transaction():
            library.sql.executemany("REPLACE INTO annotations VALUES (?, ?)", rows)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
