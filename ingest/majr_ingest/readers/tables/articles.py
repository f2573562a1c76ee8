"""Turns the rows of a table into articles, and says what in the table was left unread."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from majr_catalog.record.article import Article, Origin
from majr_catalog.tables.table import Table
from majr_catalog.wording import advice, counted
from majr_ingest.readers.citations import Citation, plain, read_citations
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables.cells import row_citation
from majr_ingest.readers.tables.columns import (
    ESSENTIAL,
    ColumnChoice,
    Header,
    header_keys,
    no_header,
    read_header,
    vendors_of,
)
from majr_ingest.readers.tables.names import NO_ABSTRACT

# A cell with so many characters and words is more than a label or a short note.
_LONG_TEXT = 100
_MANY_WORDS = 12
_IDENTIFIERS = {"pmid", "doi", "pmcid"}
_LISTED_COLUMNS = 10


class LongTexts:
    """Finds the unused columns that hold long text, and so may be an abstract under an unknown name."""

    def __init__(self, header: Header) -> None:
        self.places: list[int] = []
        keys = header_keys(header.names)
        is_known = "abstract" in header.columns and any(vendor.is_export for vendor in vendors_of(keys))
        unused = () if is_known else header.unused()
        self._watched = [at for at in unused if at >= len(keys) or not NO_ABSTRACT.search(keys[at])]

    def see(self, cells: Sequence[str]) -> None:
        for at in [at for at in self._watched if at < len(cells) and _is_long(cells[at])]:
            self._watched.remove(at)
            self.places.append(at)


def lacks_title(header: Header) -> bool:
    """Tell whether a table has no column of titles, and is more than a list of identifiers."""
    is_list = header.columns and header.columns.keys() <= _IDENTIFIERS and not header.layout().unused
    return not (is_list or header.columns.keys() & {"title", "original_title"})


def read_tables(tables: Iterable[Table], choice: ColumnChoice) -> Iterator[Article | Rejection | Remark]:
    """Yield the articles of the tables that stand in one file or sheet. Their records are numbered as one run."""
    count = 0

    def citations(table: Table, header: Header, long_texts: LongTexts) -> Iterator[Citation | Rejection]:
        nonlocal count
        for row in table.rows:
            count += 1
            if row.fault:
                yield Rejection(row.fault, count, row.line)
            else:
                long_texts.see(row.cells)
                yield row_citation(row.cells, header.columns, count, row.line)

    for number, table in enumerate(tables):
        header = read_header(table.header, choice)
        long_texts, before = LongTexts(header), count
        choice.on_layout(header.layout())
        if number:
            yield Remark("a new header stands here, and the rows below are read by it", header.line)
        elif _has_rows_above(header):
            yield Remark(
                f"the header is here, so the {counted(len(header.above), 'line')} above are not read", header.line
            )
        if header.chosen and not header.columns:
            yield Remark("this table is left out, as you chose", header.line)
        elif lack := header.lack(choice):
            yield lack
        elif not header.columns.keys() & ESSENTIAL and not choice.names:
            yield Rejection(no_header(), line=header.line)
        else:
            yield from read_citations(citations(table, header, long_texts), Origin.TABLE)
            if count == before:
                yield Remark("the table has no rows under its header", header.line)
            elif not header.chosen:
                yield from _unread(header, sorted(long_texts.places), choice)


def _unread(header: Header, long_texts: Sequence[int], choice: ColumnChoice) -> Iterator[Remark]:
    if lacks_title(header) and "title" not in choice.names:
        unused = f". Not read: {_named(header, header.unused())}" if header.unused() else ""
        yield Remark(f"no column is known to hold the title{unused}. {_remedy('title')}", header.line)
    if long_texts and "abstract" not in choice.names:
        columns = f"the column{'s' if long_texts[1:] else ''} {_named(header, long_texts)}"
        yield Remark(f"the long text in {columns} is not read. {_remedy('abstract')}", header.line)


def _remedy(field: str) -> str:
    remedy = advice(
        terminal=f"name it with --column '{field}=NAME'",
        site=f"choose the columns when you add the file again, or call it “{field.title()}”",
    )
    return f"If a column holds the {field}, {remedy}. Remove this file's collection first, or its records count twice"


def _named(header: Header, places: Sequence[int]) -> str:
    names = [repr(name[:60]) if (name := plain(header.names[at])) else f"number {at + 1}" for at in places]
    more = f" and {len(names) - _LISTED_COLUMNS:,} more" if names[_LISTED_COLUMNS:] else ""
    return ", ".join(names[:_LISTED_COLUMNS]) + more


def _has_rows_above(header: Header) -> bool:
    """Tell whether what stands above the header looks like a table, more than like a title."""
    widths = Counter(len(cells) for cells in header.above if len(cells) > 1)
    return any(count > 1 for count in widths.values())


def _is_long(cell: str) -> bool:
    return len(cell) >= _LONG_TEXT and len(cell.split(maxsplit=_MANY_WORDS)) >= _MANY_WORDS
