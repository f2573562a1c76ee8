"""Which record of a merged article a reviewer read, so that the label stays with it when the merge is undone."""

import re
from collections.abc import Iterable, Mapping

from majr_catalog.library.duplicates.neighbours import Neighbours, unpack
from majr_catalog.library.intake import as_list
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article

_CITED = ("title", "pmid", "doi", "journal", "volume", "pages", "date", "authors")
# Two databases' copies of an abstract differ by headings, a copyright notice or a cut end, and share nearly all of the
# shorter one's words.
_SHARED_WORDS = 0.8

# By library and record: its article's change number when the two were compared, and whether their abstracts differ.
_compared: dict[tuple[str, str], tuple[int, bool]] = {}


def records_shown(library: Library, article: str, shown: Article | None = None) -> str:
    """Return `Label.records` for an article as the library has it, or as a page has `shown` it.

    A page shows the index, which may still hold a merge that the library has undone.
    """
    names = library.ids_of(library.article_id(article) or article)
    if shown is None and len(names) < 2:
        return "".join(names)
    shown = shown or library.last_known(article) or Article()
    records = read_records(library, names)
    has_shown = any(one.abstract_text == shown.abstract_text for one in records.values())
    if not (has_shown and any(one.title == shown.title for one in records.values())):
        records = read_records(library, related_records(library, article)) | records
    return " ".join(sources_of(shown, records))


def records_named(library: Library, article: str, named: Article) -> str:
    """Return `Label.records` for a row of a file that fits one record of the article best, and else ""."""
    records = read_records(library, library.ids_of(article))
    scores = {name: _likeness(one, named) + _has_abstract(one, named) for name, one in records.items()}
    best = [name for name, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else ""


def replaced_records(library: Library, names: Iterable[str]) -> set[str]:
    """Return those of the records whose article shows a clearly different abstract, from another of its records."""
    query = """
        SELECT name, change FROM json_each(?) CROSS JOIN records r ON name = value JOIN articles a ON a.id = article
        WHERE EXISTS (SELECT 1 FROM records o WHERE o.article = r.article AND o.number != r.number)
    """
    merged = library.sql.execute(query, (as_list(names),)).fetchall()
    for name, change in merged:
        if _compared.get((library.id, name), (0,))[0] != change:
            own, shown = read_records(library, [name])[name], library.last_known(name) or Article()
            _compared[library.id, name] = (change, _differ(own.abstract_text, shown.abstract_text))
    return {name for name, _ in merged if _compared[library.id, name][1]}


def sources_of(shown: Article, records: Mapping[str, Article]) -> list[str]:
    """Return the name of the record that gave the abstract, and after it that of any other that gave the citation.

    Of records that are alike, the last is taken.
    """
    names = list(records)[::-1]
    cited = max(
        names, key=lambda name: (_likeness(records[name], shown), _has_abstract(records[name], shown)), default=""
    )
    read = next((name for name in (cited, *names) if name and _has_abstract(records[name], shown)), cited)
    return [name for name in dict.fromkeys((read, cited)) if name]


def read_records(library: Library, names: Iterable[str]) -> dict[str, Article]:
    """Return the records by name: those that are deleted or removed first, and else the oldest first."""
    query = """
        SELECT name, content FROM json_each(?) CROSS JOIN records r ON name = value JOIN contents USING (number)
        ORDER BY EXISTS (SELECT 1 FROM live_records l WHERE l.number = r.number), number
    """
    return {name: unpack(content) for name, content in library.sql.execute(query, (as_list(names),))}


def related_records(library: Library, article: str) -> list[str]:
    """Return the names of the article's records, and of those that it could have been merged with."""
    return [record.name for record in neighbours_of(library, article).records.values()]


def neighbours_of(library: Library, record: str) -> Neighbours:
    neighbours = Neighbours(library)
    neighbours.gather(
        number for (number,) in library.sql.execute("SELECT number FROM records WHERE name = ?", [record])
    )
    return neighbours


def _differ(abstract: str, other: str) -> bool:
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (abstract, other))
    return len(ours & theirs) < _SHARED_WORDS * min(len(ours), len(theirs))


def _likeness(record: Article, shown: Article) -> int:
    return sum(bool(getattr(shown, name)) and getattr(record, name) == getattr(shown, name) for name in _CITED)


def _has_abstract(record: Article, shown: Article) -> bool:
    return bool(shown.abstract) and record.abstract_text == shown.abstract_text
