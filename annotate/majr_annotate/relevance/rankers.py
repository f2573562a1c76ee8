"""A pool, prepared once so that a model can be learned again after every label, and order it at once."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array
from majr_annotate.relevance.eirn import Network
from majr_annotate.relevance.features import fit_space
from majr_annotate.relevance.linear import solve
from majr_annotate.relevance.manner import MEASURES, manner_of
from majr_annotate.relevance.models import LinearModel, NetworkModel, TopicModel
from majr_annotate.relevance.terms import columns_of, count_matrix, count_terms
from majr_catalog.record.annotation import Annotated
from majr_catalog.state.topics import Learning
from majr_catalog.vocabulary.compiled import Vocabulary

# Whether each labelled row is relevant.
Labels = Mapping[int, bool]

# The last relevant articles matter most, so each one found is fitted almost exactly, however odd it is.
_COSTS = (5.0, 0.03)
# The variance of each measure of manner, where all of an article's words, headings and entities have length 1.
_MANNER = 0.002
# The middle of the best third of the pool, or at most this many articles, is a guess at what is relevant.
_NEIGHBOURHOOD = 500
# It counts as much as this many relevant labels.
_GUESS = 15
# Before both classes have a label. With none, the question would bring bare titles first, which resemble it most.
_FIRST_GUESS = 2


@dataclass(frozen=True)
class Learned:
    """`scores` has one for each row."""

    model: TopicModel
    scores: Array


class Ranker(Protocol):
    @property
    def size(self) -> int: ...

    def rank(self, labels: Labels) -> Learned:
        """Scores that only give an order to the rows with no label. Any labels will do, even none."""


def prepare_ranker(
    articles: Iterable[Annotated], learning: Learning, vocabulary: Vocabulary, question: Annotated | None = None
) -> Ranker:
    """For `eirn+`, the `question` stands in for a relevant article until there is one."""
    if learning.model == "eirn":
        return NetworkRanker([count_terms(one, learning) for one in articles], learning)
    return _LinearRanker(articles, learning, vocabulary, question)


def as_arrays(labels: Labels) -> tuple[Array, Array]:
    """By row, so that the order in which labels came plays no part."""
    rows = np.fromiter(labels, int, len(labels))
    order = rows.argsort()
    return rows[order], np.fromiter(labels.values(), bool, len(labels))[order]


class NetworkRanker:
    def __init__(self, documents: Sequence[Mapping[str, int]], learning: Learning) -> None:
        self.size = len(documents)
        self._learning = learning
        self._columns = columns_of(documents)
        self._counts = count_matrix(documents, self._columns)

    def rank(self, labels: Labels) -> Learned:
        """An undecided article comes before one that every voter is against."""
        model, scores = self._model(labels), np.zeros(self.size)
        left = np.delete(np.arange(self.size), list(labels))
        scores[left] = np.nan_to_num(model.network.scores(self._counts[left]), nan=1e-9)
        return Learned(model, scores)

    def train(self, labels: Labels) -> Learned:
        model = self._model(labels)
        return Learned(model, model.network.scores(self._counts))

    def _model(self, labels: Labels) -> NetworkModel:
        rows, relevant = as_arrays(labels)
        network = Network(self._counts[rows], relevant, self._learning.alpha, self._learning.fixed)
        return NetworkModel(self._learning, self._columns, network)


class _LinearRanker:
    def __init__(
        self, articles: Iterable[Annotated], learning: Learning, vocabulary: Vocabulary, question: Annotated | None
    ) -> None:
        manners = []

        def every() -> Iterator[Annotated]:
            for annotated in articles:
                manners.append(manner_of(annotated.article))
                yield annotated
            # The question is in the space too, so that a word which it shares with a single article is kept.
            yield from [question] if question else []

        self._learning = learning
        self._space, vectors, self._outside = fit_space(every(), learning, vocabulary, near=False)
        self.size = len(manners)
        self._question = np.append(vectors[self.size :].sum(axis=0), [0] * MEASURES) if question else None
        measures = np.array(manners, float).reshape(-1, MEASURES)
        if manners:
            measures = (measures - measures.mean(axis=0)) / (measures.std(axis=0) + 1e-6) * _MANNER**0.5
        self._vectors = sparse.hstack([vectors[: self.size], sparse.csr_array(measures)], "csr", np.float32)
        self._middle = _middle(self._vectors)
        self._last_multipliers = np.zeros(self.size, np.float32)

    def rank(self, labels: Labels) -> Learned:
        rows, relevant = as_arrays(labels)
        vectors = self._vectors[rows]
        has_both = relevant.any() and not relevant.all()
        if has_both:
            multipliers = solve(vectors, self._outside[rows], relevant, _COSTS, self._last_multipliers[rows])
            self._last_multipliers[rows] = multipliers
            weights = vectors.T @ multipliers
        elif relevant.any():
            weights = _middle(vectors) - self._middle
        else:
            # The pool's middle stands in for what is missing.
            wanted = self._middle if self._question is None else self._question
            weights = wanted - (self._middle + vectors.sum(axis=0) / 10) / (1 + len(rows) / 10)
        scores = self._vectors @ weights.astype(np.float32)
        if len(rows) < self.size:
            guess = _GUESS / relevant.sum() if has_both else _FIRST_GUESS
            scores = _scaled(scores, np.delete(scores, rows)) + guess * self._typicality(scores)
        return Learned(LinearModel(self._learning, self._space, weights[:-MEASURES]), scores)

    def _typicality(self, scores: Array) -> Array:
        """One odd relevant article would lead the model astray. What is typical of its surroundings seldom does."""
        best = np.argsort(-scores, kind="stable")[: min(_NEIGHBOURHOOD, math.ceil(self.size / 3))]
        likeness = self._vectors @ _middle(self._vectors[best])
        return _scaled(likeness, likeness)


def _middle(vectors: sparse.csr_array) -> Array:
    """Of the words, headings and entities alone."""
    middle: Array = vectors.T @ np.full(vectors.shape[0], 1 / max(vectors.shape[0], 1), np.float32)
    middle[-MEASURES:] = 0
    return middle


def _scaled(values: Array, sample: Array) -> Array:
    return values / (float(sample.std()) + 1e-6)
