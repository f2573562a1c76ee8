"""Web of Science's plain text. Its tab-delimited file is a table."""

import re
from collections.abc import Iterator
from typing import IO

from majr_catalog.record.article import Article, Author, Origin
from majr_ingest.readers.citations import Citation, parts, plain, read_tagged, values_under
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables.authors import read_author
from majr_ingest.readers.tagged import TaggedRecord, Tagging

# Each field's tags, best first. An article that is only online so far has its date in EA.
_TAGS = {
    "accession": "UT",
    "pmid": "PM",
    "doi": "DI",
    "title": "TI",
    "original_title": "FT",
    "abstract": "AB",
    "journal": "SO",
    "journal_abbreviation": "JI J9",
    "year": "PY EY EA",
    "date": "PD",
    "volume": "VL",
    "issue": "IS",
    "first_page": "BP AR",
    "last_page": "EP",
    "issns": "SN EI",
}
# PT opens a record. The others stand in for it where it is lost, so that the record is not passed over.
_TAGGING = Tagging(
    field=re.compile(r"([A-Z][A-Z0-9])(?:[ \t\xa0](.*)|$)", re.IGNORECASE),
    seam=re.compile(r"FN (?:Clarivate|Thomson|ISI)[\w ™]{0,50}$"),
    firsts=("PT", "AU", "TI"),
    last="ER",
)


def recognises(head: bytes) -> bool:
    start = rb"(?im)(?:^|\r)(?:FN [^\r\n]*\s+VR \d|PT [A-Z] *[\r\n]\s*(?:A[UFN]|B[AEF]|CA|GP|TI) )"
    return re.search(start, head[:2000]) is not None


def read(stream: IO[bytes]) -> Iterator[Article | Rejection | Remark]:
    return read_tagged(stream, _TAGGING, _citation, Origin.WEB_OF_SCIENCE)


def _citation(record: TaggedRecord, number: int) -> Citation:
    tags = record.values()
    values = values_under(_TAGS, tags)
    values["keywords"] = parts(tags["DE"] + tags["ID"])
    values["types"] = parts(tags["DT"])
    values["languages"] = parts(tags["LA"], ";,")
    # AF has the full names of those in AU, each on a line.
    people = (author for name in parts(tags["AF"] or tags["AU"], "\n") for author in read_author(plain(name)))
    groups = (Author(plain(name), is_group=True) for name in parts(tags["CA"], "\n") if name.strip())
    return Citation(values, (*people, *groups), number, record.start)
