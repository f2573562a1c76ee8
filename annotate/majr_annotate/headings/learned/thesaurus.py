"""MeSH as the model sees it: numbered descriptors, their tree, and their terms as sets of stems."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, from_rows
from majr_annotate.headings.learned.words import stems
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing

# The branches that get a feature each. A descriptor is in those that one of its tree numbers starts with.
BRANCHES = (*"ABCDEFGHIJKLMNVZ", "A11", "B01.050", "C04", "C23", "D08", "D12", "D27", "E01", "E02", "E04", "E05", "G05")

_MAX_TERM_WORDS = 5
_MIN_ARTICLES = 4
_MAX_CORPUS_WORDS = 60_000
_ANCHOR_SHARE = 0.4


@dataclass(frozen=True)
class Anchors:
    """The terms that are worth a look when a word occurs: those that it is a large part of.

    Word `n` has the entries from `bounds[n]` to `bounds[n + 1]`. A partner is the term's rarest other word.
    """

    bounds: Array
    terms: Array
    partners: Array
    shares: Array


@dataclass(frozen=True)
class Thesaurus:
    """MeSH in arrays. Word 0 is blank, and pads `terms`. The last term and descriptor are blank, and mean none."""

    descriptors: tuple[str, ...]
    parents: sparse.csr_array
    ancestors: sparse.csr_array
    branches: Array
    words: tuple[str, ...]
    # Inverse document frequency in the training articles.
    rarity: Array
    # A row of words for each term, rarest first; the descriptor that it names; and its `Standing`.
    terms: Array
    term_descriptors: Array
    term_standings: Array
    # For each word, those that it can stand in for: `renal` for `kidney`.
    substitutes: sparse.csr_array

    def under(self, *ids: str) -> Array:
        """Say which descriptors have one of these among their ancestors."""
        tops = np.zeros(len(self.descriptors), np.float32)
        tops[[self.descriptors.index(ui) for ui in ids if ui in self.descriptors]] = 1
        found: Array = self.ancestors @ tops > 0
        return found

    @cached_property
    def shares(self) -> Array:
        """Return each word's share of its term, by rarity."""
        weights = self.rarity[self.terms]
        shares: Array = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)
        return shares

    @cached_property
    def anchors(self) -> Anchors:
        second = np.flatnonzero(self.shares[:, 1] >= _ANCHOR_SHARE)
        terms = np.concatenate([np.arange(len(self.terms) - 1), second])
        slots = (np.arange(len(terms)) >= len(self.terms) - 1).astype(np.intp)
        order = self.terms[terms, slots].argsort(kind="stable")
        terms, slots = terms[order], slots[order]
        bounds = self.terms[terms, slots].searchsorted(np.arange(len(self.words) + 1))
        return Anchors(bounds, terms.astype(np.int32), self.terms[terms, 1 - slots], self.shares[terms, slots])

    @cached_property
    def names(self) -> Array:
        """Return the term that is each descriptor's name."""
        names = np.full(len(self.descriptors), -1)
        named = np.flatnonzero(self.term_standings == Standing.NAME)
        names[self.term_descriptors[named]] = named
        return names

    @cached_property
    def traits(self) -> Array:
        """Return each descriptor's branches, and the logs of how many ancestors, descendants and terms it has."""
        size = len(self.descriptors)
        counts = [
            np.diff(self.ancestors.indptr),
            np.bincount(self.ancestors.indices, minlength=size),
            np.bincount(self.term_descriptors, minlength=size),
            (self.terms[self.names] > 0).sum(axis=1),
        ]
        return np.vstack([self.branches, np.log1p(counts)], dtype=np.float32).T


TRAITS = (*(f"branch_{branch}" for branch in BRANCHES), "ancestors", "descendants", "terms", "name_words")


def descriptor_ids(vocabulary: Vocabulary) -> list[str]:
    return sorted(key for key in vocabulary.concepts.keys("D") if key[1:].isdigit())


