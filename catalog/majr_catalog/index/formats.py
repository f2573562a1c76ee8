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

_ONLY_IN_ALL = ("body", "section_titles", "original_title", "affiliations", "citation")
_TIAB_1 = ("title", "abstract", "keywords")
# `beside_abstract` is a copy of the short texts: the title, the keywords and the other abstracts.
_TIAB_2 = ("abstract", "beside_abstract")
# For each format, the fields in which a tag finds its words, where that is more than the tag's own field.
_PARTS = {
    1: {"tiab": _TIAB_1, "tw": (*_TIAB_1, "index_terms"), "all": (*_TIAB_1, "index_terms", *_ONLY_IN_ALL)},
    2: {
        "abstract": ("abstract", "other_abstracts.text"),
        "tiab": _TIAB_2,
        "tw": (*_TIAB_2, "index_terms"),
        "all": (*_TIAB_2, "index_terms", *_ONLY_IN_ALL),
    },
}


def read_definition(index_format: int) -> Json:
    """Return the settings and the mapping of an index of this format."""
    return msgspec.json.decode((files("majr_mappings") / f"articles-v{index_format}.json").read_bytes(), type=Json)


@cache
def mapped_fields(index_format: int) -> Json:
    """Return the mapping of each top-level field. The result is shared, so do not change it."""
    fields: Json = read_definition(index_format)["mappings"]["properties"]
    return fields


def has_field(field: str, index_format: int) -> bool:
    return field.partition(".")[0] in mapped_fields(index_format)


def require_field(field: str, index_format: int, wanted_by: str) -> None:
    """Refuse a search on a field that only a later format has, since it would find nothing."""
    if field and not has_field(field, index_format):
        step = advice(terminal="Run `majr reindex`", site="Reindex under Library")
        raise QueryError(f"{wanted_by} needs the new index format. {step}, and then search again.")


def parts_of(field: str, index_format: int) -> tuple[str, ...]:
    """Return the fields whose texts make up a tag's field."""
    return _PARTS[index_format].get(field, (field,))


def fields_to_search(field: str, index_format: int) -> tuple[str, ...]:
    """Return the fewest fields that hold the words of a tag's field. Format 1 has a copy of each tag's parts."""
    return (field,) if index_format == 1 else parts_of(field, index_format)


def indexes_prefixes(index_format: int) -> bool:
    """Say whether the starts of words are indexed as terms of their own."""
    return index_format == 1
