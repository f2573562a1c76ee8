"""Merges, near misses and what was kept apart, a page at a time, with the records side by side."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from majr_catalog.home.paging import Paging
from majr_catalog.library.collections import check_exists
from majr_catalog.library.duplicates.groups import Reason
from majr_catalog.library.duplicates.near_misses import Likeness
from majr_catalog.library.duplicates.neighbours import unpack
from majr_catalog.library.intake import as_list
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Origin
from majr_catalog.record.citation import cited_authors, cited_source
from majr_catalog.record.identity import build_article

_SHOWN_RECORDS = 20
_SHOWN_ABSTRACT = 300

_WHY = {
    Reason.CONTENT: "Same content",
    Reason.PMID: "Same PMID",
    Reason.DECISION: "Merged by a user",
    Reason.EXPORT: "Exported from this article",
    Reason.PMCID: "Same PMCID",
    Reason.DOI: "Same DOI",
    Reason.CITATION: "Same title, year and first author",
    Reason.PDF_DOI: "The PDF has this DOI",
    Reason.PDF_TITLE: "The PDF has this title",
    Likeness.IDENTIFIER: "Same DOI or PMCID",
    Likeness.TITLE: "Same title",
    Likeness.SIMILAR_TITLE: "Similar title, same year and first author",
    Likeness.PLACE: "Same first author, year, volume and page",
    "apart": "Kept apart by a user",
}


class View(StrEnum):
    MERGED = "merged"
    NEAR = "near"
    APART = "apart"


@dataclass(frozen=True)
class Side:
    """One record of a merge, or one article of a pair, where `record` is null. `abstract` is only its start."""

    article: str
    record: int | None
    collections: tuple[str, ...]
    origin: Origin | None
    title: str
    authors: str
    source: str
    pmid: str
    doi: str
    pmcid: str
    source_id: str
    abstract: str


@dataclass(frozen=True)
class Case:
    """A merge or a pair. `why` has the `reasons` in words, and `more` counts the records past the first 20."""

    reasons: list[str]
    why: list[str]
    sides: list[Side]
    more: int = 0


@dataclass(frozen=True)
class Duplicates:
    """One page of a view. `totals` counts the cases of each view, in `collection` if one is named."""

    view: View
    collection: str
    totals: dict[View, int]
    page: int
    pages: int
    cases: list[Case]


@dataclass
class Overlap:
    """A collection's merged articles, how many of them have each reason, and its near misses that wait."""

    collection: str
    merged: int = 0
    why: Counter[str] = field(default_factory=Counter)
    near: int = 0


def _brought(article: str) -> str:
    """Return the SQL condition that the collection `?1`, if named, brought a record of one of these articles."""
    members = "SELECT 1 FROM records r CROSS JOIN memberships m ON m.record = r.number"
    return f"(?1 = '' OR EXISTS ({members} WHERE r.article IN ({article}) AND m.collection = ?1))"


def _pairs(table: str, word: str, condition: str) -> str:
    """Return the SQL for the pairs of articles whose records stand together in the table."""
    return f"""
        SELECT min(a.article, b.article) AS one, max(a.article, b.article) AS two, group_concat(DISTINCT {word})
        FROM {table} p CROSS JOIN live_records a ON a.number = p.record CROSS JOIN live_records b ON b.number = p.other
        WHERE a.article != b.article GROUP BY one, two HAVING {_brought("one, two")} AND {condition}
    """


_HAS_PMID = "EXISTS (SELECT 1 FROM live_records WHERE article = {} AND pmid != '')"
_UNDECIDED = """NOT EXISTS (
    SELECT 1 FROM records x CROSS JOIN decisions d ON d.record = x.number CROSS JOIN records y ON y.number = d.other
    WHERE x.article = one AND y.article = two AND NOT same
)"""
_QUERIES = {
    View.MERGED: f"""
        SELECT id, reasons FROM articles INDEXED BY merged_articles WHERE reasons != '' AND {_brought("id")}
    """,
    View.NEAR: _pairs(
        "likenesses", "likeness", f"{_UNDECIDED} AND NOT ({_HAS_PMID.format('one')} AND {_HAS_PMID.format('two')})"
    ),
    # A decision names PubMed's first revision, which may be gone while a later one is live.
    View.APART: f"""
        SELECT a.article AS one, b.article AS two, 'apart' FROM decisions p
        CROSS JOIN records a ON a.number = p.record CROSS JOIN records b ON b.number = p.other
        WHERE NOT same AND one < two GROUP BY one, two
        HAVING {_brought("one, two")} AND (SELECT count(*) FROM articles WHERE id IN (one, two) AND NOT deleted) = 2
    """,
}


