"""Tells which line of a table is its header, and where the header of a table that was joined to it begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from majr_ingest.readers.citations import EMPTY
from majr_ingest.readers.tables.columns import (
    ESSENTIAL,
    MAX_NAME,
    ColumnChoice,
    Header,
    find_columns,
    header_keys,
    read_header,
)
from majr_ingest.readers.tables.names import NO_RECORD

# A line's number and its cells. A line of text has one reading for each separator.
Reading = tuple[int, Sequence[str]]

# A record's cell in these holds digits.
_NUMBERED = ("year", "pmid", "doi")
# A number, a date or a DOI, which no column is called.
_VALUE = re.compile(r"\s*(?:[\d.,/ -]*\d\s*$|10\.\d{4})")
# Hardly any record has cells that are the names of so many fields.
_MANY_FIELDS = 4


def best_header(readings: Sequence[Reading], choice: ColumnChoice) -> Header | None:
    """Return the header among a table's first lines: the first that is plainly one, or else the one most known."""
    headers = [read_header(line, names, choice) for line, names in readings]
    likely = [one for one in headers if one.chosen or _is_likely(one, readings, choice)]
    plain = (one for one in likely if one.chosen or _is_plain(one, readings))
    if first := next(plain, None):
        likely = [one for one in likely if one.line == first.line]
    best = max(likely, key=lambda one: (bool(one.chosen), len(one.columns)), default=None)
    return best or (_guessed(headers) if choice.may_guess else None)


def with_lines_above(header: Header, readings: Sequence[Reading]) -> Header:
    """Return the header with the filled cells of each line above it."""
    above = (filled(cells) for line, cells in readings if line < header.line)
    return replace(header, above=[cells for cells in above if cells])


def later_header(line: int, cells: Sequence[str], last: Header, choice: ColumnChoice) -> Header | None:
    """Return the header that this row is, where exports were joined, or None if it is a record.

    A header that repeats the last one is returned as `last` itself.
    """
    if cells != last.names and not _are_names(cells):
        return None
    if header_keys(cells) == header_keys(last.names):
        return last
    new = read_header(line, cells, choice)
    return replace(new, sheet=last.sheet, above=last.above) if new.chosen or _replaces(new, last) else None


def is_no_record(cells: Sequence[str], header: Header) -> bool:
    """Tell whether a row is empty, or is one of the lines that stand above a header or between records."""
    texts = filled(cells)
    return not texts or texts in header.above or (len(texts) <= 2 and bool(NO_RECORD.match(texts[0])))


def filled(cells: Sequence[str]) -> list[str]:
    """Return the cells that are not empty."""
    return list(filter(None, map(str.strip, cells)))


def _are_names(cells: Sequence[str]) -> bool:
    return not any(len(cell) > MAX_NAME or _VALUE.match(cell) for cell in cells)


def _is_plain(header: Header, readings: Sequence[Reading]) -> bool:
    """Tell whether a line names two fields, or one among several names over a row of the same width."""
    has_row = any(line == header.line + 1 and len(cells) == len(header.names) for line, cells in readings)
    return _are_names(header.names) and (len(header.columns) > 1 or (has_row and len(filled(header.names)) > 2))


def _is_likely(header: Header, readings: Sequence[Reading], choice: ColumnChoice) -> bool:
    """Tell whether a line may be the header.

    One known name could be a word of prose or a cell. It counts if the user named it, if it opens the file, or if its
    line is wider than all above it and as wide as one below.
    """
    if not header.columns.keys() & ESSENTIAL:
        # It is reported for what it lacks.
        return bool(choice.names) and len(header.columns) > 1
    if len(header.columns) > 1 or header.columns.keys() & choice.names:
        return True
    below = [names for line, names in readings if line > header.line and names]
    # Embase can write each field on a row of its own, with its name first.
    if len(find_columns([names[0] for names in below])) > 2:
        return False
    above = max((len(filled(names)) for line, names in readings if line < header.line), default=0)
    is_wider = len(filled(header.names)) > above
    return not above or (is_wider and any(len(names) == len(header.names) for names in below))


def _guessed(headers: Sequence[Header]) -> Header | None:
    """Return the first of the fullest lines that have as many cells as most others, if they form a table."""
    wide = [one for one in headers if len(filled(one.names)) > 1]
    widths = Counter(len(one.names) for one in wide)
    width = max(widths, key=lambda one: (widths[one], one), default=0)
    rows = [one for one in wide if len(one.names) == width]
    if len(rows) < 2 or 2 * len(rows) < len({one.line for one in wide}):
        return None
    return next(one for one in rows if 2 * len(filled(one.names)) > max(len(filled(row.names)) for row in rows))


def _replaces(new: Header, last: Header) -> bool:
    """Tell whether a row of short words is a header. A record's cell may read `Abstract` or `Journal` too."""
    known = {place for places in new.columns.values() for place in places}
    titles = last.columns.get("title", ())[:1]
    numbered = [at for name in _NUMBERED for at in last.columns.get(name, ()) if at < len(new.names)]
    if new.columns.keys() & {"title", *_NUMBERED} and len(new.columns) == 1:
        (name,) = new.columns
        return bool(known & set(last.columns.get(name, ())))
    if len(new.columns) < 2:
        return False
    has_words = any(
        new.names[at].strip() not in {"", *EMPTY} and not re.search(r"\d", new.names[at]) for at in numbered
    )
    return (
        bool(known & {*titles, *numbered})
        or len(new.columns) >= _MANY_FIELDS
        or len(known) == len(filled(new.names))
        or any(new.names[len(last.names) :])
        or (has_words and "title" in new.columns)
    )
