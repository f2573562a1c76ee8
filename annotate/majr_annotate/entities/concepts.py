"""The protein, compound, organism or disease that a term stands for."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from majr_annotate.entities.drug_names import is_ordinary_brand
from majr_annotate.entities.formulas import formula_name, other_spelling
from majr_annotate.entities.meanings import meanings
from majr_annotate.entities.organisms import COMMON_NAMES, is_organism
from majr_annotate.entities.signatures import DiseaseWordings
from majr_annotate.entities.symbols import is_name, latinised
from majr_annotate.entities.usage import CorpusUsage, MeaningCount
from majr_annotate.entities.wordings import is_alike, nouns_for
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing, Term, is_mesh_id
from majr_catalog.vocabulary.kinds import is_drug_class
from majr_catalog.vocabulary.matcher import STOP_WORDS, terms_spelled
from majr_catalog.vocabulary.species import model_organism
from majr_catalog.vocabulary.spelling import term_key

# How an adjective, an anion or a drug's name ends if it has another wording.
REWORDED_ENDINGS = ("ic", "sive", "atous", "ate", "ine")
_CHEMICALLY_INDUCED = "C25"
_DRUG_ALLERGY = "D004342"
_LITTLE_WORDS = STOP_WORDS | {"a", "an", "as", "at", "by", "in", "is", "of", "on", "or", "to"}
_MEDICAL = re.compile(r"(?:itis|sis|oma|ia|pathy|rrhea|lepsy|plasm|cancer|tumou?r)s?$")
# What sets a rare disease apart from the common one that it is named after.
_RARE = re.compile(r"\b(?:familial|hereditary|congenital|autosomal|linked|syndrome|\d+)\b", re.IGNORECASE)


class ConceptInventory:
    """A vocabulary's concepts other than genes, by their terms and by how a corpus uses those."""

    def __init__(self, vocabulary: Vocabulary, usage: CorpusUsage) -> None:
        self._vocabulary = vocabulary
        self._usage = usage
        usual = {key: one.concept for key, one in usage.entities.items() if " " in key and self._is_usual(key)}
        self.wordings = DiseaseWordings(meanings("mesh"), usual)

    def meant(self, surface: str, key: str, terms: Sequence[Term]) -> tuple[Concept | None, str]:
        """Return the concept that words with this `usage_key` name, and the id of another that drugs cause, or "".

        One corpus is all about the harm that drugs do, so there "hepatitis" is drug-induced liver injury.
        """
        if settled := self._settled(key):
            return settled, ""
        used = self._usage.meaning(key, self._vocabulary)
        folded = term_key(surface)[:-1]
        listed = self._listed(surface, folded, terms)
        if listed and listed.kind in (Kind.DISEASE, Kind.COMPOUND) and not is_mesh_id(listed.id):
            listed = self._in_mesh_too(listed, folded) or listed
        elif not listed and is_name(surface) and not (used and used.refutes):
            listed = self.reworded(folded)
        if used is None or (listed and listed.kind == Kind.ORGANISM):
            return listed, ""
        is_mesh_term = listed and any(one.concept == listed.id and one.standing < Standing.BORROWED for one in terms)
        if used.holds and self._is_caused_by_drugs(used.concept) and not (listed and listed.id == used.concept):
            # Most allergies are not to drugs, so `causes.py` wants the article to say so.
            is_doubtful = used.concept == _DRUG_ALLERGY or (listed and listed.kind and used.meant < 3)
            return listed, "" if is_doubtful else used.concept
        return self._as_used(listed, used, surface, bool(is_mesh_term)), ""

    def _in_mesh_too(self, concept: Concept, key: str) -> Concept | None:
        """Return MeSH's record for another vocabulary's concept, if a term that it has here is the same name reworded.

        MeSH's other terms often name narrower things: MERS is not all coronavirus infections.
        """
        other = self.reworded(key)
        if not other or other.kind != concept.kind:
            return None
        terms = (term_key(term.text).split() for term in self._vocabulary.spellings.get(other.id) or ())
        return other if " " not in key or any(is_alike(key.split(), words) for words in terms) else None

    def of_formula(self, surface: str) -> Concept | None:
        """Return the compound that a formula such as "CaCl2" stands for. MeSH's own term for it comes first."""
        if not (name := formula_name(surface)):
            return None
        return (self._compound(surface) if len(surface) > 4 else None) or self._compound(name)

    def _compound(self, name: str) -> Concept | None:
        """Return the compound that has this as a name of MeSH's own."""
        terms = self._vocabulary.terms.get(term_key(name)) or ()
        named = (self._vocabulary[term.concept] for term in terms if term.standing < Standing.BORROWED)
        return next((one for one in named if one.kind == Kind.COMPOUND and is_mesh_id(one.id)), None)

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
        if not listed or not is_mesh_id(listed.id) or (not listed.kind and listed.id == used.concept):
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

    def reworded(self, key: str) -> Concept | None:
        """Return the disease or the compound that folded words name in another wording."""
        if " " not in key:
            if (name := other_spelling(key)) and key not in self._usage.verbs:
                return self._compound(name)
            return next(filter(None, map(self._disease, nouns_for(key))), None)
        for meaning in self.wordings.meanings(key.split()):
            concept = self._vocabulary.concepts.get(meaning) or self._vocabulary.descriptor(meaning)
            if concept and concept.kind == Kind.DISEASE:
                return concept
        return None

    def _disease(self, noun: str) -> Concept | None:
        if (settled := self._settled(noun)) and settled.kind == Kind.DISEASE:
            return settled
        used = self._usage.meaning(noun, self._vocabulary)
        terms = () if used and used.refutes else self._vocabulary.terms.get(f"{noun} ") or ()
        named = [self._vocabulary[term.concept] for term in terms if is_mesh_id(term.concept)]
        named = [one for one in named if one.kind == Kind.DISEASE and not self._is_rarer(one, noun)]
        if named:
            return _broadest(named) if terms[0].standing == Standing.BORROWED else named[0]
        return self._vocabulary[used.concept] if used and self._is_usual(noun) else None

    def _is_usual(self, key: str) -> bool:
        """Say whether usage holds for a disease's other wordings too. That of one article is not carried over."""
        used = self._usage.entities[key]
        if used.kind != Kind.DISEASE or used.meant < 2 or not used.holds:
            return False
        return bool(self._vocabulary.concepts.get(used.concept)) and not self._is_caused_by_drugs(used.concept)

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
                source = (not is_taxon, not is_drug, not concept.is_descriptor, not is_mesh_id(concept.id))
                ranks.setdefault((*source, is_other, term.standing, concept.kind is None), []).append(concept)
        if not ranks:
            descriptors = (self._vocabulary[term.concept] for term in terms)
            return next((replace(one, kind=None) for one in descriptors if one.is_descriptor), None)
        tied = ranks[rank := min(ranks)]
        best = self._with_kind(_broadest(tied) if rank[-2] == Standing.BORROWED else tied[0])
        return best if best.kind or best.is_descriptor else None

    def _all_proteins(self, terms: Sequence[Term]) -> bool:
        return all(self._vocabulary[term.concept].kind == Kind.PROTEIN for term in terms if is_mesh_id(term.concept))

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


def _broadest(concepts: Sequence[Concept]) -> Concept:
    """Return the first of equally good concepts, or the one above it: "liver cancer" is not only a carcinoma."""
    return next((one for one in concepts[1:] if one.id in concepts[0].ancestors), concepts[0])
