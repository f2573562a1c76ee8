"""Makes a network's outputs true chances on held-out records, and chooses where to cut them."""

from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from majr_annotate.arrays import Array
from majr_annotate.headings.learned.network import Network, Rows


def calibrate(network: Network, rows: Rows) -> Network:
    """Fold Platt's scaling of each output into the last layer."""
    logits = network.logits(rows.features.astype(np.float32))
    slopes, shifts = np.ones(2, np.float32), np.zeros(2, np.float32)
    for output, labels in enumerate(rows.labels.T):
        if labels.any() and not labels.all():
            fitted = LogisticRegression().fit(logits[:, [output]], labels, rows.weights)
            slopes[output], shifts[output] = fitted.coef_.item(), fitted.intercept_.item()
    return replace(
        network,
        weights=(*network.weights[:-1], network.weights[-1] * slopes),
        biases=(*network.biases[:-1], network.biases[-1] * slopes + shifts),
    )


def best_threshold(chances: Array, labels: Array, weights: Array, answers: float) -> int:
    """Return the cut, out of 1000, with the best F1. `answers` weighs all right headings, candidates or not.

    For true chances that cut is half the best F1 (Lipton, Elkan and Narayanaswamy 2014), which is far steadier than the
    place of the peak.
    """
    order = (-chances).argsort()
    f1 = 2 * (weights * labels)[order].cumsum() / (weights[order].cumsum() + answers)
    return round(1000 * float(f1.max()) / 2)
