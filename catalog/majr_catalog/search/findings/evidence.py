"""The sentences behind a finding, with their sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from majr_catalog.batches import batches_of_bytes
from majr_catalog.engine.client import Json
from majr_catalog.index.document import from_document
from majr_catalog.index.relations import by_chance
from majr_catalog.index.store import Index
from majr_catalog.record.article import Article
from majr_catalog.record.finding import Finding, stated_findings
from majr_catalog.search.findings.statements import FindingSentence, sentence_of
from majr_catalog.search.multi_search import search_all

# What a sentence and its source need of a document.
EVIDENCE_FIELDS = [
    *("id", "pmid", "doi", "title", "abstract", "abstract_sections", "body", "body_sections", "relation_evidence"),
    *("authors", "journal", "journal_abbreviation", "date", "electronic_date", "types", "notices"),
]

_CITED_TITLE = 60
# The two signs that `Article.retracted` goes by.
_RETRACTED = {
    "bool": {"should": [{"term": {"types": "Retracted Publication"}}, {"term": {"keys.subsets": "hasretractionin"}}]}
}


@dataclass(frozen=True)
class CitedSentence(FindingSentence):
    """A sentence with the id of its `article`. `source` cites that in short: `Smith JA et al., Lancet 2021`."""

    article: str
    pmid: str | None
    doi: str | None
    title: str
    year: int | None
    source: str
    retracted: bool


@dataclass(frozen=True)
class Sources:
    """The number of a finding's articles, the number of those that were retracted, and the sentences of some."""

    articles: int
    retracted: int
    sentences: list[CitedSentence]


def find_sources(findings: Sequence[Finding], query: Json, index: Index, size: int, start: int = 0) -> list[Sources]:
    """Return each finding's sources among a query's articles, with `size` sentences in the order of their chances."""
    shared = {"from": start, "size": size, "sort": ["_score", "id"], "_source": EVIDENCE_FIELDS}
    shared |= {"track_total_hits": True, "aggs": {"retracted": {"filter": _RETRACTED}}}
    searches = [
        shared | {"query": {"bool": {"filter": [{"term": {"relations": one.id}}, query], "should": by_chance(one)}}}
        for one in findings
    ]
    # Each search repeats the query, which may be a megabyte long.
    length = len(msgspec.json.encode(query))
    parts = batches_of_bytes(searches, lambda _: length, len(searches))
    replies = [reply for part in parts for reply in search_all(part, index)]
    return [
        Sources(
            reply["hits"]["total"]["value"],
            reply["aggregations"]["retracted"]["doc_count"],
            [one for hit in reply["hits"]["hits"] for said, one in read_evidence(hit["_source"]) if said == finding],
        )
        for finding, reply in zip(findings, replies, strict=True)
    ]


def read_evidence(document: Json) -> Iterator[tuple[Finding, CitedSentence]]:
    """Yield each finding that a document states, with its sentence."""
    annotated = from_document(document)
    article, text = annotated.article, annotated.article.full_text
    source = (article.id, article.pmid or None, article.doi or None, article.title, article.year, _cited(article))
    for finding, relation in stated_findings(annotated.relations).items():
        sentence = sentence_of(relation, text)
        yield finding, CitedSentence(sentence.text, sentence.chance, sentence.mentions, *source, article.retracted)


def _cited(article: Article) -> str:
    """Return the first author, the journal and the year. The title's start stands in for a missing author."""
    authors = article.authors[0].cited + (" et al." if article.authors[1:] else "") if article.authors else ""
    title = article.title.rstrip(".") if len(article.title) <= _CITED_TITLE else f"{article.title[:_CITED_TITLE]}…"
    where = f"{article.journal_abbreviation or article.journal} {article.year or ''}".strip()
    return ", ".join(filter(None, (authors or title, where)))
