"""The linear model of `eirn+`: a least-squares support vector machine, and the scaling of its margins to chances."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from majr_annotate.arrays import Array

# The cost of an error on a relevant article and on an irrelevant one, against the size of the weights.
Costs = tuple[float, float]

# The root mean square of the residual at which a solution is good enough.
_TOLERANCE = 3e-3
_MOST_STEPS = 1000
# A higher margin is never a lower chance, or a search would sort against the screening.
_LEAST_SLOPE = 0.05


@dataclass(frozen=True)
class Solution:
    """Each article's multiplier. The `weights` are their vectors' sum under these, and the bias is their own sum."""

    multipliers: Array
    weights: Array


def solve(
    vectors: sparse.csr_array,
    outside: Array,
    relevant: Array,
    costs: Costs,
    start: Solution | None = None,
    *,
    margins: Array | None = None,
    steps: int = _MOST_STEPS,
) -> Solution:
    """Fit the machine to articles of both classes, by at most `steps` conjugate gradients from `start`.

    `margins` are `vectors @ start.weights`, if the caller has them. The passes over `vectors` are all of the cost, and
    SciPy's `cg` would make four more, since it knows nothing of the weights and the margins.
    """
    start = start or Solution(np.zeros(len(relevant), np.float32), np.zeros(vectors.shape[1], np.float32))
    multipliers, weights = start.multipliers, start.weights
    # The system is (X X' + 1 1' + D) a = y, where the ones stand for the bias.
    diagonal, transposed = (outside + 0.5 / np.where(relevant, *costs)).astype(np.float32), vectors.T
    margins = vectors @ weights if margins is None else margins
    residual = np.where(relevant, 1, -1).astype(np.float32) - margins - multipliers.sum() - diagonal * multipliers
    inverse, direction, earlier_size = 1 / (diagonal + 1), np.zeros_like(residual), 1.0
    for step in range(1, steps + 1):
        if residual @ residual <= _TOLERANCE**2 * len(residual):
            break
        # The preconditioner is the inverse of I + 1 1' + D, by the formula of Sherman and Morrison.
        scaled = inverse * (residual - inverse @ residual / (1 + inverse.sum()))
        size = residual @ scaled
        direction, earlier_size = scaled + size / earlier_size * direction, size
        change = transposed @ direction
        length = size / (change @ change + direction.sum() ** 2 + direction @ (diagonal * direction))
        multipliers, weights = multipliers + length * direction, weights + length * change
        if step < steps:
            residual -= length * (vectors @ change + direction.sum() + diagonal * direction)
    return Solution(multipliers, weights)


def platt_scaling(margins: Array, relevant: Array) -> tuple[float, float]:
    """Return the slope and shift that turn margins into log odds.

    Platt's softened targets keep a few labels from seeming sure.
    """
    n_r, n_i = relevant.sum(), (~relevant).sum()
    targets = np.where(relevant, (n_r + 1) / (n_r + 2), 1 / (n_i + 2))
    middle, spread = float(margins.mean()), float(margins.std()) or 1.0
    scaled = (margins.astype(float) - middle) / spread

    def loss(line: Array) -> tuple[float, Array]:
        odds = line[0] * scaled + line[1]
        errors = expit(odds) - targets
        gradient = np.array([errors @ scaled, errors.sum()])
        return -(targets @ log_expit(odds) + (1 - targets) @ log_expit(-odds)), gradient

    slope, shift = minimize(loss, [1, 0], jac=True, bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return float(slope / spread), float(shift - slope * middle / spread)
