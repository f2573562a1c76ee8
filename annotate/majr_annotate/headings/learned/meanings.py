"""Vectors for words and descriptors, from a sentence model that has read far more than any training set holds.

They know that a bunion is near Hallux Valgus, though no record and no entry term says so.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, ArticlePairs, Columns, places_of, unit
from majr_annotate.headings.learned.thesaurus import Thesaurus


@dataclass(frozen=True)
class MeaningLexicon:
    """A vector for each of some stems and descriptors' ids, as training is given them. Only directions count."""

    keys: tuple[str, ...]
    vectors: Array


NO_LEXICON = MeaningLexicon((), np.zeros((0, 0), np.int8))


@dataclass(frozen=True)
class Meanings:
    """A lexicon's vectors, for `cues` that number a thesaurus's words and then its descriptors, `size` in all."""

    size: int
    cues: Array
    vectors: Array

    def of(self, cues: Array) -> Array:
        """Return a unit vector for each cue, or zeros."""
        vectors: Array = self._units.take(self._rows.take(cues), axis=0)
        return vectors

    def add_up(self, weights: sparse.csr_array) -> Array:
        """Return the direction of each row's weighted sum of vectors. Its columns are cues."""
        shape = (weights.shape[0], len(self._units))
        return unit(sparse.csr_array((weights.data, self._rows[weights.indices], weights.indptr), shape) @ self._units)

    def lexicon(self, thesaurus: Thesaurus) -> MeaningLexicon:
        keys = (*thesaurus.words, *thesaurus.descriptors)
        return MeaningLexicon(tuple(keys[cue] for cue in self.cues.tolist()), self.vectors)

    @cached_property
    def _rows(self) -> Array:
        return places_of(self.cues, self.size)

    @cached_property
    def _units(self) -> Array:
        return unit(np.pad(self.vectors, ((0, 1), (0, 0))).astype(np.float32))


def look_up(lexicon: MeaningLexicon, thesaurus: Thesaurus) -> Meanings:
    rows = {key: row for row, key in enumerate(lexicon.keys)}
    found = np.array([rows.get(key, -1) for key in (*thesaurus.words, *thesaurus.descriptors)])
    return Meanings(len(found), np.flatnonzero(found >= 0).astype(np.int32), lexicon.vectors[found[found >= 0]])


@dataclass(frozen=True, slots=True)
class Wording:
    """A batch's words, each weighted by its count and its rarity, with a row for each article."""

    words: sparse.csr_array
    title_words: sparse.csr_array


def weigh_words(cues: sparse.csr_array, thesaurus: Thesaurus) -> Wording:
    def run(start: int) -> sparse.csr_array:
        words = cues[:, start : start + len(thesaurus.words)]
        words.data *= thesaurus.rarity[words.indices]
        return words

    return Wording(run(0), run(cues.shape[1] // 2))


_IN_CONTEXT = (
    *("nearest_title_word", "title_explained", "title_word_owned", "nearest_word", "words_near", "words_explained"),
    *("word_owned", "alike_headings", "alike_majors", "same_headings", "same_majors", "outdone"),
)


def describe_meanings(
    cells: ArticlePairs, vectors: Array, heading: Array, major: Array, wording: Wording, meanings: Meanings
) -> Columns:
    """Return how near in meaning each candidate is to the words, and to the other candidates.

    Candidates compete for each word by their nearness and their chances, since indexers give one heading for one idea.
    """
    features = np.zeros((len(_IN_CONTEXT), len(cells)), np.float32)
    chances = np.column_stack([heading, major])
    heading_claims, major_claims, roots = heading + 0.02, major + 0.02, np.sqrt(major[:, None])
    texts = zip(_by_article(wording.words, meanings), _by_article(wording.title_words, meanings), strict=True)
    for (start, end), (words, title_words) in zip(pairwise(cells.bounds.tolist()), texts, strict=True):
        own, found, own_chances = vectors[start:end], features[:, start:end], chances[start:end]
        found[0], _, found[1], found[2] = _share_words(own, major_claims[start:end], *title_words, 0.003)
        found[1] /= title_words[1].sum() + 1e-6
        found[3], found[4], found[5], found[6] = _share_words(own, heading_claims[start:end], *words, 0.01)
        cosines = positive_cosines(own)
        found[7:9] = (cosines @ own_chances).T
        found[9:11] = (np.square(np.square(cosines)) @ own_chances).T
        cosines *= roots[start:end]
        cosines *= major[start:end, None] > major[start:end]
        found[11] = np.maximum.reduce(cosines, initial=0)
    features[4:6], features[7:11] = np.log1p(features[4:6]), np.log1p(4 * features[7:11])
    return dict(zip(_IN_CONTEXT, 2 * features, strict=True))


def positive_cosines(units: Array) -> Array:
    """Return the cosine of each vector with each other one, or 0 if that is more."""
    cosines: Array = units @ units.T
    np.maximum(cosines, 0, out=cosines)
    cosines.ravel()[:: len(units) + 1] = 0
    return cosines


def _by_article(words: sparse.csr_array, meanings: Meanings) -> Iterator[tuple[Array, Array]]:
    vectors = meanings.of(words.indices)
    for start, end in pairwise(words.indptr.tolist()):
        yield vectors[start:end], words.data[start:end]


def _share_words(
    candidates: Array, claims: Array, words: Array, weights: Array, unclaimed: float
) -> tuple[Array, Array, Array, Array]:
    """Return each candidate's best cosine with a word, its weight of near words, its share of them, and its best."""
    table = words @ candidates.T
    np.maximum(table, 0, out=table)
    best = np.maximum.reduce(table, initial=0)
    table *= table
    table *= table
    near = weights @ table
    table *= claims
    table /= np.add.reduce(table, axis=1, keepdims=True) + unclaimed
    return best, near, weights @ table, np.maximum.reduce(table, initial=0)
