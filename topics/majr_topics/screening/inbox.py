"""Articles that came after a topic was made, score high for it, have no label and were not cleared away."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.index.document import CITATION_FIELDS
from majr_catalog.library.intake import as_list
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facets import in_topic
from majr_catalog.search.hits import Hit, visible_hit
from majr_catalog.search.ranking import sort_order
from majr_catalog.search.request import SearchRequest
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_topics.labels.decisions import Decision


@dataclass(frozen=True)
class Clearing:
    """One use of *Clear the inbox*, and the number of articles that it took out."""

    number: int
    articles: int


@dataclass(frozen=True)
class Inbox:
    """`arrived` counts the new articles with no label, and `total` those of them that reach the threshold.

    `through` is the newest one's number: clearing up to it keeps whatever has come since. `cleared` is the last
    clearing that has not been undone.
    """

    arrived: int
    total: int
    through: int
    hits: list[Hit]
    cleared: Clearing | None = None


def read_inbox(
    state: State, topic: Topic, corpus: Corpus, decisions: Mapping[str, Decision], request: SearchRequest
) -> Inbox:
    """Return one page of the inbox, the best first. The request gives the threshold and the page."""
    clearings = _clearings(state, topic)
    reply = corpus.index.search(
        {
            "query": _new_articles(topic, decisions, clearings.values()),
            "post_filter": in_topic(topic.id, request.threshold),
            "aggs": {"new": {"stats": {"field": "arrival"}}},
            "sort": sort_order(SearchRequest(sort=f"topic:{topic.id}"), corpus),
            "from": (request.page - 1) * request.size,
            "size": request.size,
            "track_total_hits": True,
            "_source": CITATION_FIELDS,
        }
    )
    new, hits = reply["aggregations"]["new"], reply["hits"]
    last = Clearing(max(clearings), len(clearings[max(clearings)])) if clearings else None
    shown = [visible_hit(hit, corpus) for hit in hits["hits"]]
    return Inbox(new["count"], hits["total"]["value"], int(new["max"] or 0), shown, last)


def counted_articles(
    state: State, topic: Topic, corpus: Corpus, decisions: Mapping[str, Decision], threshold: float, through: int
) -> list[str]:
    """Return the inbox's articles that reach the threshold, up to the record `through` of the library."""
    clauses = [
        _new_articles(topic, decisions, _clearings(state, topic).values()),
        in_topic(topic.id, threshold),
        {"range": {"arrival": {"lte": through}}},
    ]
    return [document["id"] for document in corpus.index.scan({"bool": {"filter": clauses}}, ["id"])]


def clear_articles(state: State, topic: Topic, articles: Collection[str]) -> None:
    """Take these articles out of the inbox, as one clearing. Those that are out already are passed over."""
    with state.transaction():
        if left := set(articles).difference(*_clearings(state, topic).values()):
            query = "INSERT INTO inbox_clearings (topic, articles) VALUES (?, ?)"
            state.sql.execute(query, (topic.id, as_list(sorted(left))))


def undo_clearing(state: State, topic: Topic, number: int) -> None:
    """Bring back the articles of a clearing. No number is used twice, so a second request does nothing."""
    state.sql.execute("DELETE FROM inbox_clearings WHERE topic = ? AND number = ?", (topic.id, number))


def _clearings(state: State, topic: Topic) -> dict[int, list[str]]:
    rows = state.sql.execute("SELECT number, articles FROM inbox_clearings WHERE topic = ?", (topic.id,))
    return {number: msgspec.json.decode(articles, type=list[str]) for number, articles in rows}


def _new_articles(topic: Topic, decisions: Mapping[str, Decision], cleared: Collection[list[str]]) -> Json:
    judged = [article for article, decision in decisions.items() if decision.outcome != "open"]
    gone = [*judged, *(article for articles in cleared for article in articles)]
    return {"bool": {"filter": {"range": {"arrival": {"gt": topic.inbox_from}}}, "must_not": {"ids": {"values": gone}}}}
