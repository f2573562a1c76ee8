"""Looks at the tables of an upload before anything is stored, and finds those whose columns the user should choose."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from majr_catalog.tables.table import Table
from majr_catalog.tables.text import text_tables
from majr_catalog.tables.workbooks import WorkbookError, workbook_tables
from majr_ingest.readers.citations import plain
from majr_ingest.readers.formats import recognised
from majr_ingest.readers.records import FileFormat, Rejection
from majr_ingest.readers.tables.articles import LongTexts, lacks_title
from majr_ingest.readers.tables.columns import ESSENTIAL, MAX_NAME, ColumnChoice, header_keys, read_header
from majr_ingest.readers.tables.headers import ArticleRules
from majr_ingest.readers.unpacking import UnpackedFile, read_sources

# The user waits for this. What lies past these limits is read by its names, and its report has the warnings.
MAX_FILES = 1000
MAX_ROWS_OF_A_FILE = 2000
MAX_ROWS = 20_000
MAX_QUESTIONS = 20
MAX_COLUMNS = 300

_SAMPLES = 3
_SAMPLE_CHARACTERS = 140
_TABLES = {"CSV or TSV": text_tables, "XLSX": workbook_tables}
_GUESSING = ColumnChoice(may_guess=True)


@dataclass
class SampledColumn:
    """A column of a table, with its first different values. `fills` is the field that its name stands for, if any."""

    name: str
    fills: str = ""
    has_long_text: bool = False
    samples: list[str] = field(default_factory=list)


@dataclass
class ColumnQuestion:
    """A question about the tables that have one header, which `keys` stands for. `files` names each of them.

    If the header `is_guessed`, it names no title, abstract or identifier, and may be no header at all.
    """

    keys: tuple[str, ...]
    columns: list[SampledColumn]
    lacks_title: bool
    is_guessed: bool
    files: list[str] = field(default_factory=list)

    @property
    def has_long_text(self) -> bool:
        return any(column.has_long_text for column in self.columns)


def column_questions(paths: Sequence[Path], *, about_all: bool = False) -> list[ColumnQuestion]:
    """Return a question for each header that is in doubt, or with `about_all` for each header."""
    survey = _Survey(about_all)
    for _ in islice(chain.from_iterable(map(survey.look_into, paths)), MAX_FILES):
        if survey.rows_left <= 0:
            break
    return [question for keys, question in survey.questions.items() if keys in survey.doubted][:MAX_QUESTIONS]


class _Survey:
    def __init__(self, about_all: bool) -> None:
        self.questions: dict[tuple[str, ...], ColumnQuestion] = {}
        self.doubted: set[tuple[str, ...]] = set()
        self.rows_left = MAX_ROWS
        self._about_all = about_all

    def look_into(self, path: Path) -> Iterator[str | Rejection]:
        """Look at a file, or at each member of an archive, and yield its name. Faults are left to the job to report."""

        def look(source: UnpackedFile) -> Iterator[str]:
            name = source.name.removeprefix(f"{path.parent}/")
            found, stream = recognised(source, _GUESSING)
            if isinstance(found, FileFormat) and found.name in _TABLES:
                with suppress(WorkbookError):
                    self._note_file(name, _TABLES[found.name](stream, ArticleRules(_GUESSING)))
            yield name

        return read_sources(path, look, lambda size: None)

    def _note_file(self, name: str, tables: Iterator[Table]) -> None:
        asked, rows_left = [], MAX_ROWS_OF_A_FILE
        for one in tables:
            rows = [row.cells for row in islice(one.rows, rows_left)]
            if rows and len(one.header.names) <= MAX_COLUMNS:
                asked.append(self._note_table(name, one, rows))
            self.rows_left -= len(rows) + 1
            rows_left -= len(rows) + 1
            # Each sheet is reached without reading the one before it.
            if one.header.sheet and self.rows_left > 0:
                rows_left = MAX_ROWS_OF_A_FILE
            elif rows_left <= 0 or self.rows_left <= 0:
                break
        has_articles = any(not one.is_guessed for one in asked)
        for question in asked:
            # Beside its records, a workbook often has a sheet of counts or of search terms.
            is_aside = question.is_guessed and has_articles and not _has_sentences(question)
            if self._about_all or question.has_long_text or (question.lacks_title and not is_aside):
                self.doubted.add(question.keys)

    def _note_table(self, name: str, one: Table, rows: Sequence[Sequence[str]]) -> ColumnQuestion:
        header, keys = read_header(one.header, _GUESSING), header_keys(one.header.names)
        fields = {at: field for field, places in header.columns.items() for at in places}
        columns = [SampledColumn(plain(name)[:MAX_NAME], fields.get(at, "")) for at, name in enumerate(header.names)]
        is_guessed = not header.columns.keys() & ESSENTIAL
        question = self.questions.setdefault(keys, ColumnQuestion(keys, columns, lacks_title(header), is_guessed))
        question.files.append(f"{name}, sheet “{header.sheet}”" if header.sheet else name)
        long_texts = LongTexts(header)
        for cells in rows:
            long_texts.see(cells)
            for column, cell in zip(question.columns, cells, strict=False):
                if len(column.samples) < _SAMPLES and (text := _sample(cell)) and text not in column.samples:
                    column.samples.append(text)
        for at, column in enumerate(question.columns):
            column.has_long_text |= at in long_texts.places
        return question


def _has_sentences(question: ColumnQuestion) -> bool:
    return any(len(text.split()) > 3 for column in question.columns for text in column.samples)


def _sample(cell: str) -> str:
    text = plain(cell[: 2 * _SAMPLE_CHARACTERS].encode(errors="replace").decode())
    return text if len(text) <= _SAMPLE_CHARACTERS else f"{text[: _SAMPLE_CHARACTERS - 1]}…"
