"""Fits the models by Adam. A label is the set of classes that a row may have, since a corpus can leave that open.

BC5CDR, for one, says of most pairs only that they are not a cause. scikit-learn has no loss for such labels.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, places_of
from majr_annotate.relations.features import SLOT_BITS, Features
from majr_annotate.relations.model import STEP, Linear, PairNetwork, rounded

_LINEAR_STEPS = 50
_NETWORKS, _UNITS, _EPOCHS, _BATCH = 4, 16, 12, 256
_NETWORK_PENALTY = 160.0
_IMPOSSIBLE = np.float32(-30)


@dataclass(frozen=True)
class ClassLabels:
    """The classes that each row is `allowed` to have, among those that are `possible` for it, and its weight."""

    allowed: Array
    possible: Array
    weights: Array

    def take(self, rows: Array) -> "ClassLabels":
        return ClassLabels(self.allowed[rows], self.possible[rows], self.weights[rows])

    def weighted(self, factors: Array) -> "ClassLabels":
        return ClassLabels(self.allowed, self.possible, (self.weights * factors).astype(np.float32))

    def slopes(self, logits: Array) -> Array:
        """Return the gradient of the loss: minus the log of the chance of any allowed class."""
        powers = np.exp(np.where(self.possible, logits.clip(-25, 25), _IMPOSSIBLE))
        inside, ones = powers * self.allowed, np.ones((logits.shape[1], 1), np.float32)
        slopes: Array = (powers / (powers @ ones) - inside / (inside @ ones)) * self.weights[:, None]
        return slopes.astype(np.float32)


def as_matrix(features: Features) -> sparse.csr_array:
    cells = (np.ones(len(features.rows), np.float32), (features.rows.astype(np.int32), features.slots.astype(np.int32)))
    return sparse.csr_array(cells, shape=(features.size, 1 << SLOT_BITS))


def _descend(weights: list[Array], slopes: Callable[[int], list[Array]], steps: int, rate: float) -> None:
    """Change the weights in place, at a rate that falls to nothing."""
    means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
    for step in range(steps):
        size = rate * (1 - step / steps) * (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.8 ** (step + 1))
        for own, mean, square, slope in zip(weights, means, squares, slopes(step), strict=True):
            mean += 0.2 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            own -= size * mean / (np.sqrt(square) + 1e-6)


def fit_linear(matrix: sparse.csr_array, labels: ClassLabels, penalty: float, min_count: int = 3) -> Linear:
    """Fit a softmax regression with an L2 `penalty`, on the features that at least `min_count` weighted rows have."""
    rows = np.flatnonzero(labels.weights)
    matrix, labels = matrix[rows], labels.take(rows)
    slots = np.flatnonzero(np.bincount(matrix.indices) >= min_count)
    columns = places_of(slots, 1 << SLOT_BITS)[matrix.indices].astype(np.int32)
    matrix = sparse.csr_array(
        (matrix.data * (columns < len(slots)), columns % len(slots), matrix.indptr), (len(rows), len(slots))
    )
    matrix.eliminate_zeros()
    weights = np.zeros((len(slots), labels.allowed.shape[1]), np.float32)
    _descend([weights], lambda _: [matrix.T @ labels.slopes(matrix @ weights) + penalty * weights], _LINEAR_STEPS, 0.04)
    steps = np.rint(weights / STEP).clip(-127, 127).astype(np.int8)
    used = steps.any(axis=1)
    return Linear(slots[used], steps[used])


def side_by_side(models: Sequence[Linear]) -> Linear:
    """Return one model that gives the logits of all of these."""
    slots = np.unique(np.concatenate([one.slots for one in models]))
    tables = [np.zeros((len(slots), one.weights.shape[1]), np.int8) for one in models]
    for table, one in zip(tables, models, strict=True):
        table[slots.searchsorted(one.slots)] = one.weights
    return Linear(slots, np.hstack(tables))


def fit_network(evidence: Array, labels: ClassLabels) -> PairNetwork:
    """Fit several small networks, and return one that gives the mean of their logits."""
    rows = np.flatnonzero(labels.weights)
    mean, scale = evidence[rows].mean(axis=0), np.maximum(evidence[rows].std(axis=0), 0.15)
    inputs = np.c_[(evidence[rows] - mean) / scale, np.ones(len(rows))].astype(np.float32)
    fitted = [_fit_one(inputs, labels.take(rows), seed) for seed in range(_NETWORKS)]
    hidden = np.hstack([hidden for hidden, _, _ in fitted])
    hidden = np.vstack([hidden[:-1] / scale[:, None], hidden[-1] - (mean / scale) @ hidden[:-1]])
    output = np.vstack([*(output for _, output, _ in fitted), sum(bias for _, _, bias in fitted)]) / _NETWORKS
    return PairNetwork(rounded(hidden), rounded(output))


def calibrate(logits: Array, labels: ClassLabels) -> tuple[Array, Array]:
    """Return the factor and the shifts that make the chances of these logits, from unseen rows, the most accurate."""
    factor, shifts = weights = [np.ones(1), np.zeros(logits.shape[1])]

    def slopes(_: int) -> list[Array]:
        errors = labels.slopes(logits * factor + shifts)
        return [(errors * logits).sum(keepdims=True)[0], errors.sum(axis=0)]

    _descend(weights, slopes, _LINEAR_STEPS, 0.03)
    return factor, shifts


def _fit_one(inputs: Array, labels: ClassLabels, seed: int) -> list[Array]:
    random = np.random.default_rng(seed)
    shapes = ((inputs.shape[1], _UNITS), (_UNITS, labels.allowed.shape[1]), (1, labels.allowed.shape[1]))
    hidden, output, bias = weights = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    parts = -(-len(inputs) // _BATCH)
    batches = [part for _ in range(_EPOCHS) for part in np.array_split(random.permutation(len(inputs)), parts)]
    penalty = _NETWORK_PENALTY / parts

    def slopes(step: int) -> list[Array]:
        own = inputs[batches[step]]
        values = np.maximum(own @ hidden, 0)
        errors = labels.take(batches[step]).slopes(values @ output + bias)
        back = errors @ output.T * (values > 0)
        return [
            own.T @ back + penalty * hidden,
            values.T @ errors + penalty * output,
            errors.sum(axis=0, keepdims=True),
        ]

    _descend(weights, slopes, len(batches), 0.01)
    return weights
