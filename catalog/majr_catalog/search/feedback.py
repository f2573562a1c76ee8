"""Pseudo-relevance feedback, after Rocchio: the words of the best hits lift the other hits that share them."""

import math
from collections import defaultdict
from collections.abc import Sequence

from majr_catalog.engine.client import Json
from majr_catalog.index.store import Index
from majr_catalog.search.statistics import STEMS, heaviest, stems_of, weighted_terms

_WORDS = 100
# Only this many hits are reordered, so the words cost the same in an index of any size.
_REORDERED = 100
_EXAMPLES = 10
# An example counts as its share of the best score to this power, so a hit that stands out is not outvoted.
_SHARPNESS = 4
_CHARACTERS = 5000


def feedback_clause(index: Index, query: Json, order: Sequence[Json | str], weight: float) -> Json | None:
    """A clause that adds to the scores of the first hits of `query`. Its words' weights add up to `weight`.

    It depends on no page, and unlike `rescore` it goes with a sort order, so pages neither repeat nor skip.
    """
    request = {"query": query, "sort": order, "size": _REORDERED, "track_scores": True, "track_total_hits": False}
    hits = index.search(request | {"_source": ["title", "abstract"]})["hits"]["hits"]
    examples = [hit for hit in hits[:_EXAMPLES] if hit["_score"]]
    if len(hits) < 3 or not examples:
        return None
    sources = (hit.get("_source", {}) for hit in examples)
    texts = [f"{source.get('title', '')} {source.get('abstract', '')}"[:_CHARACTERS] for source in sources]
    centroid: dict[str, float] = defaultdict(float)
    for hit, stems in zip(examples, stems_of(index, texts), strict=True):
        trust = (hit["_score"] / examples[0]["_score"]) ** _SHARPNESS
        length = math.hypot(*(usage.weight for usage in stems.values()))
        for stem, usage in stems.items():
            centroid[stem] += trust * usage.weight / length
    words = heaviest(centroid, _WORDS)
    if not words:
        return None
    among = {"ids": {"values": [hit["_id"] for hit in hits]}}
    return {"bool": {"filter": among, "should": weighted_terms(STEMS, words, weight / sum(words.values()))}}
