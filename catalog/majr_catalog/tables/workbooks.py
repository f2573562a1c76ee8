"""The sheets of an Excel workbook, as rows of text."""

import datetime
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from majr_catalog.errors import InputError
from majr_catalog.lines import MAX_RECORD_BYTES, TOO_LARGE
from majr_catalog.tables.table import (
    MAX_TITLE_LINES,
    HeaderLine,
    Table,
    TableRow,
    TableRules,
    find_header,
    header_in,
    is_no_row,
    tables_of,
)

# A workbook's text is held in memory.
MAX_WORKBOOK_BYTES = 1 << 30
WORKBOOK_TOO_LARGE = f"it unpacks to more than the limit of {MAX_WORKBOOK_BYTES >> 30} GB for a workbook"

# Excel's own limit. A row's number is only an attribute, and openpyxl makes up every row before it.
_MAX_ROWS = 1 << 20
# What openpyxl lets through from a damaged workbook. Both XML parsers' errors are kinds of SyntaxError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, SyntaxError, LookupError, ValueError, TypeError)


class WorkbookError(InputError):
    """A workbook cannot be read. The message is the cause alone, for the caller to put after the file's name."""


@dataclass(frozen=True)
class Sheet:
    """One sheet, which can be read once. `rows` gives those that are not empty, each with its number."""

    title: str
    is_visible: bool
    rows: Iterator[tuple[int, list[str]]]

    @cached_property
    def opening(self) -> list[tuple[int, list[str]]]:
        """Return the rows among which the header may stand."""
        return list(islice(self.rows, MAX_TITLE_LINES))

    def tables(self, rules: TableRules) -> Iterator[Table]:
        """Yield the sheet's table, and each one under it that has another header."""
        # A workbook leaves off the empty cells at a row's end.
        width = max((len(cells) for _, cells in self.opening), default=0)
        padded = ((line, cells + [""] * (width - len(cells))) for line, cells in self.opening)
        if header := find_header([HeaderLine(line, cells, sheet=self.title) for line, cells in padded], rules):
            yield from tables_of(self._under(header, rules))

    def _under(self, header: HeaderLine, rules: TableRules) -> Iterator[HeaderLine | TableRow]:
        yield header
        start = header.line if header.is_row else header.line + 1
        for line, cells in chain(self.opening, self.rows):
            if line < start or is_no_row(cells, header):
                continue
            row = TableRow(header, line, cells, TOO_LARGE if sum(map(len, cells)) > MAX_RECORD_BYTES else "")
            new = header_in(row, cells, "", rules)
            if new is None:
                yield row
            elif new is not header:
                yield (header := new)


def workbook_tables(stream: IO[bytes], rules: TableRules) -> Iterator[Table]:
    """Yield the tables of the visible sheets. Raise a `WorkbookError` if the workbook cannot be read."""
    for sheet in read_sheets(stream):
        if sheet.is_visible:
            yield from sheet.tables(rules)


def read_sheets(stream: IO[bytes]) -> list[Sheet]:
    """Return the sheets of the workbook in a seekable stream. A formula gives its saved value."""
    from openpyxl import load_workbook

    # They are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", module="openpyxl")
    with _reporting_damage():
        _check_archive(ZipFile(stream))
        sheets = load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
    return [Sheet(sheet.title, sheet.sheet_state == "visible", _rows(sheet)) for sheet in sheets]


def _check_archive(archive: ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise WorkbookError("it is an archive or a document, but not XLSX. Save its table as XLSX or CSV")
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise WorkbookError("it is locked with a password, so save it without one")
    if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
        raise WorkbookError(WORKBOOK_TOO_LARGE)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise WorkbookError(f"the workbook is damaged ({str(error)[:200]}), so save it again") from error


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    with _reporting_damage():
        # Some programs state the size of a sheet wrongly.
        sheet.reset_dimensions()
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > _MAX_ROWS:
                raise ValueError(f"a sheet has more than {_MAX_ROWS:,} rows")
            if row.count(None) < len(row) and any(map(str.strip, cells := list(map(_text, row)))):
                yield number, cells


def _text(value: object) -> str:
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        return unescape(value).encode(errors="replace").decode()
    if isinstance(value, datetime.date):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
