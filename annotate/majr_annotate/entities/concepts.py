"""The protein, compound, organism or disease that a term stands for."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from majr_annotate.entities.drug_names import is_ordinary_brand
from majr_annotate.entities.meanings import meanings
from majr_annotate.entities.organisms import COMMON_NAMES, is_organism
from majr_annotate.entities.symbols import is_name, latinised
from majr_annotate.entities.usage import CorpusUsage, MeaningCount
from majr_annotate.entities.wordings import rewordings
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing, Term
from majr_catalog.vocabulary.kinds import is_drug_class
from majr_catalog.vocabulary.matcher import STOP_WORDS, terms_spelled
from majr_catalog.vocabulary.species import model_organism
from majr_catalog.vocabulary.spelling import term_key

_CHEMICALLY_INDUCED = "C25"
_LITTLE_WORDS = STOP_WORDS | {"a", "an", "as", "at", "by", "in", "is", "of", "on", "or", "to"}
_MEDICAL = re.compile(r"(?:itis|sis|oma|ia|pathy|rrhea|lepsy|plasm|cancer|tumou?r)s?$")
# What sets a rare disease apart from the common one that it is named after.
_RARE = re.compile(r"\b(?:familial|hereditary|congenital|autosomal|linked|syndrome|\d+)\b", re.IGNORECASE)


class ConceptInventory:
    """A vocabulary's concepts other than genes, by their terms and by how a corpus uses those."""

    def __init__(self, vocabulary: Vocabulary, usage: CorpusUsage) -> None:
        self._vocabulary = vocabulary
        self._usage = usage
        self.reworded = lru_cache(1 << 14)(self._reworded)

    def meant(self, surface: str, key: str, terms: Sequence[Term]) -> tuple[Concept | None, str]:
        """Return the concept that words with this `usage_key` name, and the id of another that drugs cause, or "".

        One corpus is all about the harm that drugs do, so there "hepatitis" is drug-induced liver injury.
        """
        if settled := self._settled(key):
            return settled, ""
        used = self._usage.meaning(key, self._vocabulary)
        folded = term_key(surface)[:-1]
        listed = self._listed(surface, folded, terms)
        if listed and listed.kind == Kind.DISEASE and not in_mesh(listed.id):
            listed = self.reworded(folded) or listed
        elif not listed and not (used and used.refutes):
            listed = self.reworded(folded)
        if used is None or (listed and listed.kind == Kind.ORGANISM):
            return listed, ""
        is_mesh_term = listed and any(one.concept == listed.id and one.standing < Standing.BORROWED for one in terms)
        if used.holds and self._is_caused_by_drugs(used.concept) and not (listed and listed.id == used.concept):
            return listed, "" if listed and listed.kind and used.meant < 3 else used.concept
        return self._as_used(listed, used, surface, bool(is_mesh_term)), ""

    def _settled(self, key: str) -> Concept | None:
        name = meanings("mesh").get(key)
        concept = self._vocabulary.descriptor(name) if name else None
        return self._with_kind(concept) if concept else None

    def _as_used(self, listed: Concept | None, used: MeaningCount, surface: str, is_mesh_term: bool) -> Concept | None:
        """Let usage overrule the vocabulary, but not on the word of one article.

        Nor does it overrule MeSH's terms for diseases: corpora were annotated with older editions.
        """
        if listed and (is_drug_class(listed) or listed.is_protein):
            return listed
        if listed and listed.kind and used.refutes and listed.name.lower() != surface.lower():
            is_wrong = listed.kind == Kind.COMPOUND or (listed.kind == Kind.DISEASE and " " not in surface)
            return None if is_wrong else listed
        if not used.holds:
            return listed
        concept = replace(self._vocabulary[used.concept], kind=used.kind)
        if not listed or not in_mesh(listed.id) or (not listed.kind and listed.id == used.concept):
            return listed if used.meant == 1 and self._is_rarer(concept, surface) else concept
        is_settled = listed.name.lower() == surface.lower() or (is_mesh_term and listed.kind == Kind.DISEASE)
        return listed if used.meant == 1 or (is_settled and listed.kind) else concept

    def _is_caused_by_drugs(self, concept: str) -> bool:
        found = self._vocabulary[concept]
        is_harm = "induced" in found.name.lower() or found.name.startswith("Drug")
        return is_harm and any(tree.startswith(_CHEMICALLY_INDUCED) for tree in found.trees)

    def _is_rarer(self, concept: Concept, surface: str) -> bool:
        """Say whether a disease is a rare form of what the words name: "acute leukemia" is not the X-linked one."""
        if concept.kind != Kind.DISEASE or not is_name(surface):
            return False
        return not concept.is_descriptor and bool(_RARE.search(concept.name)) and not _RARE.search(surface)

    def _reworded(self, key: str) -> Concept | None:
        """Return the disease that folded words name in another wording. One article's usage is not carried over."""
        for other in rewordings(key.split()) if key else ():
            if (settled := self._settled(other)) and settled.kind == Kind.DISEASE:
                return settled
            used = self._usage.meaning(other, self._vocabulary)
            terms = () if used and used.refutes else self._vocabulary.terms.get(f"{other} ") or ()
            if not terms and not used:
                continue
            named = [self._vocabulary[term.concept] for term in terms if in_mesh(term.concept)]
            named = [one for one in named if one.kind == Kind.DISEASE and not self._is_rarer(one, other)]
            if named:
                return _broadest(named) if terms[0].standing == Standing.BORROWED else named[0]
            is_usual = used and used.holds and used.kind == Kind.DISEASE and used.meant > 1
            if used and is_usual and not self._is_caused_by_drugs(used.concept):
                return self._vocabulary[used.concept]
        return None

    def _listed(self, surface: str, folded: str, terms: Sequence[Term]) -> Concept | None:
        """Return the best concept that has one of the terms. Its kind is None for a descriptor that is no entity."""
        if (name := COMMON_NAMES.get(folded)) and (not surface.isupper() or len(surface) > 4):
            terms = terms_spelled(name, self._vocabulary)
        if not terms:
            return None
        ranks: dict[tuple[int, ...], list[Concept]] = {}
        for term in terms:
            concept = self._vocabulary[term.concept]
            if concept.kind != Kind.GENE and not self._is_ordinary(surface, term, concept):
                is_taxon = concept.id.startswith("NCBITaxon:")
                is_other = term.text.casefold() != surface.casefold()
                # MeSH has some drugs, such as anakinra, only as terms of the body's own protein.
                is_drug = concept.id.startswith("DrugBank:") and self._all_proteins(terms)
                source = (not is_taxon, not is_drug, not concept.is_descriptor, not in_mesh(concept.id))
                ranks.setdefault((*source, is_other, term.standing, concept.kind is None), []).append(concept)
        if not ranks:
            descriptors = (self._vocabulary[term.concept] for term in terms)
            return next((replace(one, kind=None) for one in descriptors if one.is_descriptor), None)
        tied = ranks[rank := min(ranks)]
        best = self._with_kind(_broadest(tied) if rank[-2] == Standing.BORROWED else tied[0])
        return best if best.kind or best.is_descriptor else None

    def _all_proteins(self, terms: Sequence[Term]) -> bool:
        return all(self._vocabulary[term.concept].kind == Kind.PROTEIN for term in terms if in_mesh(term.concept))

    def _with_kind(self, concept: Concept) -> Concept:
        return replace(concept, kind=Kind.ORGANISM) if is_organism(concept, self._vocabulary) else concept

    def _is_ordinary(self, surface: str, term: Term, concept: Concept) -> bool:
        """Say whether a trade name, a genus or a code is spelled like everyday words: Advance, Lead, "at 10".

        An acronym that is spelled like an organism counts too: FOX. Old titles in capitals keep their RAT and MICE.
        """
        word, words = surface.lower(), self._usage.words
        if concept.kind == Kind.COMPOUND and is_ordinary_brand(term):
            return True
        if word in self._usage.verbs or word.removesuffix("s") in self._usage.verbs:
            return concept.kind != Kind.DISEASE or term.standing == Standing.BORROWED
        if word in words and (
            concept.id.startswith("CHEBI:")
            or (term.standing == Standing.BORROWED and concept.kind == Kind.DISEASE and not _MEDICAL.search(word))
        ):
            return True
        if surface.isupper() and len(surface) <= 4 and term.text.istitle() and is_organism(concept, self._vocabulary):
            return not model_organism(concept.id)
        if concept.is_descriptor or concept.kind == Kind.ORGANISM:
            return False
        parts = word.replace("-", " ").split()
        if len(parts) > 1 and parts[0] in _LITTLE_WORDS:
            # THE syndrome is trichohepatoenteric.
            return True
        if len(parts) > 1 and words.issuperset(parts):
            is_brand = concept.kind == Kind.COMPOUND and term.text.istitle()
            return is_brand or (term.standing == Standing.BORROWED and self._is_rarer(concept, surface))
        if term.text != term.text.lower() and not is_name(term.text.replace(" ", "")):
            return latinised(surface) != latinised(term.text) or surface.islower() or len(latinised(surface)) < 4
        return word in words and term.standing != Standing.NAME and not term.text.islower()


def in_mesh(concept_id: str) -> bool:
    return ":" not in concept_id


def _broadest(concepts: Sequence[Concept]) -> Concept:
    """Return the first of equally good concepts, or the one above it: "liver cancer" is not only a carcinoma."""
    return next((one for one in concepts[1:] if one.id in concepts[0].ancestors), concepts[0])
