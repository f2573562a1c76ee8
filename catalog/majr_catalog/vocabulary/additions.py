"""How the concepts of added files join those of a base vocabulary."""

import logging
import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary import editions
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, Concept, Standing, Term
from majr_catalog.vocabulary.draft import Draft
from majr_catalog.vocabulary.hierarchy import ontology_parents
from majr_catalog.vocabulary.lexicon import MAX_TERMS, Lexicon
from majr_catalog.vocabulary.lineage import place_taxa
from majr_catalog.vocabulary.species import model_organism, species_of
from majr_catalog.vocabulary.spelling import term_key

log = logging.getLogger("majr")


def compile_additions(base: Vocabulary, lexicons: Iterable[Lexicon], folder: Path, beside: Path) -> None:
    """Write a vocabulary into `folder`, which is to be opened from within the folder `beside`."""
    draft = Draft(base)
    terms = 0
    for lexicon in lexicons:
        terms += len(lexicon.terms)
        if terms > MAX_TERMS:
            raise InputError(
                f"The added files would have more than {MAX_TERMS:,} terms together, which is the limit. "
                "Take one out with `majr vocab remove`."
            )
        _add(draft, lexicon)
    for taxon in sorted(draft.gene_taxa()):
        _name_species(draft, taxon)
    place_taxa(draft)
    draft.write(folder, os.path.relpath(base.folder, beside))


def _add(draft: Draft, lexicon: Lexicon) -> None:
    draft.species.update(lexicon.species)
    draft.lineage = max(draft.lineage, lexicon.lineage, key=len)
    draft.stopped.update(filter(None, map(term_key, lexicon.stopped)))
    editions.add_qualifiers(draft, lexicon.qualifiers)
    if lexicon.own:
        _add_own(draft, lexicon)
        return
    by_concept: dict[str, list[Term]] = defaultdict(list)
    for term in lexicon.terms:
        by_concept[term.concept].append(term)
    strains = []
    # The concept that each class of an ontology has become.
    classes: dict[str, str] = {}
    for concept in lexicon.concepts.values():
        terms = by_concept.pop(concept.id, [])
        if concept.id.isalnum():
            editions.add_record(draft, concept, terms, lexicon.organisms.get(concept.id, ""))
        elif concept.kind == Kind.ORGANISM and _species(draft, concept.id) != concept.id:
            strains.append((concept, terms))
        elif concept.id in lexicon.in_mesh:
            classes[concept.id] = _add_class(draft, concept, terms, lexicon.in_mesh[concept.id])
        else:
            if lexicon.ontology:
                classes[concept.id] = concept.id
            _add_concept(draft, concept, terms)
    for strain, terms in strains:
        species = _species(draft, strain.id)
        if draft.concept(species) and not draft.concept(strain.id):
            draft.extend(species, _as(Standing.SYNONYM, terms))
        else:
            _add_concept(draft, strain, terms)
    known = {one: concept for one, concept in classes.items() if draft.concept(concept)}
    for concept_id, parents in ontology_parents(lexicon.ontology, known).items():
        draft.place(concept_id, parents)
    for old, new in lexicon.successors.items():
        _succeed(draft, old, new)
    editions.finish_edition(draft, list(filter(str.isalnum, lexicon.concepts)))


def _add_own(draft: Draft, lexicon: Lexicon) -> None:
    """Add a user's own table. A known concept keeps its name, and takes the kind that the user gives it."""
    for concept in lexicon.concepts.values():
        if known := draft.concept(concept.id):
            taxon = known.taxon or (concept.taxon if concept.kind == Kind.GENE else "")
            draft.concepts[concept.id] = replace(known, kind=concept.kind, taxon=taxon)
        elif not concept.id.isalnum():
            draft.put(_with_species(draft, concept), [])
    for term in lexicon.terms:
        draft.extend(term.concept, [replace(term, is_own=True)])


