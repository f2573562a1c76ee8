"""All the results of a search, in its order, however many there are."""

from collections.abc import Generator
from contextlib import suppress

from majr_catalog.engine.client import Json, RefusedError
from majr_catalog.errors import EngineError
from majr_catalog.index.store import Index
from majr_catalog.wording import counted

PAGE = 500

# How long the engine waits for the request for the next page.
_KEEP_ALIVE = "10m"


def scroll(index: Index, request: Json) -> Generator[Json, None, None]:
    """Yield the documents that matched when the first was asked for.

    A scroll reads one snapshot. `search_after` would skip and repeat articles during an ingest, since every
    write changes the scores.
    """
    params = {"scroll": _KEEP_ALIVE, "allow_partial_search_results": "false"}
    reply = index.engine.request("POST", f"/{index.name}/_search", request | {"size": PAGE}, params)
    remaining = reply["hits"]["total"]["value"]
    try:
        while remaining > 0:
            hits = reply["hits"]["hits"]
            # A later page has status 200 even if a shard has failed.
            if not hits or reply["_shards"]["failed"]:
                raise EngineError(f"The engine lost the last {counted(remaining, 'result')}. Export them again.")
            yield from (hit["_source"] for hit in hits)
            if remaining := remaining - len(hits):
                reply = _next_page(index, reply["_scroll_id"])
    finally:
        # An engine allows few open scrolls. If this fails, the scroll runs out by itself.
        with suppress(EngineError, KeyError):
            index.engine.request("DELETE", "/_search/scroll", {"scroll_id": [reply["_scroll_id"]]})


def _next_page(index: Index, scroll_id: str) -> Json:
    try:
        return index.engine.request("POST", "/_search/scroll", {"scroll": _KEEP_ALIVE, "scroll_id": scroll_id})
    except RefusedError as error:
        if error.kind == "search_context_missing_exception":
            raise EngineError(
                "The engine no longer holds these results: the export was read too slowly, or the index was "
                "replaced. Export them again."
            ) from error
        raise
