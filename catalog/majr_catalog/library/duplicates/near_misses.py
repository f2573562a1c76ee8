"""Pairs of records that look alike. They are noted as records arrive, and offered while they are two articles."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import product

from majr_catalog.home.database import Database
from majr_catalog.library.duplicates.groups import have_same_title, titles_differ
from majr_catalog.library.duplicates.neighbours import MAX_BLOCK, Neighbours
from majr_catalog.library.duplicates.titles import are_variants, is_distinctive, overlap
from majr_catalog.library.duplicates.traits import Traits

# Past this many records of one first author and year, only those whose titles start alike are compared.
_MAX_NAMESAKES = 30
# An identifier that more records share is probably a supplement's.
_FEW = 3
_SIMILAR_FROM = 0.8


class Likeness(StrEnum):
    """What two records that look alike have in common."""

    IDENTIFIER = "identifier"
    TITLE = "title"
    SIMILAR_TITLE = "similar-title"
    PLACE = "place"


def note_near_misses(library: Database, neighbours: Neighbours, number: int) -> None:
    """Store each earlier record that looks like this one.

    Pairs that are one article now are stored too, since a later record can split them.
    """
    traits = neighbours.traits(number)
    pairs = (
        (number, other, likeness(traits, neighbours.traits(other), is_rare))
        for other, is_rare in _earlier(neighbours, number)
    )
    library.sql.executemany("INSERT OR IGNORE INTO likenesses VALUES (?, ?, ?)", [pair for pair in pairs if pair[2]])


def likeness(one: Traits, other: Traits, is_rare: bool) -> Likeness | None:
    """Return how two records look alike, if they do. `is_rare` says that few are in the block where they met."""
    same_author = bool(one.author) and one.author == other.author
    shares_identifier = (one.doi and one.doi == other.doi) or (one.pmcid and one.pmcid == other.pmcid)
    if shares_identifier and (is_rare or same_author or not titles_differ([one], [other])):
        return Likeness.IDENTIFIER
    is_elsewhere = _differ(one.doi, other.doi) or _differ(one.page, other.page)
    if have_same_title(one, other):
        return Likeness.TITLE if _may_share_title(one, other, is_elsewhere) else None
    if is_elsewhere or not (same_author and one.year == other.year):
        return None
    if any(map(_are_similar, product(one.titles, other.titles))):
        return Likeness.SIMILAR_TITLE
    return Likeness.PLACE if one.page and one.volume and (one.volume, one.page) == (other.volume, other.page) else None


def _may_share_title(one: Traits, other: Traits, is_elsewhere: bool) -> bool:
    """Tell whether two records with the same title may be one article.

    Letters take the title of the article that they are about, and columns keep theirs for years.
    """
    is_close = not (one.year and other.year) or abs(int(one.year) - int(other.year)) <= 1
    if not any(map(is_distinctive, (*one.titles, *other.titles))):
        return is_close and not is_elsewhere and bool(one.author) and one.author == other.author
    return not _differ(one.author, other.author) or (is_close and not is_elsewhere)


def _differ(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def _are_similar(titles: tuple[str, str]) -> bool:
    return overlap(*titles) >= _SIMILAR_FROM or are_variants(*titles)


def _earlier(neighbours: Neighbours, number: int) -> Iterator[tuple[int, bool]]:
    """Yield each earlier record to compare this one with, and whether few records are in their block."""
    traits, seen = neighbours.traits(number), set()
    for blocks, most in ((traits.citation_blocks(), MAX_BLOCK), (traits.author_blocks(), _MAX_NAMESAKES)):
        for block in blocks:
            whole = neighbours.members(block.name, most)
            for other, is_loose in whole or neighbours.members(block, most) or ():
                if other < number and other not in seen and (is_loose or not traits.pmid):
                    seen.add(other)
                    yield other, whole is not None and len(whole) <= _FEW
