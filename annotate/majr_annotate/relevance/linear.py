"""The linear model of `eirn+`: a least-squares support vector machine, and the scaling of its margins to chances."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, log_expit

from majr_annotate.arrays import Array

# The cost of an error on a relevant article and on an irrelevant one, against the size of the weights.
Costs = tuple[float, float]

_TOLERANCE = 3e-3
# A higher margin is never a lower chance, or a search would sort against the screening.
_LEAST_SLOPE = 0.05


def solve(
    vectors: sparse.csr_array, outside: Array, relevant: Array, costs: Costs, start: Array | None = None
) -> Array:
    """Each article's multiplier. The weights are their vectors' sum under these, and the bias their own sum.

    It needs both classes. From the `start` that one label fewer gave, it takes two or three steps.
    """
    diagonal, turned = (outside + 0.5 / np.where(relevant, *costs)).astype(np.float32), vectors.T
    shape = (len(relevant), len(relevant))
    system = LinearOperator(shape, lambda a: vectors @ (turned @ a) + a.sum() + diagonal * a, dtype=np.float32)
    scaling = LinearOperator(shape, lambda a: a / (diagonal + 1), dtype=np.float32)
    multipliers: Array = cg(system, np.where(relevant, 1, -1).astype(np.float32), start, rtol=_TOLERANCE, M=scaling)[0]
    return multipliers


def platt_scaling(margins: Array, relevant: Array) -> tuple[float, float]:
    """The slope and shift that make margins log odds. Platt's softened targets keep few labels from seeming sure."""
    n_r, n_i = relevant.sum(), (~relevant).sum()
    targets = np.where(relevant, (n_r + 1) / (n_r + 2), 1 / (n_i + 2))
    middle, spread = float(margins.mean()), float(margins.std()) or 1.0
    scaled = (margins.astype(float) - middle) / spread

    def loss(line: Array) -> tuple[float, Array]:
        odds = line[0] * scaled + line[1]
        errors = expit(odds) - targets
        return -(targets @ log_expit(odds) + (1 - targets) @ log_expit(-odds)), np.array(
            [errors @ scaled, errors.sum()]
        )

    slope, shift = minimize(loss, [1, 0], jac=True, bounds=[(_LEAST_SLOPE, None), (None, None)]).x
    return float(slope / spread), float(shift - slope * middle / spread)
