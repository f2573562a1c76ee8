"""Several searches in one request, which the engine runs side by side."""

import zlib
from collections.abc import Sequence

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.index.store import Index


def search_each(bodies: Sequence[Json], index: Index) -> list[Json | QueryError]:
    """Return each search's reply, or the reason why its query cannot be run.

    The engine keeps the reply to a search of size 0 until the index changes, and knows it again by its exact body.
    """
    if not bodies:
        return []
    content = msgspec.json.Encoder().encode_lines([line for body in bodies for line in (_header(body), body)])
    replies = index.engine.request("POST", f"/{index.name}/_msearch", content)["responses"]
    return [_whole(reply, body, index) for reply, body in zip(replies, bodies, strict=True)]


def search_all(bodies: Sequence[Json], index: Index) -> list[Json]:
    """Return each search's reply. A query that cannot be run raises its error."""
    replies = []
    for reply in search_each(bodies, index):
        if isinstance(reply, QueryError):
            raise reply
        replies.append(reply)
    return replies


def _header(body: Json) -> Json:
    """Send a query to the same copy of a shard each time, since every replica has a cache of its own."""
    return {"preference": str(zlib.crc32(msgspec.json.encode(body["query"])))}


def _whole(reply: Json, body: Json, index: Index) -> Json | QueryError:
    """Return a complete reply. A search that failed, even in part, is sent again alone, which also gives the cause."""
    if "error" not in reply and reply["_shards"]["successful"] == reply["_shards"]["total"]:
        return reply
    try:
        return index.search(body)
    except QueryError as error:
        return error