def build_thesaurus(vocabulary: Vocabulary, articles_with: Counter[str], articles: int) -> Thesaurus:
    """Build a vocabulary's thesaurus. `articles_with` counts how many of the `articles` have each stem."""
    descriptors = [*(vocabulary[ui] for ui in descriptor_ids(vocabulary)), Concept("", "")]
    numbers = {descriptor.id: number for number, descriptor in enumerate(descriptors)}
    terms = _terms(vocabulary, numbers)
    common = (word for word, count in articles_with.most_common(_MAX_CORPUS_WORDS) if count >= _MIN_ARTICLES)
    words = ("", *sorted({*common, *(word for _, term in terms for word in term)}))
    word_numbers = {word: number for number, word in enumerate(words)}
    rarity = np.log((articles + 20) / np.array([articles_with[word] + 10 for word in words])).round(2)
    rarity[0] = 0
    terms[len(numbers) - 1, ()] = Standing.ALIAS
    padded = np.array(
        [[word_numbers[word] for word in term] + [0] * (_MAX_TERM_WORDS - len(term)) for _, term in terms]
    )

    def matrix(rows: Iterable[Iterable[int]], width: int) -> sparse.csr_array:
        return from_rows([np.array(sorted(row), np.int32) for row in rows], width)

    substitutes = _substitutes(terms)
    return Thesaurus(
        descriptors=tuple(numbers),
        parents=matrix(_parents(descriptors), len(numbers)),
        ancestors=matrix(([numbers[ui] for ui in one.ancestors] for one in descriptors), len(numbers)),
        branches=np.array([[any(t.startswith(b) for t in one.trees) for one in descriptors] for b in BRANCHES]),
        words=words,
        rarity=rarity.astype(np.float32),
        terms=np.take_along_axis(padded, (-rarity[padded]).argsort(axis=1, kind="stable"), axis=1).astype(np.int32),
        term_descriptors=np.array([descriptor for descriptor, _ in terms], np.int32),
        term_standings=np.array(list(terms.values()), np.int8),
        substitutes=matrix(([word_numbers[other] for other in substitutes.get(w, ())] for w in words), len(words)),
    )


_Terms = dict[tuple[int, tuple[str, ...]], Standing]


def _terms(vocabulary: Vocabulary, numbers: Mapping[str, int]) -> _Terms:
    """Return each descriptor's distinct sets of stems. Acronyms are left to the matcher, which minds their case."""
    terms: _Terms = {}
    for key in vocabulary.terms.keys():  # noqa: SIM118
        for term in vocabulary.terms.get(key) or ():
            if term.concept in numbers and term.standing <= Standing.BORROWED:
                words = tuple(sorted(set(stems(term.text))))
                acronym = len(words) == 1 and not term.text[1:].islower() and term.standing != Standing.NAME
                if 0 < len(words) <= _MAX_TERM_WORDS and not acronym:
                    entry = (numbers[term.concept], words)
                    terms[entry] = min(term.standing, terms.get(entry, term.standing))
    return dict(sorted(terms.items()))


def _parents(descriptors: Sequence[Concept]) -> list[set[int]]:
    owners = {tree: number for number, descriptor in enumerate(descriptors) for tree in descriptor.trees}
    above = ({tree.rpartition(".")[0] for tree in descriptor.trees} for descriptor in descriptors)
    return [{owners[tree] for tree in trees if tree in owners} for trees in above]


def _substitutes(terms: _Terms) -> dict[str, list[str]]:
    """Return the words that each word can stand in for.

    Two terms of one descriptor that differ in one word suggest that those words mean the same. A pair is kept when
    several descriptors suggest it, and they are a fair share of those that use the word.
    """
    gaps: dict[tuple[int, tuple[str, ...]], list[str]] = defaultdict(list)
    for descriptor, words in terms:
        for at, word in enumerate(words):
            if len(words) > 1 and len(word) > 2 and word.isalpha():
                gaps[descriptor, words[:at] + words[at + 1 :]].append(word)
    suggested = {(descriptor, pair) for (descriptor, _), words in gaps.items() for pair in permutations(words, 2)}
    users = Counter(word for _, word in {(descriptor, word) for descriptor, words in terms for word in words})
    substitutes: dict[str, list[str]] = defaultdict(list)
    for (word, other), count in Counter(sorted(pair for _, pair in suggested)).most_common():
        if count >= max(2, 0.1 * users[word]) and len(substitutes[word]) < 3:
            substitutes[word].append(other)
    return substitutes
