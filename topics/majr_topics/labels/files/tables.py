"""Reads a file of labels as tables of named cells. `majr_catalog.tables` reads the rows, and `ris` the records."""

import json
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from majr_catalog.decoding import as_utf8
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.record.article import Article
from majr_catalog.tables.rows import HeaderTest, NoHeaderError, column_name, whole_rows
from majr_ingest.readers import ris
from majr_ingest.readers.records import Rejection
from majr_ingest.readers.tables.columns import find_columns
from majr_topics.labels.files.rayyan import is_rayyans
from majr_topics.labels.files.words import RIS_LABELS

MAX_ROWS = 500_000
MAX_UNPACKED_BYTES = 512 << 20
NAMING_FIELDS = ("majr_id", "pmid", "doi", "title", "id")
# The names that stand for a RIS file's notes, where a table has columns.
RAYYAN_NOTE, OTHER_NOTES = "Rayyan's note (N1)", "other notes (N1)"

# The encoding is chosen at the first accent, which may come late.
_HEAD_BYTES = 16 << 20
# The apostrophe that keeps a spreadsheet from running a cell as a formula.
GUARD = re.compile(r"^'(?=[=+\-@＝＋－＠])")
_NOTED_FIELD = re.compile(
    r"(?ims)(?:^|<p>)((?:asreview|majr)_\w+): (.*?)(?:</p>)?(?=\n(?:<p>)?(?:asreview|majr)_\w|\Z)"
)


@dataclass(frozen=True, slots=True)
class LabelEntry:
    """A row or a RIS record. `cells` has those that are filled, by their column's name. RIS has its own `record`."""

    place: str
    cells: dict[str, str]
    record: Article | None = None


