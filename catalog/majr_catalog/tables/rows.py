"""Reads small tables that users write themselves, such as labels and relations. Any fault refuses the whole file."""

import io
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import IO

from majr_catalog.decoding import NOT_TEXT, as_utf8
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.lines import UNDECODED
from majr_catalog.tables.table import HeaderLine, Table, filled
from majr_catalog.tables.text import text_tables
from majr_catalog.tables.workbooks import WorkbookError, workbook_tables

_ZIP = b"PK\3\4"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

# It is given a line's cells as `column_name` spells them.
HeaderTest = Callable[[Sequence[str]], bool]
Wanted = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class ColumnNames:
    """A header's `names` as they were written, and its `keys` as `column_name` spells them."""

    place: str
    names: tuple[str, ...]
    keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class WholeRow:
    """A row with a cell for each of its header's names. `place` names the file and the line, for messages."""

    place: str
    header: ColumnNames
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class NamedRow:
    """A row's cells under the keys that were asked for. `columns` are those that the table has a column for."""

    place: str
    cells: Mapping[str, str]
    columns: Collection[str] = ()


class NoHeaderError(InputError):
    """No line passes for the header. `names` are the cells of the likeliest: the first of the widest lines."""

    def __init__(self, name: str, candidates: Iterable[HeaderLine]) -> None:
        super().__init__(f"{name} has no header line that names the columns that are needed. Add one.")
        self.names = max((_tidy(filled(one.names)) for one in candidates), key=len, default=())


class _TypedRules:
    """The `TableRules` under which the header is the first line that passes a test. `seen` has the lines tried."""

    is_typed = True

    def __init__(self, is_header: HeaderTest) -> None:
        self.seen: list[HeaderLine] = []
        self._is_header = is_header

    def first_header(self, candidates: Sequence[HeaderLine]) -> HeaderLine | None:
        self.seen += candidates
        return next((one for one in candidates if self._is_header(_keys(one.names))), None)

    def next_header(self, candidate: HeaderLine, last: HeaderLine) -> HeaderLine | None:
        keys = _keys(candidate.names)
        if not self._is_header(keys):
            return None
        known = _keys(last.names)
        if keys == known:
            return last
        # A row may hold the words `included` and `title` too. So each name that the last header lacked must be one
        # that a header needs, unless the line is too wide to be a row.
        is_too_wide = candidate.separator == last.separator and any(keys[len(known) :])
        new = {key for key in keys if key and key not in known}
        are_needed = not any(self._is_header([key for key in keys if key != one]) for one in new)
        return candidate if is_too_wide or are_needed else None

    def knows_any(self, names: Sequence[str]) -> bool:
        return self._is_header(_keys(names))


def read_table(path: Path, required: Wanted, optional: Wanted | None = None) -> Iterator[NamedRow]:
    """Yield the rows under the header, with cells under the keys of `required` and `optional`.

    Those map each key to the lower-case names that its column may have, best first. The header is the first
    line that has every required column under some separator; what stands above it is a title.
    """
    return _picked(whole_rows(path, _having(required)), str(path), required, optional or {})


def table_rows(stream: IO[bytes], name: str, required: Wanted, optional: Wanted | None = None) -> Iterator[NamedRow]:
    """Yield the rows as `read_table` does, from a stream in UTF-8 that messages call `name`."""
    rules = _TypedRules(_having(required))
    return _picked(_checked(text_tables(stream, rules), name, rules), name, required, optional or {})


def whole_rows(path: Path, is_header: HeaderTest, name: str | None = None) -> Iterator[WholeRow]:
    """Yield every row of a table that is not empty, with all its cells. The file may be gzipped.

    Each visible sheet has a header of its own, and so has each of several tables that were joined into one file.
    """
    name, rules = name or str(path), _TypedRules(is_header)
    with open_unpacked(path, name) as file:
        start = file.peek(4)[:4]  # type: ignore[attr-defined]
        if start == _OLD_OFFICE:
            raise InputError(f"{name} is an old Excel file (.xls), or locked with a password. Save it as XLSX or CSV.")
        if start == _ZIP:
            tables = workbook_tables(file if file.seekable() else io.BytesIO(file.read()), rules)
        else:
            tables = text_tables(as_utf8(file), rules)
        try:
            yield from _checked(tables, name, rules)
        except WorkbookError as error:
            raise InputError(f"{name}: {error}.") from error


def column_name(cell: str) -> str:
    """Return a column's name in lower case, with an underscore between its words."""
    return "_".join(cell.lstrip("#\ufeff").lower().replace("-", " ").split())


def _having(required: Wanted) -> HeaderTest:
    return lambda keys: all(any(name in keys for name in known) for known in required.values())


def _picked(rows: Iterator[WholeRow], name: str, required: Wanted, optional: Wanted) -> Iterator[NamedRow]:
    try:
        for header, run in groupby(rows, lambda row: row.header):
            columns = {key: _column(header, known) for key, known in {**required, **optional}.items()}
            present = [key for key, at in columns.items() if at is not None]
            for row in run:
                cells = {key: "" if at is None else row.cells[at] for key, at in columns.items()}
                yield NamedRow(row.place, cells, present)
    except NoHeaderError as error:
        wanted = " and ".join(" or ".join(names) for names in required.values())
        raise InputError(f"{name} has no header line that names the columns {wanted}. Add one.") from error


def _column(header: ColumnNames, known: Collection[str]) -> int | None:
    key = next((name for name in known if name in header.keys), None)
    if key and header.keys.count(key) > 1:
        raise InputError(f"{header.place}: two columns are called {key}. Rename one.")
    return header.keys.index(key) if key else None


def _checked(tables: Iterator[Table], name: str, rules: _TypedRules) -> Iterator[WholeRow]:
    """Yield the rows of the tables, and raise an `InputError` at the first fault, or if there is no table."""
    header = None
    for table in tables:
        names, width = table.header.names, len(table.header.names)
        where = f"{name}, sheet {table.header.sheet!r}" if table.header.sheet else name
        header = ColumnNames(f"{where}, line {table.header.line}", _tidy(names), _keys(names))
        _check_is_text(names, header.place)
        for row in table.rows:
            place = f"{where}, line {row.line}"
            _check_is_text(row.cells, place)
            if row.fault:
                raise InputError(f"{place}: {row.fault}.")
            yield WholeRow(place, header, (*_tidy(row.cells[:width]), *[""] * (width - len(row.cells))))
    if header is None:
        for candidate in rules.seen:
            _check_is_text(candidate.names, f"{name}, line {candidate.line}")
        raise NoHeaderError(name, rules.seen)


def _check_is_text(cells: Sequence[str], place: str) -> None:
    if any("\0" in cell or UNDECODED.search(cell) for cell in cells):
        raise InputError(f"{place}: {NOT_TEXT}. Save it again as CSV.")


def _tidy(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", cell).strip() for cell in cells)


def _keys(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(column_name(unicodedata.normalize("NFC", cell[:200])) for cell in cells)
