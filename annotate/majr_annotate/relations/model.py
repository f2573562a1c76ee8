"""The model of relations, as arrays. Its sums are of whole numbers, so no result depends on the batch."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, places_of
from majr_annotate.relations.features import SLOT_BITS, Features

STARTER_MODEL = Path(__file__).with_name("starter_model.npz")
# A linear model's weights are kept as bytes, in these steps.
STEP = 1 / 64
# A network's inputs, weights and hidden values are multiples of this. Products and sums of them are then exact.
_GRAIN = 2.0**-12


class Effect(IntEnum):
    """What a sentence says of two lists. The first lowers or raises the second, or is lowered or raised by it."""

    NONE = 0
    ASSOCIATED = 1
    BINDS = 2
    LOWERS = 3
    RAISES = 4
    LOWERED = 5
    RAISED = 6


class Stance(IntEnum):
    """How a sentence holds what it says. `QUESTIONED` is for aims, hypotheses and methods."""

    AFFIRMED = 0
    DENIED = 1
    QUESTIONED = 2


class Sign(IntEnum):
    """What an article reports of two entities, as the corpora mark it: with no direction. Binding has no sign."""

    NONE = 0
    ASSOCIATED = 1
    DOWN = 2
    UP = 3


# The sign of each `Effect`.
SIGNS = np.array([Sign.NONE, Sign.ASSOCIATED, Sign.ASSOCIATED, Sign.DOWN, Sign.UP, Sign.DOWN, Sign.UP])


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Array = powers / powers.sum(axis=1, keepdims=True)
    return shares


@dataclass(frozen=True)
class Linear:
    """A row of `weights` for each of the `slots` that training saw."""

    slots: Array
    weights: Array

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        padded = np.vstack([self.weights, np.zeros_like(self.weights[:1])]).astype(np.float32) * STEP
        return places_of(self.slots, 1 << SLOT_BITS), padded

    def logits(self, features: Features) -> Array:
        places, weights = self._table
        cells = (np.ones(len(features.rows), np.float32), (features.rows, places.take(features.slots)))
        logits: Array = sparse.coo_array(cells, shape=(features.size, len(weights))) @ weights
        return logits.reshape(features.size, weights.shape[1])


@dataclass(frozen=True)
class PairNetwork:
    """One rectified layer, from a pair's evidence to the logits of each `Sign`. A last row holds the biases."""

    hidden: Array
    output: Array

    def logits(self, evidence: Array) -> Array:
        values = np.maximum(rounded(evidence) @ self.hidden[:-1] + self.hidden[-1], 0)
        logits: Array = rounded(values) @ self.output[:-1] + self.output[-1]
        return logits


def rounded(values: Array) -> Array:
    grains: Array = np.rint(values / _GRAIN, dtype=np.float64) * _GRAIN
    return grains


@dataclass(frozen=True)
class RelationModel:
    """`sentence` gives a pair of lists the logits of each `Effect`, `Stance` and `Sign`, side by side.

    `mention` gives those of the `Sign` of the relations that a mention's entity has, and then those of its link being
    wrong and right. `thresholds` has, for each `Sign`, the chance with the best F1 in cross-validation.
    """

    sentence: Linear
    mention: Linear
    article: PairNetwork
    thresholds: Array

    def save(self, path: Path, credit: str) -> None:
        with path.open("wb") as file:
            np.savez(
                file,
                sentence_slots=self.sentence.slots.astype(np.int32),
                sentence_weights=self.sentence.weights,
                mention_slots=self.mention.slots.astype(np.int32),
                mention_weights=self.mention.weights,
                hidden=self.article.hidden,
                output=self.article.output,
                thresholds=self.thresholds,
                credit=credit,
            )


def load_model(path: Path) -> RelationModel:
    with np.load(path) as arrays:
        return RelationModel(
            Linear(arrays["sentence_slots"], arrays["sentence_weights"]),
            Linear(arrays["mention_slots"], arrays["mention_weights"]),
            PairNetwork(arrays["hidden"], arrays["output"]),
            arrays["thresholds"],
        )


@cache
def starter_model() -> RelationModel:
    return load_model(STARTER_MODEL)
