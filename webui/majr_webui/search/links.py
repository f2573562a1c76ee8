"""Addresses that carry a search."""

from dataclasses import fields, replace
from typing import Any
from urllib.parse import quote_plus, urlencode

from flask import url_for

from majr_catalog.search.request import SearchRequest

_FIELDS = {field.name for field in fields(SearchRequest)}


def search_url(request: SearchRequest | None = None, endpoint: str = "search.page", **values: Any) -> str:
    """Return the address of an endpoint with a search's parameters.

    Of `values`, those that are fields of a search change it, and the others go to the endpoint.
    """
    changes = {name: values.pop(name) for name in _FIELDS.intersection(values)}
    parameters = replace(request or SearchRequest(), **changes).parameters()
    address = url_for(endpoint, **values)
    return _extended(address, urlencode(parameters, safe=":")) if parameters else address


def with_parameter(address: str, name: str, value: str) -> str:
    """Return the address with one more parameter. It is far cheaper than `search_url`, for lists of links."""
    return _extended(address, f"{name}={quote_plus(value, safe=':')}")


def _extended(address: str, query: str) -> str:
    return f"{address}{'&' if '?' in address else '?'}{query}"
