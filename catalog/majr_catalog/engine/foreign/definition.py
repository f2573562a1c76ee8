"""What an index's mapping and settings say about its fields, and about how its documents can be written back."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from majr_catalog.engine.client import Json

_TEXT = {
    *("text", "match_only_text", "search_as_you_type", "annotated_text", "semantic_text", "semantic"),
    *("keyword", "constant_keyword", "wildcard"),
}
_FLAT = {"flattened", "flat_object"}
# Newer servers leave these out of the `_source` that a search returns, or compute them again on each write.
_HIDDEN = {"dense_vector", "sparse_vector", "rank_vectors", "knn_vector", "semantic_text", "semantic"}


@dataclass(frozen=True)
class Definition:
    """The mapping and the flat settings of one concrete index."""

    name: str
    mapping: Json
    settings: Json

    @cached_property
    def fields(self) -> dict[str, Json]:
        """Return the fields and objects by dotted path, without multi-fields, which are not in `_source`."""
        return dict(_fields(self.mapping))

    @cached_property
    def text_fields(self) -> list[str]:
        return [path for path, field in self.fields.items() if field.get("type") in _TEXT]

    @cached_property
    def flat_fields(self) -> list[str]:
        """Return the objects whose values are all indexed as they are spelled."""
        return [path for path, field in self.fields.items() if field.get("type") in _FLAT]

    def is_opaque_at(self, path: str) -> bool:
        """Say whether the path leads into an object whose fields the mapping does not list."""
        return any(
            field.get("type") in _FLAT or field.get("enabled") is False or _is_off(field.get("dynamic"))
            for above, field in self.fields.items()
            if path.startswith(f"{above}.")
        )

    @property
    def is_majrs(self) -> bool:
        return {"format", "library", "recipe"} <= set(self.mapping.get("_meta", {}))

    @property
    def takes_unmapped_fields(self) -> bool:
        return str(self.mapping.get("dynamic")).lower() not in ("none", "true", "strict")

    @property
    def source(self) -> str:
        """Return how `_source` is kept: `stored`, `disabled`, `pruned`, `synthetic` or `derived`."""
        source = self.mapping.get("_source", {})
        implied = "synthetic" if self.setting("mode") in ("logsdb", "time_series") else "stored"
        mode = str(source.get("mode") or self.setting("mapping.source.mode") or implied).lower()
        if source.get("enabled") is False:
            return "disabled"
        if self.setting("derived_source.enabled") == "true":
            return "derived"
        return "pruned" if mode == "stored" and (source.get("includes") or source.get("excludes")) else mode

    @cached_property
    def bar_to_replacing(self) -> str:
        """Return why a document that a search returned cannot be indexed again as it is, or else nothing."""
        if self.setting("final_pipeline") not in ("", "_none"):
            return "a final pipeline"
        if self.setting("search.default_pipeline") not in ("", "_none"):
            return "a search pipeline"
        return "vector fields" if any(field.get("type") in _HIDDEN for field in self.fields.values()) else ""

    @property
    def field_count(self) -> int:
        """Count the fields as the engine's limit does: with objects, multi-fields and runtime fields."""
        return sum(map(_with_multi_fields, self.fields.values())) + len(self.computed_fields)

    @property
    def computed_fields(self) -> list[str]:
        """Return the fields that a script makes at each search."""
        return [*self.mapping.get("runtime", ()), *self.mapping.get("derived", ())]

    @property
    def copy_targets(self) -> list[str]:
        """Return each path that a field or a dynamic template names in `copy_to`."""
        templates = (one for named in self.mapping.get("dynamic_templates", ()) for one in named.values())
        fields = (*self.fields.values(), *(template.get("mapping", {}) for template in templates))
        return [path for field in fields for path in _as_list(field.get("copy_to", []))]

    def is_searched_by_default(self, path: str) -> bool:
        """Say whether a query that names no field looks in this one."""
        patterns = _as_list(self.settings.get("index.query.default_field", "*"))
        return any(fnmatchcase(path, pattern.partition("^")[0].strip()) for pattern in patterns)

    @property
    def is_closed(self) -> bool:
        return self.setting("verified_before_close") == "true"

    def setting(self, name: str) -> str:
        """Return the setting `index.NAME` in lower case, or "" if it has its default."""
        return str(self.settings.get(f"index.{name}") or "").lower()


def _fields(parent: Json, above: str = "") -> Iterator[tuple[str, Json]]:
    for name, field in parent.get("properties", {}).items():
        yield above + name, field
        yield from _fields(field, f"{above}{name}.")


def _with_multi_fields(field: Json) -> int:
    return 1 + sum(map(_with_multi_fields, field.get("fields", {}).values()))


def _as_list(value: str | list[str]) -> list[str]:
    return value.split(",") if isinstance(value, str) else value


def _is_off(dynamic: object) -> bool:
    return str(dynamic).lower() == "false"


def values_at(source: object, path: str) -> Iterator[object]:
    """Yield the values at a dotted path, through any lists. As in the engine, `{"a.b": 1}` is `{"a": {"b": 1}}`."""
    if isinstance(source, list):
        for item in source:
            yield from values_at(item, path)
    elif not path:
        if source is not None:
            yield source
    elif isinstance(source, dict):
        for key, value in source.items():
            if path == key or path.startswith(f"{key}."):
                yield from values_at(value, path[len(key) + 1 :])
