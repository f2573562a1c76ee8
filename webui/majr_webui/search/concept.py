"""The page of one heading or entity."""

from flask import Blueprint, Response, render_template

from majr_catalog.search.profile import CONCEPT_FACETS, Profile, concept_findings, concept_profile
from majr_catalog.search.request import SearchRequest
from majr_webui.context import as_json, corpus
from majr_webui.routes import Access, Operation, in_path
from majr_webui.search.histogram import year_bars

blueprint = Blueprint("concept", __name__)

_BARS = 12


@blueprint.get("/concept/<facet>/<path:concept_id>", access=Access.READ)
def page(facet: str, concept_id: str) -> str:
    profile = concept_profile(facet, concept_id, corpus())
    return render_template(
        "concept.html",
        profile=profile,
        concept=corpus().vocabulary.concepts.get(concept_id),
        its_search=SearchRequest().narrowed(facet, concept_id),
        its_findings=concept_findings(facet, concept_id, corpus()),
        bars=year_bars(profile.years, _BARS),
    )


@blueprint.get(
    "/api/concept/<facet>/<path:concept_id>",
    access=Access.READ,
    api=Operation("A heading or an entity", Profile, (in_path("facet", {"enum": CONCEPT_FACETS}),)),
)
def api(facet: str, concept_id: str) -> Response:
    return as_json(concept_profile(facet, concept_id, corpus()))
