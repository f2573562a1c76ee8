"""CSV and TSV: finds the header and the separator, and splits what follows into rows."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from majr_catalog.lines import CUT_SHORT, MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED, text_lines
from majr_catalog.tables.table import (
    MAX_TITLE_LINES,
    HeaderLine,
    Table,
    TableRow,
    TableRules,
    filled,
    find_header,
    header_in,
    is_no_row,
    tables_of,
)

_SEPARATORS = "\t,;|"
_LONGEST_HEADER = 1 << 16
_LONGEST_KNOWN_NAME = 50
_BAD_QUOTES = "its quotation marks do not pair up. Double any that stand inside a quoted cell"
_RUN_TOGETHER = "the header of the next table begins on the same line. Put a line end between them"

# The limit is the whole process's, and its default of 128 kB is less than a consortium's list of authors.
csv.field_size_limit(MAX_RECORD_BYTES)


def text_tables(stream: IO[bytes], rules: TableRules) -> Iterator[Table]:
    """Yield the table in a stream of UTF-8, and each one with another header that was joined to it."""
    lines = text_lines(stream)
    opening = list(islice(lines, MAX_TITLE_LINES))
    if header := text_header(opening, rules):
        # A name in quotation marks may hold line ends.
        above = header.line - 1 if header.is_row else header.line + sum(name.count("\n") for name in header.names)
        rows = _rows(chain(opening[above:], lines), above + 1, header, rules)
        yield from tables_of(chain([header], rows if rules.is_typed else _marking_fragments(rows)))


def text_header(opening: Iterable[str], rules: TableRules) -> HeaderLine | None:
    """Return the header among a text's first lines, if there is one."""
    lines = [line[:_LONGEST_HEADER] for line in opening]
    candidates = [
        HeaderLine(at + 1, _first_row(lines[at:], separator), separator=separator)
        for at in range(len(lines))
        for separator in _SEPARATORS
    ]
    return find_header(sorted(candidates, key=lambda one: (one.line, -len(one.names))), rules)


def _split(lines: Iterable[str], separator: str, *, strict: bool = False) -> list[str]:
    """Return the cells of the first row, or raise `StopIteration` if there are no lines."""
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=strict))


def _first_row(lines: Sequence[str], separator: str) -> list[str]:
    try:
        return _split(lines, separator, strict=True)
    except csv.Error:
        return _split([lines[0].rstrip("\n")], separator)


def _rows(lines: Iterator[str], start: int, header: HeaderLine, rules: TableRules) -> Iterator[HeaderLine | TableRow]:
    """Yield the rows from line `start` on, and each new header among them.

    A stray quotation mark swallows the lines after it. They are given back, and read as rows of their own.
    """
    given_back: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := given_back.popleft() if given_back else next(lines, ""):
            taken.append(line)
            size += len(line)
            if size > MAX_RECORD_BYTES:
                raise csv.Error(TOO_LARGE)
            yield line

    while True:
        taken.clear()
        try:
            cells = _split(feed(), header.separator, strict=True)
            row = TableRow(header, start, cells, _fault(cells, taken, len(header.names), rules))
        except StopIteration:
            return
        except csv.Error:
            given_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            row = _misquoted(start, taken[0], header, rules)
        start += len(taken)
        text = "".join(taken)
        if row.fault and (new := _header_after(row, text, rules)):
            yield replace(row, fault=_RUN_TOGETHER)
        elif not (new := _header_in(row, text, rules)):
            is_unsplit = row.fault and not row.cells
            if is_unsplit or not is_no_row(row.cells, header):
                yield row
        if new and new is not header:
            yield (header := new)


def _header_in(row: TableRow, text: str, rules: TableRules) -> HeaderLine | None:
    """Return the header that the row is. Unless it has the table's width, it may have another separator."""
    splits = [(row.cells, row.header.separator)]
    if (row.fault or len(row.cells) != len(row.header.names)) and len(text) < _LONGEST_HEADER:
        splits += [(_split([text.partition("\n")[0]], other), other) for other in _SEPARATORS]
        splits.sort(key=lambda split: -len(split[0]))
    return next(filter(None, (header_in(row, cells, separator, rules) for cells, separator in splits)), None)


def _header_after(row: TableRow, text: str, rules: TableRules) -> HeaderLine | None:
    """Return the header that follows a row on its line, where a file with no last line end was joined to another."""
    last, width = row.header, len(row.header.names)
    cells = _split([text], last.separator) if len(text) < _LONGEST_HEADER and not row.cells else row.cells
    if len(cells) <= width or rules.knows_any(cells[:width]):
        return None
    if cells[width:] == last.names[1:]:
        return last
    endings = (cells[width - 1][-size:] for size in range(_LONGEST_KNOWN_NAME, 2, -1))
    first_name = next((ending for ending in endings if rules.knows_any([ending])), "")
    # Without a known name at the seam, the whole line may be a wider header.
    if not first_name and _header_in(row, text, rules):
        return None
    return header_in(row, [first_name, *cells[width:]], last.separator, rules)


def _fault(cells: list[str], lines: list[str], width: int, rules: TableRules) -> str:
    if any(map(UNDECODED.search, lines)):
        return NOT_UTF8
    if filled(cells[width:]):
        return f"it has {len(cells)} cells and the header has {width}. Quote any cell that holds the separator"
    if len(cells) < width and not (rules.is_typed or lines[-1].endswith("\n")) and filled(cells):
        return CUT_SHORT
    return ""


def _misquoted(number: int, line: str, header: HeaderLine, rules: TableRules) -> TableRow:
    """Return the row for a line whose quotation marks break the rules of CSV."""
    if len(line) > MAX_RECORD_BYTES:
        return TableRow(header, number, [], TOO_LARGE)
    # Web of Science and others write tabs with no quoting, so there a quotation mark is just text.
    cells = line.rstrip("\n").split("\t")
    if header.separator == "\t" and len(cells) >= len(header.names) > 1 and line.count('"') % 2 == 0:
        return TableRow(header, number, cells, _fault(cells, [line], len(header.names), rules))
    return TableRow(header, number, [], _BAD_QUOTES if line.endswith("\n") or rules.is_typed else CUT_SHORT)


def _marking_fragments(items: Iterator[HeaderLine | TableRow]) -> Iterator[HeaderLine | TableRow]:
    """Mark the rows that are only part of a record, since their cells would land in the wrong columns.

    Some programs leave off a row's last cells when they are empty, so a short row is read as it stands. But short rows
    that add up to one are a row broken by an unquoted line end, and those that follow a fault may be the rest of it.
    """
    held: HeaderLine | TableRow | None = None
    for item in items:
        last = held if isinstance(held, TableRow) else None
        if isinstance(item, TableRow) and not item.fault and len(item.cells) < len(item.header.names):
            size, width = len(item.cells), len(item.header.names)
            if last and not last.fault and width > len(last.cells) == width + 1 - size:
                held = replace(last, fault="it seems to be broken over two lines. Quote any cell that holds a line end")
                continue
            if size == 1 or (last and last.fault):
                item = replace(item, fault=f"it has {size} of the header's {width} cells. Check its separators")
        if held:
            yield held
        held = item
    if held:
        yield held
