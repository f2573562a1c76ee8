"""Reads articles from CSV, TSV and Excel workbooks, in which each visible sheet that has a header is a table."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from majr_catalog.lines import text_lines
from majr_catalog.record.article import Article
from majr_catalog.tables.table import MAX_TITLE_LINES
from majr_catalog.tables.text import text_header, text_tables
from majr_catalog.tables.workbooks import WorkbookError, read_sheets
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables.articles import read_tables
from majr_ingest.readers.tables.columns import BY_NAME, ColumnChoice, no_header, read_header
from majr_ingest.readers.tables.headers import ArticleRules


def recognises(head: bytes, choice: ColumnChoice = BY_NAME) -> bool:
    return text_header(islice(text_lines(io.BytesIO(head)), MAX_TITLE_LINES), ArticleRules(choice)) is not None


def opens_with_header(head: bytes, choice: ColumnChoice = BY_NAME) -> bool:
    """Tell whether the first line is a header. Then it is a table, even if its cells hold records in another format."""
    found = text_header(islice(text_lines(io.BytesIO(head)), 1), ArticleRules(choice))
    return found is not None and len(read_header(found, choice).columns) > 1


def read(stream: IO[bytes], choice: ColumnChoice = BY_NAME) -> Iterator[Article | Rejection | Remark]:
    found = text_tables(stream, ArticleRules(choice))
    first = next(found, None)
    yield from read_tables(chain([first], found), choice) if first else [Rejection(no_header())]


def read_workbook(stream: IO[bytes], choice: ColumnChoice = BY_NAME) -> Iterator[Article | Rejection | Remark]:
    """Yield the articles of a workbook in a seekable stream. A rejection's `file` names its sheet."""
    passed_over = []
    has_table = False
    try:
        for sheet in read_sheets(stream):
            place = f", sheet {sheet.title!r}"
            found = sheet.tables(ArticleRules(choice))
            first = next(found, None)
            if first and sheet.is_visible:
                has_table = True
                for item in read_tables(chain([first], found), choice):
                    yield item if isinstance(item, Article) else replace(item, file=place)
            elif sheet.opening:
                cause = "it is hidden" if first else no_header()
                passed_over.append(Remark(f"it is passed over, since {cause}", 0, place))
        yield from passed_over if has_table else [Rejection(no_header())]
    except WorkbookError as error:
        yield Rejection(str(error))
