"""The fields of `majr enrich` for a batch of texts. Nothing is stored, and no engine is needed."""

from typing import Annotated, Any, Literal

import msgspec
from flask import Blueprint, Response, request

from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_ingest.enrich import fields
from majr_ingest.indexing.plan import trained_topics
from majr_ingest.indexing.recipes import Choice
from majr_webui.context import as_json, sent_json, settings, state
from majr_webui.routes import Access, Operation, in_query

blueprint = Blueprint("annotate", __name__)

MAX_DOCUMENTS = 1000
MAX_BATCH_CHARACTERS = 2_000_000

Texts = str | list[str | None] | None


class DocumentText(msgspec.Struct, forbid_unknown_fields=True):
    """A document's texts, as `majr enrich` reads them. A list holds the texts of several fields."""

    title: Texts = None
    abstract: Texts = None
    body: Texts = None


class TextBatch(msgspec.Struct, forbid_unknown_fields=True):
    """The texts to annotate. `format` is that of the fields: an index with the mapping of 1 would refuse 2."""

    documents: Annotated[list[DocumentText], msgspec.Meta(max_length=MAX_DOCUMENTS)]
    method: str | None = None
    major_above: Annotated[int, msgspec.Meta(ge=0, le=1000)] | None = None
    format: Literal[1, 2] = 1


class AnnotatedBatch(msgspec.Struct):
    """Each document's fields, in the order of the request."""

    documents: list[fields.Enrichment]


@blueprint.post(
    "/api/annotate",
    access=Access.ANNOTATE,
    csrf=False,
    api=Operation("The fields that `majr enrich` writes, for a batch", AnnotatedBatch, body=TextBatch),
)
def batch() -> Response:
    asked = sent_json(TextBatch, '{"documents": [{"title": "…", "abstract": "…"}]}')
    articles = [_article(document, place) for place, document in enumerate(asked.documents)]
    if sum(len(article.full_text) - 1 for article in articles) > MAX_BATCH_CHARACTERS:
        raise InputError(f"`$.documents` hold more than the limit of {MAX_BATCH_CHARACTERS:,} characters. Send fewer.")
    choice = Choice(asked.method, None, asked.major_above)
    found = fields.enrich_in_place(settings(), choice, trained_topics(state()), articles)
    return as_json(AnnotatedBatch([one.in_format_1() for one in found] if asked.format == 1 else found))


@blueprint.get(
    "/api/annotate/mapping",
    access=Access.READ,
    api=Operation(
        "The mapping of those fields", dict[str, Any], (in_query("key", "The field to hold them. By default `majr`."),)
    ),
)
def mapping() -> Response:
    return as_json(fields.mapping(request.args.get("key", fields.DEFAULT_KEY)))


def _article(document: DocumentText, place: int) -> Article:
    parts = ([texts] if isinstance(texts, str) else texts or [] for texts in msgspec.structs.astuple(document))
    try:
        return fields.article_from(*([text for text in texts if text] for texts in parts))
    except InputError as error:
        raise InputError(f"`$.documents[{place}]`: {error}.") from error
