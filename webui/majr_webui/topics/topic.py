"""One topic: its progress, its settings and its inbox."""

from collections import Counter
from dataclasses import dataclass, replace

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from majr_catalog.errors import InputError
from majr_catalog.library.store import Library
from majr_catalog.pool.members import LargePoolError, pool_members
from majr_catalog.pool.request import pool_request
from majr_catalog.state.topics import Learning, Topic, change_topic
from majr_ingest.indexing.upkeep import queue_update
from majr_topics.labels.blinding import seen_by
from majr_topics.labels.decisions import agreement, read_decisions
from majr_topics.labels.records_read import records_shown
from majr_topics.screening.inbox import Inbox, clear_articles, counted_articles, read_inbox, undo_clearing
from majr_topics.screening.progress import Progress, advice, progress_of
from majr_topics.screening.training import can_train, queue_training
from majr_webui.account.reviewers import REVIEWER, asking_reviewer
from majr_webui.context import as_json, corpus, search_request, settings, state, topic_named, wants_json
from majr_webui.routes import Access, Operation, in_query
from majr_webui.search.replies import Failure
from majr_webui.topics.charts import recall_chart

blueprint = Blueprint("topic", __name__)
blueprint.add_app_template_global(pool_request)

_MODELS = {"eirn+": Learning(), "eirn": Learning("eirn"), "eirn-words": Learning("eirn", terms="words")}


@dataclass(frozen=True)
class Overview:
    """`reviewers` counts each one's labels. Of the `shared` articles that two have judged, they `agreed` on so many.

    `untrained` counts the articles whose labels have changed since the scores in the index were worked out.
    """

    topic: Topic
    progress: Progress
    advice: str
    reviewers: dict[str, int]
    shared: int
    agreed: int
    can_train: bool
    untrained: int


@blueprint.app_errorhandler(LargePoolError)
def too_large(error: LargePoolError) -> ResponseReturnValue:
    """Say that the pool is too large. Such a topic still has its labels, scores and inbox, so the tabs stay."""
    if wants_json():
        return as_json(Failure(str(error)), 400)
    topic = topic_named((request.view_args or {})["topic_id"])
    return render_template("topics/too_large.html", topic=topic, message=str(error)), 400


def _overview(topic: Topic) -> Overview:
    decisions = read_decisions(state(), topic)
    seen = seen_by(decisions, asking_reviewer())
    progress = progress_of(topic, pool_members(topic, corpus()), seen)
    reviewers = Counter(label.reviewer for decision in decisions.values() for label in decision.votes)
    untrained = sum(decision.history[-1].number > topic.trained_to for decision in decisions.values())
    shared, agreed = agreement(decisions.values())
    return Overview(topic, progress, advice(progress), dict(reviewers), shared, agreed, can_train(seen), untrained)


@blueprint.get("/topic/<topic_id>", access=Access.EDIT)
def page(topic_id: str) -> str:
    overview = _overview(topic_named(topic_id))
    chart = recall_chart(overview.progress.found, overview.progress.pool)
    return render_template("topics/progress.html", topic=overview.topic, overview=overview, chart=chart)


@blueprint.get(
    "/api/topic/<topic_id>",
    access=Access.EDIT,
    api=Operation("A topic's progress, and whether to stop", Overview, (REVIEWER,)),
)
def api(topic_id: str) -> Response:
    return as_json(_overview(topic_named(topic_id)))


@blueprint.post("/topic/<topic_id>/recall", access=Access.EDIT)
def set_recall(topic_id: str) -> ResponseReturnValue:
    change_topic(state(), topic_named(topic_id), recall=request.form.get("recall", 0.0, float))
    return redirect(url_for(".page", topic_id=topic_id), 303)


@blueprint.post("/topic/<topic_id>/train", access=Access.EDIT)
def train(topic_id: str) -> ResponseReturnValue:
    return redirect(url_for("jobs.job_page", number=queue_training(settings(), state(), topic_named(topic_id))), 303)


