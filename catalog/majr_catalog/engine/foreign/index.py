"""Reads the indexes behind a name, an alias, a pattern or a data stream."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing, suppress
from copy import copy
from dataclasses import dataclass
from urllib.parse import quote

import msgspec

from majr_catalog.engine.client import Json, RefusedError
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.exact import exact_loads
from majr_catalog.engine.patient import PatientEngine
from majr_catalog.errors import EngineError, InputError, NotFoundError
from majr_catalog.home.running_job import cancel_check
from majr_catalog.home.settings import Settings
from majr_catalog.wording import counted

PAGE = 250

# Counted from each page. It covers a minute of writes, those that are made again, and waits for a busy engine.
_KEEP_ALIVE = "30m"
_METADATA = {"version": True, "seq_no_primary_term": True}
# Otherwise a failed shard gives status 200 and fewer documents.
_WHOLE = {"allow_partial_search_results": "false"}


@dataclass(frozen=True, slots=True)
class Address:
    """Where a document is. With custom routing, one index can hold the same id on several shards."""

    index: str
    id: str
    routing: str | None

    def __str__(self) -> str:
        return f"{self.index}, document {self.id!r}"


@dataclass(frozen=True, slots=True)
class ForeignHit:
    """A document as it was read, with what a write needs to know that it is still the same."""

    address: Address
    seq_no: int
    primary_term: int
    version: int
    source: Json


class ForeignIndex:
    """The documents of `name` that match `query`. Searches go through the name, so an alias's filter holds."""

    def __init__(self, settings: Settings, name: str, query: str = "") -> None:
        if not name.strip(". ") or name.startswith("_"):
            raise InputError(f"{name!r} cannot name an index.")
        self.name = name
        self._filters: tuple[Json, ...] = (_parse_query(query),)
        self._params = _WHOLE
        self.engine = PatientEngine(settings, cancel_check.get() or (lambda: None), exact_loads)
        self._path = f"/{quote(name, safe=',*', errors='replace')}"
        self.reload()

    def reload(self) -> None:
        """Read the definitions of the open indexes, and the names of the closed ones that a pattern passes over."""
        missing = NotFoundError(f"There is no index {self.name!r} on {self.engine.url}.")
        try:
            mappings = self.engine.request("GET", f"{self._path}/_mapping", params={"expand_wildcards": "open"})
            everywhere = {"expand_wildcards": "open,closed", "flat_settings": "true"}
            settings = self.engine.request("GET", f"{self._path}/_settings", params=everywhere)
        except RefusedError as error:
            if error.status == 404:
                raise missing from error
            raise
        found = [
            Definition(name, mappings.get(name, {}).get("mappings", {}), settings[name]["settings"])
            for name in sorted(settings)
        ]
        for one in found:
            if one.is_closed and (one.name in mappings or not mappings):
                raise InputError(f"The index {one.name!r} is closed. Open it, or name only the others.")
        if not mappings:
            raise missing
        self.definitions = {one.name: one for one in found if one.name in mappings}
        self.closed = [one.name for one in found if one.is_closed]
        windows = (one.setting("max_result_window") for one in self.definitions.values())
        self._largest_page = min([PAGE, *(int(window) for window in windows if window)])

    def count(self) -> int:
        """Count the documents, which also tells whether the engine can run the query."""
        try:
            return int(self._search({"size": 0, "track_total_hits": True})["hits"]["total"]["value"])
        except RefusedError as error:
            if error.status == 400:
                raise InputError(f"The engine cannot run the query on {self.name!r}: {error.reason}") from error
            raise

    def first(self) -> list[ForeignHit]:
        """Return the first page of documents."""
        return _hits(self._search({"size": self._largest_page, "sort": ["_doc"], **_METADATA}))

    def pages(self, size: int = PAGE) -> Generator[list[ForeignHit], None, None]:
        """Yield every document, as it was when the first page was asked for."""
        request = {"size": min(size, self._largest_page), "sort": ["_doc"], "track_total_hits": True, **_METADATA}
        reply = self._search(request, {"scroll": _KEEP_ALIVE})
        left, scroll = reply["hits"]["total"]["value"], reply.get("_scroll_id", "")
        try:
            while hits := _hits(reply):
                left -= len(hits)
                yield hits
                if not left:
                    break
                reply = self._next_page(scroll)
                scroll = reply.get("_scroll_id", scroll)
        finally:
            with suppress(EngineError):
                self.engine.request_once("DELETE", "/_search/scroll", {"scroll_id": [scroll]})
        if left:
            raise EngineError(
                f"The engine left out {counted(left, 'document')} of {self.name!r}. Run the command again."
            )

    def find(self, is_wanted: Callable[[ForeignHit], bool]) -> ForeignHit | None:
        """Return the first document that is wanted, and read no further."""
        with closing(self.pages()) as pages:
            return next((hit for page in pages for hit in page if is_wanted(hit)), None)

    def read_again(self, addresses: Sequence[Address]) -> list[ForeignHit]:
        """Return these documents as they are now, without those that were deleted or no longer match."""
        self.refresh()
        named, wanted = self._narrowed({"ids": {"values": [address.id for address in addresses]}}), set(addresses)
        return [hit for page in named.pages() for hit in page if hit.address in wanted]

    def unfiltered(self, name: str) -> "ForeignIndex":
        """Return every document of one of the concrete indexes."""
        whole = copy(self)
        whole.name, whole._path, whole._filters = name, f"/{quote(name)}", ()
        return whole

    def parts(self) -> dict[str, list["ForeignIndex"]]:
        """Return the documents of each concrete index."""
        return {name: [self._narrowed({"term": {"_index": name}})] for name in self.definitions}

    def without(self, names: Sequence[str]) -> "ForeignIndex":
        """Return the documents that are not in these concrete indexes."""
        return self._narrowed({"bool": {"must_not": [{"term": {"_index": name}} for name in names]}})

    def in_shard(self, name: str, number: int, query: Json) -> "ForeignIndex":
        """Return the documents in one shard of a concrete index that also match the query."""
        part = self._narrowed({"term": {"_index": name}}, query)
        # Where OpenSearch copies whole segments to the replicas, a refresh does not bring them up to date.
        copies = "|_primary" if self.definitions[name].setting("replication.type") == "segment" else ""
        part._params = _WHOLE | {"preference": f"_shards:{number}{copies}"}
        return part

    def statistics(self) -> Json:
        """Return the statistics of each concrete index, with those of its shards."""
        found: Json = self.engine.request("GET", f"{self._path}/_stats/docs", params={"level": "shards"})["indices"]
        return found

    def refresh(self) -> None:
        if self.engine.request("POST", f"{self._path}/_refresh")["_shards"]["failed"]:
            raise EngineError(f"A shard of {self.name!r} could not be refreshed. Run the command again.")

    def add_mapping(self, name: str, mapping: Json) -> None:
        try:
            self.engine.request("PUT", f"/{quote(name)}/_mapping", mapping)
        except RefusedError as error:
            if error.status == 400:
                raise InputError(f"The index {name!r} cannot take majr's fields: {error.reason}") from error
            raise

    def _narrowed(self, *filters: Json) -> "ForeignIndex":
        part = copy(self)
        part._filters = (*self._filters, *filters)
        return part

    def _search(self, request: Json, params: Mapping[str, object] | None = None) -> Json:
        request = {"query": {"bool": {"filter": self._filters}}, **request}
        return self.engine.request("POST", f"{self._path}/_search", request, {**self._params, **(params or {})})

    def _next_page(self, scroll: str) -> Json:
        try:
            return self.engine.request("POST", "/_search/scroll", {"scroll": _KEEP_ALIVE, "scroll_id": scroll})
        except RefusedError as error:
            if error.status == 404:
                raise EngineError(
                    f"The engine lost its place in {self.name!r}, perhaps in a restart. Run the command again."
                ) from error
            raise


def _parse_query(text: str) -> Json:
    """Return the clause for a text that is the query DSL, bare or under `query`, or else a query string."""
    if not text.strip():
        return {"match_all": {}}
    try:
        encoded = text.encode()
        if not text.lstrip().startswith("{"):
            return {"query_string": {"query": text}}
        query: Json = msgspec.json.decode(encoded)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"The query is not valid JSON ({error}).") from error
    if len(query) != 1:
        raise InputError('The query must be one clause, such as {"term": {"year": 2020}}, with no size or sort.')
    found: Json = query.get("query", query)
    return found


def _hits(reply: Json) -> list[ForeignHit]:
    if reply["_shards"]["failed"] or reply["timed_out"]:
        raise EngineError("A shard of the index did not answer. Run the command again.")
    return [
        ForeignHit(
            Address(hit["_index"], hit["_id"], hit.get("_routing")),
            hit["_seq_no"],
            hit["_primary_term"],
            hit["_version"],
            hit.get("_source", {}),
        )
        for hit in reply["hits"]["hits"]
    ]
