"""The requests that count a query's articles for each finding. Every count is exact, on any number of shards."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from majr_catalog.batches import batches
from majr_catalog.engine.client import Json
from majr_catalog.index.store import Index
from majr_catalog.search.multi_search import search_all

# An engine gives at most 65,535 counts in one reply.
MOST_COUNTS = 50_000


@dataclass(frozen=True)
class FindingCounts:
    """The articles of some findings, by their ids. No finding that is left out has more than `rest` articles."""

    counts: dict[str, int]
    rest: int


def count_commonest(query: Json, size: int, relation: str, index: Index) -> FindingCounts:
    """Count the findings that have the most articles. With a `relation`, only its findings are counted."""
    only = {"include": f".+[|]{relation}[|].+"} if relation else {}
    reply = _aggregate(query, {"terms": {"field": "relations", "size": size, **only}}, index)
    counts = _read(reply)
    if not reply["sum_other_doc_count"]:
        return FindingCounts(counts, 0)
    # Each shard sends only its own commonest, so a count may lack this many articles.
    error = reply["doc_count_error_upper_bound"]
    return FindingCounts(count_named(query, counts, index) if error else counts, min(counts.values()) + error)


def count_named(query: Json, ids: Iterable[str], index: Index) -> dict[str, int]:
    """Count the findings with these ids. One that has no article is left out."""
    counts: dict[str, int] = {}
    for batch in batches(sorted(set(ids)), MOST_COUNTS):
        counts |= _read(
            _aggregate(query, {"terms": {"field": "relations", "include": batch, "size": len(batch)}}, index)
        )
    return counts


def count_all(query: Json, index: Index) -> Iterator[tuple[str, int]]:
    """Yield the id and the count of every finding."""
    paging: Json = {"size": MOST_COUNTS, "sources": [{"id": {"terms": {"field": "relations"}}}]}
    while buckets := (reply := _aggregate(query, {"composite": paging}, index))["buckets"]:
        yield from ((one["key"]["id"], one["doc_count"]) for one in buckets)
        paging["after"] = reply["after_key"]


def estimate_findings(query: Json, index: Index) -> int:
    """Return about how many findings there are."""
    return int(_aggregate(query, {"cardinality": {"field": "relations"}}, index)["value"])


def related_entities(query: Json, index: Index) -> list[str]:
    """Return the ids of the entities in the findings, or of the commonest `MOST_COUNTS`."""
    return list(_read(_aggregate(query, {"terms": {"field": "related", "size": MOST_COUNTS}}, index)))


def _aggregate(query: Json, aggregation: Json, index: Index) -> Json:
    (reply,) = search_all([{"query": query, "size": 0, "track_total_hits": False, "aggs": {"it": aggregation}}], index)
    found: Json = reply["aggregations"]["it"]
    return found


def _read(reply: Json) -> dict[str, int]:
    return {one["key"]: one["doc_count"] for one in reply["buckets"]}
