"""The page that says whether the index is up to date, and starts a reindex."""

import threading
from dataclasses import asdict, dataclass

from flask import Blueprint, Response, render_template, request

from majr_catalog.index.formats import FORMAT
from majr_catalog.index.store import NoIndexError
from majr_ingest.indexing.reindex import Reindex
from majr_ingest.indexing.staleness import staleness
from majr_ingest.jobs.runner import queue_task
from majr_ingest.vocabularies.mesh_update import UpdateMesh
from majr_webui.context import active_job, as_json, corpus, may_change, see_other, settings
from majr_webui.routes import Access, Operation

blueprint = Blueprint("reindex", __name__)

_REINDEXING = (Reindex.kind, UpdateMesh.kind)
_starting = threading.Lock()


@dataclass(frozen=True)
class IndexFreshness:
    """The index's name, if there is one. `stale` says what is out of date, and `running` is a reindex under way."""

    index: str | None
    stale: str | None
    running: int | None


@blueprint.app_template_global()
def offers_reindex() -> bool:
    """Say whether to tell this visitor that the index has an older format."""
    return may_change() and corpus().index.stamp.format < FORMAT and active_job(*_REINDEXING) is None


def _freshness() -> IndexFreshness:
    try:
        index = corpus().index
    except NoIndexError:
        return IndexFreshness(None, None, active_job(*_REINDEXING))
    stale = staleness(settings(), index.stamp.recipe, index.stamp.format)
    return IndexFreshness(index.name, stale, active_job(*_REINDEXING))


@blueprint.get("/reindex", access=Access.EDIT)
def page() -> str:
    return render_template("reindex.html", **asdict(_freshness()))


@blueprint.get("/api/reindex", access=Access.EDIT, api=Operation("Whether the index is up to date", IndexFreshness))
def api() -> Response:
    return as_json(_freshness())


@blueprint.post("/reindex", access=Access.EDIT)
def start() -> Response:
    """Start a reindex, unless one is running or the index that the form was made for has been replaced."""
    with _starting:
        number = active_job(*_REINDEXING)
        if number is None and request.form.get("index") == corpus().index.name:
            number = queue_task(settings(), Reindex())
    return see_other("jobs.job_page", number=number) if number else see_other(".page")
