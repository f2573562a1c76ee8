"""CSV and TSV: finds the header, and splits what follows into rows."""

import csv
import io
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from majr_catalog.record.article import Article
from majr_catalog.tables.rows import MAX_TITLE_LINES, SEPARATORS, split_line
from majr_ingest.readers.records import (
    CUT_SHORT,
    MAX_RECORD_BYTES,
    NOT_UTF8,
    TOO_LARGE,
    UNDECODED,
    Rejection,
    Remark,
    text_lines,
)
from majr_ingest.readers.tables.columns import BY_NAME, ColumnChoice, Header, find_columns, no_header
from majr_ingest.readers.tables.headers import best_header, is_no_record, later_header, with_lines_above
from majr_ingest.readers.tables.rows import Table, TableRow, read_tables, tables_of

_LONGEST_HEADER = 1 << 16
_LONGEST_KNOWN_NAME = 50
_BAD_QUOTES = "its quotation marks do not pair up. Double any that stand inside a quoted cell"
_RUN_TOGETHER = "the header of the next table begins on the same line. Put a line end between them"


def recognises(head: bytes, choice: ColumnChoice = BY_NAME) -> bool:
    return _find_header(list(islice(text_lines(io.BytesIO(head)), MAX_TITLE_LINES)), choice) is not None


def opens_with_header(head: bytes, choice: ColumnChoice = BY_NAME) -> bool:
    """Tell whether the first line is a header. Then it is a table, even if its cells hold records in another format."""
    found = _find_header(list(islice(text_lines(io.BytesIO(head)), 1)), choice)
    return found is not None and len(found.columns) > 1


def read(stream: IO[bytes], choice: ColumnChoice = BY_NAME) -> Iterator[Article | Rejection | Remark]:
    found = tables(stream, choice)
    first = next(found, None)
    yield from read_tables(chain([first], found), choice) if first else [Rejection(no_header())]


def tables(stream: IO[bytes], choice: ColumnChoice) -> Iterator[Table]:
    """Yield the file's table, and each one with another header that was joined to it."""
    lines = text_lines(stream)
    opening = list(islice(lines, MAX_TITLE_LINES))
    if header := _find_header(opening, choice):
        is_record = header.chosen and header.chosen.is_record
        # A name in quotation marks may hold line ends.
        above = header.line - 1 if is_record else header.line + _line_ends(header.names)
        rows = _rows(chain(opening[above:], lines), above + 1, header, choice)
        yield from tables_of(chain([header], _without_fragments(rows)))


def _find_header(lines: Sequence[str], choice: ColumnChoice) -> Header | None:
    lines = [line[:_LONGEST_HEADER] for line in lines]
    readings = [
        (number, _first_row(lines[number - 1 :], separator), separator)
        for number in range(1, len(lines) + 1)
        for separator in SEPARATORS
    ]
    # Of readings that know as many columns, the one with the most cells wins.
    readings.sort(key=lambda reading: (reading[0], -len(reading[1])))
    header = best_header([reading[:2] for reading in readings], choice)
    if header is None:
        return None
    separator = next(separator for _, names, separator in readings if names is header.names)
    return with_lines_above(replace(header, separator=separator), [one[:2] for one in readings if one[2] == separator])


def _first_row(lines: Sequence[str], separator: str) -> list[str]:
    try:
        return next(csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True))
    except csv.Error:
        return split_line(lines[0].rstrip("\n"), separator)


def _line_ends(cells: Sequence[str]) -> int:
    return sum(cell.count("\n") for cell in cells)


