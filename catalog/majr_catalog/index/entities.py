"""An article's entities as fields of its document.

Each kind has a field with the ids that the article mentions. `broader` has the concepts above its compounds, diseases
and organisms, so that a search for a broad term is one look-up. `broader.title` has those of the title, for ranking.
"""

from collections import defaultdict
from collections.abc import Sequence

from majr_catalog.engine.client import Json
from majr_catalog.index.formats import mapped_fields
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.hierarchy import broader_ids

# The kinds whose tags include narrower terms.
HIERARCHICAL = (Kind.COMPOUND, Kind.DISEASE, Kind.ORGANISM)
BROADER_IN_TITLE = "broader.title"

_OF_BIOLOGICS = (Kind.COMPOUND.plural, Kind.PROTEIN.plural)


def entity_fields(mentions: Sequence[Mention], title_length: int, vocabulary: Vocabulary, index_format: int) -> Json:
    own: dict[str, set[str]] = defaultdict(set)
    broader: dict[str, set[str]] = defaultdict(set)
    for kind, entity in {(one.kind, one.id) for one in mentions}:
        # The rest of an index of format 1 has its biologics among the proteins.
        is_as_protein = index_format == 1 and kind == Kind.COMPOUND and _is_protein(entity, vocabulary)
        own[Kind.PROTEIN.plural if is_as_protein else kind.plural].add(entity)
        if kind in HIERARCHICAL:
            broader[kind.plural] |= broader_ids(entity, vocabulary)
    for one in mentions:
        if one.start < title_length and one.kind in HIERARCHICAL:
            broader["title"] |= {one.id, *broader_ids(one.id, vocabulary)}
    fields: Json = {name: sorted(ids) for name, ids in own.items()}
    return fields | {"broader": {name: sorted(ids) for name, ids in broader.items() if ids}}


def fields_holding(entity: str, field: str, vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return the fields to search when an entity is asked for in `field`. A biologic is a compound and a protein."""
    return _OF_BIOLOGICS if field in _OF_BIOLOGICS and _is_protein(entity, vocabulary) else (field,)


def broader_field(kind: Kind) -> str:
    return f"broader.{kind.plural}"


def has_broader(index_format: int) -> bool:
    return "broader" in mapped_fields(index_format)


def _is_protein(entity: str, vocabulary: Vocabulary) -> bool:
    concept = vocabulary.concepts.get(entity)
    return concept is not None and concept.is_protein
