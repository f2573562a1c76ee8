"""Tells which line of a table is its header, and where the header of a table that was joined to it begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from majr_catalog.tables.table import HeaderLine, filled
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

# A record's cell in these holds digits.
_NUMBERED = ("year", "pmid", "doi")
# A number, a date or a DOI, which no column is called.
_VALUE = re.compile(r"\s*(?:[\d.,/ -]*\d\s*$|10\.\d{4})")
# Hardly any record has cells that are the names of so many fields.
_MANY_FIELDS = 4


@dataclass
class ArticleRules:
    """The `TableRules` for tables of articles, whose headers are known by their names or by the user's choice."""

    choice: ColumnChoice
    is_typed: bool = False

    def first_header(self, candidates: Sequence[HeaderLine]) -> Header | None:
        """Return the first line that is plainly a header, or else the one with the most known names."""
        headers = [read_header(one, self.choice) for one in candidates]
        likely = [one for one in headers if one.chosen or _is_likely(one, candidates, self.choice)]
        plain = (one for one in likely if one.chosen or _is_plain(one, candidates))
        if first := next(plain, None):
            likely = [one for one in likely if one.line == first.line]
        best = max(likely, key=lambda one: (bool(one.chosen), len(one.columns)), default=None)
        return best or (_guessed(headers) if self.choice.may_guess else None)

    def next_header(self, candidate: HeaderLine, last: HeaderLine) -> HeaderLine | None:
        if candidate.names != last.names and not _are_names(candidate.names):
            return None
        if header_keys(candidate.names) == header_keys(last.names):
            return last
        new = read_header(candidate, self.choice)
        return candidate if new.chosen or _replaces(new, read_header(last, self.choice)) else None

    def knows_any(self, names: Sequence[str]) -> bool:
        return bool(find_columns(names, self.choice))


def _are_names(cells: Sequence[str]) -> bool:
    return not any(len(cell) > MAX_NAME or _VALUE.match(cell) for cell in cells)


def _is_plain(header: Header, lines: Sequence[HeaderLine]) -> bool:
    """Tell whether a line names two fields, or one among several names over a row of the same width."""
    has_row = any(one.line == header.line + 1 and len(one.names) == len(header.names) for one in lines)
    return _are_names(header.names) and (len(header.columns) > 1 or (has_row and len(filled(header.names)) > 2))


def _is_likely(header: Header, lines: Sequence[HeaderLine], choice: ColumnChoice) -> bool:
    """Tell whether a line may be the header.

    One known name could be a word of prose or a cell. It counts if the user named it, if it opens the file, or if its
    line is wider than all above it and as wide as one below.
    """
    if not header.columns.keys() & ESSENTIAL:
        # It is reported for what it lacks.
        return bool(choice.names) and len(header.columns) > 1
    if len(header.columns) > 1 or header.columns.keys() & choice.names:
        return True
    below = [one.names for one in lines if one.line > header.line and one.names]
    # Embase can write each field on a row of its own, with its name first.
    if len(find_columns([names[0] for names in below])) > 2:
        return False
    above = max((len(filled(one.names)) for one in lines if one.line < header.line), default=0)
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
