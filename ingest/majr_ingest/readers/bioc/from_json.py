"""BioC JSON: a collection, a list of them, PubTator 3's reply, or one document a line.

A document is any object with `passages`. Each is cut out and parsed alone, so that a bad one costs no other and a
large file needs no more memory than one of them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

import msgspec

from majr_catalog.lines import CUT_SHORT, MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, CutShort
from majr_ingest.readers.bioc.documents import Document, Placed, read_documents
from majr_ingest.readers.records import Item, Rejection, Remark, peeked

_BLOCK = 1 << 20
_DEEPEST = 100
# Up to the next brace or key `passages`. A string that is not closed ends with its line, which limits its harm.
_STEP = re.compile(rb'(?:[^{}"]++|"(?!passages"\s*:)(?:[^"\\\n]++|\\.)*+(?:"(?=.|\n)|\\?\n))*+([{}]|"passages"\s*:)?')
_MALFORMED = "its braces or quotation marks do not pair up"
_LONG_STRING = f"a text is larger than the limit of {MAX_RECORD_BYTES >> 20} MB for one record"


@dataclass
class _Object:
    """A JSON object that is still open. `start` counts bytes of the file."""

    start: int
    line: int
    is_document: bool = False


def recognises(head: bytes) -> bool:
    is_json = re.match(rb'(?:\xef\xbb\xbf)?[\s\[]*\{\s*"', head)
    return bool(is_json and re.search(rb'"passages"\s*:\s*\[', head) and re.search(rb'"(?:infons|offset)"\s*:', head))


def read(stream: IO[bytes]) -> Iterator[Item | Remark]:
    head, stream = peeked(stream)
    # One document a line has no source, but PubTator gives it an `_id` such as `123|None`.
    named = re.search(rb'"source"\s*:\s*"([^"]*)|"(PubTator3"|_id"\s*:\s*"\d+\|)', head)
    if not named:
        return read_documents(_parsed(stream), "")
    return read_documents(_parsed(stream), "PubTator" if named[2] else named[1].decode(errors="replace"))


def _parsed(stream: IO[bytes]) -> Iterator[Placed | Rejection]:
    for number, (content, line) in enumerate(_documents(stream), 1):
        if isinstance(content, str):
            yield Rejection(content, number if line else 0, line)
            continue
        try:
            yield Placed(msgspec.json.decode(content.decode(), type=Document), number, line)
        except UnicodeDecodeError:
            yield Rejection(NOT_UTF8, number, line)
        except (msgspec.DecodeError, RecursionError) as error:
            yield Rejection(f"it is not a BioC document ({error})", number, line)


def _documents(stream: IO[bytes]) -> Iterator[tuple[bytes | str, int]]:
    """Yield each document's bytes or its fault, with its line. A fault of the whole file has line 0."""
    objects: list[_Object] = []
    is_sound = True
    for mark, end, line, buffer, offset in _marks(stream):
        if mark == b"{":
            objects.append(_Object(end - 1, line))
        elif not mark or not objects or len(objects) > _DEEPEST:
            yield f"it is not read past line {line}, since {_MALFORMED if mark else _LONG_STRING}", 0
            return
        elif mark != b"}":
            if broken := next((one for one in objects if one.is_document), None):
                yield _MALFORMED, broken.line
                broken.is_document = is_sound = False
            objects[-1].is_document = True
        elif (closed := objects.pop()).is_document:
            fits = end - closed.start <= MAX_RECORD_BYTES
            yield bytes(buffer[closed.start - offset : end - offset]) if fits else TOO_LARGE, closed.line
    if cut := next((one for one in objects if one.is_document), None):
        yield CUT_SHORT, cut.line
    elif objects and is_sound:
        yield CutShort("the file is cut short or damaged, so download or export it again"), 0


def _marks(stream: IO[bytes]) -> Iterator[tuple[bytes, int, int, bytearray, int]]:
    """Yield each brace and key `passages` with its end and line, and the file's latest bytes with their offset.

    An empty mark stands for a string that is longer than a record may be.
    """
    buffer, offset, at, line = bytearray(), 0, 0, 1
    # A string that is still open is searched again, so the blocks grow with it.
    while block := stream.read(max(_BLOCK, len(buffer) - at)):
        if (spare := at - MAX_RECORD_BYTES) > 0:
            del buffer[:spare]
            offset, at = offset + spare, at - spare
        buffer += block
        while step := _STEP.match(buffer, at):
            line += buffer.count(b"\n", at, step.end())
            at = step.end()
            if not step[1]:
                break
            yield bytes(step[1]), offset + at, line, buffer, offset
        if len(buffer) - at > MAX_RECORD_BYTES:
            yield b"", offset + at, line, buffer, offset
