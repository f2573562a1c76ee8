"""Headings and entities for pasted text. Nothing is stored, and no engine is needed."""

from dataclasses import dataclass
from typing import Annotated as Constrained

import msgspec
from flask import Blueprint, Response, render_template, request

from majr_annotate.headings.defaults import DEFAULT_METHOD, LIST_LENGTH
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Annotated
from majr_catalog.variants.names import named_variants
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_ingest.files.texts import article_of, chosen_annotator
from majr_ingest.indexing.recipes import Choice
from majr_webui.context import as_json, sent_json, settings
from majr_webui.routes import Access, Operation
from majr_webui.search.annotations import Suggestions, annotations_of, entities_of
from majr_webui.search.concept_graph import concept_graph

blueprint = Blueprint("suggest", __name__)

MAX_CHARACTERS = 200_000


@dataclass(frozen=True)
class PastedText:
    """A text to suggest headings for. `text` is another name for `abstract`."""

    title: str = ""
    abstract: str = ""
    text: str = ""
    method: str | None = None
    limit: Constrained[int, msgspec.Meta(ge=1, le=1000)] = LIST_LENGTH


def _annotate(pasted: PastedText) -> tuple[Annotated, Vocabulary]:
    abstract = " ".join(filter(None, (pasted.abstract, pasted.text)))
    if not (pasted.title + abstract).strip():
        raise InputError("There is no text. Give a title, an abstract or both.")
    if len(pasted.title) + len(abstract) > MAX_CHARACTERS:
        raise InputError(f"The text is longer than the limit of {MAX_CHARACTERS:,} characters.")
    annotator = chosen_annotator(settings(), Choice(pasted.method), pasted.limit)
    return annotator.annotate([article_of(pasted.title, abstract)])[0], annotator.vocabulary


@blueprint.route("/suggest", methods=["GET", "POST"], access=Access.ANNOTATE)
def page() -> str:
    """Show the form, and what is suggested for its text. That comes in the address, so that Back returns to it."""
    pasted = PastedText(request.values.get("title", ""), request.values.get("abstract", ""))
    if not (pasted.title + pasted.abstract).strip():
        return render_template("suggest.html", pasted=pasted, annotated=None)
    annotated, vocabulary = _annotate(pasted)
    return render_template(
        "suggest.html",
        pasted=pasted,
        annotated=annotated,
        annotations=annotations_of(annotated, vocabulary),
        graph=concept_graph(annotated, vocabulary, DEFAULT_METHOD),
    )


@blueprint.post(
    "/api/suggest",
    access=Access.ANNOTATE,
    csrf=False,
    api=Operation("Headings and entities for a text", Suggestions, body=PastedText),
)
def api() -> Response:
    pasted = sent_json(PastedText, '{"title": "…", "abstract": "…"}')
    annotated, vocabulary = _annotate(pasted)
    entities, variants = entities_of(annotated, vocabulary), named_variants(annotated.variants, vocabulary)
    return as_json(Suggestions(annotated.headings, annotated.mentions, entities, variants, annotated.designs))
