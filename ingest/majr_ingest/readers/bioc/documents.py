"""A BioC document as an article, whether it came as XML or as JSON. Its annotations are passed over."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from majr_catalog.record.abstracts import read_sections
from majr_catalog.record.article import Article, Origin, Section
from majr_ingest.readers.citations import plain
from majr_ingest.readers.dates import iso_date
from majr_ingest.readers.identifiers import find_pmcid, stated_pmid
from majr_ingest.readers.records import RecordError, Rejection, Remark, clean_doi
from majr_ingest.readers.tables.authors import read_author, read_authors

# PMC's kinds of section that say nothing of the article's subject.
_LEFT_OUT = {"REF", "ACK_FUND", "AUTH_CONT", "COMP_INT", "REVIEW_INFO", "KEYWORD"}


@dataclass
class Sentence:
    text: str | None = None


@dataclass
class BiocPassage:
    infons: dict[str, Any] = field(default_factory=dict)
    text: str | None = None
    sentences: list[Sentence] = field(default_factory=list)

    def infon(self, key: str) -> str:
        return str(self.infons.get(key) or "").strip()

    @property
    def kind(self) -> str:
        return (self.infon("type") or self.infon("section") or self.infon("section_type")).lower()

    @property
    def whole_text(self) -> str:
        return plain(self.text or " ".join(sentence.text or "" for sentence in self.sentences))


@dataclass
class Document:
    """A BioC document. PubTator 3 adds the fields after `infons`."""

    passages: list[BiocPassage]
    id: str | int | None = None
    infons: dict[str, Any] = field(default_factory=dict)
    pmid: str | int | None = None
    pmcid: str | None = None
    journal: str | None = None
    date: Any = None
    authors: list[str] | None = None


@dataclass(frozen=True)
class Placed:
    """A document with its place in the file."""

    document: Document
    record: int
    line: int


def read_documents(documents: Iterable[Placed | Rejection], source: str) -> Iterator[Article | Rejection | Remark]:
    """Yield the documents' articles. Only the collection's `source` tells whether an id is a PMID or a PMCID."""
    doubtful = ""
    for one in documents:
        if isinstance(one, Rejection):
            yield one
            continue
        try:
            article = _article(one.document, source)
        except RecordError as error:
            yield Rejection(str(error), one.record, one.line)
            continue
        if article.source_id.isdecimal() and not (article.pmid or article.pmcid):
            doubtful = doubtful or article.source_id[:40]
        yield article
    if doubtful:
        yield Remark(
            f"ids such as {doubtful} are not taken for PMIDs, since the file does not open with the source PubMed"
        )


def _article(document: Document, source: str) -> Article:
    passages = [passage for passage in document.passages if passage.whole_text]
    front = BiocPassage(document.infons | (document.passages[0].infons if document.passages else {}))
    if not any(passage.kind for passage in passages):
        kinds = ["title", "abstract"] if passages[1:] else ["abstract"]
        passages[:2] = [replace(one, infons={"type": kind}) for one, kind in zip(passages, kinds, strict=False)]
    title = next((passage for passage in passages if passage.kind in ("title", "front")), None)
    rest = [
        one for one in passages if one is not title and one.kind != "ref" and one.infon("section_type") not in _LEFT_OUT
    ]
    abstract = tuple(_sections([passage for passage in rest if _is_abstract(passage)]))
    name = plain(str(document.id or ""))
    is_pmc = front.kind == "front" or source.upper() == "PMC" or "article-id_pmc" in front.infons
    is_pmid = name.isdecimal() and not is_pmc and re.search(r"(?i)pubmed|pubtator|medline", source)
    # PubTator cites the source in full: `J Exp Med; 2002 Dec 2 196(11) 1415-25. doi:10.1084/jem.20021263`.
    cited = front.infon("journal")
    article = Article(
        pmid=stated_pmid(front.infon("article-id_pmid") or front.infon("pmid") or str(document.pmid or ""))
        or stated_pmid(name if is_pmid else ""),
        doi=clean_doi(front.infon("article-id_doi") or front.infon("doi") or cited),
        pmcid=find_pmcid(front.infon("article-id_pmc") or document.pmcid or (name if is_pmc else ""), name),
        source_id=name,
        title=title.whole_text if title else "",
        abstract=read_sections(abstract[0].text) if len(abstract) == 1 and not abstract[0].label else abstract,
        body=tuple(_sections([passage for passage in rest if not _is_abstract(passage)])),
        authors=tuple(author for text in document.authors or _names(front) for author in read_author(plain(text)))
        or read_authors(plain(front.infon("authors"))),
        journal=plain(document.journal or re.split(r";|\. \d{4}", cited)[0]),
        volume=plain(front.infon("volume")),
        issue=plain(front.infon("issue")),
        pages=plain("-".join(filter(None, map(front.infon, ("fpage", "lpage")))) or front.infon("elocation-id")),
        date=iso_date(document.date if isinstance(document.date, str) else front.infon("year")),
        origin=Origin.BIOC,
    )
    if not (article.title or article.abstract or article.body or article.pmid or article.doi or article.pmcid):
        raise RecordError("it has no text, PMID or DOI")
    return article


def _is_abstract(passage: BiocPassage) -> bool:
    return passage.kind.startswith("abstract") or passage.infon("section_type") == "ABSTRACT"


def _names(front: BiocPassage) -> Iterator[str]:
    """Yield the authors' names from entries such as `name_0`: `surname:Hill;given-names:Mary`."""
    for key in sorted((key for key in front.infons if re.fullmatch(r"name_\d+", key)), key=lambda key: (len(key), key)):
        name = dict(re.findall(r"([\w-]+):([^;]*)", front.infon(key)))
        yield ", ".join(filter(None, map(name.get, ("surname", "given-names"))))


def _sections(passages: list[BiocPassage]) -> Iterator[Section]:
    """Yield the paragraphs as sections under their headings. A table or a figure is a section of its own."""
    label = ""
    for (_, is_heading), run in groupby(passages, lambda one: (one.infon("section_type"), _is_heading(one))):
        texts = [passage.whole_text for passage in run]
        if is_heading:
            label = ": ".join(text.removesuffix(":") for text in texts)
        else:
            yield Section(" ".join(texts), label)
            label = ""


def _is_heading(passage: BiocPassage) -> bool:
    return re.fullmatch(r"(?:abstract_)?title(?:_\d+)?", passage.kind) is not None
