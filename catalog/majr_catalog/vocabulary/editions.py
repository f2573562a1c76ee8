"""How NLM's own MeSH records take the place of the starter's."""

from collections.abc import Collection

from msgspec.structs import replace

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept, Standing, Term, is_mesh_id, with_parents
from majr_catalog.vocabulary.draft import Draft
from majr_catalog.vocabulary.kinds import supplementary_concept
from majr_catalog.vocabulary.qualifiers import OWN_QUALIFIERS, MeshQualifier
from majr_catalog.vocabulary.tree import Tree

# A file with this share of the starter's number of records is a whole edition. A smaller one is an excerpt.
WHOLE = 0.8


def add_qualifiers(draft: Draft, qualifiers: list[MeshQualifier]) -> None:
    if len(qualifiers) >= WHOLE * len(OWN_QUALIFIERS):
        draft.qualifiers = qualifiers
    elif qualifiers:
        # An excerpt lacks most of the tree, so a known qualifier keeps its places.
        known = {one.id: one for one in draft.qualifiers}
        for one in qualifiers:
            old = known.get(one.id, one)
            known[one.id] = MeshQualifier(one.id, one.name, one.abbreviation or old.abbreviation, old.above)
        draft.qualifiers = list(known.values())


def add_record(draft: Draft, record: Concept, terms: list[Term], taxon: str) -> None:
    """Replace a MeSH record. NLM moves entry terms between records, so its earlier ones go. Other makers' stay."""
    old = draft.concept(record.id)
    if not record.is_descriptor:
        record = _as_supplement(draft, record, is_drug=bool(old and old.is_protein))
    if old and (old.headings, old.trees, old.name) == (record.headings, record.trees, record.name):
        record = replace(record, kind=old.kind, is_protein=old.is_protein)
    if old:
        # Where NLM gives actions, they take the place of ChEBI's roles.
        record = with_parents(record, (one for one in old.parents if not (record.actions and is_mesh_id(one))))
    draft.put(record, [*terms, *(term for term in draft.terms(record.id) if term.standing > Standing.SYNONYM)])
    organisms = _organisms_of(draft, old) if old else []
    if taxon and not organisms:
        if not draft.concept(taxon):
            draft.put(Concept(taxon, record.name, Kind.ORGANISM, record.headings), [])
        organisms = [taxon]
    for organism in organisms:
        draft.extend(organism, terms)


def finish_edition(draft: Draft, records: Collection[str]) -> None:
    """Drop what a whole edition lacks, and put right what depends on the descriptors."""
    _drop_absent(draft, records, "C")
    if absent := _drop_absent(draft, records, "D"):
        for prefix in ("C", "NCBITaxon:"):
            for concept in map(draft.concept, draft.base.concepts.keys(prefix)):
                if concept and not absent.isdisjoint(concept.headings):
                    draft.concepts[concept.id] = _under_known_headings(draft, concept)
    if added := [ui for ui in records if ui.startswith("D")]:
        # The added come last, so that a tree number which has changed hands is theirs.
        owners = [*sorted(set(draft.tree.owners.values()).difference(added)), *added]
        descriptors = [descriptor for descriptor in map(draft.concept, owners) if descriptor]
        draft.tree = Tree({number: descriptor.id for descriptor in descriptors for number in descriptor.trees})
        for descriptor in descriptors:
            ancestors = draft.tree.ancestors(descriptor.id, descriptor.trees)
            if ancestors != descriptor.ancestors:
                draft.concepts[descriptor.id] = replace(descriptor, ancestors=ancestors)


def _organisms_of(draft: Draft, record: Concept) -> list[str]:
    """Return the taxa that a descriptor stands for in the starter, since NLM's file may not say."""
    named = draft.base.named(record.name) if any(number.startswith("B") for number in record.trees) else []
    return [one.id for one in named if one.id.startswith("NCBITaxon:") and one.headings == (record.id,)]


def _as_supplement(draft: Draft, record: Concept, is_drug: bool) -> Concept:
    headings = [heading for heading in map(draft.concept, record.headings) if heading]
    return supplementary_concept(record.id, record.name, headings, record.actions, is_drug)


def _under_known_headings(draft: Draft, concept: Concept) -> Concept:
    known = _as_supplement(draft, concept, concept.is_protein)
    return replace(concept, kind=concept.kind or known.kind, headings=known.headings)


def _drop_absent(draft: Draft, records: Collection[str], letter: str) -> set[str]:
    given = {ui for ui in records if ui.startswith(letter)}
    known = set(filter(str.isalnum, draft.base.concepts.keys(letter))) if given else set()
    absent = known - given if len(given) >= WHOLE * len(known) else set()
    for ui in absent:
        draft.drop(ui)
    return absent
