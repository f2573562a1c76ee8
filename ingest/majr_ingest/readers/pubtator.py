"""PubTator: `ID|t|title`, `ID|a|abstract`, then annotations with tabs, which are passed over.

Spaces are kept as they are, so that offsets into an article's text are those of the file.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from majr_catalog.lines import MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED, text_lines
from majr_catalog.record.abstracts import MAY_BE_CUT, may_be_cut
from majr_catalog.record.article import Article, Origin, Section
from majr_ingest.readers.records import Item, Rejection, Remark

_TEXT = re.compile(r"([^|\t]{1,200})\|([taTA])\|(.*)")
_ANNOTATION = re.compile(r"[^\t]+\t[^\t]*\t")
_PMID = re.compile(r"[1-9][0-9]{0,11}")
_CONTROL = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029]")


@dataclass
class _Record:
    id: str
    line: int
    parts: dict[str, str] = field(default_factory=dict)
    fault: tuple[str, int] | None = None


def recognises(head: bytes) -> bool:
    return re.search(rb"(?i)(?:\A|[\r\n])[^|\t\r\n<,;]{1,200}\|t\|", head) is not None


def read(stream: IO[bytes]) -> Iterator[Item | Remark]:
    for number, record in enumerate(_records(stream), 1):
        if isinstance(record, Remark):
            yield record
            continue
        title, abstract = record.parts.get("t", ""), record.parts.get("a", "")
        pmid = record.id if _PMID.fullmatch(record.id) else ""
        if record.fault:
            yield Rejection(record.fault[0], number, record.fault[1])
        elif "t" not in record.parts:
            yield Rejection(f"it has an abstract but no line that starts with {record.id}|t|", number, record.line)
        elif not (pmid or title.strip() or abstract.strip()):
            yield Rejection("it has no PMID, title or abstract", number, record.line)
        else:
            sections = (Section(abstract),) if abstract else ()
            yield Article(pmid=pmid, source_id=record.id, title=title, abstract=sections, origin=Origin.PUBTATOR)


def _records(stream: IO[bytes]) -> Iterator[_Record | Remark]:
    """Yield the records, each up to another id or a second title. What stands above the first is a preamble."""
    record, number, line = None, 0, ""
    for number, line in enumerate(text_lines(stream), 1):
        content = line.rstrip("\n")
        if tagged := _TEXT.match(content):
            name, part = tagged[1].strip(), tagged[2].lower()
            if record is None or name != record.id or part in record.parts:
                if record:
                    yield record
                record = _Record(name, number)
            record.parts[part] = _CONTROL.sub(" ", tagged[3])
        if record and not record.fault and (cause := _fault(content, bool(tagged))):
            record.fault = (cause, number)
    if record:
        yield record
        last = _TEXT.match(line)
        if last and last[2] in "aA" and last[3] and may_be_cut(last[3], line.endswith("\n")):
            yield Remark(MAY_BE_CUT, number)


def _fault(line: str, is_text: bool) -> str:
    if len(line) > MAX_RECORD_BYTES:
        return TOO_LARGE
    if is_text:
        return NOT_UTF8 if UNDECODED.search(line) else ""
    if line.strip(" \t\x1a") and not line.startswith("#") and not _ANNOTATION.match(line):
        return "this line is neither ID|t|title, ID|a|abstract nor an annotation. Keep each text on one line"
    return ""
