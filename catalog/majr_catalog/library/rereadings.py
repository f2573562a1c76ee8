"""Tells when a new record is only a better reading of one that format 1 stored, so that the two count once.

The readers of that time kept markup and missed some fields, so the same file gives other records today.
"""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache

from majr_catalog.home.database import Database
from majr_catalog.library.duplicates.neighbours import unpack
from majr_catalog.record.article import Article
from majr_catalog.record.markup import without_markup

SCHEMA = """
    ALTER TABLE library ADD COLUMN last_format_1_record INTEGER NOT NULL DEFAULT 0;
    UPDATE library SET last_format_1_record = (SELECT coalesce(max(number), 0) FROM records)
"""
_EARLIER = """
    SELECT content FROM records CROSS JOIN memberships ON record = number CROSS JOIN contents USING (number)
    WHERE article = ? AND role = 'citation' AND number <= ? AND collection = ?
"""
# The same abstract may be parted into other sections.
_COMPARED = [field.name for field in fields(Article) if field.name != "abstract"]


def mark_rereadings(library: Database, collection: str, new: Iterable[tuple[int, Article]]) -> None:
    """Stop counting each new record, given with its number, that this collection holds in an earlier reading."""
    if not (last := library.value("SELECT last_format_1_record FROM library")):
        return

    @cache
    def earlier(article: str) -> list[Article]:
        rows = library.sql.execute(_EARLIER, (article, last, collection)).fetchall()
        return [without_markup(unpack(content)) for (content,) in rows]

    for number, record in new:
        article, role = library.sql.execute("SELECT article, role FROM records WHERE number = ?", (number,)).fetchone()
        if role == "citation" and any(_says_no_less(record, old) for old in earlier(article)):
            library.sql.execute("UPDATE records SET role = 'extra' WHERE number = ?", (number,))


def _says_no_less(record: Article, earlier: Article) -> bool:
    """Tell whether each field has all that it had. A date may have gained its month, and a list more items."""
    pairs = ((getattr(record, name), getattr(earlier, name)) for name in _COMPARED)
    return all(new[: len(old)] == old if isinstance(old, str | tuple) else new == old for new, old in pairs)
