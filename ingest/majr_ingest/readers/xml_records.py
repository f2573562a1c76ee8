"""Cuts an XML file into its records and parses each alone.

One parser for the whole file would stop for good at the first fault, and lose every record after it. No
record is parsed with the file's DOCTYPE, so no DTD or entity can be loaded or expanded.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import IO, NamedTuple

import msgspec
from lxml import etree

from majr_catalog.batches import BATCH_SIZE, batches_of_bytes
from majr_catalog.lines import CUT_SHORT, MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED, CutShort
from majr_ingest.readers.records import Item, RecordError, Rejection, Unparsed

# lxml documents this as the class of its elements, despite the underscore.
Element = etree._Element

_BLOCK = 1 << 20
_LONGEST_MARK = 64
_OPAQUE = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}


@dataclass(frozen=True, slots=True)
class XmlRecord:
    element: Element
    number: int
    line: int


RecordReader = Callable[[XmlRecord], list[Item]]


class _Cut(msgspec.Struct, frozen=True, gc=False):
    """A record's XML, from its start tag to its end tag."""

    content: bytes
    number: int
    line: int


class _Boundary(NamedTuple):
    """A start or end tag that the cutter looks for, with the bytes since the last one."""

    before: bytes | None  # None if they were more than a record may hold
    tag: bytes
    line: int


def xml_records(
    stream: IO[bytes], root: str, names: Sequence[str], has_preamble: bool = False
) -> Iterator[XmlRecord | Rejection]:
    """Yield the elements called one of `names`, which do not nest, in a file whose outer element is `root`.

    With `has_preamble`, other elements may stand before the first of them.
    """
    return _parsed(_cuts(stream, root, names, has_preamble))


def unparsed_records(stream: IO[bytes], root: str, names: Sequence[str], read: RecordReader) -> Iterator[Unparsed]:
    """Yield the records of `xml_records` in batches, which `read` will turn into items wherever they are parsed."""
    for cuts in batches_of_bytes(_cuts(stream, root, names, has_preamble=False), _size, BATCH_SIZE):
        yield Unparsed(partial(_items, cuts, read))


def _size(cut: _Cut | Rejection) -> int:
    return len(cut.content) if isinstance(cut, _Cut) else 0


def _items(cuts: Iterable[_Cut | Rejection], read: RecordReader) -> list[Item]:
    items: list[Item] = []
    for record in _parsed(cuts):
        if isinstance(record, Rejection):
            items.append(record)
            continue
        try:
            items += read(record)
        except RecordError as error:
            items.append(Rejection(str(error), record.number, record.line))
    return items


def _cuts(stream: IO[bytes], root: str, names: Sequence[str], has_preamble: bool) -> Iterator[_Cut | Rejection]:
    number, opened, in_root, in_preamble = 0, None, False, False
    for piece in _tags(stream, [root, *names]):
        name, closes = piece.tag.strip(b"</> \t\r\n").decode(), piece.tag.startswith(b"</")
        if opened and closes and name != root:
            if piece.before is None:
                yield Rejection(TOO_LARGE, number, opened.line)
            else:
                yield _Cut(b"".join((opened.tag, piece.before, piece.tag)), number, opened.line)
        elif opened:
            yield Rejection("it has no end tag" if piece.tag else CUT_SHORT, number, opened.line)
        elif closes and name != root:
            number += 1
            yield Rejection(f"the start tag of this {name} is missing or damaged", number, piece.line)
        elif in_root and not piece.tag:
            yield Rejection(CutShort(f"the file is cut short after record {number}, so download or export it again"))
        elif in_root and not in_preamble and _holds_data(piece.before):
            yield Rejection(f"what stands before this line is not a {names[0]}", line=piece.line)
        opened = piece if piece.tag and not closes and name != root else None
        number += opened is not None
        in_preamble = has_preamble and name == root
        if name == root:
            in_root = not closes and not piece.tag.endswith(b"/>")


def opens_with(head: bytes, tags: bytes) -> bool:
    """Say whether the file's first tags match this pattern. A line of text above them does not count."""
    prolog = rb"\A[^<]{0,1000}+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*+"
    return re.match(prolog + tags, head, re.DOTALL) is not None


def _holds_data(between: bytes | None) -> bool:
    if between is None:
        return True
    return not between.isspace() and bool(re.sub(rb"(?s)<!--.*?-->|<\?.*?\?>|\A[^<>]*>", b"", between).strip())


def _parsed(cuts: Iterable[_Cut | Rejection]) -> Iterator[XmlRecord | Rejection]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    return (cut if isinstance(cut, Rejection) else _parse(cut, parser) for cut in cuts)


def _parse(cut: _Cut, parser: etree.XMLParser) -> XmlRecord | Rejection:
    try:
        return XmlRecord(etree.fromstring(cut.content, parser), cut.number, cut.line)
    except etree.XMLSyntaxError as error:
        text = cut.content.decode(errors="surrogateescape")
        if damaged := UNDECODED.search(text):
            return Rejection(NOT_UTF8, cut.number, cut.line + text.count("\n", 0, damaged.start()))
        cause = re.sub(r",? (line|column) \d+", "", error.msg).strip()
        return Rejection(f"its XML is malformed ({cause})", cut.number, cut.line + (error.lineno or 1) - 1)


def _tags(stream: IO[bytes], names: Sequence[str]) -> Iterator[_Boundary]:
    """Yield each start and end tag with one of these names. The last has no tag, and holds the rest of the file."""
    tags = "|".join(names).encode()
    marks = re.compile(rb"<(?:!--|!\[CDATA\[|/(?:%s)\s{0,16}>|(?:%s)(?:/?>|\s))" % (tags, tags))
    buffer, start, at, line, overflowed = b"", 0, 0, 1, False
    ended = False
    while not ended:
        block = stream.read(_BLOCK)
        ended = not block
        buffer, at, start = buffer[start:] + block, at - start, 0
        while mark := marks.search(buffer, at):
            if mark[0] in _OPAQUE:
                end = buffer.find(_OPAQUE[mark[0]], mark.end())
                if end < 0 and not ended and len(buffer) - start <= MAX_RECORD_BYTES:
                    at = mark.start()
                    break
                # One that never ends must not hide the records after it.
                at = max(end, mark.end())
                continue
            line += buffer.count(b"\n", start, mark.start())
            too_long = overflowed or mark.start() - start > MAX_RECORD_BYTES
            yield _Boundary(None if too_long else buffer[start : mark.start()], mark[0], line)
            line += mark[0].count(b"\n")
            start = at = mark.end()
            overflowed = False
        else:
            at = max(at, len(buffer) - _LONGEST_MARK)
        if at - start > MAX_RECORD_BYTES:
            line += buffer.count(b"\n", start, at)
            start, overflowed = at, True
    yield _Boundary(buffer[start:], b"", line)