@blueprint.get("/topic/<topic_id>/settings", access=Access.EDIT)
def settings_page(topic_id: str) -> str:
    topic = topic_named(topic_id)
    return render_template("topics/settings.html", topic=topic, model=_model_name(topic.learning))


@blueprint.get("/api/topic/<topic_id>/settings", access=Access.EDIT, api=Operation("A topic", Topic))
def settings_api(topic_id: str) -> Response:
    return as_json(topic_named(topic_id))


@blueprint.post("/topic/<topic_id>/settings", access=Access.EDIT)
def save(topic_id: str) -> ResponseReturnValue:
    topic, form = topic_named(topic_id), request.form
    if form["model"] not in _MODELS:
        raise InputError(f"The model must be one of {', '.join(_MODELS)}.")
    # The form has no place for eirn's other options, so they stay unless the model changes.
    learning = topic.learning if form["model"] == _model_name(topic.learning) else _MODELS[form["model"]]
    learning = replace(learning, text="full" if "full_text" in form else "abstract")
    change_topic(
        state(),
        topic,
        question=form["question"].strip(),
        criteria=form["criteria"].strip(),
        reviews=form.get("reviews", 0, int),
        learning=learning,
        trained_to=topic.trained_to if learning == topic.learning else 0,
        archived="archived" in form,
    )
    if topic.archived and topic.model and "archived" not in form:
        queue_update(settings())
    return redirect(url_for("topics.page") if "archived" in form else url_for(".page", topic_id=topic.id), 303)


def _model_name(learning: Learning) -> str:
    return learning.model + "-words" * (learning.model == "eirn" and learning.terms == "words")


def _inbox(topic: Topic) -> Inbox:
    return read_inbox(state(), topic, corpus(), read_decisions(state(), topic), search_request())


@blueprint.get("/topic/<topic_id>/inbox", access=Access.EDIT)
def inbox(topic_id: str) -> str:
    topic = topic_named(topic_id)
    listed = _inbox(topic)
    with Library(settings().home) as library:
        records = {hit.id: records_shown(library, hit.id) for hit in listed.hits}
    return render_template("topics/inbox.html", topic=topic, inbox=listed, records=records, asked=search_request())


@blueprint.get(
    "/api/topic/<topic_id>/inbox",
    access=Access.EDIT,
    api=Operation(
        "New articles that score high",
        Inbox,
        tuple(in_query(name, "As in /api/search.") for name in ("threshold", "page", "size")),
    ),
)
def inbox_api(topic_id: str) -> Response:
    return as_json(_inbox(topic_named(topic_id)))


@blueprint.post("/topic/<topic_id>/inbox", access=Access.EDIT)
def clear_inbox(topic_id: str) -> ResponseReturnValue:
    """Clear the articles that the page counted. Its form names the model that scored them, and their `total`."""
    topic, form, threshold = topic_named(topic_id), request.form, search_request().threshold
    decisions = read_decisions(state(), topic)
    articles = counted_articles(state(), topic, corpus(), decisions, threshold, form.get("through", 0, int))
    if form.get("model", topic.model) != topic.model or len(articles) > form.get("total", len(articles), int):
        flash("The inbox changed after you opened it, so nothing was cleared. Look through it again.", "inbox")
    else:
        clear_articles(state(), topic, articles)
    return redirect(url_for(".inbox", topic_id=topic.id, threshold=request.args.get("threshold")), 303)


@blueprint.post("/topic/<topic_id>/inbox/undo", access=Access.EDIT)
def restore_inbox(topic_id: str) -> ResponseReturnValue:
    topic, number = topic_named(topic_id), request.form.get("number", 0, int)
    if 0 < number < 1 << 63:
        undo_clearing(state(), topic, number)
    return redirect(url_for(".inbox", topic_id=topic.id, threshold=request.args.get("threshold")), 303)
