"""Excel workbooks. Each visible sheet that has a header is a table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from majr_catalog.record.article import Article
from majr_catalog.tables.rows import MAX_TITLE_LINES
from majr_catalog.tables.workbooks import Sheet, WorkbookError, read_sheets
from majr_ingest.readers.records import MAX_RECORD_BYTES, TOO_LARGE, Rejection, Remark
from majr_ingest.readers.tables.columns import BY_NAME, ColumnChoice, Header, no_header
from majr_ingest.readers.tables.headers import Reading, best_header, is_no_record, later_header, with_lines_above
from majr_ingest.readers.tables.rows import Table, TableRow, read_tables, tables_of


def read(stream: IO[bytes], choice: ColumnChoice = BY_NAME) -> Iterator[Article | Rejection | Remark]:
    """Yield the articles of a workbook in a seekable stream. A rejection's `file` names its sheet."""
    passed_over = []
    has_table = False
    try:
        for sheet in read_sheets(stream):
            place = f", sheet {sheet.title!r}"
            opening = list(islice(sheet.rows, MAX_TITLE_LINES))
            header = _find_header(sheet, opening, choice)
            if header and sheet.is_visible:
                has_table = True
                for item in read_tables(tables_of(_rows(header, chain(opening, sheet.rows), choice)), choice):
                    yield item if isinstance(item, Article) else replace(item, file=place)
            elif opening:
                cause = "it is hidden" if header else no_header()
                passed_over.append(Remark(f"it is passed over, since {cause}", 0, place))
        yield from passed_over if has_table else [Rejection(no_header())]
    except WorkbookError as error:
        yield Rejection(str(error))


def tables(stream: IO[bytes], choice: ColumnChoice) -> Iterator[Table]:
    """Yield the tables of the visible sheets. Raise a `WorkbookError` if the workbook is damaged."""
    for sheet in read_sheets(stream):
        opening = list(islice(sheet.rows, MAX_TITLE_LINES))
        if sheet.is_visible and (header := _find_header(sheet, opening, choice)):
            yield from tables_of(_rows(header, chain(opening, sheet.rows), choice))


def _find_header(sheet: Sheet, opening: list[tuple[int, list[str]]], choice: ColumnChoice) -> Header | None:
    # A workbook leaves off the empty cells at a row's end.
    width = max((len(cells) for _, cells in opening), default=0)
    readings = [(line, cells + [""] * (width - len(cells))) for line, cells in opening]
    header = best_header(readings, choice)
    return with_lines_above(replace(header, sheet=sheet.title), readings) if header else None


def _rows(header: Header, rows: Iterator[Reading], choice: ColumnChoice) -> Iterator[Header | TableRow]:
    yield header
    start = header.line if header.chosen and header.chosen.is_record else header.line + 1
    for line, cells in rows:
        if line < start or is_no_record(cells, header):
            continue
        new = None if line == header.line else later_header(line, cells, header, choice)
        if new is None:
            yield TableRow(header, line, cells, TOO_LARGE if sum(map(len, cells)) > MAX_RECORD_BYTES else "")
        elif new is not header:
            yield (header := new)