@dataclass
class LabelTable:
    """One table of a file. `place` is its header's, and `problems` are the records that could not be read."""

    place: str
    names: list[str]
    entries: list[LabelEntry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@lru_cache(maxsize=4096)
def field_of(name: str) -> str:
    """Return the field of an article that a column of this name holds, or ""."""
    key = column_name(name)
    return key if key in NAMING_FIELDS else next(iter(find_columns([name])), "")


def read_tables(path: Path, name: str, is_telling: HeaderTest, on_doubt: Callable[[str], None]) -> list[LabelTable]:
    """Return the file's tables: those whose header passes `is_telling`, or else all that name articles.

    `on_doubt` is given a warning if the file's encoding is not sure.
    """
    with tempfile.TemporaryDirectory() as folder:
        if member := _rayyan_member(path):
            path = _unzipped(path, member, Path(folder, "articles"), name)
        is_ris = _opens_as_ris(path, name, lambda doubt: on_doubt(f"{name}: {doubt}."))
        return [_ris_table(path, name)] if is_ris else _tables(path, name, is_telling)


def _opens_as_ris(path: Path, name: str, on_doubt: Callable[[str], None]) -> bool:
    with open_unpacked(path, name) as file:
        if file.peek(4).startswith(b"PK\3\4"):  # type: ignore[attr-defined]
            return False
        return ris.recognises(as_utf8(file, on_doubt).read(_HEAD_BYTES)[: 1 << 16])


def _tables(path: Path, name: str, is_telling: HeaderTest) -> list[LabelTable]:
    with suppress(NoHeaderError):
        return list(_row_tables(path, name, lambda keys: is_telling(keys) and _names_articles(keys)))
    try:
        return list(_row_tables(path, name, _names_articles))
    except NoHeaderError as error:
        if not error.names:
            raise InputError(f"{name} is empty.") from error
        found = f" Its columns seem to be {listed_names(error.names)}." if len(error.names) > 1 else ""
        raise InputError(
            f"{name} has no column that says which article a row is about.{found} "
            "Call one PMID, DOI or Title, in a first row of names."
        ) from error


def listed_names(names: Collection[str], limit: int = 30) -> str:
    """Return the names in quotation marks, as many as a message has room for."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(repr(name[:60]) for name in list(names)[:limit]) + more


def _names_articles(keys: Sequence[str]) -> bool:
    return any(len(key) <= 40 and field_of(key) in NAMING_FIELDS for key in keys)


def _row_tables(path: Path, name: str, is_header: HeaderTest) -> Iterator[LabelTable]:
    count = 0
    for header, rows in groupby(whole_rows(path, is_header, name), lambda row: row.header):
        table = LabelTable(header.place, _distinct_names(header.names))
        # Abstracts are most of an export's size, and no label needs them.
        kept = [(at, one) for at, one in enumerate(table.names) if field_of(one) not in ("abstract", "authors")]
        for row in rows:
            count += 1
            _check_size(count, name)
            cells = {one: GUARD.sub("", row.cells[at]) for at, one in kept if row.cells[at]}
            table.entries.append(LabelEntry(row.place, cells))
        yield table


def _distinct_names(names: Sequence[str]) -> list[str]:
    """Return a name for each column by which a user can choose it: the second `Notes` is `Notes (2)`."""
    seen: Counter[str] = Counter()
    distinct = []
    for number, written in enumerate(names, 1):
        name = " ".join(written[:200].split()) or f"column {number}"
        seen[key := column_name(name)] += 1
        distinct.append(name if seen[key] == 1 else f"{name} ({seen[key]})")
    return distinct


def _check_size(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise InputError(f"{name} has more than {MAX_ROWS:,} rows. Import it in parts.")


def _ris_table(path: Path, name: str) -> LabelTable:
    table = LabelTable(name, [])
    with open_unpacked(path, name) as file:
        for count, item in enumerate(ris.read_noted(as_utf8(file)), 1):
            _check_size(count, name)
            if isinstance(item, Rejection):
                table.problems.append(f"{name}{item}")
                continue
            place = f"{name}, record {item.record} (line {item.line})"
            try:
                cells = _noted_cells(item.notes)
            except InputError as error:
                table.problems.append(f"{place}: {error}")
                continue
            table.entries.append(LabelEntry(place, cells, replace(item.article, id=cells.get("majr_id", ""))))
    names = dict.fromkeys(one for entry in table.entries for one in entry.cells)
    if not (names.keys() & {"asreview_label", RAYYAN_NOTE} or table.problems):
        raise InputError(
            f"{name} has no labels. Export it from Rayyan with its decisions, or from ASReview or majr. "
            f"Each label should stand in a note, as `N1  - {RIS_LABELS['1']}`."
        )
    table.names = sorted(names, key=lambda one: one != RAYYAN_NOTE)
    return table


def _noted_cells(notes: Sequence[str]) -> dict[str, str]:
    cells = {key.lower(): _unquoted(value) for note in notes for key, value in _NOTED_FIELD.findall(note)}
    rest = [_NOTED_FIELD.sub("", note) for note in notes]
    if rayyans := [" ".join(note.split()) for note in rest if is_rayyans(note)]:
        cells[RAYYAN_NOTE] = " | ".join(rayyans)
    text = " ".join(rest).lower()
    said = [cell for cell, tag in RIS_LABELS.items() if tag.lower() in text]
    if len(said) > 1:
        raise InputError(f"its notes have both {' and '.join(RIS_LABELS[one] for one in said)}.")
    if said:
        cells["asreview_label"] = said[0]
    if other := next((note for note in rest if note.strip() and not is_rayyans(note) and "ASReview_" not in note), ""):
        cells[OTHER_NOTES] = other
    return cells


def _unquoted(value: str) -> str:
    """Return a note's value, which ASReview writes as JSON. A reference manager may have wrapped its line."""
    line = value.replace("\n", " ")
    with suppress(ValueError, RecursionError):
        if isinstance(text := json.loads(line), str):
            return text
    return line


def _rayyan_member(path: Path) -> zipfile.ZipInfo | None:
    """Return the file of articles in the archive that Rayyan sends, if that is what the path holds."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        return next((one for one in members if re.fullmatch(r"(?:.*/)?articles\.(?:csv|ris)", one.filename)), None)
    return None


def _unzipped(path: Path, member: zipfile.ZipInfo, target: Path, name: str) -> Path:
    if member.file_size > MAX_UNPACKED_BYTES:
        raise InputError(f"{name} holds more than {MAX_UNPACKED_BYTES >> 20} MB. Export it in parts.")
    try:
        with zipfile.ZipFile(path) as archive, archive.open(member) as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{name} is damaged or locked with a password. Unpack it, and import its articles.") from error
    return target
