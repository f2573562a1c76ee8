"""Descriptors that the matcher and the entity linker lead to, and where in the text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import compress, count, islice

import numpy as np

from majr_annotate.arrays import Array, Columns, highest
from majr_annotate.headings.learned.words import Text, stem
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Standing
from majr_catalog.vocabulary.spelling import term_key

_MAX_NAMESAKES = 6
# What stands before a concept in a title hints at its role: "of" the subject, "in" the setting.
_LEADS = {"of": 1, "in": 2, "with": 3, "by": 4, "using": 4, "for": 5, "on": 5, "to": 5, "and": 6}
_ARTICLES = ("a", "an", "the")


class Route(IntEnum):
    """How some words lead to a descriptor."""

    TERM = 0
    # They name a supplementary concept or a taxon that is indexed under it.
    MAPPED = 1
    # They are a symbol, and MeSH indexes "<symbol> protein, <species>" under it.
    SYMBOL = 2
    # The entity linker chose it.
    LINKED = 3


@dataclass(frozen=True, slots=True)
class Hits:
    """One entry for each span and each descriptor that it leads to. `inside` marks a part of a longer match."""

    descriptors: Array
    routes: Array
    starts: Array
    ends: Array
    standings: Array
    articles: Array
    in_title: Array
    inside: Array


class HitFinder:
    def __init__(self, vocabulary: Vocabulary, numbers: Mapping[str, int]) -> None:
        self._vocabulary = vocabulary
        self._numbers = numbers
        self._of_concept = lru_cache(1 << 16)(self._concept_descriptors)
        self._of_symbol = lru_cache(1 << 16)(self._symbol_descriptors)
        self._of_word = lru_cache(1 << 17)(lambda word: () if _is_plain(word) else self._of_symbol(word))

    def find(self, passages: Sequence[Passage], mentions: Sequence[Sequence[Mention]], text: Text) -> Hits:
        rows: list[int] = []
        of_concept, linked, symbol, alias = self._of_concept, Route.LINKED, Route.SYMBOL, Standing.ALIAS
        for base, passage, entities in zip(text.bases.tolist(), passages, mentions, strict=False):
            for match in passage.matches:
                for term in match.terms:
                    for lead in of_concept(term.concept):
                        rows += (*lead, base + match.start, base + match.end, term.standing)
            for mention in entities:
                for descriptor, _ in of_concept(mention.id):
                    rows += (descriptor, linked, base + mention.start, base + mention.end, alias)
                if mention.kind is Kind.GENE:
                    for descriptor in self._of_symbol(self._vocabulary.name(mention.id).partition(" ")[0]):
                        rows += (descriptor, symbol, base + mention.start, base + mention.end, alias)
        for place in compress(count(), map(self._of_word, text.tokens)):
            for descriptor in self._of_word(text.tokens[place]):
                rows += (descriptor, symbol, text.token_starts[place], text.token_ends[place], alias)

        table = np.fromiter(rows, np.intp, len(rows)).reshape(-1, 5).T
        # Terms come in order of standing, so of equal hits the first is the best.
        keys = ((table[2] << 9 | (table[3] - table[2]) & 511) * len(Route) + table[1]) * len(self._numbers) + table[0]
        descriptors, routes, starts, ends, standings = table.take(np.unique(keys, return_index=True)[1], axis=1)
        articles = text.articles_at(starts)
        inside = _inside_another(starts, ends, routes <= Route.MAPPED)
        return Hits(descriptors, routes, starts, ends, standings, articles, starts < text.title_ends[articles], inside)

    def _concept_descriptors(self, concept_id: str) -> tuple[tuple[int, int], ...]:
        concept = self._vocabulary.concepts.get(concept_id)
        if concept is None:
            return ()
        route = int(Route.TERM if concept.is_descriptor else Route.MAPPED)
        return tuple((self._numbers[ui], route) for ui in concept.headings if ui in self._numbers)

    def _symbol_descriptors(self, symbol: str) -> tuple[int, ...]:
        if len(symbol) < 3:
            return ()
        terms = self._vocabulary.terms
        keys = islice(terms.keys(term_key(f"{symbol} protein")), _MAX_NAMESAKES)
        concepts = {term.concept for key in keys for term in terms.get(key) or ()}
        return tuple(sorted({descriptor for concept in concepts for descriptor, _ in self._of_concept(concept)}))


def _is_plain(word: str) -> bool:
    return not word[0].isalpha() or (word.isalpha() and word[1:].islower())


def _inside_another(starts: Array, ends: Array, covering: Array) -> Array:
    """Whether a longer span among `covering` holds each span. The spans are in order of their starts."""
    reach = np.maximum.accumulate(np.append(0, ends * covering))
    inside: Array = (reach[starts.searchsorted(starts)] >= ends) | (reach[starts.searchsorted(starts, "right")] > ends)
    return inside


def describe_hits(text: Text, hits: Hits, places: Array, size: int) -> Columns:
    """Features for `size` candidates. `places` gives the candidate of each hit."""

    def total(chosen: Array) -> Array:
        return np.bincount(places, chosen, size).astype(np.float32)

    in_title, lengths = hits.in_title, hits.ends - hits.starts
    direct = hits.routes == Route.TERM
    whole = direct & ~hits.inside
    sentences = text.sentences_at(hits.starts, hits.articles)
    last_sentences = np.diff(text.sentence_starts.searchsorted(text.bases))[hits.articles] - 1
    wholes = total(whole)
    spans = hits.starts.searchsorted(hits.starts)
    progress = text.progress_at(hits.starts, hits.articles)
    title_lengths = (text.title_ends - text.bases[:-1] + 1)[hits.articles]
    title_offsets = hits.starts - text.bases[hits.articles]
    leads, ends_phrase = np.zeros((2, len(places)), np.intp)
    leads[in_title], ends_phrase[in_title] = _neighbours(text, hits.starts[in_title], hits.ends[in_title])
    return {
        **{f"{route.name.lower()}_count": np.log1p(total(hits.routes == route)) for route in Route},
        **{f"{route.name.lower()}_in_title": total((hits.routes == route) & in_title) > 0 for route in Route},
        "whole_count": np.log1p(wholes),
        "whole_share": highest(
            places,
            wholes[places] / np.maximum(highest(hits.articles, wholes[places], len(text)), 1)[hits.articles],
            size,
        ),
        "whole_in_title": total(whole & in_title) > 0,
        "by_name": total(direct & (hits.standings == Standing.NAME)) > 0,
        "by_own_term": total(direct & (hits.standings <= Standing.SYNONYM)) > 0,
        "unambiguous": total(whole & (np.bincount(spans, whole)[spans] == 1)) > 0,
        "in_opening": total(sentences == 1) > 0,
        "in_closing": total(sentences >= np.maximum(last_sentences - 1, 2)) > 0,
        "earliness": highest(places, (1 - progress) * ~in_title, size),
        "lateness": highest(places, progress, size),
        "title_earliness": highest(places, (1 - title_offsets / title_lengths) * in_title, size),
        "title_share": highest(places, lengths * in_title / title_lengths, size),
        "match_length": np.log1p(highest(places, lengths.astype(np.float32), size)),
        "ends_phrase": total(ends_phrase) > 0,
        **{f"lead_{lead}": total(leads == lead) > 0 for lead in sorted(set(_LEADS.values()))},
    }


def _neighbours(text: Text, starts: Array, ends: Array) -> tuple[list[int], list[bool]]:
    """For spans in titles: the lead of the phrase that each is in, and whether that phrase ends with it."""
    tokens, leads = text.tokens, []
    firsts = text.token_starts.searchsorted(text.bases)[text.articles_at(starts)].tolist()
    for first, place in zip(firsts, text.token_starts.searchsorted(starts).tolist(), strict=True):
        before = (tokens[at].lower() for at in range(place - 1, max(first, place - 4) - 1, -1))
        leads.append(_LEADS.get(next((one for one in before if not stem(one) and one not in _ARTICLES), ""), 0))
    after = text.token_starts.searchsorted(ends)
    touching = np.append(text.token_starts, -1)[after] == ends + 1
    touching &= ends < text.title_ends[text.articles_at(starts)]
    return leads, [not (near and stem(tokens[at])) for at, near in zip(after.tolist(), touching.tolist(), strict=True)]
