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
_NO_DOCUMENTS = {"stored_fields": "_none_"}


def feedback_clause(index: Index, query: Json, order: Sequence[Json | str], weight: float) -> Json | None:
    """Return a clause that adds to the scores of the first hits of `query`. Its words' weights add up to `weight`.

    It depends on no page, and unlike `rescore` it goes with a sort order, so pages neither repeat nor skip.
    """
    request = {"query": query, "sort": order, "size": _REORDERED, "track_scores": True, "track_total_hits": False}
    # The order ends on the id, which spares the engine unpacking the documents of all but the examples.
    scores = {hit["sort"][-1]: hit["_score"] for hit in index.search(request | _NO_DOCUMENTS)["hits"]["hits"]}
    if len(scores) < 3:
        return None
    examples = index.get([one for one in list(scores)[:_EXAMPLES] if scores[one]], ["id", "title", "abstract"])
    if not examples:
        return None
    texts = [f"{one.get('title', '')} {one.get('abstract', '')}"[:_CHARACTERS] for one in examples]
    centroid: dict[str, float] = defaultdict(float)
    for example, stems in zip(examples, stems_of(index, texts), strict=True):
        trust = (scores[example["id"]] / max(scores.values())) ** _SHARPNESS
        length = math.hypot(*(usage.weight for usage in stems.values()))
        for stem, usage in stems.items():
            centroid[stem] += trust * usage.weight / length
    words = heaviest(centroid, _WORDS)
    if not words:
        return None
    among = {"ids": {"values": list(scores)}}
    return {"bool": {"filter": among, "should": weighted_terms(STEMS, words, weight / sum(words.values()))}}
