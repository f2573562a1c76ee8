"""Screening: one article at a time. A label is on disk before the reply that confirms it."""

from dataclasses import dataclass, field, replace
from typing import get_args
from urllib.parse import urlencode

from flask import Blueprint, Response, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from majr_annotate.relevance.evidence import Evidence
from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.record.citation import cited_authors, cited_source
from majr_catalog.state.topics import Topic
from majr_topics.labels.decisions import Decision
from majr_topics.labels.judging import give_labels, undo_label, undoable
from majr_topics.labels.records_read import records_shown
from majr_topics.labels.store import MAX_NOTE, Label, Source, Verdict
from majr_topics.screening.offers import next_offer, offer_of
from majr_topics.screening.pool import Pool
from majr_topics.screening.progress import Progress, advice, progress_of
from majr_topics.screening.training import is_training_due, queue_training
from majr_webui.account.reviewers import REVIEWER, NoNameError, acting_reviewer, asking_reviewer, seen_decisions
from majr_webui.context import (
    as_json,
    corpus,
    has_reviewer,
    remember_reviewer,
    settings,
    state,
    topic_named,
    visitor,
)
from majr_webui.routes import Access, Operation, in_query
from majr_webui.search.marking import mark_text

blueprint = Blueprint("screening", __name__)

# The pages that link to the form for a name, and to which it goes back.
_ASKING_PAGES = ("topic.page", "term_map.page", "topic_labels.page", "topic_files.page")


@dataclass(frozen=True)
class Screen:
    """While the pool is being prepared, only `preparing` is set, to the share that is done.

    `article` is null once nothing is left for this reviewer. `last` is their label that an undo would take back, and
    `note` is what they last wrote on this article. `given` is their label that stands on it, and `own` counts the
    articles that they have judged. The progress has no curve and no forecast. An article is `picked` if the user chose
    it and not the model, so that its label is no sample for the stopping rule. `records` goes back with the label, and
    names the records that were shown. `unsure` asks them to check `given`, as they may have read another text.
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
    records: str = ""
    unsure: bool = False


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    evidence: Evidence


def _screen(topic: Topic) -> Screen:
    who, decisions = asking_reviewer(), seen_decisions(topic)
    pool = current_app.extensions["pools"].get(topic, corpus(), decisions.keys())
    if not isinstance(pool, Pool):
        return Screen(preparing=pool)
    with Library(settings().home) as library:
        desks, asked = current_app.extensions["desks"], library.article_id(request.args.get("article", ""))
        offer = offer_of(asked, pool, corpus(), decisions) if asked else None
        # An index that lags would show the old text again, and the check would never end.
        is_current = corpus().index.stamp.applied >= library.last_change()
        offer = offer or next_offer(pool, corpus(), decisions, who, desks.others(topic, who), is_current)
        records = records_shown(library, offer.annotated.article.id, offer.annotated.article) if offer else ""
    progress, last = progress_of(topic, pool.members, decisions, forecast=False), undoable(decisions, who)
    judged = sum(decision.has_vote(who) for decision in decisions.values())
    screen = Screen(own=judged, last=last, progress=replace(progress, found=[]), advice=advice(progress))
    if offer is None:
        return screen
    article = offer.annotated.article
    desks.show(topic, who, article.id)
    decision = decisions.get(article.id, Decision())
    own = [label for label in decision.history if label.is_by(who) and label.source != "settlement"]
    notes = [label.note for label in own if label.undoes is None]
    is_undone = any(label.undoes and label.source == "screening" for label in own[-1:])
    return replace(
        screen,
        article=article,
        evidence=offer.evidence,
        note="".join(notes[-1:]),
        given=decision.of(who),
        picked=article.id == asked and not is_undone,
        records=records,
        unsure=decision.of(who) in decision.unsure,
    )


@blueprint.app_errorhandler(NoNameError)
def ask_for_name(error: NoNameError) -> ResponseReturnValue:
    """Show a page that asks for the name, and then sends the same form again with it."""
    kept = [(name, value) for name, value in request.form.items(multi=True) if name not in ("csrf_token", "reviewer")]
    values = request.view_args or {}
    action = url_for(str(request.endpoint), **values) + f"?{urlencode(list(request.args.items(multi=True)))}"
    topic = topic_named(values["topic_id"])
    return render_template("topics/reviewer.html", topic=topic, action=action, kept=kept, is_held=True), 400


@blueprint.after_request
def never_stored(response: Response) -> Response:
    """Keep the page out of the cache, from which Back would offer a judged article as if it were new."""
    response.cache_control.no_store = True
    return response


@blueprint.get("/topic/<topic_id>/screen", access=Access.EDIT)
def page(topic_id: str) -> str:
    topic = topic_named(topic_id)
    if not has_reviewer() or ("change" in request.args and not visitor().account):
        action = url_for(".name_reviewer", topic_id=topic.id)
        kept = [(name, request.args[name]) for name in ("article", "back") if name in request.args]
        return render_template("topics/reviewer.html", topic=topic, action=action, kept=kept)
    screen = _screen(topic)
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
            values["last_article"] = library.last_known(screen.last.record)
    return render_template("topics/screen.html", topic=topic, screen=screen, longest=MAX_NOTE, **values)


@blueprint.get(
    "/api/topic/<topic_id>/screen",
    access=Access.EDIT,
    api=Operation(
        "The next article to judge", Screen, (REVIEWER, in_query("article", "Show this one, in place of the next."))
    ),
)
def api(topic_id: str) -> Response:
    return as_json(_screen(topic_named(topic_id)))


@blueprint.post("/topic/<topic_id>/reviewer", access=Access.EDIT)
def name_reviewer(topic_id: str) -> ResponseReturnValue:
    remember_reviewer(request.form["reviewer"])
    back = request.form.get("back", "")
    if back in _ASKING_PAGES:
        return redirect(url_for(back, topic_id=topic_id), 303)
    return redirect(url_for(".page", topic_id=topic_id, article=request.form.get("article")), 303)


@blueprint.post("/topic/<topic_id>/screen", access=Access.EDIT)
def judge(topic_id: str) -> ResponseReturnValue:
    topic, form = topic_named(topic_id), request.form
    give_labels(state(), topic, [sent_label(form.get("note", ""), "page" if "picked" in form else "screening")])
    if not topic.archived and is_training_due(state(), topic):
        queue_training(settings(), state(), topic, retry=False)
    return redirect(url_for(".page", topic_id=topic.id), 303)


@blueprint.post("/topic/<topic_id>/undo", access=Access.EDIT)
def undo(topic_id: str) -> ResponseReturnValue:
    number = request.form.get("number", type=int)
    if number is None:
        raise NotFoundError("There is no label to undo.")
    label = undo_label(state(), topic_named(topic_id), number, acting_reviewer())
    return redirect(url_for(".page", topic_id=topic_id, article=label.record), 303)


def sent_label(note: str, source: Source) -> Label:
    """Return the label of the form that was sent."""
    form = request.form
    return Label(form["article"], _sent_verdict(), acting_reviewer(), note, source, records=form.get("records", ""))


def _sent_verdict() -> Verdict:
    for verdict in get_args(Verdict):
        if verdict == request.form["verdict"]:
            return verdict  # type: ignore[no-any-return]
    raise InputError(f"The label must be one of {', '.join(get_args(Verdict))}.")
