"""Articles that came after a topic was made, score high for it, have no label and were not cleared away."""

from dataclasses import dataclass

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.index.document import CITATION_FIELDS
from majr_catalog.library.intake import as_list
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.hits import Hit, visible_hit
from majr_catalog.search.ranking import sort_order
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.topic_filters import in_topic
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_topics.labels.snapshots import read_decisions


@dataclass(frozen=True)
class Clearing:
    """One use of *Clear the inbox*, and the number of articles that it took out."""

    number: int
    articles: int


@dataclass(frozen=True)
class Inbox:
    """One page of the inbox.

    `arrived` counts the new articles with no label, and `total` those of them that reach the threshold. `through` is
    the newest one's number: clearing up to it keeps whatever has come since. `cleared` is the last clearing that has
    not been undone.
    """

    arrived: int
    total: int
    through: int
    hits: list[Hit]
    cleared: Clearing | None = None


@dataclass(frozen=True)
class SeenInbox:
    """The inbox as a page showed it: its `total` under a topic's `model`, up to the record `through` of the library."""

    threshold: float
    through: int
    model: str | None = None
    total: int | None = None


def read_inbox(state: State, topic: Topic, corpus: Corpus, request: SearchRequest) -> Inbox:
    """Return one page of the inbox, the best first. The request gives the threshold and the page."""
    clearings = _clearings(state, topic)
    reply = corpus.index.search(
        {
            "query": _new_articles(state, topic),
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


def clear_seen(state: State, topic: Topic, corpus: Corpus, seen: SeenInbox) -> bool:
    """Take the articles that a page counted out of the inbox, as one clearing, and return True.

    If the inbox may hold others by now, nothing is cleared and the answer is False.
    """
    arrived = {"range": {"arrival": {"lte": seen.through}}}
    counted = {"bool": {"filter": [_new_articles(state, topic), in_topic(topic.id, seen.threshold), arrived]}}
    articles = [document["id"] for document in corpus.index.scan(counted, ["id"])]
    if seen.model not in (None, topic.model) or (seen.total is not None and len(articles) > seen.total):
        return False
    with state.transaction():
        if left := set(articles).difference(*_clearings(state, topic).values()):
            query = "INSERT INTO inbox_clearings (topic, articles) VALUES (?, ?)"
            state.sql.execute(query, (topic.id, as_list(sorted(left))))
    return True


def undo_clearing(state: State, topic: Topic, number: int) -> None:
    """Bring back the articles of a clearing. No number is used twice, so a second request does nothing."""
    state.sql.execute("DELETE FROM inbox_clearings WHERE topic = ? AND number = ?", (topic.id, number))


def _clearings(state: State, topic: Topic) -> dict[int, list[str]]:
    rows = state.sql.execute("SELECT number, articles FROM inbox_clearings WHERE topic = ?", (topic.id,))
    return {number: msgspec.json.decode(articles, type=list[str]) for number, articles in rows}


def _new_articles(state: State, topic: Topic) -> Json:
    judged = [article for article, decision in read_decisions(state, topic).items() if decision.outcome != "open"]
    gone = [*judged, *(article for articles in _clearings(state, topic).values() for article in articles)]
    return {"bool": {"filter": {"range": {"arrival": {"gt": topic.inbox_from}}}, "must_not": {"ids": {"values": gone}}}}
