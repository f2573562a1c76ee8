"""ERIC's `.nbib`. It borrows the tags of PubMed format, but has no PMID and writes names and dates its own way."""

import re
from collections.abc import Iterator
from typing import IO

from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.citations import Citation, parts, plain, read_tagged, values_under
from majr_ingest.readers.records import RecordError, Rejection, Remark
from majr_ingest.readers.tables.authors import read_author
from majr_ingest.readers.tagged import TaggedRecord, Tagging

# Each field's tags, best first.
_TAGS = {
    "source_id": "OID",
    "links": "AID LID",
    "title": "TI",
    "abstract": "AB",
    "keywords": "OT",
    "journal": "JT",
    "date": "DP",
    "volume": "VI",
    "issue": "IP",
    "pages": "PG",
    "issns": "ISSN IS",
    "types": "PT",
}
_TAGGING = Tagging(
    field=re.compile(r"(?=[A-Z \xa0]{4,5}[-–])([A-Z]{2,4})[ \xa0]*[-–](?:\s(.*)|$)", re.IGNORECASE),
    seam=re.compile(r"OWN - ERIC\s*$"),
    firsts=("OWN", "TI"),
    abstract="AB",
)


def recognises(head: bytes) -> bool:
    first = re.search(rb"(?im)(?:^|\r)(?:PMID- |(OWN - ERIC))", head)
    return bool(first and first[1])


def read(stream: IO[bytes]) -> Iterator[Article | Rejection | Remark]:
    return read_tagged(stream, _TAGGING, _citation, Origin.ERIC)


def _citation(record: TaggedRecord, number: int) -> Citation:
    tags = record.values()
    if any(plain(owner).upper() != "ERIC" for owner in tags["OWN"]):
        raise RecordError("it is not one of ERIC's, as the file's first is. Add each database's file by itself")
    values = values_under(_TAGS, tags)
    values["languages"] = parts(tags["LA"], ";,")
    authors = (author for name in tags["AU"] for author in read_author(plain(name)))
    return Citation(values, tuple(authors), number, record.start)
