"""Cuts a file into records, for the formats that start each field's line with a tag."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import IO

from majr_catalog.lines import CUT_SHORT, MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED, text_lines
from majr_catalog.record.abstracts import MAY_BE_CUT, may_be_cut
from majr_ingest.readers.records import Remark


@dataclass
class TaggedRecord:
    """One record as it stands in the file: each tag with the lines of its value. `fault` is a cause and its line."""

    start: int
    fields: list[tuple[str, list[str]]] = field(default_factory=list)
    size: int = 0
    fault: tuple[str, int] | None = None

    def has(self, tag: str) -> bool:
        return any(seen == tag for seen, _ in self.fields)

    def add(self, number: int, tag: str, value: str) -> None:
        """Add line `number` as a field, or with no tag as more of the last one."""
        self.size += len(value) + 6
        if self.fault:
            return
        if self.size > MAX_RECORD_BYTES:
            self.fault = (TOO_LARGE, self.start)
        elif UNDECODED.search(value):
            self.fault = (NOT_UTF8, number)
        elif tag:
            self.fields.append((tag, [value]))
        else:
            self.fields[-1][1].append(value)

    def add_indented(self, number: int, tag: str, value: str) -> None:
        """Add a line as `add` does, in a format where a line that goes on with a field must be indented."""
        self.add(number, tag, value)
        if not (tag or value[0].isspace() or self.fault):
            self.fault = (f"{value[:40]!r} is neither a field nor an indented continuation of one", number)

    def values(self) -> defaultdict[str, list[str]]:
        """Return each tag's values, with the line ends in them."""
        tags = defaultdict(list)
        for tag, lines in self.fields:
            if any(lines):
                tags[tag].append("\n".join(lines))
        return tags

    def is_cut_in(self, abstract_tags: Collection[str], last_line: str, before: "TaggedRecord | None") -> bool:
        """Tell whether this record, a file's last, seems to end inside an abstract."""
        if self.fault or self.fields[-1][0] not in abstract_tags:
            return False
        tag, lines = self.fields[-1]
        others_go_on = bool(before and before.has(tag) and before.fields[-1][0] != tag)
        return may_be_cut(lines[-1], last_line.endswith("\n"), others_go_on)


@dataclass(frozen=True)
class Tagging:
    """How a format marks its records.

    `field` finds a line's tag and value. `seam` finds where a record starts within a line. Each of `firsts` stands once
    in a record and may open it. A format with no `last` tag can be cut unnoticed, except inside its `abstract`.
    `is_indented` says that a field's further lines are.
    """

    field: re.Pattern[str]
    seam: re.Pattern[str]
    firsts: Collection[str]
    last: str = ""
    abstract: str = ""
    is_indented: bool = True


def lacks_end(last: str) -> str:
    return f"it has no end, so it may be cut short. End it with {last!r}"


def numbered_lines(stream: IO[bytes], seam: re.Pattern[str]) -> Iterator[tuple[int, str]]:
    """Yield each line with its number, and in two parts if `seam` is found after its start.

    Where files were joined and one had no line end at its end, the next one's first line follows on the same line.
    """
    for number, line in enumerate(text_lines(stream), 1):
        if (found := seam.search(line, max(len(line) - 80, 0))) and (start := line[: found.start()]).strip():
            yield number, start.removesuffix("\ufeff")
            yield number, line[found.start() :]
        else:
            yield number, line


def tagged_records(stream: IO[bytes], tagging: Tagging) -> Iterator[TaggedRecord | Remark]:
    """Yield the file's records. What stands outside them, such as a vendor's name, is passed over."""
    record, before, number, line = None, None, 0, ""
    for number, line in numbered_lines(stream, tagging.seam):
        content = line.rstrip()
        found = tagging.field.match(content)
        tag, value = (found[1].upper(), found[2] or "") if found else ("", content)
        if record and tag and (tag == tagging.last or (tag in tagging.firsts and record.has(tag))):
            if tagging.last not in ("", tag):
                record.fault = (lacks_end(tagging.last), record.start)
            yield record
            record, before = None, record
        if not record and tag in tagging.firsts:
            record = TaggedRecord(number)
        if record and content:
            (record.add_indented if tagging.is_indented else record.add)(number, tag, value)
    if record:
        record.fault = record.fault or ((CUT_SHORT, record.start) if tagging.last else None)
        yield record
        if record.is_cut_in([tagging.abstract], line, before):
            yield Remark(MAY_BE_CUT, number)
