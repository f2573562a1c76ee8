"""Small tables that users write themselves, such as labels and relations: CSV, TSV or XLSX."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import IO

from majr_catalog.decoding import NOT_TEXT, open_text
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.tables.workbooks import WorkbookError, read_sheets

SEPARATORS = "\t,;|"
MAX_TITLE_LINES = 20
MAX_CELL_CHARACTERS = 32 << 20

_ZIP = b"PK\3\4"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_DAMAGED = re.compile("[\0\udc80-\udcff]")

# The limit is the whole process's, and its default of 128 kB is less than a consortium's list of authors.
csv.field_size_limit(MAX_CELL_CHARACTERS)

# It is given a line's cells as `column_name` spells them.
HeaderTest = Callable[[Sequence[str]], bool]
Wanted = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Header:
    """`names` are the columns' names as they were written, and `keys` as `column_name` spells them."""

    place: str
    names: tuple[str, ...]
    keys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class WholeRow:
    """A row with a cell for each of its header's names. `place` names the file and the line, for messages."""

    place: str
    header: Header
    cells: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Row:
    """`place` names the file and the line, for messages. `columns` are the keys that the table has a column for."""

    place: str
    cells: Mapping[str, str]
    columns: Collection[str] = ()


class NoHeaderError(InputError):
    """No line passes for the header. `names` are the cells of the likeliest: the first of the widest lines."""

    def __init__(self, name: str, lines: Iterable[Sequence[str]]) -> None:
        super().__init__(f"{name} has no header line that names the columns that are needed. Add one.")
        self.names = max((tuple(filter(None, _tidy(cells))) for cells in lines), key=len, default=())


def read_table(path: Path, required: Wanted, optional: Wanted | None = None, name: str | None = None) -> Iterator[Row]:
    """Yield the rows under the header, with cells under the keys of `required` and `optional`.

    Those map each key to the lower-case names that its column may have, best first. The header is the first
    line that has every required column under some separator; what stands above it is a title.
    """
    name = name or str(path)
    return _picked(whole_rows(path, _having(required), name), name, required, optional or {})


def table_rows(file: IO[str], name: str, required: Wanted, optional: Wanted | None = None) -> Iterator[Row]:
    """Yield the rows as `read_table` does, from an open text file that messages call `name`."""
    return _picked(_text_rows(file, name, _having(required)), name, required, optional or {})


def whole_rows(path: Path, is_header: HeaderTest, name: str | None = None) -> Iterator[WholeRow]:
    """Yield every row of a table that is not empty, with all its cells. The file may be gzipped.

    Each visible sheet has a header of its own, and so has each of several tables that were joined into one file.
    """
    name = name or str(path)
    with open_unpacked(path, name) as file:
        start = file.peek(4)[:4]  # type: ignore[attr-defined]
        if start == _OLD_OFFICE:
            raise InputError(f"{name} is an old Excel file (.xls), or locked with a password. Save it as XLSX or CSV.")
        if start == _ZIP:
            yield from _workbook_rows(file if file.seekable() else io.BytesIO(file.read()), name, is_header)
        else:
            yield from _text_rows(open_text(file, errors="surrogateescape", newline=""), name, is_header)


def split_line(line: str, separator: str) -> list[str]:
    """Return the cells that one line has under this separator."""
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"), [])


def column_name(cell: str) -> str:
    """Return a column's name in lower case, with an underscore between its words."""
    return "_".join(cell.lstrip("#\ufeff").lower().replace("-", " ").split())


def _having(required: Wanted) -> HeaderTest:
    return lambda keys: all(any(name in keys for name in known) for known in required.values())


def _picked(rows: Iterator[WholeRow], name: str, required: Wanted, optional: Wanted) -> Iterator[Row]:
    try:
        for header, run in groupby(rows, lambda row: row.header):
            columns = {key: _column(header, known) for key, known in {**required, **optional}.items()}
            present = [key for key, at in columns.items() if at is not None]
            for row in run:
                yield Row(row.place, {key: "" if at is None else row.cells[at] for key, at in columns.items()}, present)
    except NoHeaderError as error:
        wanted = " and ".join(" or ".join(names) for names in required.values())
        raise InputError(f"{name} has no header line that names the columns {wanted}. Add one.") from error


def _column(header: Header, known: Collection[str]) -> int | None:
    key = next((name for name in known if name in header.keys), None)
    if key and header.keys.count(key) > 1:
        raise InputError(f"{header.place}: two columns are called {key}. Rename one.")
    return header.keys.index(key) if key else None


def _text_rows(file: IO[str], name: str, is_header: HeaderTest) -> Iterator[WholeRow]:
    lines = _undamaged(file, name)
    seen: list[list[str]] = []
    try:
        for above, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
            for separator in SEPARATORS:
                seen.append(split_line(line, separator))
                if is_header(_keys(seen[-1])):
                    rows = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
                    numbered = ((above + rows.line_num, cells) for cells in rows)
                    yield from _under(name, above, seen[-1], numbered, is_header)
                    return
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: {NOT_TEXT}. Save it again as CSV.") from error
    except csv.Error as error:
        raise InputError(f"{name} cannot be read as a table: {error}. Check its quotation marks.") from error
    raise NoHeaderError(name, seen)


def _undamaged(file: IO[str], name: str) -> Iterator[str]:
    for number, line in enumerate(file, 1):
        if _DAMAGED.search(line):
            raise InputError(f"{name}, line {number}: {NOT_TEXT}. Save it again as CSV.")
        # Files that were joined keep a byte-order mark at each seam.
        yield line.removeprefix("\ufeff")


def _workbook_rows(file: IO[bytes], name: str, is_header: HeaderTest) -> Iterator[WholeRow]:
    seen: list[list[str]] = []
    has_table = False
    try:
        for sheet in read_sheets(file):
            for line, cells in islice(sheet.rows, MAX_TITLE_LINES if sheet.is_visible else 0):
                seen.append(cells)
                if is_header(_keys(cells)):
                    has_table = True
                    yield from _under(f"{name}, sheet {sheet.title!r}", line, cells, sheet.rows, is_header)
    except WorkbookError as error:
        raise InputError(f"{name}: {error}.") from error
    if not has_table:
        raise NoHeaderError(name, seen)


def _under(
    name: str, line: int, names: Sequence[str], rows: Iterable[tuple[int, list[str]]], is_header: HeaderTest
) -> Iterator[WholeRow]:
    header = Header(f"{name}, line {line}", _tidy(names), _keys(names))
    for number, written in rows:
        place, cells, keys, width = f"{name}, line {number}", _tidy(written), _keys(written), len(header.names)
        if keys == header.keys or not any(cells):
            continue
        if _opens_another_table(keys, header, is_header):
            header = Header(place, cells, keys)
        elif any(cells[width:]):
            raise InputError(f"{place}: it has more cells than the header. Quote any with a separator.")
        else:
            yield WholeRow(place, header, (*cells[:width], *[""] * (width - len(cells))))


def _opens_another_table(keys: Sequence[str], header: Header, is_header: HeaderTest) -> bool:
    """Tell whether a row is a new header.

    A record may hold the words `included` and `title` too. So each name that the last header lacked must be one that
    a header needs, unless the row is too wide to be a record.
    """
    if not is_header(keys):
        return False
    new = {key for key in keys if key and key not in header.keys}
    return any(keys[len(header.keys) :]) or not any(is_header([key for key in keys if key != one]) for one in new)


def _tidy(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(unicodedata.normalize("NFC", cell).strip() for cell in cells)


def _keys(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(column_name(unicodedata.normalize("NFC", cell[:200])) for cell in cells)
