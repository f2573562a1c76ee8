"""Whose genes an article means. A gene is never linked to another species' namesake."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from majr_annotate.entities.genes import Genes
from majr_annotate.entities.organisms import OrganismGroup, group_of
from majr_annotate.entities.symbols import BACTERIAL_GENE, BACTERIAL_PROTEIN, is_name
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE, RAT
from majr_catalog.vocabulary.species import model_organism, species_of
from majr_catalog.vocabulary.spelling import word_codes

# Stand for a bacterium, a plant and a virus that the article does not name.
_SOME_BACTERIUM = "bacterium"
_SOME_PLANT = "plant"
_SOME_VIRUS = "virus"

# Folded words that point to a species without naming it.
_HINTS = {
    **dict.fromkeys(word_codes("child children boy girl participant volunteer cohort proband xenograft nude"), HUMAN),
    **dict.fromkeys(word_codes("hela hek mcf hepg huvec jurkat caco tcga"), HUMAN),
    **dict.fromkeys(word_codes("balb littermate cre"), MOUSE),
    **dict.fromkeys(word_codes("bacteria bacterial bacterium operon"), _SOME_BACTERIUM),
    **dict.fromkeys(word_codes("plant seedling cultivar chloroplast"), _SOME_PLANT),
    **dict.fromkeys(word_codes("virus viral virion antiviral covid"), _SOME_VIRUS),
}
# Beside the species named most, another counts if it is named this often in comparison.
_SECOND = 0.5
_MAX_ADVISED = 3
_LOWER_CASE_SYMBOL = re.compile(r"[a-z]{3}-?\d*")
# Many viruses name their proteins so, and many of these names are also a human gene's alias.
_VIRAL_PROTEIN = re.compile(
    r"(?i:(?:nsp|ns|orf|vp|ul|us|icp|lmp)-?\d+[a-z]{0,2}|non-?structural protein.*|env|gag|pol|rev|nef|vif|vp[ru])"
    r"|Mac1|[SELM]\d|RBD|NTD|ORF|NP|p24|gp(?:41|120|160)"
)
_CAPITALS = re.compile(r"[A-Z]{2}")
_RODENT_STYLE = re.compile(r"[A-Z][a-z]+\d+[a-z]?\d*|[A-Z][a-z]{3,}")


@dataclass(frozen=True, slots=True)
class GeneSpecies:
    """The species whose genes an article may mean.

    `hosts` are the eukaryotes whose genes the article may mean, likeliest first. `bacterium` is the prokaryote that it
    names most, and `is_bacterial` says that no host is named more.
    """

    hosts: tuple[str, ...]
    bacterium: str
    is_bacterial: bool
    is_viral: bool
    text: str

    def choose(self, surface: str, genes: Genes, vocabulary: Vocabulary) -> tuple[str, ...]:
        """Return those of `genes` that `surface` names in this article."""
        if self.is_viral and _VIRAL_PROTEIN.fullmatch(surface):
            return ()
        of_bacterium = genes.get(self.bacterium, ())
        # With a number and no bacterium, it is a human gene in an old spelling: erbB2.
        if BACTERIAL_GENE.fullmatch(surface) and (self.bacterium or surface.isalpha()):
            return of_bacterium
        if self.bacterium and _LOWER_CASE_SYMBOL.fullmatch(surface):
            return of_bacterium
        if BACTERIAL_PROTEIN.fullmatch(surface):
            if self.is_bacterial or surface[0].lower() + surface[1:] in self.text:
                return of_bacterium
            if self.bacterium and (of_bacterium or self.bacterium not in vocabulary.gene_taxa):
                return ()
        elif self.is_bacterial and not (self.hosts and (is_name(surface) or _CAPITALS.search(surface))):
            return of_bacterium
        listed = [host for host in self.hosts if host in genes]
        if HUMAN in listed and listed[0] in (MOUSE, RAT) and surface.isupper():
            return genes[HUMAN]
        return genes[listed[0]] if listed else ()


def find_gene_species(
    passage: Passage,
    organisms: Iterable[Mention],
    symbols: Mapping[str, Genes],
    vocabulary: Vocabulary,
    more_words: Iterable[int] = (),
) -> GeneSpecies:
    """Work out whose genes a passage means. `symbols` name genes in it, and `more_words` are a body's word codes."""
    named: Counter[str] = Counter()
    for mention in organisms:
        named[species_of(mention.id)] += 2 if mention.start < passage.title_end else 1
    hinted = Counter(filter(None, map(_HINTS.get, chain(passage.words.codes.data, more_words))))
    by_group = {group: Counter[str]() for group in OrganismGroup}
    for species, count in named.items():
        by_group[group_of(species, vocabulary)][species] = count
    bacteria, vertebrates, others = (
        by_group[OrganismGroup.PROKARYOTE],
        by_group[OrganismGroup.VERTEBRATE],
        by_group[OrganismGroup.OTHER],
    )
    if hinted[HUMAN]:
        vertebrates[HUMAN] += hinted[HUMAN]
    # Sox4 is a rodent's gene where SOX4 is a human one, though articles also write human proteins so.
    styled = sum(_is_rodent_symbol(symbol, genes, vocabulary) for symbol, genes in symbols.items())
    may_be_rodent = not others and (not vertebrates or MOUSE in vertebrates or RAT in vertebrates)
    if rodent_hints := hinted[MOUSE] + (styled if styled > 1 and may_be_rodent else 0):
        vertebrates[RAT if vertebrates[RAT] > vertebrates[MOUSE] else MOUSE] += rodent_hints
    if not bacteria and hinted[_SOME_BACTERIUM]:
        bacteria[_SOME_BACTERIUM] = hinted[_SOME_BACTERIUM]
    if not others and hinted[_SOME_PLANT]:
        others[_SOME_PLANT] = hinted[_SOME_PLANT]
    eukaryotes = vertebrates + others
    bacterium, most = (bacteria.most_common(1) or [("", 0)])[0]
    is_bacterial = most > 0 and bacteria.total() >= max(eukaryotes.values(), default=0)
    hosts = _hosts(eukaryotes, vocabulary) if eukaryotes or bacteria else (HUMAN,)
    is_viral = bool(by_group[OrganismGroup.VIRUS] or hinted[_SOME_VIRUS])
    return GeneSpecies(hosts, bacterium, is_bacterial, is_viral, passage.text)


