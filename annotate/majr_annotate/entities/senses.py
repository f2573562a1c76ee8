"""What some words can mean, before the article that they stand in is considered."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from majr_annotate.entities.exceptions import NOT_ENTITIES, TOO_GENERAL
from majr_annotate.entities.organisms import COMMON_NAMES, is_organism
from majr_annotate.entities.symbols import GENE_PRODUCT, Trust, is_name, latinised, trust_in
from majr_annotate.entities.usage import CorpusUsage, MeaningCount, usage_key
from majr_annotate.entities.wordings import rewordings
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE, RAT, Concept, Standing, Term
from majr_catalog.vocabulary.matcher import MIN_LETTERS, STOP_WORDS, terms_spelled
from majr_catalog.vocabulary.species import model_organism
from majr_catalog.vocabulary.spelling import term_key

# A short form that is not defined takes its usual meaning if that has this share of all definitions, in percent.
_USUAL = 60
_CHEMICALLY_INDUCED = "C25"

_UNTELLING = STOP_WORDS | {"gene", "protein", "receptor", "factor", "kinase"}
_NUMBERED_SYMBOL = re.compile(r"[A-Za-z-]{2,}\d")
_MEDICAL = re.compile(r"(?:itis|sis|oma|ia|pathy|rrhea|lepsy|plasm|cancer|tumou?r)s?$")
_MEMBER = re.compile(r"\d|\b[A-Z]{1,2}\b|alpha|beta|gamma|[α-ω]")

Genes = Mapping[str, tuple[str, ...]]


class Sense(msgspec.Struct, frozen=True, gc=False):
    """What some words can mean.

    `genes` has the candidates of each species, best first. `concept` is the meaning if none of them fits. With neither,
    the words are known to be something other than an entity. `without_drugs` takes the place of this sense in an
    article that is not about the harm that compounds do. One that `is_own` comes from the user's own table.
    """

    kind: Kind | None = None
    concept: str = ""
    genes: Genes = {}
    trust: Trust = Trust.SURE
    without_drugs: "Sense | None" = None
    is_own: bool = False


NO_ENTITY = Sense()
_UNLISTED = Sense()
_RULED_OUT = Sense()


class SenseInventory:
    """The senses of words, by a vocabulary and by how a corpus uses its terms."""

    def __init__(self, vocabulary: Vocabulary, usage: CorpusUsage) -> None:
        self.vocabulary = vocabulary
        self.usage = usage
        self._ruled_out = NOT_ENTITIES | {key.rstrip() for key in vocabulary.stopped}
        # Each is full after a few thousand abstracts, so that a worker stops growing early.
        self._listed = lru_cache(1 << 10)(self._look_up)
        self.read = lru_cache(1 << 15)(self._read)
        self.defined = lru_cache(1 << 12)(self._defined)
        self.reworded = lru_cache(1 << 14)(self._reworded)
        self._name_stems = lru_cache(1 << 11)(self._stems_of_names)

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
        if sense and sense.is_own:
            return sense
        usual = self.usage.long_forms.get(surface) or self.usage.long_forms.get(surface.removesuffix("s"))
        if usual and len(surface) > 2:
            long_form, share = usual
            meaning = self.defined(surface, long_form)
            if share >= _USUAL or (sense and (meaning.concept, meaning.genes) == (sense.concept, sense.genes)):
                sense = meaning
            elif sense and sense.genes:
                is_known = meaning.genes or usage_key(surface) in self.usage.genes
                sense = Sense(genes=sense.genes, trust=Trust.LIKELY if is_known else Trust.DOUBTFUL)
            else:
                sense = None
        return sense if sense and (sense.concept or sense.genes) else None

    def _defined(self, short: str, long_form: str) -> Sense:
        """Return the meaning of a short form that stands for `long_form`."""
        long = self._listed(long_form)
        if (
            long is NO_ENTITY
            or long is _RULED_OUT
            or (long and long.kind not in (None, Kind.PROTEIN) and not long.genes)
        ):
            return long
        listed = self._listed(short)
        if listed and listed.genes:
            genes = dict(listed.genes)
        else:
            genes, _ = self._genes(short, [*self._gene_terms(short, NO_ENTITY), *self._two_letter_genes(short)])
        if long and long.genes:
            agreed = {
                taxon: tuple(one for one in ids if one in genes.get(taxon, ())) or ids
                for taxon, ids in long.genes.items()
            }
            others = {one: agreed.get(one) or self._called(ids, short, long_form) or ids for one, ids in genes.items()}
            return replace(long, genes=others | agreed, trust=Trust.SURE)
        genes = {taxon: fitting for taxon, ids in genes.items() if (fitting := self._called(ids, short, long_form))}
        if long or genes:
            return replace(long or NO_ENTITY, genes=genes, trust=Trust.SURE)
        if listed and listed.concept and self._sounds_like(listed, long_form):
            return Sense(listed.kind, listed.concept)
        return NO_ENTITY

    def _called(self, genes: Sequence[str], short: str, long_form: str) -> tuple[str, ...]:
        """Return the gene whose name shares most of the long form's words.

        Fewer suffice if that sounds like a protein.
        """
        best = genes[0] if len(genes) == 1 else max(genes, key=lambda gene: self._share(gene, long_form))
        if _NUMBERED_SYMBOL.match(short) and any(
            GENE_PRODUCT.search(word) for word in long_form.split() if len(word) > 2
        ):
            return (best,)
        least = 0.5
        if GENE_PRODUCT.search(long_form):
            least = 0 if latinised(self.vocabulary.name(best).partition(" ")[0]) == latinised(short) else 0.3
        return (best,) if self._share(best, long_form) > least else ()

    def _share(self, concept: str, long_form: str) -> float:
        """Return the greatest share of the long form's words that one of the concept's names has."""
        words = _stems(long_form)
        shared = (len(words.intersection(name.split())) for name in self._name_stems(concept))
        return max(shared, default=0.1) / (len(words) or 1)

    def _stems_of_names(self, concept: str) -> list[str]:
        terms = self.vocabulary.spellings.get(concept) or ()
        return [" ".join(_stems(term.text)) for term in terms if is_name(term.text)]

    def _sounds_like(self, listed: Sense, long_form: str) -> bool:
        is_formula = any(len(word) > 8 and word not in self.usage.words for word in term_key(long_form).split())
        return (listed.kind == Kind.COMPOUND and is_formula) or self._share(listed.concept, long_form) >= 0.5

    def _look_up(self, surface: str) -> Sense | None:
        """Return the words' listed sense: None if nothing lists them, and `NO_ENTITY` if they are something else."""
        terms = terms_spelled(surface, self.vocabulary)
        usual = self._usual(surface, terms)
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
        folded = term_key(surface)
        if folded[:-1] in self._ruled_out:
            return _RULED_OUT
        key = usage_key(surface)
        as_entity, as_gene = self._usage_of(self.usage.entities, key), self._usage_of(self.usage.genes, key)
        sense = self._entity(surface, folded, terms)
        if not sense.concept and not any(self.vocabulary[term.concept].is_descriptor for term in terms):
            sense = (None if as_entity and as_entity.refutes else self.reworded(folded[:-1])) or _UNLISTED
        elif sense.kind == Kind.DISEASE and not in_mesh(sense.concept):
            sense = self.reworded(folded[:-1]) or sense
        sense = self._as_used(sense, as_entity, surface)
        if sense.concept and self.vocabulary.name(sense.concept) in TOO_GENERAL:
            return NO_ENTITY
        genes, trust = self._genes(surface, self._gene_terms(surface, sense))
        uses = as_entity.meant if as_entity and as_entity.holds else 0
        if as_gene and as_gene.holds and as_gene.meant >= max(uses, self._articles_needed(as_gene, genes, sense, key)):
            return replace(sense, genes=genes | self._with_orthologues(as_gene.concept))
        if HUMAN in genes:
            for taxon, (orthologue,) in self._with_orthologues(genes[HUMAN][0]).items():
                listed = genes.get(taxon, (orthologue,))
                genes[taxon] = tuple(sorted(listed, key=lambda gene: gene != orthologue))
        if genes and not (as_gene and as_gene.refutes):
            if sense.kind in (None, Kind.PROTEIN) or not (uses or is_name(surface)):
                return replace(sense, genes=genes, trust=trust)
            return replace(sense, genes=genes, trust=Trust.DOUBTFUL) if surface.isupper() else sense
        return None if sense is _UNLISTED else sense

    def _articles_needed(self, used: MeaningCount, listed: Genes, otherwise: Sense, key: str) -> int:
        """Return how many annotated articles must link a name to a gene for that to be believed.

        Annotators link a family's name to the member that one article is about, which says little of the next.
        """
        if used.concept in listed.get(HUMAN, ()):
            return 1
        return 3 if otherwise.concept else 2 if self.usage.words.issuperset(key.split()) else 1

    def _with_orthologues(self, gene: str) -> dict[str, tuple[str, ...]]:
        """Return a human gene, and the mouse and rat genes with its symbol."""
        terms = self.vocabulary.terms.get(term_key(self.vocabulary.name(gene))) or ()
        namesakes = (self.vocabulary[term.concept] for term in terms if term.standing == Standing.NAME)
        return {one.taxon: (one.id,) for one in namesakes if one.taxon in (MOUSE, RAT)} | {HUMAN: (gene,)}

    def _as_used(self, listed: Sense, used: MeaningCount | None, surface: str) -> Sense:
        """Let usage overrule the vocabulary, but not on the word of one article, nor on a descriptor's own name."""
        if used is None or listed.kind == Kind.ORGANISM:
            return listed
        is_own_name = in_mesh(listed.concept) and self.vocabulary.name(listed.concept).lower() == surface.lower()
        if used.refutes and not is_own_name:
            is_wrong = listed.kind == Kind.COMPOUND or (listed.kind == Kind.DISEASE and " " not in surface)
            return _UNLISTED if is_wrong else listed
        if not used.holds or (used.meant == 1 and listed is not _UNLISTED and in_mesh(listed.concept)):
            return listed
        # One corpus is all about the harm that drugs do, so there "hepatitis" is drug-induced liver injury.
        if any(tree.startswith(_CHEMICALLY_INDUCED) for tree in self.vocabulary[used.concept].trees):
            return Sense(used.kind, used.concept, without_drugs=listed)
        return listed if is_own_name and used.concept != listed.concept else Sense(used.kind, used.concept)

    def _usage_of(self, usages: Mapping[str, MeaningCount], key: str) -> MeaningCount | None:
        used = usages.get(key)
        if used and len(key) <= 2 and used.meant < 2:
            return None
        return used if used and (not used.holds or self.vocabulary.concepts.get(used.concept)) else None

    def _reworded(self, key: str) -> Sense | None:
        for other in rewordings(key.split()) if key else ():
            used = self._usage_of(self.usage.entities, other)
            if used and used.holds and used.kind == Kind.DISEASE:
                return Sense(Kind.DISEASE, used.concept)
            for term in () if used and used.refutes else self.vocabulary.terms.get(f"{other} ") or ():
                if in_mesh(term.concept) and self.vocabulary[term.concept].kind == Kind.DISEASE:
                    return Sense(Kind.DISEASE, term.concept)
        return None

    def _entity(self, surface: str, folded: str, terms: Iterable[Term]) -> Sense:
        """Return the best meaning other than a gene."""
        if name := COMMON_NAMES.get(folded[:-1]):
            terms = terms_spelled(name, self.vocabulary) if not surface.isupper() or len(surface) > 4 else terms
        ranked: list[tuple[tuple[int, ...], bool, int, Concept]] = []
        for term in terms:
            concept = self.vocabulary[term.concept]
            if concept.kind != Kind.GENE and not self._is_ordinary(surface, term, concept):
                is_taxon = concept.id.startswith("NCBITaxon:")
                is_other = term.text.casefold() != surface.casefold()
                rank = (not is_taxon, not concept.is_descriptor, not in_mesh(concept.id), is_other, term.standing)
                ranked.append((rank, concept.kind is None, len(ranked), concept))
        if not ranked:
            return NO_ENTITY
        best = min(ranked)[-1]
        if is_organism(best, self.vocabulary):
            return Sense(Kind.ORGANISM, best.id)
        return Sense(best.kind, best.id) if best.kind else NO_ENTITY

    def _is_ordinary(self, surface: str, term: Term, concept: Concept) -> bool:
        """Say whether a trade name, a genus or a code is spelled like an everyday word: Advance, Lead, "at 10".

        An acronym that is spelled like an organism counts too: FOX. Old titles in capitals keep their RAT and MICE.
        """
        word = surface.lower()
        if word in self.usage.verbs or word.removesuffix("s") in self.usage.verbs:
            return concept.kind != Kind.DISEASE or term.standing == Standing.BORROWED
        if word in self.usage.words and (
            concept.id.startswith("CHEBI:")
            or (term.standing == Standing.BORROWED and concept.kind == Kind.DISEASE and not _MEDICAL.search(word))
        ):
            return True
        if surface.isupper() and len(surface) <= 4 and term.text.istitle() and is_organism(concept, self.vocabulary):
            return not model_organism(concept.id)
        if concept.is_descriptor or concept.kind == Kind.ORGANISM:
            return False
        if term.text != term.text.lower() and not is_name(term.text.replace(" ", "")):
            return latinised(surface) != latinised(term.text) or surface.islower() or len(latinised(surface)) < 4
        return word in self.usage.words and term.standing != Standing.NAME and not term.text.islower()

    def _gene_terms(self, surface: str, otherwise: Sense) -> list[Term]:
        """Return the genes' terms that the words spell, but for a family's name, such as a plural, that one goes by."""
        terms = [*terms_spelled(surface, self.vocabulary)]
        if not is_name(surface):
            if not surface.islower() and len(symbol := latinised(surface)) >= MIN_LETTERS:
                terms += self.vocabulary.terms.get(term_key(symbol)) or ()
        elif surface.endswith("s") and not term_key(surface).endswith("s "):
            terms = [term for term in terms if term.text.endswith("s")]
        elif otherwise.kind == Kind.PROTEIN:
            if not _MEMBER.search(surface):
                terms = [term for term in terms if self._is_specific(term)]
            # A descriptor that stands for one gene's product lends the gene its name.
            lent = self.vocabulary.terms.get(term_key(self.vocabulary.name(otherwise.concept))) or ()
            terms += (term for term in lent if term.standing == Standing.BORROWED)
        return [term for term in terms if self.vocabulary[term.concept].kind == Kind.GENE]

    def _is_specific(self, term: Term) -> bool:
        """Say whether a term names one gene. The lists of species other than ours describe one as "phosphatase"."""
        is_human = self.vocabulary[term.concept].taxon == HUMAN
        return term.standing != Standing.ALIAS and (is_human or term.standing != Standing.SYNONYM or " " in term.text)

    def _two_letter_genes(self, short: str) -> list[Term]:
        terms = self.vocabulary.terms.get(term_key(short)) if len(short) < MIN_LETTERS else None
        return [term for term in terms or () if self.vocabulary[term.concept].kind == Kind.GENE]

    def _genes(self, surface: str, terms: Iterable[Term]) -> tuple[dict[str, tuple[str, ...]], Trust]:
        """Return each species' genes that the words name best, and how far the best of all can be trusted."""
        ranks: dict[str, dict[str, tuple[Trust, Standing]]] = {}
        for term in terms:
            if (trust := trust_in(surface, term, self.usage.words)) < Trust.NEVER:
                of_species = ranks.setdefault(self.vocabulary[term.concept].taxon, {})
                of_species.setdefault(term.concept, (trust, term.standing))
        if not ranks:
            return {}, Trust.NEVER
        genes = {}
        for taxon, of_species in ranks.items():
            best = min(of_species.values())
            tied = [one for one in of_species if of_species[one] == best]
            genes[taxon] = tuple(
                sorted(tied, key=lambda gene: self._prominence(gene, surface)) if len(tied) > 1 else tied
            )
        deciding = [ranks[HUMAN]] if HUMAN in ranks else ranks.values()
        return genes, min((trust for one in deciding for trust, _ in one.values()))

    def _prominence(self, gene: str, alias: str) -> tuple[bool, bool, int, str]:
        """Return a key that sorts the likelier gene first.

        More is written about a gene whose product has a MeSH descriptor, and about one with a low number. An alias more
        often shortens its gene's own name than another's: NRF2 is NFE2L2 before it is GABPA.
        """
        terms = self.vocabulary.spellings.get(gene) or ()
        starts_otherwise = self.vocabulary.name(gene)[0].upper() != alias[0].upper()
        return all(term.standing != Standing.BORROWED for term in terms), starts_otherwise, len(gene), gene


def in_mesh(concept_id: str) -> bool:
    return ":" not in concept_id


def _stems(name: str) -> set[str]:
    return {word[:5] for word in term_key(name).split() if len(word) > 2 and word not in _UNTELLING}
