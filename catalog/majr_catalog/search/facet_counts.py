"""The searches that count a search's articles and its facets.

They ask for no hits, and hold nothing of the page or its order. So the engine answers a repeat from its shard request
cache, which it empties whenever a change to the index becomes visible.
"""

from collections.abc import Collection, Sequence

from majr_catalog.engine.client import Json
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facet_kinds import FacetValue
from majr_catalog.search.facets import FACETS, facet_filters
from majr_catalog.search.multi_search import search_all
from majr_catalog.search.request import SearchRequest


def counting_searches(
    clause: Json, request: SearchRequest, corpus: Corpus, facets: Sequence[str], apart: Collection[str] = ()
) -> list[Json]:
    """Return the searches that count these facets for the query `clause`. The first gives the total.

    Each search runs the query again, so the facets share one. Those named in `apart` get one each, and the engine
    then finds it in its cache whichever others are counted beside it.
    """
    alone = [name for name in facets if name in apart or name in request.any_of]
    shared = _counting([name for name in facets if name not in alone], clause, request, corpus)
    return [shared, *(counting_alone(name, clause, request, corpus) for name in alone)]


def counting_alone(name: str, clause: Json, request: SearchRequest, corpus: Corpus) -> Json:
    """Return the search that counts one facet.

    A facet that is set to "any" is counted without its chosen values, or its other values could never be added.
    """
    return _counting([name], clause, request, corpus, ignored=name if name in request.any_of else "")


def _counting(names: Sequence[str], clause: Json, request: SearchRequest, corpus: Corpus, ignored: str = "") -> Json:
    chosen, excluded = facet_filters(request, corpus)
    chosen.pop(ignored, None)
    return {
        "query": {"bool": {"filter": [clause, *chosen.values()], "must_not": excluded}},
        "size": 0,
        "track_total_hits": True,
        "aggs": {name: FACETS[name].aggregation(request, corpus) for name in names},
    }


def read_counts(
    searches: Sequence[Json], replies: Sequence[Json], request: SearchRequest, corpus: Corpus
) -> dict[str, list[FacetValue]]:
    """Return the values of each facet that the searches counted, with exact counts."""
    counts = {name: one for reply in replies for name, one in reply.get("aggregations", {}).items()}
    if corpus.index.stamp.recipe.shards > 1:
        counts |= _recounted(searches, counts, corpus)
    return {name: FACETS[name].values(one, request, corpus) for name, one in counts.items()}


def _recounted(searches: Sequence[Json], counts: dict[str, Json], corpus: Corpus) -> dict[str, Json]:
    """Count again, by name, the values whose counts may be too low because each shard sent only its own top values."""
    again = []
    for search in searches:
        doubtful = {name: _by_name(one, counts[name]) for name, one in search["aggs"].items() if _may_err(counts[name])}
        if doubtful:
            again.append(search | {"aggs": doubtful})
    exact = {name: one for reply in search_all(again, corpus.index) for name, one in reply["aggregations"].items()}
    for name, recount in exact.items():
        # Distinctive values keep their order, which is not that of their counts.
        if "bg_count" in counts[name]:
            places = {bucket["key"]: place for place, bucket in enumerate(counts[name]["buckets"])}
            recount["buckets"] = sorted(recount["buckets"], key=lambda bucket: places[bucket["key"]])
    return exact


def _may_err(counts: Json) -> bool:
    """Return whether a count may be too low. The engine gives no bound on the error of distinctive values."""
    return bool(counts["buckets"] and ("bg_count" in counts or counts.get("doc_count_error_upper_bound")))


def _by_name(aggregation: Json, counts: Json) -> Json:
    (options,) = aggregation.values()
    keys = [bucket["key"] for bucket in counts["buckets"]]
    return {"terms": {"field": options["field"], "include": keys, "size": len(keys)}}