def _rows(lines: Iterator[str], start: int, header: Header, choice: ColumnChoice) -> Iterator[Header | TableRow]:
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
        separator = header.separator
        try:
            cells = next(csv.reader(feed(), delimiter=separator, skipinitialspace=separator != "\t", strict=True))
            row = TableRow(header, start, cells, _fault(cells, taken, len(header.names)))
        except StopIteration:
            return
        except csv.Error:
            given_back.extendleft(reversed(taken[1:]))
            del taken[1:]
            row = _misquoted(start, taken[0], header)
        start += len(taken)
        new = None
        if row.fault and (new := _header_after(row, "".join(taken), choice)):
            yield replace(row, fault=_RUN_TOGETHER)
        # In a table that has no header, the line that stands for one is a record.
        elif row.line == header.line or not (new := _header_in(row, "".join(taken), choice)):
            is_unsplit = row.fault and not row.cells
            if is_unsplit or not is_no_record(row.cells, header):
                yield row
        if new and new is not header:
            yield (header := new)


def _header_in(row: TableRow, text: str, choice: ColumnChoice) -> Header | None:
    """Return the header that the row is. Unless it has the table's width, it may have another separator."""
    last = row.header
    readings = [(last.separator, row.cells)]
    if (row.fault or len(row.cells) != len(last.names)) and len(text) < _LONGEST_HEADER:
        readings += [(other, split_line(text.partition("\n")[0], other)) for other in SEPARATORS]
    for separator, cells in sorted(readings, key=lambda reading: -len(reading[1])):
        if cells and (new := later_header(row.line, cells, last, choice)):
            return (
                last
                if new is last and separator == last.separator
                else replace(new, line=row.line, separator=separator)
            )
    return None


def _header_after(row: TableRow, text: str, choice: ColumnChoice) -> Header | None:
    """Return the header that follows a row on its line, where a file with no last line end was joined to another."""
    last, width = row.header, len(row.header.names)
    cells = split_line(text, last.separator) if len(text) < _LONGEST_HEADER and not row.cells else row.cells
    if len(cells) <= width or find_columns(cells[:width], choice):
        return None
    endings = (cells[width - 1][-size:] for size in range(_LONGEST_KNOWN_NAME, 2, -1))
    first_name = next((ending for ending in endings if find_columns([ending], choice)), "")
    if cells[width:] == last.names[1:]:
        return last
    # Without a known name at the seam, the whole line may be a wider header.
    if not first_name and _header_in(row, text, choice):
        return None
    new = later_header(row.line, [first_name, *cells[width:]], last, choice)
    return replace(new, separator=last.separator) if new and new is not last else new


def _fault(cells: list[str], lines: list[str], width: int) -> str:
    if any(map(UNDECODED.search, lines)):
        return NOT_UTF8
    if any(cell.strip() for cell in cells[width:]):
        return f"it has {len(cells)} cells and the header has {width}. Quote any cell that holds the separator"
    if len(cells) < width and not lines[-1].endswith("\n") and any(cell.strip() for cell in cells):
        return CUT_SHORT
    return ""


def _misquoted(number: int, line: str, header: Header) -> TableRow:
    if len(line) > MAX_RECORD_BYTES:
        return TableRow(header, number, [], TOO_LARGE)
    # Web of Science and others write tabs with no quoting, so there a quotation mark is just text.
    cells = line.rstrip("\n").split("\t")
    if header.separator == "\t" and len(cells) >= len(header.names) > 1 and line.count('"') % 2 == 0:
        return TableRow(header, number, cells, _fault(cells, [line], len(header.names)))
    return TableRow(header, number, [], _BAD_QUOTES if line.endswith("\n") else CUT_SHORT)


def _without_fragments(items: Iterator[Header | TableRow]) -> Iterator[Header | TableRow]:
    """Mark the rows that are only part of a record, since their cells would land in the wrong columns.

    Some programs leave off a row's last cells when they are empty, so a short row is read as it stands. But short rows
    that add up to one are a row broken by an unquoted line end, and those that follow a fault may be the rest of it.
    """
    held: Header | TableRow | None = None
    for item in items:
        last = held if isinstance(held, TableRow) else None
        if (
            isinstance(item, TableRow)
            and not item.fault
            and (size := len(item.cells)) < (width := len(item.header.names))
        ):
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
