"""Runs a search."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from majr_catalog.engine.client import Json
from majr_catalog.index.document import CITATION_FIELDS
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facets import FACETS, FacetValue, facet_filters
from majr_catalog.search.hits import Hit, highlighting, with_body_snippets
from majr_catalog.search.matching import read_query
from majr_catalog.search.ranking import marked_words, scoring_clauses, sort_order
from majr_catalog.search.request import FACET_NAMES, SearchRequest

_MAX_HIGHLIGHTED = 200


@dataclass(frozen=True)
class Results:
    """`total` is exact. `articles` is the number in the whole index."""

    total: int
    articles: int
    page: int
    size: int
    hits: list[Hit]
    facets: dict[str, list[FacetValue]]


def search(request: SearchRequest, corpus: Corpus, facets: Sequence[str] = FACET_NAMES) -> Results:
    reading = read_query(request, corpus)
    chosen, excluded = facet_filters(request, corpus)
    # A facet set to "any" is counted without its own filter, or its other values could never be added.
    late = {name: chosen.pop(name) for name in request.any_of if name in chosen}
    scoring = scoring_clauses(reading, request, corpus) if request.size and request.sort != "date" else []
    body: Json = {
        "query": {"bool": {"filter": [reading.clause, *chosen.values()], "must_not": excluded, "should": scoring}},
        "sort": sort_order(request, corpus),
        "from": (request.page - 1) * request.size,
        "size": request.size,
        "track_total_hits": True,
        "_source": CITATION_FIELDS,
    }
    counted = facets if request.facet_size else ()
    if counted:
        body["aggs"] = {name: _counting(name, request, corpus, late) for name in counted}
    if late:
        body["post_filter"] = {"bool": {"filter": list(late.values())}}
    if marked := marked_words(reading, corpus) if request.size <= _MAX_HIGHLIGHTED else []:
        body["highlight"] = highlighting(marked)
    reply = corpus.index.search(body)
    found = _counts(reply, counted)
    if corpus.index.stamp.recipe.shards > 1:
        _recount(found, body, corpus)
    return Results(
        total=reply["hits"]["total"]["value"],
        articles=corpus.index.count(),
        page=request.page,
        size=request.size,
        hits=with_body_snippets(reply["hits"]["hits"], marked, corpus),
        facets={name: FACETS[name].values(found[name], corpus) for name in counted},
    )


def _counts(reply: Json, names: Iterable[str]) -> dict[str, Json]:
    return {name: reply["aggregations"][name].get("within", reply["aggregations"][name]) for name in names}


def _recount(found: dict[str, Json], body: Json, corpus: Corpus) -> None:
    """Each shard sends only its own top values, so a sum can be too low. Asked for by name, they all come."""
    asked: Json = {}
    for name, counts in found.items():
        # Significant terms have no bound on their error.
        if isinstance(counts["buckets"], list) and counts["buckets"] and counts.get("doc_count_error_upper_bound", 1):
            whole = body["aggs"][name]
            (first,) = whole.get("aggs", {}).get("within", whole).values()
            keys = [bucket["key"] for bucket in counts["buckets"]]
            if isinstance(keys[0], str):
                again = {"terms": {"field": first["field"], "include": keys, "size": len(keys)}}
                asked[name] = whole | {"aggs": {"within": again}} if "aggs" in whole else again
    if not asked:
        return
    for name, exact in _counts(corpus.index.search({"query": body["query"], "size": 0, "aggs": asked}), asked).items():
        buckets = {bucket["key"]: bucket for bucket in exact["buckets"]}
        order = found[name] if "bg_count" in found[name] else exact
        found[name]["buckets"] = [buckets[one["key"]] for one in order["buckets"] if one["key"] in buckets]


def _counting(name: str, request: SearchRequest, corpus: Corpus, late: dict[str, Json]) -> Json:
    aggregation = FACETS[name].aggregation(request, corpus)
    others = [clause for facet, clause in late.items() if facet != name]
    return {"filter": {"bool": {"filter": others}}, "aggs": {"within": aggregation}} if others else aggregation
