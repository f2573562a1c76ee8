"""BioC XML, from PubTator, PMC or a corpus."""

import re
from collections.abc import Iterator
from typing import IO

from majr_ingest.readers.bioc.documents import BiocPassage, Document, Placed, Sentence, read_documents
from majr_ingest.readers.records import Item, Rejection, Remark, peeked
from majr_ingest.readers.xml_records import Element, XmlRecord, opens_with, xml_records


def recognises(head: bytes) -> bool:
    return opens_with(head, rb"<collection(?:\s[^>]*)?>\s*<(?:source|date|key|infon|document)[\s/>]")


def read(stream: IO[bytes]) -> Iterator[Item | Remark]:
    head, stream = peeked(stream)
    source = re.search(rb"<source>([^<]*)", head)
    records = xml_records(stream, "collection", ["document"], has_preamble=True)
    documents = (one if isinstance(one, Rejection) else _document(one) for one in records)
    return read_documents(documents, source[1].decode(errors="replace").strip() if source else "")


def _document(record: XmlRecord) -> Placed:
    passages = [_passage(passage) for passage in record.element.iterfind("passage")]
    return Placed(
        Document(passages, record.element.findtext("id"), _infons(record.element)), record.number, record.line
    )


def _passage(element: Element) -> BiocPassage:
    sentences = [Sentence(sentence.findtext("text")) for sentence in element.iterfind("sentence")]
    return BiocPassage(_infons(element), element.findtext("text"), sentences)


def _infons(element: Element) -> dict[str, str]:
    return {infon.get("key", ""): (infon.text or "").strip() for infon in element.iterfind("infon")}
