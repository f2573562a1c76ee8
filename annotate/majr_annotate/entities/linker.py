"""Chooses among an article's candidates, and one entity for each that is chosen."""

import re
from bisect import bisect_left
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache

from majr_annotate.entities.candidates import Candidates, Finder, Span
from majr_annotate.entities.senses import Genes, Reading, in_mesh
from majr_annotate.entities.species import Owners, find_owners
from majr_annotate.entities.symbols import Trust
from majr_annotate.entities.usage import Usage, starter_usage
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.species import species_of
from majr_catalog.vocabulary.spelling import fold, word_codes

# Folded words that stand beside a gene's symbol, and that an article about genes or proteins has somewhere.
_GENE_WORDS = word_codes(
    """gene protein mrna expression overexpression expressing mutation mutant allele polymorphism genotype locus
    promoter knockout knockdown sirna phosphorylation phosphorylated kinase receptor signaling enzyme transcription
    deletion operon upregulation downregulation cytokine"""
)

_HARM_WORDS = word_codes("induced adverse side toxic poisoning overdose abuse withdrawal treated")
# The end of what stands before a part of a systematic name, as in "2-methyl-6-(phenylethynyl)pyridine".
_SUBSTITUENT = re.compile(r"(?:yl|oxy|[a-z]{2}ro|mino|omo|[-,]\d|\dH)[)\]-]+$")

_REST_OF_CODE = re.compile(r"[-‐‑](?:[A-Z]{2}[-‐‑]?)?\d")
_JOINS = (", ", " and ", ", and ", "/")
_BINDS = re.compile("receptor|channel|transporter", re.IGNORECASE)

_finder = lru_cache(maxsize=4)(Finder)


@dataclass(frozen=True, slots=True)
class Choice:
    """A passage's mentions but for its genes, and the words that name genes once their species is known."""

    passage: Passage
    mentions: dict[Span, Mention]
    as_genes: list[tuple[Span, Reading]]
    symbols: dict[str, Genes]


def finder_for(vocabulary: Vocabulary, usage: Usage | None = None) -> Finder:
    return _finder(vocabulary, usage or starter_usage())


def link_entities(
    passages: Sequence[Passage], vocabulary: Vocabulary, usage: Usage | None = None
) -> list[tuple[Mention, ...]]:
    """Each passage's mentions in text order. Only a compound within a protein's name overlaps another."""
    finder = finder_for(vocabulary, usage)
    return [_mentions(choose(passage, finder.find(passage)), vocabulary) for passage in passages]


def choose_spans(passage: Passage, candidates: Candidates) -> list[tuple[Span, Reading]]:
    """From left to right the longest, except that MeSH wins over a longer name from another maker."""
    kept: list[tuple[Span, Reading]] = []
    reached = 0
    for start, end in sorted(candidates, key=lambda span: (span[0], -span[1])):
        reading = candidates[start, end]
        if start < reached or start < passage.title_end < end:
            continue
        if reading.kind in (Kind.DISEASE, Kind.COMPOUND) and not (reading.is_own or in_mesh(reading.concept)):
            inside = (one for (left, right), one in candidates.items() if start <= left and right <= end)
            if any(one.kind == reading.kind and in_mesh(one.concept) for one in inside):
                continue
        if reading.kind != Kind.COMPOUND or not _is_fragment(passage.text, start, end):
            kept.append(((start, end), reading))
        reached = end
    if any(reading.without_drugs for _, reading in kept) and (
        _HARM_WORDS.isdisjoint(passage.words.codes.data) or all(reading.kind != Kind.COMPOUND for _, reading in kept)
    ):
        return [(span, reading.without_drugs or reading) for span, reading in kept]
    return kept


def _is_fragment(text: str, start: int, end: int) -> bool:
    """Part of a systematic name, or of a code such as MDA-MB-231."""
    if text[start:end].isupper() and _REST_OF_CODE.match(text, end):
        return True
    return text[start - 1] in "-)]" and _SUBSTITUENT.search(text, max(start - 10, 0), start) is not None


