"""EndNote's tagged format, `.enw`, which Google Scholar and many publishers write."""

import re
from collections.abc import Iterator
from typing import IO

from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.citations import Citation, parts, plain, read_tagged, values_under
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables.authors import read_author
from majr_ingest.readers.tagged import TaggedRecord, Tagging

# Each field's tags, best first.
_TAGS = {
    "source_id": "F",
    "accession": "M",
    "database": "~ W",
    "doi": "R",
    "links": "U",
    "notes": "Z 2",
    "title": "T",
    "original_title": "(",
    "abstract": "X",
    "journal": "J B",
    "year": "D",
    "date": "8",
    "volume": "V",
    "issue": "N",
    "pages": "P",
    "issns": "@",
}
# The type opens a record, but some sites put the title before it.
_TAGGING = Tagging(
    field=re.compile(r"[ \t]*%(\S)(?:\s+(.*)|$)"),
    seam=re.compile(r"%0 [A-Z][A-Za-z ]{3,40}$"),
    firsts=("0", "T"),
    abstract="X",
    is_indented=False,
)


def recognises(head: bytes) -> bool:
    return re.search(rb"(?m)(?:^|\r)[ \t]*%0 \w[^\r\n]*[\r\n]\s*%\S\s", head) is not None


def read(stream: IO[bytes]) -> Iterator[Article | Rejection | Remark]:
    return read_tagged(stream, _TAGGING, _citation, Origin.ENDNOTE_TAGGED)


def _citation(record: TaggedRecord, number: int) -> Citation:
    tags = record.values()
    values = values_under(_TAGS, tags)
    values["keywords"] = parts(tags["K"], ";\n")
    values["types"] = parts(tags["9"], ";\n")
    values["languages"] = parts(tags["G"], ";,\n")
    authors = (author for name in parts(tags["A"], "\n") for author in read_author(plain(name)))
    return Citation(values, tuple(authors), number, record.start)
