"""Addresses that carry a search."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from flask import url_for

from majr_catalog.search.request import SearchRequest


def search_url(request: SearchRequest | None = None, endpoint: str = "search.page", **values: Any) -> str:
    """Of `values`, those that a search has change it, and the others go to the endpoint."""
    changes = {name: values.pop(name) for name in list(values) if name in SearchRequest.__dataclass_fields__}
    parameters = replace(request or SearchRequest(), **changes).parameters()
    address = url_for(endpoint, **values)
    return f"{address}{'&' if '?' in address else '?'}{urlencode(parameters, safe=':')}" if parameters else address
