"""The page of a list that a request asks for."""

from flask import request

from majr_catalog.errors import InputError
from majr_catalog.home.paging import Paging
from majr_webui.routes import in_query

PAGING = (
    in_query("page", "From 1.", {"type": "integer", "minimum": 1, "default": Paging.page}),
    in_query("size", "Entries a page.", {"type": "integer", "minimum": 1, "default": Paging.size}),
)


def asked_paging() -> Paging:
    try:
        return Paging(**{name: int(request.args[name]) for name in ("page", "size") if request.args.get(name)})
    except ValueError:
        raise InputError("A page and its size are whole numbers.") from None
