"""The page that says whether the index is up to date, and starts a reindex."""

import threading

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from majr_catalog.index.formats import FORMAT
from majr_catalog.index.store import NoIndexError
from majr_catalog.state.jobs import active_jobs
from majr_ingest.indexing.reindex import Reindex
from majr_ingest.indexing.staleness import staleness
from majr_ingest.jobs.runner import queue_task
from majr_ingest.vocabularies.mesh_update import UpdateMesh
from majr_webui.context import corpus, may_change, settings, state
from majr_webui.routes import Access

blueprint = Blueprint("reindex", __name__)

_starting = threading.Lock()


@blueprint.app_template_global()
def offers_reindex() -> bool:
    """Say whether to tell this visitor that the index has an older format."""
    return may_change() and corpus().index.stamp.format < FORMAT and _running_reindex() is None


@blueprint.get("/reindex", access=Access.EDIT)
def page() -> str:
    try:
        index = corpus().index
    except NoIndexError:
        return render_template("reindex.html", index=None, stale=None, running=_running_reindex())
    stale = staleness(settings(), index.stamp.recipe, index.stamp.format)
    return render_template("reindex.html", index=index.name, stale=stale, running=_running_reindex())


@blueprint.post("/reindex", access=Access.EDIT)
def start() -> ResponseReturnValue:
    """Start a reindex, unless one is running or the index that the form was made for has been replaced."""
    with _starting:
        number = _running_reindex()
        if number is None and request.form.get("index") == corpus().index.name:
            number = queue_task(settings(), Reindex())
    return redirect(url_for("jobs.job_page", number=number) if number else url_for("reindex.page"), 303)


def _running_reindex() -> int | None:
    kinds = (Reindex.kind, UpdateMesh.kind)
    return next((job.id for job in active_jobs(state()) if job.kind in kinds and job.index == settings().index), None)