def list_duplicates(library: Library, view: View, collection: str, paging: Paging) -> Duplicates:
    with library.transaction(writes=False):
        if collection:
            check_exists(library, collection)
        totals = {one: library.value(f"SELECT count(*) FROM ({query})", collection) for one, query in _QUERIES.items()}
        paging = paging.within(totals[view])
        query = f"{_QUERIES[view]} ORDER BY 1, 2 LIMIT ?2 OFFSET ?3"
        rows = library.sql.execute(query, (collection, paging.size, paging.offset)).fetchall()
        cases = [_merge(library, *row) if view == View.MERGED else _pair(library, *row) for row in rows]
    return Duplicates(view, collection, totals, paging.page, paging.pages(totals[view]), cases)


def count_duplicates(library: Library, collections: Sequence[str]) -> list[Overlap]:
    """Return the overlap of each collection, in one pass however many there are."""
    found = {name: Overlap(name) for name in collections}
    brought = """
        CROSS JOIN records r ON r.article IN ({}) CROSS JOIN memberships m ON m.record = r.number
        WHERE +m.collection IN (SELECT value FROM json_each(?2))
    """
    merged = f"SELECT DISTINCT collection, id, reasons FROM ({_QUERIES[View.MERGED]}) {brought.format('id')}"
    near = f"SELECT DISTINCT collection, one, two FROM ({_QUERIES[View.NEAR]}) {brought.format('one, two')}"
    with library.transaction(writes=False):
        for name, _, reasons in library.sql.execute(merged, ("", as_list(found))):
            found[name].merged += 1
            found[name].why.update(_WHY[one] for one in reasons.split())
        for name, _, _ in library.sql.execute(near, ("", as_list(found))):
            found[name].near += 1
    return list(found.values())


def _merge(library: Library, article: str, reasons: str) -> Case:
    query = """
        SELECT group_concat(number) FROM live_records WHERE article = ?
        GROUP BY iif(role = 'revision', pmid, number) ORDER BY min(number)
    """
    sources = [sorted(map(int, row[0].split(","))) for row in library.sql.execute(query, (article,))]
    sides = [_side(library, article, numbers, numbers[0]) for numbers in sources[:_SHOWN_RECORDS]]
    return Case(reasons.split(), [_WHY[one] for one in reasons.split()], sides, len(sources) - len(sides))


def _pair(library: Library, one: str, other: str, words: str) -> Case:
    query = "SELECT number FROM live_records WHERE article = ? ORDER BY number"
    sides = [_side(library, key, [row[0] for row in library.sql.execute(query, (key,))]) for key in (one, other)]
    reasons = sorted(words.split(","))
    return Case(reasons, [_WHY[reason] for reason in reasons], sides)


def _side(library: Library, article: str, numbers: Sequence[int], record: int | None = None) -> Side:
    among = "IN (SELECT value FROM json_each(?)) ORDER BY 1"
    contents = library.sql.execute(f"SELECT number, content FROM contents WHERE number {among}", (as_list(numbers),))
    built = build_article([unpack(content) for _, content in contents])
    names = library.sql.execute(
        f"SELECT DISTINCT collection FROM memberships WHERE record {among}", (as_list(numbers),)
    )
    return Side(
        article=article,
        record=record,
        collections=tuple(row[0] for row in names),
        origin=built.origin,
        title=built.title,
        authors=cited_authors(built),
        source=cited_source(built),
        pmid=built.pmid,
        doi=built.doi,
        pmcid=built.pmcid,
        source_id=built.source_id,
        abstract=_start(built),
    )


def _start(article: Article) -> str:
    text = article.abstract_text
    return text if len(text) <= _SHOWN_ABSTRACT else f"{text[:_SHOWN_ABSTRACT].rstrip()}…"
