"""Chooses among an article's candidates, and one entity for each that is chosen."""

from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache

from majr_annotate.entities.candidates import SpanFinder
from majr_annotate.entities.contexts import DRUG_HARM
from majr_annotate.entities.genes import Genes
from majr_annotate.entities.lookalikes import is_counter_ion, is_lookalike, without_names
from majr_annotate.entities.nested import Nested
from majr_annotate.entities.spans import Sense, Span, SpanSenses
from majr_annotate.entities.species import GeneSpecies, find_gene_species
from majr_annotate.entities.symbols import GENE_WORDS, Trust
from majr_annotate.entities.usage import CorpusUsage, starter_usage
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import is_mesh_id
from majr_catalog.vocabulary.species import species_of
from majr_catalog.vocabulary.spelling import fold

_BY_MESH = (Kind.DISEASE, Kind.COMPOUND)
# No name this short holds a ligand and what binds it.
_SHORTEST_BINDER = len("ATPase")
_JOINS = (", ", " and ", ", and ", "/")

_finder = lru_cache(maxsize=4)(SpanFinder)


@dataclass(frozen=True, slots=True)
class PartlyLinked:
    """A passage's mentions but for its genes, and the words that name genes once their species is known."""

    passage: Passage
    mentions: dict[Span, Mention]
    as_genes: list[tuple[Span, Sense]]
    symbols: dict[str, Genes]


def finder_for(vocabulary: Vocabulary, usage: CorpusUsage | None = None) -> SpanFinder:
    return _finder(vocabulary, usage or starter_usage())


def link_entities(
    passages: Sequence[Passage], vocabulary: Vocabulary, usage: CorpusUsage | None = None
) -> list[tuple[Mention, ...]]:
    """Return each passage's mentions in text order. Only a ligand or a drug's target lies within another."""
    found = finder_for(vocabulary, usage).find(passages)
    return [_mentions(choose(passage, own), vocabulary) for passage, own in zip(passages, found, strict=True)]


def choose_spans(passage: Passage, candidates: SpanSenses) -> list[tuple[Span, Sense]]:
    """Choose the longest spans from left to right, except that MeSH wins over another maker's longer name."""
    kept: list[tuple[Span, Sense]] = []
    text, title_end, reached, nested = passage.text, passage.title_end, 0, Nested(candidates)
    for start, negated_end in sorted([(start, -end) for start, end in candidates]):
        if start < reached or start < title_end < -negated_end:
            continue
        sense = candidates[span := (start, -negated_end)]
        if sense.kind in _BY_MESH and not is_mesh_id(sense.concept) and not sense.is_own:
            inside = (one for _, one in nested.within(*span))
            if any(one.kind == sense.kind and is_mesh_id(one.concept) for one in inside):
                continue
        is_salt = start == reached + 1 and kept and is_counter_ion(text, span, kept[-1])
        if not (is_salt or is_lookalike(text, *span, sense)):
            kept.append((span, sense))
        reached = span[1]
    if any(sense.context for _, sense in kept):
        kept = _in_context(passage, kept)
    return without_names(passage, kept)


def _in_context(passage: Passage, chosen: Sequence[tuple[Span, Sense]]) -> list[tuple[Span, Sense]]:
    """Give each span the sense that fits the article, and drop those that have none."""
    words = set(passage.words.codes.data)
    has_compound = any(sense.kind == Kind.COMPOUND for _, sense in chosen)

    def fitting(sense: Sense) -> Sense | None:
        fits = not sense.context or (sense.context.fits(words) and (has_compound or sense.context is not DRUG_HARM))
        return sense if fits else sense.otherwise

    return [(span, fit) for span, sense in chosen if (fit := fitting(sense))]


