"""The year of MeSH that searches use, what it lacks, and the job that updates it."""

from dataclasses import dataclass
from datetime import date

from flask import Blueprint, Response, render_template

from majr_catalog.index.store import NoIndexError
from majr_catalog.search.unknown_terms import unknown_headings, unknown_publication_types
from majr_catalog.vocabulary.mesh_year import Mesh, UnknownTerms, mesh_of
from majr_catalog.vocabulary.sources import Source, sources_of
from majr_ingest.jobs.runner import queue_task
from majr_ingest.vocabularies.mesh_update import UpdateMesh
from majr_webui.context import active_job, as_json, corpus, see_other, settings
from majr_webui.routes import Access, Operation

blueprint = Blueprint("vocabulary", __name__)


@dataclass(frozen=True)
class VocabularyReply:
    """The vocabulary that the index has, or will get if there is none yet. `job` is an update under way."""

    mesh: Mesh
    files: list[Source]
    unknown: UnknownTerms
    job: int | None


def _reply() -> VocabularyReply:
    name: str | None
    try:
        name = corpus().index.stamp.recipe.vocabulary
        unknown = unknown_headings(corpus()) + unknown_publication_types(corpus())
    except NoIndexError:
        name, unknown = None, UnknownTerms()
    return VocabularyReply(
        mesh_of(settings(), name), sources_of(settings(), name), unknown, active_job(UpdateMesh.kind)
    )


@blueprint.get("/vocabulary", access=Access.EDIT)
def page() -> str:
    return render_template("vocabulary.html", vocabulary=_reply(), this_year=date.today().year)


@blueprint.get(
    "/api/vocabulary",
    access=Access.EDIT,
    api=Operation("The year of MeSH, and the articles' headings and types that it lacks", VocabularyReply),
)
def api() -> Response:
    return as_json(_reply())


@blueprint.post("/vocabulary/update", access=Access.EDIT)
def update() -> Response:
    number = active_job(UpdateMesh.kind) or queue_task(settings(), UpdateMesh())
    return see_other("jobs.job_page", number=number)
