"""A table as it is read from any file: a header and its rows. The caller's rules say which line is a header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import groupby
from typing import Protocol

MAX_TITLE_LINES = 20

# What Excel, Embase, Markdown, Dimensions and abstrackr write above a header or between rows.
_NO_ROW = re.compile(
    r"sep=.?$|SEARCH QUERY$|-{5,}$|```\w*$|About the data: |citations that are not yet labeled by anyone$"
)


@dataclass(frozen=True, eq=False)
class HeaderLine:
    """A line that names a table's columns, or may do so.

    `above` has the filled cells of the lines that were passed over. With `is_row`, the table has no header, and this
    is its first row.
    """

    line: int
    names: Sequence[str]
    _: KW_ONLY
    separator: str = ""
    sheet: str = ""
    above: Sequence[Sequence[str]] = ()
    is_row: bool = False


@dataclass(frozen=True, slots=True)
class TableRow:
    """A row and the line where it starts. `fault` is why it cannot be read, if it cannot."""

    header: HeaderLine
    line: int
    cells: Sequence[str]
    fault: str = ""


@dataclass(frozen=True)
class Table:
    """A header and its rows, which must be read before the file's next table is asked for."""

    header: HeaderLine
    rows: Iterator[TableRow]


class TableRules(Protocol):
    """What sets one kind of table apart. In a table that `is_typed` by hand, a row may end after any cell."""

    is_typed: bool

    def first_header(self, candidates: Sequence[HeaderLine]) -> HeaderLine | None:
        """Return the header among a file's first lines. A line stands once for each separator, the most cells first."""

    def next_header(self, candidate: HeaderLine, last: HeaderLine) -> HeaderLine | None:
        """Return the candidate if it opens another table, `last` if it repeats that header, and None if it is a row."""

    def knows_any(self, names: Sequence[str]) -> bool:
        """Tell whether any of these is the name of a known column."""


def find_header(candidates: Sequence[HeaderLine], rules: TableRules) -> HeaderLine | None:
    """Return the header among the candidates, with the lines above it."""
    header = rules.first_header(candidates)
    if header is None:
        return None
    above = (filled(one.names) for one in candidates if one.line < header.line and one.separator == header.separator)
    return replace(header, above=[cells for cells in above if cells])


def header_in(row: TableRow, cells: Sequence[str], separator: str, rules: TableRules) -> HeaderLine | None:
    """Return the header that a row is when it is split into these cells, where two files were joined."""
    last = row.header
    if row.line == last.line or not cells:
        return None
    candidate = HeaderLine(row.line, cells, separator=separator, sheet=last.sheet, above=last.above)
    found = rules.next_header(candidate, last)
    return candidate if found is last and separator != last.separator else found


def is_no_row(cells: Sequence[str], header: HeaderLine) -> bool:
    """Tell whether a line is empty, or is one of those that stand above a header or between rows."""
    texts = filled(cells)
    return not texts or texts in header.above or (len(texts) <= 2 and bool(_NO_ROW.match(texts[0])))


def filled(cells: Sequence[str]) -> list[str]:
    """Return the cells that are not empty."""
    return list(filter(None, map(str.strip, cells)))


def tables_of(items: Iterable[HeaderLine | TableRow]) -> Iterator[Table]:
    """Yield each header with the rows that follow it."""
    for header, run in groupby(items, _header_of):
        yield Table(header, (item for item in run if isinstance(item, TableRow)))


def _header_of(item: HeaderLine | TableRow) -> HeaderLine:
    return item if isinstance(item, HeaderLine) else item.header
