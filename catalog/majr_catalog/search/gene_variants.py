"""The variants of one gene that the index holds."""

from majr_catalog.record.annotation import Variant
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facet_kinds import FacetValue
from majr_catalog.variants.names import search_key, variant_name

LISTED_VARIANTS = 100
# Each shard sends more values than a gene has variants in the literature, so the counts are exact.
_FROM_EACH_SHARD = 20_000


def variants_of_gene(gene: str, corpus: Corpus) -> list[FacetValue]:
    """Return the gene's commonest variants, as values of the facet. An index of format 1 has none."""
    # The articles name other genes' variants too. Those of this gene have its name around their change.
    before, after = variant_name(Variant(0, 0, "\0", gene), corpus.vocabulary).split("\0")
    named = f"{_literal(before)}[^()]+{_literal(after)}"
    counting = {"field": "variants", "include": named, "size": LISTED_VARIANTS, "shard_size": _FROM_EACH_SHARD}
    query = {"term": {"variant_keys": search_key(gene)}}
    reply = corpus.index.search({"query": query, "size": 0, "aggs": {"variants": {"terms": counting}}})
    return [
        FacetValue(one["key"], one["key"], one["doc_count"]) for one in reply["aggregations"]["variants"]["buckets"]
    ]


def _literal(text: str) -> str:
    """Return the engine's regular expression for just this text."""
    return "".join(letter if letter.isalnum() else f"\\{letter}" for letter in text)