def _is_rodent_symbol(symbol: str, genes: Genes, vocabulary: Vocabulary) -> bool:
    official = (vocabulary.name(gene).partition(" ")[0] for gene in genes.get(MOUSE, ()))
    return _RODENT_STYLE.fullmatch(symbol) is not None and symbol in official


def _hosts(named: Counter[str], vocabulary: Vocabulary) -> tuple[str, ...]:
    """Return the eukaryotes named most. If the first has no gene list there are none: any symbol could be its own."""
    ranked = sorted(named, key=lambda species: (-named[species], species not in vocabulary.gene_taxa, species != HUMAN))
    if ranked and ranked[0] not in vocabulary.gene_taxa and _is_bystander(ranked[0], vocabulary):
        ranked = [species for species in ranked if species in (HUMAN, MOUSE, RAT)]
    if not ranked or ranked[0] not in vocabulary.gene_taxa:
        return ()
    return tuple(species for species in ranked if named[species] >= _SECOND * named[ranked[0]])


def _is_bystander(organism: str, vocabulary: Vocabulary) -> bool:
    """Say whether an organism's own genes are seldom studied beside a mammal's, as with a parasite or a herb."""
    return group_of(organism, vocabulary) == OrganismGroup.OTHER and not model_organism(organism)


def species_without_genes(mentions: Iterable[Mention], vocabulary: Vocabulary) -> str | None:
    """Return the organism that an article names most, viruses apart, if the vocabulary has no gene list for it."""
    named = Counter(
        species_of(mention.id)
        for mention in mentions
        if mention.kind == Kind.ORGANISM and group_of(mention.id, vocabulary) != OrganismGroup.VIRUS
    )
    most = max(named, key=lambda species: (named[species], species in vocabulary.gene_taxa), default=None)
    return None if most in vocabulary.gene_taxa else most


def gene_list_advice(species: Sequence[str], vocabulary: Vocabulary) -> str:
    """Return what to tell a user about results of `species_without_genes`, given the most frequent first."""
    names = ", ".join(vocabulary.name(one) for one in species[:_MAX_ADVISED])
    more = f" and {len(species) - _MAX_ADVISED} more" if len(species) > _MAX_ADVISED else ""
    advice = "`majr vocab add FILE`, where FILE is the species' gene_info file from NCBI"
    if known := next((one for one in map(model_organism, species[:_MAX_ADVISED]) if one and one.gene_list), None):
        advice = f'`majr vocab update --organism "{known.name}"`, or with {advice}'
    return f"Genes of {names}{more} are not linked, for lack of a gene list. Add one with {advice}."
