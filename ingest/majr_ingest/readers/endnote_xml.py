"""EndNote XML, which Zotero, Mendeley and Citavi write too."""

import re
from collections.abc import Iterator
from typing import IO

from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.citations import Citation, parts, plain, read_citations
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables.authors import read_author
from majr_ingest.readers.xml_records import XmlRecord, opens_with, xml_records

# Each field's paths, best first.
_PATHS = {
    "source_id": "rec-number",
    "accession": "accession-num",
    "database": "remote-database-name remote-database-provider",
    "doi": "electronic-resource-num",
    "links": "urls/related-urls/url urls/web-urls/url urls/url",
    "notes": "notes custom2",
    "title": "titles/title",
    "original_title": "orig-pub",
    "abstract": "abstract",
    "keywords": "keywords/keyword",
    "journal": "titles/secondary-title periodical/full-title",
    "journal_abbreviation": "periodical/abbr-1 titles/alt-title",
    "year": "dates/year",
    "date": "dates/pub-dates/date",
    "volume": "volume",
    "issue": "number issue",
    "pages": "pages custom7",
    "issns": "isbn",
    "types": "work-type",
    "languages": "language",
}


def recognises(head: bytes) -> bool:
    return opens_with(head, rb"(?:<xml(?:\s[^>]*)?>\s*<records[\s/>]|<records>\s*<record>)")


def read(stream: IO[bytes]) -> Iterator[Article | Rejection | Remark]:
    records = xml_records(stream, "records", ["record"])
    return read_citations(
        (one if isinstance(one, Rejection) else _citation(one) for one in records), Origin.ENDNOTE_XML
    )


def _citation(record: XmlRecord) -> Citation:
    def texts(paths: str) -> list[str]:
        # The text is in `style` elements, one for each change of font.
        found = (element for path in paths.split() for element in record.element.iterfind(path))
        return ["".join(map(str, element.itertext())).replace("\r", "\n") for element in found]

    values = {field: texts(paths) for field, paths in _PATHS.items()}
    values["types"] = parts(values["types"], ";\n")
    values["languages"] = parts(values["languages"], ";,\n")
    # Scopus's field for the PMID is EndNote's for the PMCID.
    if "scopus" in " ".join(values["database"]).lower():
        values["pmid"] = [text for text in texts("custom2") if re.fullmatch(r"\d{1,8}", text)]
    authors = (author for name in texts("contributors/authors/author") for author in read_author(plain(name)))
    return Citation(values, tuple(authors), record.number, record.line)