def _mentions(choice: PartlyLinked, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    organisms = (mention for mention in choice.mentions.values() if mention.kind == Kind.ORGANISM)
    gene_species = find_gene_species(choice.passage, organisms, choice.symbols, vocabulary) if choice.symbols else None
    return link_genes(choice, gene_species, vocabulary)


def choose(passage: Passage, candidates: SpanSenses, vouched: Container[str] = ()) -> PartlyLinked:
    """Link all but the genes. `vouched` holds the symbols that another part of the article shows to be genes."""
    chosen = choose_spans(passage, candidates)
    mentions = {span: Mention(*span, sense.kind, sense.concept) for span, sense in chosen if sense.kind}
    nested = Nested(candidates)
    targets = [one for span, sense in chosen if sense.is_class for one in nested.target(*span)]
    mentions |= {span: Mention(*span, sense.kind, sense.concept) for span, sense in targets if sense.kind}
    as_genes = _believed(passage, [one for one in (*chosen, *targets) if one[1].genes], vouched)
    symbols = {passage.text[start:end]: sense.genes for (start, end), sense in as_genes}
    for (start, end), sense in chosen:
        if end - start > _SHORTEST_BINDER and (sense.genes or sense.is_class or sense.kind == Kind.PROTEIN):
            for inner, ligand in nested.ligands(passage.text, start, end):
                mentions[inner] = Mention(*inner, Kind.COMPOUND, ligand.concept)
    return PartlyLinked(passage, mentions, as_genes, symbols)


def link_genes(choice: PartlyLinked, gene_species: GeneSpecies | None, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    """Return all the mentions, with each gene taken from the species that `gene_species` picks."""
    mentions = dict(choice.mentions)
    if gene_species:
        organisms = {mention.end + 1: mention for mention in mentions.values() if mention.kind == Kind.ORGANISM}
        choices = {}
        for (start, end), sense in choice.as_genes:
            # In "human p53" the word before decides.
            own = sense.genes.get(species_of(organisms[start].id)) if start in organisms else None
            choices[start, end] = own or gene_species.choose(choice.passage.text[start:end], sense.genes, vocabulary)
        certain = {genes[0] for genes in choices.values() if len(genes) == 1}
        for span, genes in choices.items():
            if genes:
                mentions[span] = Mention(*span, Kind.GENE, next((one for one in genes if one in certain), genes[0]))
    return tuple(mentions[span] for span in sorted(mentions))


def _believed(
    passage: Passage, chosen: Sequence[tuple[Span, Sense]], known: Container[str]
) -> list[tuple[Span, Sense]]:
    """Return the spans that the article gives enough reason to take for genes. One use of a symbol vouches for all."""
    if not chosen:
        return []
    text, words = passage.text, passage.words
    codes = words.codes.data
    is_molecular = any(one.trust == Trust.SURE for _, one in chosen) or not GENE_WORDS.isdisjoint(codes)
    enough = Trust.LIKELY if is_molecular else Trust.SURE
    vouched, cell_lines = set(), set()
    sure = sorted(span for span, sense in chosen if sense.trust <= enough)
    for (start, end), sense in chosen:
        if sense.trust != Trust.SURE and text.startswith(" cell", end):
            cell_lines.add(text[start:end])
        elif sense.trust > enough:
            first, after = bisect_left(words.starts, start), bisect_left(words.starts, end)
            before = first - 2 if fold(words.tokens[first - 1]) in ("of", "in") else first - 1
            beside = (*codes[max(before, 0) : first], *codes[after : after + 1])
            near = sure[bisect_left(sure, (start - 39, 0)) : bisect_left(sure, (start + 40, 0))]
            in_list = any(text[one[1] : start] in _JOINS or text[end : one[0]] in _JOINS for one in near)
            if in_list or text[start:end] in known or not GENE_WORDS.isdisjoint(beside):
                vouched.add(text[start:end])
    named = ((span, one, text[span[0] : span[1]]) for span, one in chosen)
    return [
        (span, one) for span, one, name in named if (one.trust <= enough or name in vouched) and name not in cell_lines
    ]
