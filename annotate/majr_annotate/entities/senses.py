"""What some words can mean, before the article that they stand in is considered."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from majr_annotate.entities.concepts import ConceptInventory
from majr_annotate.entities.contexts import (
    ADVERSE_REACTION,
    CONTEXTS,
    DRUG_HARM,
    IN_MITOCHONDRIA,
    NOT_MITOCHONDRIAL,
    naming,
)
from majr_annotate.entities.exceptions import NOT_ENTITIES, TOO_GENERAL
from majr_annotate.entities.formulas import formula_name
from majr_annotate.entities.gene_usage import is_believed, trust_in_usage
from majr_annotate.entities.genes import GeneInventory
from majr_annotate.entities.meanings import meanings
from majr_annotate.entities.organisms import COMMON_NAMES
from majr_annotate.entities.short_forms import ShortForms
from majr_annotate.entities.spans import NO_ENTITY, Sense
from majr_annotate.entities.symbols import Trust, is_name, with_greek
from majr_annotate.entities.usage import CorpusUsage, usage_key
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Term
from majr_catalog.vocabulary.kinds import is_drug_class
from majr_catalog.vocabulary.matcher import terms_spelled
from majr_catalog.vocabulary.spelling import term_key

# A short form that is not defined takes its usual meaning if that has this share of all definitions, in percent.
# Below the second share, the article must also have a word of that meaning.
_USUAL, _CERTAIN = 60, 80
# Human, recombinant human or phosphorylated.
_PREFIX = re.compile(r"(?:h|rh|p)(?=[A-Z][A-Za-z]{2})")
_CYCLOOXYGENASE = re.compile(r"cox-?\d", re.IGNORECASE)


_RULED_OUT = Sense()


class SenseInventory:
    """The senses of words, by a vocabulary and by how a corpus uses its terms."""

    def __init__(self, vocabulary: Vocabulary, usage: CorpusUsage) -> None:
        self.vocabulary = vocabulary
        self.usage = usage
        self.genes = GeneInventory(vocabulary, usage)
        self.concepts = ConceptInventory(vocabulary, usage)
        self._short_forms = ShortForms(self.genes, usage)
        self._ruled_out = NOT_ENTITIES | {key.rstrip() for key in vocabulary.stopped}
        self._in_tables = {*usage.entities, *usage.genes, *meanings("mesh"), *meanings("gene"), *COMMON_NAMES}
        # Each is full after a few thousand abstracts, so that a worker stops growing early.
        self._listed = lru_cache(1 << 14)(self._look_up)
        self.read = lru_cache(1 << 15)(self._read)
        self.defined = lru_cache(1 << 12)(self._defined)

    def _read(self, surface: str) -> Sense | None:
        """Return the entities that words name if the article does not define them."""
        if (
            surface.endswith(" protein")
            and not is_name(symbol := surface.removesuffix(" protein"))
            and any(map(str.isdigit, symbol))
            and self.read(symbol)
        ):
            return None
        sense = self._listed(surface)
        if sense is _RULED_OUT:
            return None if surface.isalpha() else sense
        if not (sense and (sense.genes or sense.is_own)) and not (surface.isalpha() and surface.islower()):
            sense = self._in_other_spelling(surface) or sense
        usual = self.usage.long_forms.get(surface) or self.usage.long_forms.get(surface.removesuffix("s"))
        if usual and len(surface) > 2 and not (sense and (sense.is_own or _is_settled(surface))):
            sense = self._as_usually_defined(surface, sense, *usual)
        return sense if sense and (sense.concept or sense.genes) else None

    def may_have_sense(self, symbol: str) -> bool:
        """Say whether a symbol that no list has is worth reading: as a usual short form, a formula or with a prefix."""
        short_forms = self.usage.long_forms
        return (
            symbol in short_forms or symbol[:-1] in short_forms or bool(_PREFIX.match(symbol) or formula_name(symbol))
        )

    def official(self, symbol: str) -> Sense | None:
        """Return the gene that has this official symbol in humans, with its orthologues."""
        gene = self.genes.with_symbol(symbol) if symbol.isupper() and len(symbol) > 2 else ""
        return Sense(genes=self.genes.orthologues(gene)) if gene else None

    def _in_other_spelling(self, surface: str) -> Sense | None:
        """Return the gene of "TGF-b1", which has lost a Greek letter, or of "hOGG1", which has a prefix."""
        if prefix := _PREFIX.match(surface):
            sense = self.read(surface[prefix.end() :])
            return sense if sense and self.genes.is_well_known(sense.genes) else None
        greek = surface if surface.isalpha() else with_greek(surface)
        return sense if greek != surface and (sense := self.read(greek)) and sense.genes else None

    def _as_usually_defined(self, short: str, listed: Sense | None, long_form: str, share: int) -> Sense | None:
        meaning = self.defined(short, long_form)
        if listed and (meaning.concept, meaning.genes) == (listed.concept, listed.genes):
            return meaning
        is_used_gene = (used := self.usage.genes.get(usage_key(short))) is not None and used.holds
        if share >= _USUAL and (meaning.genes or meaning.kind or not is_used_gene):
            is_certain = share >= _CERTAIN or meaning.genes or (listed and listed.concept == meaning.concept)
            if not (meaning.concept or meaning.genes) and (gene := self.official(short)):
                return replace(gene, trust=Trust.DOUBTFUL)
            return meaning if is_certain else replace(meaning, context=naming(long_form), otherwise=None)
        if listed and listed.genes:
            return Sense(genes=listed.genes, trust=Trust.LIKELY if meaning.genes or is_used_gene else Trust.DOUBTFUL)
        return None

    def _defined(self, short: str, long_form: str) -> Sense:
        """Return the meaning of a short form that stands for `long_form`."""
        long = self._listed(long_form)
        if long and not long.genes and (long.kind != Kind.PROTEIN or usage_key(long_form) in meanings("mesh")):
            return long
        return self._short_forms.reconcile(short, self._listed(short), long_form, long)

    def _look_up(self, surface: str) -> Sense | None:
        """Return the words' listed sense: None if nothing lists them, and `NO_ENTITY` if they are something else."""
        terms = terms_spelled(surface, self.vocabulary)
        usual = self._usual(surface, terms)
        if not [term for term in terms if term.is_own]:
            return usual
        named = ((term.text, self.vocabulary[term.concept]) for term in terms if term.is_own)
        # In another letter case, a gene's symbol may be an everyday word.
        own = [concept for text, concept in named if concept.kind and (concept.kind != Kind.GENE or text == surface)]
        if not own:
            return usual
        if own[0].kind != Kind.GENE:
            return Sense(own[0].kind, own[0].id, is_own=True)
        genes = {one.taxon: (one.id,) for one in reversed(own) if one.kind == Kind.GENE}
        return Sense(genes={**(usual or NO_ENTITY).genes, **genes}, is_own=True)

    def _usual(self, surface: str, terms: Sequence[Term]) -> Sense | None:
        if (folded := term_key(surface)[:-1]) in self._ruled_out:
            return _RULED_OUT
        if surface[:1].isupper() and (compound := self.concepts.of_formula(surface)):
            return Sense(Kind.COMPOUND, compound.id)
        key = usage_key(surface)
        # Most long forms are no term, and most terms are headings such as Prevalence. Neither needs more thought.
        if key not in self._in_tables and folded not in COMMON_NAMES:
            if not terms and not is_name(surface):
                return self._with_genes(surface, key, None) if " " in folded else None
            if not terms and not self.concepts.reworded(folded):
                return None
            if is_name(surface) and self._are_other_headings(terms):
                return NO_ENTITY
        sense = self._other_than_gene(surface, key, terms)
        if sense and sense.concept and self.vocabulary.name(sense.concept) in TOO_GENERAL:
            return NO_ENTITY
        if sense and key in CONTEXTS:
            sense = replace(sense, context=CONTEXTS[key], otherwise=None)
        if key in meanings("gene") and (gene := self.genes.with_symbol(meanings("gene")[key])):
            return self._settled_gene(surface, gene, sense or NO_ENTITY)
        return sense if key in meanings("mesh") else self._with_genes(surface, key, sense)

    def _are_other_headings(self, terms: Sequence[Term]) -> bool:
        for term in terms:
            concept = self.vocabulary[term.concept]
            if concept.kind or not concept.trees or concept.trees[0][0] == "B":
                return False
        return bool(terms)

    def _other_than_gene(self, surface: str, key: str, terms: Sequence[Term]) -> Sense | None:
        meant, after_drugs = self.concepts.meant(surface, key, terms)
        sense = NO_ENTITY if meant else None
        if meant and meant.kind:
            sense = Sense(meant.kind, meant.id, is_class=is_drug_class(meant))
        if not after_drugs:
            return sense
        if key == "toxicity":
            return Sense(Kind.DISEASE, after_drugs, context=ADVERSE_REACTION)
        return Sense(Kind.DISEASE, after_drugs, context=None if "toxic" in key else DRUG_HARM, otherwise=sense)

    def _settled_gene(self, surface: str, gene: str, sense: Sense) -> Sense:
        sense = Sense(sense.kind, sense.concept) if sense.kind == Kind.PROTEIN else NO_ENTITY
        sense = replace(sense, genes=self.genes.named(surface)[0] | self.genes.orthologues(gene))
        if not _CYCLOOXYGENASE.fullmatch(surface):
            return sense
        subunit = self.genes.with_symbol(IN_MITOCHONDRIA[self.vocabulary.name(gene)])
        otherwise = Sense(genes={**sense.genes, **self.genes.orthologues(subunit)}) if subunit else None
        return replace(sense, context=NOT_MITOCHONDRIAL, otherwise=otherwise)

    def _with_genes(self, surface: str, key: str, other: Sense | None) -> Sense | None:
        """Add the genes that the words name to their `other` sense, unless that is clearly the one meant."""
        sense = other or NO_ENTITY
        if sense.kind == Kind.COMPOUND and is_name(surface):
            return sense
        protein = sense.concept if sense.kind == Kind.PROTEIN else ""
        if not (protein or key in self.usage.genes or self.genes.may_name(surface)):
            return other
        genes, trust = self.genes.named(surface, protein)
        as_entity, as_gene = self.usage.meaning(key, self.vocabulary), self.usage.gene(key, self.vocabulary)
        uses = as_entity.meant if as_entity and as_entity.holds else 0
        if as_gene and as_gene.meant >= uses and is_believed(as_gene, genes, sense.concept, key, self.usage):
            trust = trust_in_usage(surface, as_gene, self.usage)
            genes |= self.genes.orthologues(as_gene.concept)
            return replace(sense, genes=genes, trust=trust) if trust < Trust.NEVER else other
        if not genes or (as_gene and as_gene.refutes):
            return other
        if trust == Trust.LIKELY and surface in self.usage.acronyms:
            trust = Trust.DOUBTFUL
        if sense.kind in (None, Kind.PROTEIN) or not (uses or is_name(surface)):
            return replace(sense, genes=genes, trust=trust)
        return replace(sense, genes=genes, trust=Trust.DOUBTFUL) if surface.isupper() else sense


def _is_settled(surface: str) -> bool:
    return (key := usage_key(surface)) in meanings("gene") or key in meanings("mesh")
