"""Screening: one article at a time. A label is on disk before the reply that confirms it."""

from dataclasses import dataclass, field, replace
from typing import get_args

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from majr_catalog.article import Article
from majr_catalog.citation import cited_authors, cited_source
from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library import Library
from majr_catalog.topics import Topic
from majr_ingest.relevance.evidence import Evidence
from majr_topics.blinding import seen_by
from majr_topics.decisions import JUDGED, Decision, read_decisions
from majr_topics.judging import give_labels, undo_label, undoable
from majr_topics.labels import MAX_NOTE, Label, Verdict, reviewer_name
from majr_topics.pool import Pool
from majr_topics.progress import Progress, advice, progress_of
from majr_topics.screening import next_offer, offer_of
from majr_topics.training import is_training_due, queue_training
from majr_webui.context import (
    as_json,
    corpus,
    has_reviewer,
    remember_reviewer,
    reviewer,
    settings,
    state,
    topic_named,
    visitor,
)
from majr_webui.described import TOPIC, Route, in_query
from majr_webui.marking import mark_text

blueprint = Blueprint("screening", __name__)


@dataclass(frozen=True)
class Screen:
    """While the pool is being prepared, only `preparing` is set, to the share that is done.

    `article` is null once nothing is left for this reviewer. `last` is their label that an undo would take back, and
    `note` is what they last wrote on this article. `given` is their label that stands on it, and `own` counts the
    articles that they have judged. The progress has no curve and no forecast. An article is `picked` if the user chose
    it and not the model, so that its label is no sample for the stopping rule.
    """

    preparing: float | None = None
    article: Article | None = None
    evidence: list[Evidence] = field(default_factory=list)
    note: str = ""
    given: Label | None = None
    own: int = 0
    picked: bool = False
    last: Label | None = None
    progress: Progress | None = None
    advice: str = ""


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    evidence: Evidence


ROUTES = {
    "/api/topic/{topic_id}/screen": Route(
        "The next article to judge",
        Screen,
        (
            TOPIC,
            in_query("reviewer", "Whose turn it is, on a site with no accounts."),
            in_query("article", "Show this one, in place of the next."),
        ),
    )
}


def _screen(topic: Topic, who: str) -> Screen:
    decisions = seen_by(read_decisions(state(), topic), who)
    pool = current_app.extensions["pools"].get(topic, corpus(), decisions.keys())
    if not isinstance(pool, Pool):
        return Screen(preparing=pool)
    desks, asked = current_app.extensions["desks"], request.args.get("article")
    offer = offer_of(asked, pool, corpus(), decisions) if asked else None
    offer = offer or next_offer(pool, corpus(), decisions, who, desks.others(topic, who))
    progress, last = progress_of(topic, pool.members, decisions, forecast=False), undoable(decisions, who)
    judged = sum(1 for one in decisions.values() if (label := one.of(who)) and label.verdict in JUDGED)
    screen = Screen(own=judged, last=last, progress=replace(progress, found=[]), advice=advice(progress))
    if offer is None:
        return screen
    article = offer.annotated.article
    desks.show(topic, who, article.id)
    decision = decisions.get(article.id, Decision())
    history = decision.history
    own = [label.note for label in history if label.reviewer.casefold() == who.casefold() and label.undoes is None]
    is_undone = any(label.undoes and label.source == "screening" for label in history[-1:])
    picked = article.id == asked and not is_undone
    note, given = "".join(own[-1:]), decision.of(who)
    return replace(screen, article=article, evidence=offer.evidence, note=note, given=given, picked=picked)


@blueprint.after_request
def never_stored(response: Response) -> Response:
    """The Back button would offer a judged article as if it were new."""
    response.cache_control.no_store = True
    return response


@blueprint.get("/topic/<topic_id>/screen")
def page(topic_id: str) -> str:
    topic = topic_named(topic_id)
    if not has_reviewer() or ("change" in request.args and not visitor().account):
        return render_template("topics/reviewer.html", topic=topic)
    screen = _screen(topic, reviewer())
    values: dict[str, object] = {}
    if article := screen.article:
        marks = [Mark(*span, one) for one in screen.evidence for span in one.spans]
        values = {
            "marked": mark_text(article, marks),
            "authors": cited_authors(article),
            "source": cited_source(article),
        }
    if screen.last:
        with Library(settings().home) as library:
            values["last_article"] = library.last_known(screen.last.article)
    return render_template("topics/screen.html", topic=topic, screen=screen, longest=MAX_NOTE, **values)


@blueprint.get("/api/topic/<topic_id>/screen")
def api(topic_id: str) -> Response:
    return as_json(_screen(topic_named(topic_id), reviewer_name(reviewer(request.args.get("reviewer") or None))))


@blueprint.post("/topic/<topic_id>/reviewer")
def name_reviewer(topic_id: str) -> ResponseReturnValue:
    remember_reviewer(request.form["reviewer"])
    return redirect(url_for(".page", topic_id=topic_id), 303)


@blueprint.post("/topic/<topic_id>/screen")
def judge(topic_id: str) -> ResponseReturnValue:
    topic, form = topic_named(topic_id), request.form
    label = Label(
        form["article"],
        asked_verdict(),
        _named_reviewer(),
        form.get("note", ""),
        "page" if "picked" in form else "screening",
    )
    give_labels(state(), topic, [label])
    if not topic.archived and is_training_due(state(), topic):
        queue_training(settings(), state(), topic, retry=False)
    return redirect(url_for(".page", topic_id=topic.id), 303)


@blueprint.post("/topic/<topic_id>/undo")
def undo(topic_id: str) -> ResponseReturnValue:
    number = request.form.get("number", type=int)
    if number is None:
        raise NotFoundError("There is no label to undo.")
    label = undo_label(state(), topic_named(topic_id), number, _named_reviewer())
    return redirect(url_for(".page", topic_id=topic_id, article=label.article), 303)


def _named_reviewer() -> str:
    """With no account, the form names the reviewer whose page it was, since another tab may have changed the name."""
    return reviewer(request.form.get("reviewer", ""))


def asked_verdict() -> Verdict:
    for verdict in get_args(Verdict):
        if verdict == request.form["verdict"]:
            return verdict  # type: ignore[no-any-return]
    raise InputError(f"The label must be one of {', '.join(get_args(Verdict))}.")
