"""Finds the articles that format 1 pruned before a new baseline was whole, and that a later file of it holds.

It pruned by ingesting a list of deletions, of which the library has the hash. Writing the list again tells those
deletions from NLM's own.
"""

import hashlib
import zlib
from itertools import groupby

import numpy as np

from majr_catalog.library.source_files import FileRoute
from majr_catalog.library.store import Library

# Format 1 stored a file's records as the packed steps between numbers: each a PMID times this, plus its version.
_VERSIONS = 1000


def files_with_pruned_records(library: Library, year: int) -> set[str]:
    """Return the year's files, as format 1 loaded them, that hold a record which it pruned."""
    of_format_1 = "FROM pubmed_files WHERE year = ? AND source IS NULL"
    if not (library.value(f"SELECT 1 {of_format_1}", year) and (pruned := _pruned(library))):
        return set()
    return {
        name
        for name, contents in library.sql.execute(f"SELECT name, contents {of_format_1}", (year,))
        if not pruned.isdisjoint(np.frombuffer(zlib.decompress(contents), "<i8").cumsum().tolist())
    }


def _pruned(library: Library) -> set[int]:
    query = """
        SELECT key, CAST(pmid AS INTEGER), version FROM file_entries CROSS JOIN source_files ON number = file
        WHERE route = ? AND NOT record ORDER BY 1, 2, 3
    """
    pruned: set[int] = set()
    for file_hash, rows in groupby(library.sql.execute(query, (FileRoute.FORMAT_1,)), lambda row: row[0]):
        keys = [row[1:] for row in rows]
        lines = (
            f'<DeleteCitation><PMID Version="{version}">{pmid}</PMID></DeleteCitation>\n' for pmid, version in keys
        )
        text = f"<PubmedArticleSet>\n{''.join(lines)}</PubmedArticleSet>\n"
        if hashlib.sha256(text.encode()).hexdigest() == file_hash:
            pruned.update(pmid * _VERSIONS + version for pmid, version in keys)
    return pruned
