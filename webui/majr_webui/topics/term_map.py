"""A topic's map of terms."""

from flask import Blueprint, Response, render_template, request

from majr_catalog.pool.request import pool_request
from majr_catalog.state.topics import Topic
from majr_topics.screening.pool import pool_with_word
from majr_topics.screening.term_map import CLASSES, ENTITIES, MappedTerm, TermMap, term_map
from majr_webui.account.reviewers import REVIEWER, seen_decisions
from majr_webui.context import as_json, corpus, topic_named
from majr_webui.routes import Access, Operation, in_query
from majr_webui.search.links import search_url
from majr_webui.topics.charts import term_chart

blueprint = Blueprint("term_map", __name__)

_CLASS = in_query(
    "class", "The classes of term. The default is the entities.", {"type": "array", "items": {"enum": CLASSES}}
)


def _classes() -> list[str]:
    return request.args.getlist("class") or list(ENTITIES)


def _map(topic: Topic) -> TermMap:
    return term_map(topic, corpus(), seen_decisions(topic), _classes())


def _search_for(term: MappedTerm, topic: Topic) -> str:
    """Return the address of a search for the pool's articles that hold the term."""
    if term.kind == "words":
        return search_url(pool_with_word(topic, term.id))
    narrowed = pool_request(topic).narrowed(term.kind, term.id)
    return search_url(narrowed, headings="predicted") if term.kind == "headings" else search_url(narrowed)


@blueprint.get("/topic/<topic_id>/map", access=Access.EDIT)
def page(topic_id: str) -> str:
    topic = topic_named(topic_id)
    mapped = _map(topic)
    return render_template(
        "topics/map.html",
        topic=topic,
        map=mapped,
        chart=term_chart(mapped.terms),
        searches=[_search_for(term, topic) for term in mapped.terms],
        classes={name: name in _classes() for name in CLASSES},
    )


@blueprint.get(
    "/api/topic/<topic_id>/map",
    access=Access.EDIT,
    api=Operation("The terms of a topic's labelled articles", TermMap, (_CLASS, REVIEWER)),
)
def api(topic_id: str) -> Response:
    return as_json(_map(topic_named(topic_id)))
