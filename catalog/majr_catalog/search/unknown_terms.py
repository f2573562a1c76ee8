"""The headings and publication types in an index that its MeSH lacks, and that a broader term therefore misses."""

from majr_catalog.engine.client import Json
from majr_catalog.record.identity import PUBMED
from majr_catalog.search.corpus import Corpus
from majr_catalog.vocabulary.mesh_year import UnknownTerms, mesh_of, unknown_types

_MOST_NAMES = 1000
# Such a heading is indexed under its name, and every other under its id.
_ID = "[A-Z][0-9]+"
_NAME = "[^A-Z].*|.+[^0-9].*"


def unknown_headings(corpus: Corpus) -> UnknownTerms:
    field = "headings.nlm.own"
    return UnknownTerms(headings=_counts(corpus, {"regexp": {field: _NAME}}, {"field": field, "exclude": _ID}))


def unknown_publication_types(corpus: Corpus) -> UnknownTerms:
    """Return those of PubMed's own records. Other databases have types of their own, which no MeSH will have."""
    counts = _counts(corpus, {"terms": {"origin": PUBMED}}, {"field": "types"})
    return UnknownTerms(types=unknown_types(counts, corpus.vocabulary))


def warning_about(unknown: UnknownTerms, corpus: Corpus) -> str:
    return unknown.warning(mesh_of(corpus.settings, corpus.index.stamp.recipe.vocabulary))


def _counts(corpus: Corpus, query: Json, terms: Json) -> dict[str, int]:
    """Return the number of articles for each value. With no hits asked for, the engine keeps the answer."""
    names = {"names": {"terms": terms | {"size": _MOST_NAMES}}}
    reply = corpus.index.search({"size": 0, "track_total_hits": False, "query": query, "aggs": names})
    return {bucket["key"]: bucket["doc_count"] for bucket in reply["aggregations"]["names"]["buckets"]}
