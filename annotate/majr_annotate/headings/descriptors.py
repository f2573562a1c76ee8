"""The MeSH descriptors that a gene, or another entity from outside MeSH, is indexed under."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec.structs import replace

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.species import model_organism

# MeSH has a gene's product, which is a protein or, like a hormone, a compound.
_SUBSTANCES = (Kind.PROTEIN, Kind.COMPOUND)


@lru_cache(maxsize=1 << 13)
def with_descriptors(concept: Concept, vocabulary: Vocabulary) -> Concept:
    """Return the concept with the descriptors of its namesake in MeSH, if it has none of its own and there is one."""
    if concept.headings or concept.kind is None:
        return concept
    namesakes = (named_in_mesh(name, concept.kind, vocabulary) for name in _names(concept, vocabulary))
    namesake = next(filter(None, namesakes), None)
    return replace(concept, headings=namesake.headings) if namesake else concept


def named_in_mesh(name: str, kind: Kind | None, vocabulary: Vocabulary) -> Concept | None:
    """Return the concept with this name that leads to a descriptor, and is of this kind if one is given.

    The kind keeps the gene CAT from being read as Cats.
    """
    kinds = _SUBSTANCES if kind in (Kind.GENE, *_SUBSTANCES) else (kind,)
    fitting = [one for one in vocabulary.named(name) if one.headings and (kind is None or one.kind in kinds)]
    return min(fitting, key=lambda one: not one.is_descriptor, default=None)


def _names(concept: Concept, vocabulary: Vocabulary) -> Iterator[str]:
    """Yield the names that MeSH may have for a concept, surest first. A gene's aliases are too ambiguous."""
    names = [term.text for term in vocabulary.spellings.get(concept.id) or () if term.standing <= Standing.SYNONYM]
    if concept.kind != Kind.GENE:
        yield from names
        return
    symbol, species = concept.name.partition(" ")[0], model_organism(concept.taxon)
    if species:
        yield f"{symbol} protein, {species.label}"
    yield from (f"{symbol} protein, human", f"{symbol} protein")
    # A bare symbol is often a compound's abbreviation too, as ATP and NO are.
    yield from (name for name in names if name != symbol)
