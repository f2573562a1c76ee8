"""The mentions in an article's body.

The linker's rules look over a whole passage, so a body is linked in pieces of about an abstract's length. That keeps
the time linear. Each piece is read after the definitions that it needs from the rest of the article.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, islice

from majr_annotate.entities.linker import PartlyLinked, choose, finder_for, link_genes
from majr_annotate.entities.spans import SpanSenses
from majr_annotate.entities.species import find_gene_species
from majr_annotate.text.abbreviations import find_abbreviations, uses
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.batches import batches
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.record.article import Article, Section
from majr_catalog.vocabulary.compiled import Vocabulary

_PIECE = 2500
_PIECES_AT_ONCE = 32
# A long review defines a hundred short forms.
_MAX_DEFINITIONS = 1000

_BINOMIAL = re.compile(r"\b([A-Z])[a-z]{2,} (?=([a-z]{3,})\b)")
_SHORT_BINOMIAL = re.compile(r"\b([A-Z])\. ?([a-z]{3,})\b")
# The animal that a reagent came from, as in "fetal bovine serum" and "goat anti-rabbit".
_REAGENT = re.compile(r" (?:serum|anti[- ]|monoclonal|polyclonal|IgG)")


@dataclass(frozen=True, slots=True)
class _BodyPiece:
    """A piece of a body. Its own text begins at `start` in its passage, and `shift` leads to `full_text`."""

    choice: PartlyLinked
    start: int
    shift: int


def link_body(article: Article, head: Passage, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    """Return the body's mentions, with offsets in `article.full_text`. `head` is the title and the abstract."""
    if not article.body:
        return ()
    of_head = choose(head, finder_for(vocabulary).find([head])[0])
    pieces = list(_pieces(article, of_head, vocabulary))
    organisms = [one for one in of_head.mentions.values() if one.kind == Kind.ORGANISM]
    # The abstract knows best whose genes are meant. The methods name every species that a reagent came from.
    others = [] if organisms else pieces
    organisms += (one for piece in others for one in _own(piece, piece.choice.mentions.values()) if _is_organism(one))
    symbols = dict(chain(of_head.symbols.items(), *(piece.choice.symbols.items() for piece in others)))
    words = chain.from_iterable(piece.choice.passage.words.codes.data for piece in others)
    gene_species = find_gene_species(head, organisms, symbols, vocabulary, words)
    linked = (
        _own(piece, link_genes(piece.choice, replace(gene_species, text=piece.choice.passage.text), vocabulary))
        for piece in pieces
    )
    return tuple(chain.from_iterable(linked))


def _is_organism(mention: Mention) -> bool:
    return mention.kind == Kind.ORGANISM


def _own(piece: _BodyPiece, mentions: Iterable[Mention]) -> list[Mention]:
    shift = piece.shift
    return [
        Mention(one.start + shift, one.end + shift, one.kind, one.id) for one in mentions if one.start >= piece.start
    ]


def _pieces(article: Article, of_head: PartlyLinked, vocabulary: Vocabulary) -> Iterator[_BodyPiece]:
    # No name runs from one of a table's cells into the next.
    text = article.full_text.replace(" | ", ";  ")
    seams = list(accumulate((len(section.text) + 1 for section in article.body), initial=len(article.text) + 1))
    definitions = {one.short: text[one.start : one.end] for one in islice(find_abbreviations(text), _MAX_DEFINITIONS)}
    finder, vouched = finder_for(vocabulary), set(of_head.symbols)
    species = _species_spelled_out(text, vocabulary)
    for spans in batches(_spans(text, seams), _PIECES_AT_ONCE):
        texts = (_context(text[start:end], definitions, species) + text[start:end] for start, end in spans)
        passages = read_passages([Article(abstract=(Section(one),)) for one in texts], vocabulary)
        for (start, end), passage, found in zip(spans, passages, finder.find(passages), strict=True):
            own_start = len(passage.text) - len(text[start:end])
            choice = choose(passage, _usable(found, passage.text, seams, start - own_start), vouched)
            vouched.update(choice.symbols)
            yield _BodyPiece(choice, own_start, start - own_start)


def _spans(text: str, seams: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Cut the body into pieces. Each ends with a paragraph if it can, or else with a sentence or a word."""
    start = seams[0]
    while start < len(text):
        limit = start + _PIECE
        ends = (
            seams[bisect_right(seams, limit) - 1],
            text.rfind(". ", start, limit) + 2,
            text.rfind(" ", start, limit) + 1,
        )
        end = next((one for one in ends if one > start + 1), limit)
        yield start, end
        start = end


def _species_spelled_out(text: str, vocabulary: Vocabulary) -> dict[tuple[str, str], str]:
    """Return the first name in the text that fits each shortened one, such as ("E", "coli")."""
    wanted, words = set(_SHORT_BINOMIAL.findall(text)), finder_for(vocabulary).senses.usage.words
    names: dict[tuple[str, str], str] = {}
    for found in _BINOMIAL.finditer(text):
        if (found[1], found[2]) in wanted and found[0].lower().strip() not in words:
            names.setdefault((found[1], found[2]), found[0] + found[2])
    return names


def _context(piece: str, definitions: Mapping[str, str], species: Mapping[tuple[str, str], str]) -> str:
    """Return the definitions and the species that a piece needs before it. Its own definitions win."""
    own = {one.short for one in find_abbreviations(piece)}
    used = (short for short in definitions if short not in own and next(uses(short, piece), None))
    names = dict.fromkeys(species[key] for key in _SHORT_BINOMIAL.findall(piece) if key in species)
    return "".join(f"{one}; " for one in (*(f"{definitions[short]} ({short})" for short in used), *names))


def _usable(candidates: SpanSenses, text: str, seams: Sequence[int], shift: int) -> SpanSenses:
    def is_reagent(start: int, end: int) -> bool:
        return text.endswith("anti-", 0, start) or _REAGENT.match(text, end) is not None

    return {
        (start, end): sense
        for (start, end), sense in candidates.items()
        if bisect_right(seams, start + shift) == bisect_right(seams, end + shift - 1)
        if not (sense.kind == Kind.ORGANISM and is_reagent(start, end))
    }
