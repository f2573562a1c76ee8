"""What was merged and why, and the near misses that wait for a decision."""

from collections.abc import Callable

from flask import Blueprint, Response, abort, flash, render_template, request

from majr_catalog.errors import InputError
from majr_catalog.library import decisions
from majr_catalog.library.collections import collection_names
from majr_catalog.library.merges import Duplicates, View, list_duplicates
from majr_catalog.library.store import Library
from majr_catalog.wording import counted
from majr_ingest.indexing.upkeep import queue_update
from majr_topics.labels.merges import change_merges
from majr_webui.context import as_json, library, see_other, settings, state
from majr_webui.paging import PAGING, asked_paging
from majr_webui.routes import Access, Operation, in_query

blueprint = Blueprint("duplicates", __name__)

# A message travels in the browser's cookie, which holds 4 kB.
_TOPICS_NAMED = 5


def _listed() -> Duplicates:
    view = request.args.get("view") or View.MERGED
    if view not in list(View):
        raise InputError(f"The view is one of: {', '.join(View)}.")
    return list_duplicates(library(), View(view), request.args.get("collection", ""), asked_paging())


@blueprint.get("/duplicates", access=Access.EDIT)
def page() -> str:
    return render_template("duplicates.html", listed=_listed(), names=collection_names(library()))


@blueprint.get(
    "/api/duplicates",
    access=Access.EDIT,
    api=Operation(
        "Merged articles, near misses, or articles that were kept apart",
        Duplicates,
        (
            in_query("view", "Which list.", {"enum": list(View), "default": View.MERGED}),
            in_query("collection", "Keep the cases that have a record from this collection."),
            *PAGING,
        ),
    ),
)
def api() -> Response:
    return as_json(_listed())


@blueprint.post("/duplicates/undo", access=Access.EDIT)
def undo() -> Response:
    record = request.form.get("record", type=int)
    if record is None and "record" in request.form:
        abort(400, "A record is named by its number.")
    return _decide(
        lambda opened: decisions.undo(opened, request.form["article"], record),
        "The records are now {articles}. You can merge them again under Kept apart.",
        "That merge has been undone already. You can merge the records again under Kept apart.",
    )


@blueprint.post("/duplicates/merge", access=Access.EDIT)
def merge() -> Response:
    return _decide(
        lambda opened: decisions.merge(opened, request.form["one"], request.form["other"]),
        "The two are now one article. You can undo this under Merged.",
        "The two are one article already. You can undo this under Merged.",
    )


@blueprint.post("/duplicates/keep-apart", access=Access.EDIT)
def keep_apart() -> Response:
    return _decide(
        lambda opened: decisions.keep_apart(opened, request.form["one"], request.form["other"]),
        "The two stay apart. You can still merge them under Kept apart.",
        "The two have been merged meanwhile. To part them, undo the merge under Merged.",
    )


def _decide(change: Callable[[Library], list[str]], done: str, too_late: str) -> Response:
    """Make the change, and go back to the list with one of the two messages."""
    try:
        ids, consequences = change_merges(state(), change)
    except decisions.AlreadySoError:
        flash(too_late, "duplicates")
    else:
        queue_update(settings())
        flash(
            " ".join([done.format(articles=counted(len(ids), "article")), *consequences[:_TOPICS_NAMED]]), "duplicates"
        )
    kept = {name: request.args.get(name) for name in ("view", "collection", "page", "size")}
    return see_other(".page", **kept)
