"""Finds another extractor's concepts in the vocabulary, and says why one leads to no MeSH heading."""

from collections.abc import Sequence
from enum import Enum

from majr_annotate.headings.descriptors import in_mesh, named_in_mesh
from majr_annotate.headings.extracted.identifiers import UMLS_ID
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.species import species_of
from majr_catalog.vocabulary.spelling import term_key

_ABBREVIATION_LENGTH = 5


class MappingOutcome(Enum):
    """How a concept was mapped to MeSH, or why it was not. The value is the report's words for it."""

    BY_ID = "by identifier"
    BY_NAME = "by name"
    OUTSIDE_MESH = "a variant, a cell line or another type that MeSH does not have"
    NO_DESCRIPTOR = "a gene or another concept that has no namesake in MeSH"
    UNKNOWN_ID = "an identifier that this vocabulary lacks (`majr vocab add` adds MeSH, genes and species)"
    UMLS = "a UMLS identifier, which majr cannot look up (add a column of names or of MeSH ids)"
    BARE_NUMBER = "a bare number, with no type to say that it is a gene's or a species'"
    UNKNOWN_NAME = "no identifier, and a name that is not a MeSH term for its type"

    @property
    def is_mapped(self) -> bool:
        return self in (MappingOutcome.BY_ID, MappingOutcome.BY_NAME)


def map_concept(
    identifier: str, names: Sequence[str], kind: Kind | None, vocabulary: Vocabulary
) -> tuple[Concept, MappingOutcome]:
    """Return the concept with this id, or else with one of these names. One that is not found has no headings."""
    known = vocabulary.concepts.get(identifier) or vocabulary.concepts.get(species_of(identifier))
    if known and (concept := in_mesh(known, vocabulary)).headings:
        return concept, MappingOutcome.BY_ID
    for name in sorted(names, key=lambda name: len(name) <= _ABBREVIATION_LENGTH):
        if known:
            # The id says which gene it is, so its words must not lead to another, as MHC would to Myosin Heavy Chains.
            is_clear = len(name) > _ABBREVIATION_LENGTH or known in vocabulary.named(name)
            named = named_in_mesh(name, known.kind, vocabulary) if is_clear else None
        else:
            named = _named(name, kind or _kind_by_prefix(identifier), vocabulary)
        if named and named.headings:
            return named, MappingOutcome.BY_NAME
        if named and not identifier:
            return named, MappingOutcome.NO_DESCRIPTOR
    if known:
        return known, MappingOutcome.NO_DESCRIPTOR
    name = names[0] if names else identifier
    return Concept(identifier or f"name:{name.casefold()}", name), _cause(identifier)


def _named(name: str, kind: Kind | None, vocabulary: Vocabulary) -> Concept | None:
    """Return the concept of a name. With no type to say otherwise, CAT is a gene's symbol and Cat is an animal."""
    terms = vocabulary.all_terms.get(term_key(name)) or ()
    spelled = [(vocabulary[term.concept], term.standing) for term in terms if term.text == name]
    genes = [concept for concept, standing in spelled if concept.kind == Kind.GENE and standing == Standing.NAME]
    is_symbol = not name[1:].islower() and not any(concept.headings for concept, _ in spelled)
    if genes and (kind == Kind.GENE or (kind is None and is_symbol)):
        product = in_mesh(genes[0], vocabulary)
        return product if product.headings else named_in_mesh(name, Kind.GENE, vocabulary) or product
    found = named_in_mesh(name, kind, vocabulary)
    return found and in_mesh(found, vocabulary)


def _kind_by_prefix(identifier: str) -> Kind | None:
    return {"NCBIGene": Kind.GENE, "NCBITaxon": Kind.ORGANISM}.get(identifier.partition(":")[0])


def _cause(identifier: str) -> MappingOutcome:
    if not identifier:
        return MappingOutcome.UNKNOWN_NAME
    if identifier.isdigit():
        return MappingOutcome.BARE_NUMBER
    return MappingOutcome.UMLS if UMLS_ID.fullmatch(identifier) else MappingOutcome.UNKNOWN_ID
