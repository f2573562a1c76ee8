"""An article's predicted study designs as fields of its document.

`predicted_designs` is not indexed: it has all that the text suggests. `effective_types` has the record's own `types`,
and after them the predictions that count.
"""

import msgspec

from majr_catalog.engine.client import Json
from majr_catalog.index.formats import has_field
from majr_catalog.record.annotation import Annotated, StudyDesign
from majr_catalog.record.designs import added_designs

EFFECTIVE_TYPES = "effective_types"


def counts_designs(headings: str, index_format: int, is_first_release: bool) -> bool:
    """Say whether predicted designs count in a search that uses this set of headings."""
    return headings != "nlm" and not is_first_release and has_field(EFFECTIVE_TYPES, index_format)


def design_fields(annotated: Annotated) -> Json:
    return {
        "predicted_designs": msgspec.to_builtins(annotated.designs),
        EFFECTIVE_TYPES: [*annotated.article.types, *(design.type for design in added_designs(annotated))],
    }


def read_designs(document: Json) -> tuple[StudyDesign, ...]:
    return msgspec.convert(document.get("predicted_designs", ()), tuple[StudyDesign, ...])


def added_types(document: Json) -> tuple[str, ...]:
    """Return the types that only a prediction gives the document."""
    return tuple(document.get(EFFECTIVE_TYPES, [])[len(document.get("types", ())) :])
