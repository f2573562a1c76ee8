"""What a reader yields, and the cleaning that all readers share."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, cast

from majr_catalog.record.article import Article, Deletion

# PubMed's largest records, with thousands of authors and their affiliations, are a few megabytes.
MAX_RECORD_BYTES = 32 << 20
# A format is known by this much of a file.
HEAD_BYTES = 1 << 16
TOO_LARGE = f"it is larger than the limit of {MAX_RECORD_BYTES >> 20} MB for one record"
CUT_SHORT = "the file ends inside it, so download or export the file again"
NOT_UTF8 = "it holds a damaged character, or one in another encoding than the rest of the file. Type that one again"

# What `text_lines` makes of a byte that is not UTF-8.
UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ufdd0]")
_DOI = re.compile(r"10\.\d{4,9}(?:\.\d+)*/\S+")


@dataclass(frozen=True, slots=True)
class Rejection:
    """A part of a file that could not be read. `record` and `line` count from 1; 0 is unknown."""

    cause: str
    record: int = 0
    line: int = 0
    file: str = ""

    def __str__(self) -> str:
        record = f", record {self.record}" if self.record else ""
        line = f" (line {self.line})" if self.line else ""
        return f"{self.file}{record}{line}: {self.cause}."


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that the user should know about how a file was read. It costs no record."""

    text: str
    line: int = 0
    file: str = ""

    def __str__(self) -> str:
        return str(Rejection(self.text, line=self.line, file=self.file))


Item = Article | Deletion | Rejection


@dataclass(frozen=True)
class Unparsed:
    """A part of a file that has been cut out but not parsed. Any process can call `parse`, which must pickle."""

    parse: Callable[[], list[Item]]


@dataclass(frozen=True)
class Format:
    """A format and its reader. `recognises` is given the start of a file. Both get a text in UTF-8."""

    name: str
    recognises: Callable[[bytes], bool]
    read: Callable[[IO[bytes]], Iterator[Item | Remark | Unparsed]]


class RecordError(Exception):
    """One record cannot be used. Its reader turns this into a `Rejection`, and goes on."""


def peeked(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The start of a stream, and the stream to read in its place."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), HEAD_BYTES)
    return buffered.peek(HEAD_BYTES), buffered


def printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name)


def text_lines(stream: IO[bytes]) -> Iterator[str]:
    """Yield each line with its line end. Of one that is longer than a record may be, yield only enough to tell so.

    The stream is in UTF-8, as `formats` hands every text to its reader.
    """
    text = io.TextIOWrapper(stream, encoding="utf-8", errors="surrogateescape")
    while line := text.readline(MAX_RECORD_BYTES + 2):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = text.readline(1 << 20)
        # Files that were joined keep a byte-order mark at each seam.
        yield line.removeprefix("\ufeff")


def clean(text: str) -> str:
    """One line of text, with single spaces and no control characters."""
    line = " ".join(text.split())
    return line if line.isprintable() else " ".join(_CONTROL.sub("", line).split())


def clean_doi(text: str) -> str:
    """The DOI in `text`, without `doi:` or a resolver's address."""
    doi = _DOI.search(text)
    return doi[0] if doi else ""


def clean_pmid(text: str) -> str:
    pmid = re.fullmatch(r"0*([1-9][0-9]{0,11})", text.strip())
    if not pmid:
        raise RecordError(f"its PMID {text[:40]!r} is not a number" if text.strip() else "it has no PMID")
    return pmid[1]