def _mentions(choice: Choice, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    organisms = (mention for mention in choice.mentions.values() if mention.kind == Kind.ORGANISM)
    owners = find_owners(choice.passage, organisms, choice.symbols, vocabulary) if choice.symbols else None
    return link_genes(choice, owners, vocabulary)


def choose(passage: Passage, candidates: Candidates, vouched: Container[str] = ()) -> Choice:
    """`vouched` holds the symbols that another part of the article has shown to be genes."""
    chosen = choose_spans(passage, candidates)
    mentions = {span: Mention(*span, reading.kind, reading.concept) for span, reading in chosen if reading.kind}
    as_genes = _believed(passage, [one for one in chosen if one[1].genes], vouched)
    symbols = {passage.text[start:end]: reading.genes for (start, end), reading in as_genes}
    ligands: dict[Span, Mention] = {}
    for (start, end), reading in chosen:
        if (reading.genes or reading.kind == Kind.PROTEIN) and _BINDS.search(passage.text, start, end):
            ligands |= _ligands(candidates, start, end)
    return Choice(passage, mentions | ligands, as_genes, symbols)


def link_genes(choice: Choice, owners: Owners | None, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    """All the mentions, with each gene taken from the species that `owners` picks."""
    mentions = dict(choice.mentions)
    if owners:
        organisms = {mention.end + 1: mention for mention in mentions.values() if mention.kind == Kind.ORGANISM}
        choices = {}
        for (start, end), reading in choice.as_genes:
            # In "human p53" the word before decides.
            own = reading.genes.get(species_of(organisms[start].id)) if start in organisms else None
            choices[start, end] = own or owners.choose(choice.passage.text[start:end], reading.genes, vocabulary)
        certain = {genes[0] for genes in choices.values() if len(genes) == 1}
        for span, genes in choices.items():
            if genes:
                mentions[span] = Mention(*span, Kind.GENE, next((one for one in genes if one in certain), genes[0]))
    return tuple(mentions[span] for span in sorted(mentions))


def _ligands(candidates: Candidates, start: int, end: int) -> dict[Span, Mention]:
    """An article on "dopamine receptors" or "calcium channels" is about the compound too."""
    inside = [
        span
        for span, reading in candidates.items()
        if start <= span[0] and span[1] < end and reading.kind == Kind.COMPOUND and in_mesh(reading.concept)
    ]
    span = max(inside, key=lambda span: span[1] - span[0], default=None)
    return {span: Mention(*span, Kind.COMPOUND, candidates[span].concept)} if span else {}


def _believed(
    passage: Passage, chosen: Sequence[tuple[Span, Reading]], known: Container[str]
) -> list[tuple[Span, Reading]]:
    """Those that the article gives enough reason to take for genes. One use of a symbol vouches for all."""
    if not chosen:
        return []
    text, words = passage.text, passage.words
    codes = words.codes.data
    is_molecular = any(one.trust == Trust.SURE for _, one in chosen) or not _GENE_WORDS.isdisjoint(codes)
    enough = Trust.LIKELY if is_molecular else Trust.SURE
    vouched, cell_lines = set(), set()
    sure = [span for span, reading in chosen if reading.trust <= enough]
    for (start, end), reading in chosen:
        if reading.trust != Trust.SURE and text.startswith(" cell", end):
            cell_lines.add(text[start:end])
        elif reading.trust > enough:
            first, after = bisect_left(words.starts, start), bisect_left(words.starts, end)
            before = first - 2 if fold(words.tokens[first - 1]) in ("of", "in") else first - 1
            beside = (*codes[max(before, 0) : first], *codes[after : after + 1])
            in_list = any(
                text[one[1] : start] in _JOINS or text[end : one[0]] in _JOINS
                for one in sure
                if abs(one[0] - start) < 40
            )
            if in_list or text[start:end] in known or not _GENE_WORDS.isdisjoint(beside):
                vouched.add(text[start:end])
    named = ((span, one, text[span[0] : span[1]]) for span, one in chosen)
    return [
        (span, one) for span, one, name in named if (one.trust <= enough or name in vouched) and name not in cell_lines
    ]
