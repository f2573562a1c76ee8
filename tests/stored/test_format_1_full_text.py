"""Format 1 did not note which searches were fetched with full text, so the migration goes by the texts that came."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

from majr_catalog.library.store import Library
from majr_ingest.pubmed.full_text import wants_texts


def test_a_search_whose_collection_has_had_a_full_text_gets_them_on_updates(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1-sync.tar.gz")) as archive:
        (tmp_path / "library.sqlite").write_bytes(archive.extractfile("library.sqlite").read())
    with closing(sqlite3.connect(tmp_path / "library.sqlite")) as sql, sql:
        assert sql.execute("PRAGMA user_version").fetchone() == (1,)
        for name, has_text in (("with", 1), ("without", 0)):
            sql.execute("INSERT INTO collections VALUES (?, '2025-01-01')", (name,))
            sql.execute("INSERT INTO pubmed_searches VALUES (NULL, ?, 'q', 'q', '', 1, '', '[]', '[]', 1)", (name,))
            sql.execute("INSERT INTO pubmed_fetched VALUES (?, 1, 'PMC1', ?)", (name, has_text))
    with Library(tmp_path) as library:
        assert [wants_texts(library, name, "q") for name in ("with", "without")] == [True, False]