def _add_class(draft: Draft, concept: Concept, terms: list[Term], mesh_id: str) -> str:
    """Add an ontology's class, or lend its terms to the MeSH record that it refers to or shares a name with.

    Return the id that it has then.
    """
    record = draft.concept(mesh_id) if mesh_id else None
    if not record and concept.kind and not draft.concept(concept.id):
        record = _mesh_namesake(draft, concept)
    if record:
        draft.extend(record.id, _as(Standing.BORROWED, terms))
    elif concept.kind:
        _add_concept(draft, concept, terms)
    return (record or concept).id


def _mesh_namesake(draft: Draft, concept: Concept) -> Concept | None:
    name = concept.name.casefold()
    for term in draft.base.all_terms.get(term_key(name)) or ():
        record = draft.concept(term.concept) if term.concept.isalnum() else None
        if record and record.kind == concept.kind and term.text.casefold() in (name, f"{name}s"):
            return record
    return None


def _add_concept(draft: Draft, concept: Concept, terms: list[Term]) -> None:
    """Add or replace a concept. Two makers know different terms for one concept, so the earlier terms stay."""
    old = draft.concept(concept.id)
    if concept.kind == Kind.ORGANISM:
        terms = [term for term in terms if " " in term.text or not _means_something_else(draft, term.text)]
        if old:
            draft.extend(old.id, _as(Standing.SYNONYM, terms))  # It keeps MeSH's name, such as Humans.
            return
    symbol, concept = concept.name, _with_species(draft, concept)
    draft.put(concept, [*terms, *_former(draft.terms(concept.id), concept)] if old else terms)
    draft.place(concept.id, old.parents if old else ())
    if concept.kind == Kind.GENE and concept.taxon != HUMAN and concept.taxon in draft.base.gene_taxa:
        for namesake in draft.base.named(symbol):
            if namesake.name == concept.name and not namesake.id.startswith("NCBIGene:"):
                _succeed(draft, namesake.id, concept.id)


def _means_something_else(draft: Draft, word: str) -> bool:
    """Say whether a word also names something that is no organism, as the name of many a genus does."""
    return not all(any(tree.startswith("B") for tree in one.trees) for one in draft.base.named(word))


def _species(draft: Draft, taxon: str) -> str:
    return species_of(taxon if model_organism(taxon) else draft.species.get(taxon, taxon))


def _with_species(draft: Draft, concept: Concept) -> Concept:
    """Give a concept its strain's species, which its name then shows unless it is human."""
    if not concept.taxon:
        return concept
    taxon = _species(draft, concept.taxon)
    if model := model_organism(taxon):
        label = model.label
    elif organism := draft.concept(taxon):
        label = organism.name
    else:
        label = taxon.replace("NCBITaxon:", "taxon ")
    return replace(concept, taxon=taxon, name=concept.name if taxon == HUMAN else f"{concept.name} ({label})")


def _succeed(draft: Draft, old: str, new: str) -> None:
    if (gene := draft.concept(old)) and (successor := draft.concept(new)) and gene.taxon == successor.taxon:
        draft.extend(new, _former(draft.terms(old), successor))
        draft.drop(old)


def _name_species(draft: Draft, taxon: str) -> None:
    """Make sure that a species has a name, since its genes are linked only where an article names it."""
    if draft.concept(taxon):
        return
    if model := model_organism(taxon):
        draft.put(Concept(taxon, model.name, Kind.ORGANISM), [Term(model.name, taxon, Standing.NAME)])
    else:
        log.warning("No organism has the id %s, so its genes cannot be linked. Add NCBI's taxdump.tar.gz.", taxon)


def _as(standing: Standing, terms: Iterable[Term]) -> list[Term]:
    return [replace(term, standing=standing) for term in terms]


def _former(terms: Iterable[Term], concept: Concept) -> list[Term]:
    """Return an earlier record's terms, whose name is no longer the concept's own."""
    standing = Standing.ALIAS if concept.kind == Kind.GENE else Standing.SYNONYM
    return [replace(term, standing=standing) if term.standing == Standing.NAME else term for term in terms]
