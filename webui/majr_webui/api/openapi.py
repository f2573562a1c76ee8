"""The OpenAPI document. Its schemas come from the types that the routes answer with."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec
from flask import Blueprint, Response, request

from majr_catalog.engine.client import Json
from majr_catalog.exports.formats import FORMATS
from majr_catalog.search.answer import Answer
from majr_catalog.search.facet_values import FacetListing
from majr_catalog.search.mesh_tree import Level
from majr_catalog.search.profile import CONCEPT_FACETS, Profile
from majr_catalog.search.request import FACET_NAMES, FILTER_NAMES, SearchRequest
from majr_catalog.search.results import Results
from majr_ingest.jobs.listing import Addition
from majr_webui.account import profile as account
from majr_webui.api import annotate
from majr_webui.api.health import Health
from majr_webui.context import as_json
from majr_webui.described import TEXTS, Route, in_path, in_query
from majr_webui.guard.access import needs_sign_in
from majr_webui.library import add_columns, collections, duplicates, jobs, vocabulary
from majr_webui.library.add import AddReply
from majr_webui.search.replies import ArticleReply, Completions, Failure, SiteStatus, Strategy, Suggestions
from majr_webui.search.suggest import PastedText
from majr_webui.topics import files as topic_files
from majr_webui.topics import labels as topic_labels
from majr_webui.topics import listing as topics
from majr_webui.topics import pool as topic_pool
from majr_webui.topics import screening, term_map, topic

blueprint = Blueprint("openapi", __name__)

_REFERENCE = "#/components/schemas/{name}"
_FAILURES = {
    "400": "A bad request.",
    "401": "The site has accounts, and no valid token came with the request.",
    "403": "The site is read-only, and does not offer this.",
    "404": "There is no such thing.",
    "503": "The engine cannot answer.",
}
_TOKEN = {"type": "http", "scheme": "bearer", "description": "From /account or `majr token create`."}

_OPTIONS = {
    "q": "The query. An empty one matches everything.",
    "match": "`any` takes plain text, such as a question, with no operators.",
    "sort": "`best`, `date` or `topic:ID`.",
    "order": "The order of a facet's values.",
    "show": "`removed` gives the articles that predicted headings alone remove from the search.",
    "threshold": "The score from which an article is in a topic.",
    "page": "From 1. Pages reach the first 10,000 results.",
    "size": "Results a page.",
    "facet_size": "Values a facet.",
}


def _search_parameters() -> tuple[Json, ...]:
    schemas = msgspec.json.schema(SearchRequest)["$defs"]["SearchRequest"]["properties"]
    also = {
        "headings": " Or `all`, `add`, `nlm` or `predicted`: whose headings count.",
        "year": " Or a range: 2015:2021.",
    }
    return (
        *(in_query(name, description, schemas[name]) for name, description in _OPTIONS.items()),
        *(in_query(name, f"Keep the articles with these ids.{also.get(name, '')}", TEXTS) for name in FILTER_NAMES),
        *(in_query(f"not_{name}", "Leave out the articles with these ids.", TEXTS) for name in FILTER_NAMES),
        in_query(
            "any", "Facets in which one chosen value is enough.", {"type": "array", "items": {"enum": FACET_NAMES}}
        ),
    )


def _routes() -> dict[str, Route]:
    search, article = _search_parameters(), (in_path("article_id"),)
    find = in_query("find", "Part of a value's name, or the start of a synonym.")
    place = in_query("place", "A tree number or a category's letter. Leave it out for the top.")
    within = in_query("within", "The other parameters of a search, URL-encoded. Counts are under them.")
    export = (in_query("format", "The file's format.", {"enum": list(FORMATS)}), in_query("id", "A selection.", TEXTS))
    return {
        "/api/": Route("The commonest concepts of the index", Results),
        "/api/search": Route("Search", Answer, search),
        "/api/complete": Route("Complete a name", Completions, (in_query("q", "The start of a name."), within)),
        "/api/advanced": Route("Count each line of a numbered strategy", Strategy, search),
        "/api/facet/{name}": Route(
            "List one facet", FacetListing, (in_path("name", {"enum": FACET_NAMES}), find, *search)
        ),
        "/api/tree": Route("One level of the MeSH tree", Level, (place, *search)),
        "/api/concept/{facet}/{concept_id}": Route(
            "A heading or an entity", Profile, (in_path("facet", {"enum": CONCEPT_FACETS}), in_path("concept_id"))
        ),
        "/api/article/{article_id}": Route("An article", ArticleReply, article),
        "/api/article/{article_id}/graph.graphml": Route("Its concept graph", ["application/graphml+xml"], article),
        "/api/export": Route("Export results", [one.media_type for one in FORMATS.values()], (*export, *search)),
        "/api/suggest": Route("Headings and entities for a text", Suggestions, body=PastedText),
        **annotate.ROUTES,
        "/api/add": Route("The limits on an upload, and the latest additions", AddReply),
        "/api/add/columns": add_columns.ROUTE,
        "/api/jobs": jobs.ROUTE,
        "/api/jobs/{number}": Route("A job, and its report", Addition, (in_path("number", {"type": "integer"}),)),
        "/api/duplicates": duplicates.ROUTE,
        "/api/collections": collections.ROUTE,
        "/api/vocabulary": vocabulary.ROUTE,
        **topics.ROUTES,
        **topic.ROUTES,
        **screening.ROUTES,
        **topic_labels.ROUTES,
        **term_map.ROUTES,
        **topic_files.ROUTES,
        **topic_pool.ROUTES,
        "/api/account": account.ROUTE,
        "/api/status": Route("The size of the index, and its latest job", SiteStatus),
        "/api/openapi.json": Route("This document", dict[str, Any]),
    }


def _json(kind: Any) -> Json:
    (schema,), _ = msgspec.json.schema_components([kind], ref_template=_REFERENCE)
    return {"application/json": {"schema": schema}}


def _operation(route: Route) -> Json:
    content = {kind: {} for kind in route.reply} if isinstance(route.reply, list) else _json(route.reply)
    responses = {status: {"description": words, "content": _json(Failure)} for status, words in _FAILURES.items()}
    responses["200"] = {"description": route.summary, "content": content}
    operation = {"summary": route.summary, "parameters": route.parameters, "responses": responses}
    if route.body:
        return {"post": operation | {"requestBody": {"required": True, "content": _json(route.body)}}}
    return {"get": operation}


def _health() -> Json:
    meanings = {"200": "It can search, or has no articles yet.", "503": "It cannot search."}
    responses = {status: {"description": words, "content": _json(Health)} for status, words in meanings.items()}
    return {"get": {"summary": "Whether the site is up", "parameters": [], "security": [], "responses": responses}}


@cache
def _document() -> Json:
    routes = _routes()
    kinds = [kind for route in routes.values() for kind in (route.reply, route.body) if isinstance(kind, type)]
    return {
        "openapi": "3.1.0",
        "info": {"title": "majr", "version": version("majr")},
        "paths": {path: _operation(route) for path, route in routes.items()} | {"/health": _health()},
        "components": {
            "schemas": msgspec.json.schema_components([Failure, Health, *kinds], ref_template=_REFERENCE)[1],
            "securitySchemes": {"token": _TOKEN},
        },
    }


@blueprint.get("/api/openapi.json")
def api() -> Response:
    security: list[Json] = [{"token": []}] if needs_sign_in() else []
    return as_json(_document() | {"servers": [{"url": request.script_root or "/"}], "security": security})
