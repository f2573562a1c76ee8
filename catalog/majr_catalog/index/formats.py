"""The formats of the index, and what differs between them. Each has its settings and mapping in `mappings/`.

To give a format a field, add it to that format's mapping and to `to_document`. The documents of an older index then
leave it out, and a tag or a facet on it asks for a reindex.
"""

from functools import cache
from importlib.resources import files

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.wording import advice

# The format of every new index.
FORMAT = 2

_TIAB = ("title", "abstract", "keywords")
# The fields whose words `[tiab]`, `[tw]` and `[all]` find.
_PARTS = {
    "tiab": _TIAB,
    "tw": (*_TIAB, "index_terms"),
    "all": (*_TIAB, "index_terms", "body", "section_titles", "original_title", "affiliations", "citation"),
}


def read_definition(index_format: int) -> Json:
    """Return the settings and the mapping of an index of this format."""
    return msgspec.json.decode((files("majr_mappings") / f"articles-v{index_format}.json").read_bytes(), type=Json)


@cache
def mapped_fields(index_format: int) -> Json:
    """Return the mapping of each top-level field. The result is shared, so do not change it."""
    fields: Json = read_definition(index_format)["mappings"]["properties"]
    return fields


def require_field(field: str, index_format: int, wanted_by: str) -> None:
    """Refuse a search on a field that only a later format has, since it would find nothing."""
    if field and field.partition(".")[0] not in mapped_fields(index_format):
        step = advice(terminal="Run `majr reindex`", site="Reindex under Library")
        raise QueryError(f"{wanted_by} needs the new index format. {step}, and then search again.")


def parts_of(field: str) -> tuple[str, ...]:
    """Return the fields whose texts make up this one."""
    return _PARTS.get(field, (field,))


def fields_to_search(field: str, index_format: int) -> tuple[str, ...]:
    """Return the fewest fields that hold this one's words. Format 1 has a copy of the parts under the field's name."""
    return (field,) if mapped_fields(index_format)[field].get("index", True) else parts_of(field)


def indexes_prefixes(index_format: int) -> bool:
    """Say whether the starts of words are indexed as terms of their own."""
    return "index_prefixes" in mapped_fields(index_format)["abstract"]
