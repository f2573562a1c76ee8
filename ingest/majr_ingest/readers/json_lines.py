"""JSON Lines: majr's own export, or any objects whose keys are named as a table's columns are."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import islice
from typing import IO, Any

import msgspec

from majr_catalog.lines import CUT_SHORT, MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED, text_lines
from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.citations import Citation, read_citations
from majr_ingest.readers.dates import iso_date
from majr_ingest.readers.records import RecordError, Rejection, Remark, check_has_content, clean, clean_pmid
from majr_ingest.readers.tables.cells import row_citation
from majr_ingest.readers.tables.columns import BY_NAME, ColumnChoice, Header, find_columns

_DATES = [field.name for field in fields(Article) if field.name.endswith(("date", "revised"))]
# The library gives these, and the format says where a record came from.
_NOT_READ = ("id", "collections", "origin", "version", "revised")


def recognises(head: bytes) -> bool:
    """Tell whether the text has an object a line. Indented JSON has a brace alone on its first line."""
    lines = (line for line in text_lines(io.BytesIO(head)) if line.strip())
    first, second = [*islice(lines, 2), "", ""][:2]
    opens = re.compile(r'\s*\{\s*"').match
    return bool(opens(first) or (opens(second) and not first.lstrip().startswith(("[", "{"))))


def read(stream: IO[bytes], choice: ColumnChoice = BY_NAME) -> Iterator[Article | Rejection | Remark]:
    return read_citations(_records(stream, choice), Origin.JSON_LINES)


def _records(stream: IO[bytes], choice: ColumnChoice) -> Iterator[Article | Citation | Rejection]:
    keys: dict[str, None] = {}
    lines = ((number, line) for number, line in enumerate(text_lines(stream), 1) if line.strip(" \t\n\x1a"))
    for record, (number, line) in enumerate(lines, 1):
        try:
            found = _object(line)
            if "abstract_sections" in found and not choice.names:
                yield _exported(found)
                continue
            if len(keys) < 1000:
                keys |= dict.fromkeys(found)
            yield row_citation(list(map(json_cell, found.values())), find_columns(list(found), choice), record, number)
        except RecordError as error:
            yield Rejection(str(error), record, number)
    if keys:
        header = Header(0, list(keys), find_columns(list(keys), choice))
        choice.on_layout(header.layout())
        if lack := header.lack(choice):
            yield lack


def _object(line: str) -> dict[str, Any]:
    if len(line) > MAX_RECORD_BYTES:
        raise RecordError(TOO_LARGE)
    if UNDECODED.search(line):
        raise RecordError(NOT_UTF8)
    try:
        # Python writes NaN for a gap, which msgspec would refuse. It may also write half of a surrogate pair.
        found = json.loads(line.strip().removesuffix(","), strict=False)
        json.dumps(found, ensure_ascii=False).encode()
    except (ValueError, RecursionError) as error:
        is_cut = not line.endswith("\n") and not line.rstrip().endswith("}")
        raise RecordError(CUT_SHORT if is_cut else f"it is not valid JSON ({getattr(error, 'msg', error)})") from error
    if not isinstance(found, dict):
        raise RecordError("it is not a JSON object")
    return found


def json_cell(value: object, depth: int = 0) -> str:
    """Return a value as a table's cell would hold it. An object gives its name or its text."""
    if depth > 3 or value is None:
        return ""
    if isinstance(value, list):
        items = [text for item in value if (text := json_cell(item, depth + 1))]
        # Sentences, as some data sets give an abstract, or else the items of a list.
        is_prose = all(item.rstrip().endswith((".", "?", "!")) and len(item.split()) > 4 for item in items[:-1])
        return " ".join(items) if is_prose and items[1:] else "; ".join(items)
    if isinstance(value, dict):
        names = [value.get(key) for key in ("family", "last", "given", "first")]
        whole = next((value[key] for key in ("name", "text", "title", "literal") if key in value), None)
        return ", ".join(json_cell(name, depth + 1) for name in names if name) or json_cell(whole, depth + 1)
    return str(value)


def _exported(found: dict[str, Any]) -> Article:
    given = {key: value for key, value in found.items() if key not in _NOT_READ}
    try:
        article = msgspec.convert(_cleaned(given | {"abstract": found["abstract_sections"]}), Article)
    except (msgspec.ValidationError, RecursionError) as error:
        raise RecordError(f"it is not as majr exports it ({error})") from error
    check_has_content(article)
    dates: dict[str, Any] = {name: iso_date(getattr(article, name)) for name in _DATES}
    return replace(article, pmid=article.pmid and clean_pmid(article.pmid), origin=Origin.JSON_LINES, **dates)


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    return clean(value) if isinstance(value, str) else value
