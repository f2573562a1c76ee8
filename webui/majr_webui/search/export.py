"""Downloads of a search or a selection, and what the templates need to offer them."""

from flask import Blueprint, Response, request

from majr_catalog.exports.export import export_search, export_selection
from majr_catalog.exports.formats import FORMATS, find_format
from majr_catalog.exports.highwire import highwire_tags
from majr_webui.context import corpus, search_request
from majr_webui.routes import TEXTS, Access, Operation, in_query
from majr_webui.search.parameters import SEARCH

blueprint = Blueprint("export", __name__)
blueprint.add_app_template_global(highwire_tags)
blueprint.add_app_template_global(FORMATS.items, "export_formats")


@blueprint.get("/export", access=Access.READ)
@blueprint.get(
    "/api/export",
    endpoint="api",
    access=Access.READ,
    api=Operation(
        "Export results",
        [one.media_type for one in FORMATS.values()],
        (
            in_query("format", "The file's format.", {"enum": list(FORMATS)}),
            in_query("id", "A selection.", TEXTS),
            *SEARCH,
        ),
    ),
)
def page() -> Response:
    """Stream the export. After an error on the way, the server drops the connection without the last chunk."""
    format = find_format(request.args.get("format", "ris"))
    search = search_request(also=("format", "id", "page", "size"))
    ids = request.args.getlist("id")
    export = export_selection(ids, corpus(), format) if ids else export_search(search, corpus(), format)
    headers = {
        "Content-Disposition": f'attachment; filename="{export.file_name}"',
        "Majr-Total": str(export.total),
        "Majr-Left-Out": str(export.left_out),
    }
    return Response(export.chunks, headers=headers, content_type=f"{format.media_type}; charset=utf-8")
