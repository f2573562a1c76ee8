"""Finds what would stop a mapping or a document from being written to an index, without writing either."""

import re
import secrets
from collections.abc import Iterator
from urllib.parse import quote

import msgspec

from majr_catalog.engine.client import Json, RefusedError
from majr_catalog.engine.foreign.definition import Definition
from majr_catalog.engine.foreign.index import ForeignIndex

# Each of these settings stops updates while it is true.
_SWITCHES = (
    *("blocks.write", "blocks.read_only", "blocks.read_only_allow_delete", "blocks.search_only"),
    *("append_only.enabled", "xpack.ccr.following_index"),
)
# The first version of each server that allows a nested field in a sorted index.
_NESTED_WITH_SORT = {"OpenSearch": (3, 3), "Elasticsearch": (8, 15)}
_WHO_AM_I = {"OpenSearch": "/_plugins/_security/authinfo", "Elasticsearch": "/_security/_authenticate"}


class Obstacles:
    """Finds obstacles, as phrases to follow an index's name. What the account may not ask about counts as none."""

    def __init__(self, index: ForeignIndex) -> None:
        self._index = index
        self._product = index.engine.server.partition(" ")[0]
        self._blocks = self._ask("/_cluster/state/blocks").get("blocks", {})
        self._has_accounts = bool(self._ask(_WHO_AM_I[self._product]))

    def to_documents(self, definition: Definition) -> Iterator[str]:
        """Yield the obstacles to updating the index's documents."""
        switches = [f"has `index.{name}` set" for name in _SWITCHES if definition.setting(name) == "true"]
        own = self._blocks.get("indices", {}).get(definition.name, {})
        blocks = [*self._blocks.get("global", {}).values(), *(() if switches else own.values())]
        yield from switches
        yield from (f"is blocked: {one['description']}" for one in blocks if "write" in one["levels"])
        if not self._has_enough_copies(definition):
            yield "has fewer copies of a shard than `index.write.wait_for_active_shards` asks for"
        elif self._has_accounts and not switches:
            yield from self._to_account(definition)

    def to_mapping(self, definition: Definition, mapping: Json) -> Iterator[str]:
        """Yield the obstacles to adding these fields to the index's mapping."""
        added = Definition("", mapping, {})
        new = [field for path, field in added.fields.items() if path not in definition.fields]
        needs = {
            "total_fields": (definition.field_count + len(new), 1000),
            "nested_fields": (sum(one.get("type") == "nested" for one in (*definition.fields.values(), *new)), 50),
            "depth": (max(path.count(".") for path in added.fields) + 1, 20),
            "field_name_length": (max(len(path.rpartition(".")[2]) for path in added.fields), 1 << 62),
        }
        for name, (need, default) in needs.items():
            if need > (limit := int(definition.setting(f"mapping.{name}.limit") or default)):
                yield f"has `index.mapping.{name}.limit` at {limit:,}, and would need {need:,}"
        version = tuple(map(int, re.findall(r"\d+", self._index.engine.server)[:2]))
        if definition.setting("sort.field") and version < _NESTED_WITH_SORT[self._product]:
            yield f"is sorted, and {self._index.engine.server} allows no nested field in a sorted index"
        if str(definition.mapping.get("subobjects")).lower() == "false":
            yield "has `subobjects: false`, which allows no nested field"
        if self._has_accounts and self._is_denied("PUT", f"/{quote(definition.name)}/_mapping", {"properties": {}}):
            yield "has a mapping that this account may not add to"

    def to_scripts(self, definition: Definition) -> Iterator[str]:
        """Yield the obstacles to replacing or removing a field's value, which takes a script."""
        request = {"size": 1, "script_fields": {"one": {"script": {"source": "1"}}}}
        try:
            self._index.engine.request("POST", f"/{quote(definition.name)}/_search", request)
        except RefusedError as error:
            if error.status != 400:
                raise
            yield f"is on a cluster that runs no inline script ({error.reason}), which changing a result takes"

    def _has_enough_copies(self, definition: Definition) -> bool:
        wanted = definition.setting("write.wait_for_active_shards")
        if wanted in ("", "0", "1"):
            return True
        copies = int(definition.setting("number_of_replicas")) + 1 if wanted == "all" else int(wanted)
        health = self._ask(f"/_cluster/health/{quote(definition.name)}?level=shards")
        shards = health.get("indices", {}).get(definition.name, {}).get("shards", {})
        return all(shard["active_shards"] >= copies for shard in shards.values())

    def _to_account(self, definition: Definition) -> Iterator[str]:
        """Yield the obstacle of missing rights. Few servers list those, so an absent document is updated."""
        absent = {"update": {"_index": definition.name, "_id": secrets.token_hex(16), "routing": "0"}}
        if self._is_denied("POST", "/_bulk", msgspec.json.Encoder().encode_lines([absent, {"doc": {}}])):
            yield "has documents that this account may not update"

    def _is_denied(self, method: str, path: str, body: Json | bytes) -> bool:
        try:
            reply = self._index.engine.request(method, path, body)
        except RefusedError as error:
            return error.status in (401, 403) and not error.is_block
        return any(item["update"]["status"] in (401, 403) for item in reply.get("items", ()))

    def _ask(self, path: str) -> Json:
        try:
            return self._index.engine.request("GET", path)
        except RefusedError:
            return {}
