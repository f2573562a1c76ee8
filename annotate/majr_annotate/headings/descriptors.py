"""The concept of MeSH that a gene, a taxon or another entity from outside MeSH is indexed under."""

from collections.abc import Iterator
from functools import lru_cache

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.species import model_organism

_SUBSTANCES = (Kind.PROTEIN, Kind.COMPOUND)


@lru_cache(maxsize=1 << 13)
def in_mesh(concept: Concept, vocabulary: Vocabulary) -> Concept:
    """Return a concept's namesake in MeSH, or the concept itself if it is in MeSH or has none there."""
    if concept.kind == Kind.ORGANISM and len(concept.headings) == 1 and ":" in concept.id:
        return vocabulary.concepts.get(concept.headings[0]) or concept
    if concept.headings or concept.kind is None:
        return concept
    namesakes = (named_in_mesh(name, concept.kind, vocabulary) for name in _names(concept, vocabulary))
    return next(filter(None, namesakes), concept)


def named_in_mesh(name: str, kind: Kind | None, vocabulary: Vocabulary) -> Concept | None:
    """Return the concept with this name that leads to a descriptor, and is of this kind if one is given.

    The kind keeps the gene CAT from being read as Cats.
    """
    fitting = [one for one in vocabulary.named(name) if one.headings and _fits(one, kind)]
    return min(fitting, key=lambda one: not one.is_descriptor, default=None)


def _fits(concept: Concept, kind: Kind | None) -> bool:
    if kind == Kind.GENE:
        # A gene's product may be a hormone. MeSH's many minor compounds have abbreviations that look like symbols.
        return concept.kind == Kind.PROTEIN or (concept.kind == Kind.COMPOUND and concept.is_descriptor)
    return kind in (None, concept.kind) or (kind in _SUBSTANCES and concept.kind in _SUBSTANCES)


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
