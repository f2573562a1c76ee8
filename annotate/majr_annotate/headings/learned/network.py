"""A small neural network. scikit-learn fits it, and numpy alone evaluates it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from majr_annotate.arrays import Array

_CHUNK = 1 << 16
_MIN_STEPS = 300


@dataclass(frozen=True)
class Network:
    """Rectified layers from the features in `inputs` to two logits: of a heading, and of a major heading."""

    inputs: tuple[str, ...]
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def logits(self, features: Array) -> Array:
        values = features
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            values = values @ weights
            values += biases
            np.maximum(values, 0, out=values)
        logits: Array = values @ self.weights[-1] + self.biases[-1]
        return logits

    def logits_by_article(self, names: tuple[str, ...], features: Array, bounds: Array) -> Array:
        """Return the logits for features in columns. One product for all articles would round by the batch.

        A network of an earlier format reads only the features that there were then.
        """
        if names != self.inputs:
            features = features[[names.index(name) for name in self.inputs]]
        return np.concatenate([self.logits(features[:, start:end].T) for start, end in pairwise(bounds.tolist())])


def to_chances(logits: Array) -> tuple[Array, Array]:
    """Return the chances of being a heading, and of being a major one, which cannot be greater."""
    heading, major = 1 / (1 + np.exp(-logits.T.clip(-30, 30)))
    return np.maximum(heading, major), major


@dataclass(frozen=True)
class Rows:
    """Candidates to learn from, each with its features, its two labels and its weight."""

    names: tuple[str, ...]
    features: Array
    labels: Array
    weights: Array


def fit_network(rows: Rows, layers: Sequence[int], epochs: int, without: Collection[str] = ()) -> Network:
    """Minimise the weighted log loss, which makes the outputs chances. Features named in `without` go unused."""
    from sklearn.neural_network import MLPClassifier

    inputs, features, labels, weights = rows.names, rows.features, rows.labels, rows.weights.astype(np.float32)
    random = np.random.default_rng(0)
    some = features[random.permutation(len(features))[:_CHUNK]].astype(np.float32)
    mean = some.mean(axis=0)
    # The floor keeps a rare flag from becoming a huge input.
    scale = np.array([name not in without for name in inputs]) / np.maximum(some.std(axis=0), 0.15)
    batch = min(512, len(features))
    classifier = MLPClassifier(layers, alpha=0.02, batch_size=batch, learning_rate_init=0.002, random_state=0)
    epochs = max(epochs, -(-_MIN_STEPS * batch // len(features)))
    parts = -(-len(features) // _CHUNK)
    # The mean of the later steps is steadier, and better calibrated, than the last one.
    averaged = []
    for epoch in range(epochs):
        for part in np.array_split(random.permutation(len(features)), parts):
            scaled = (features[part].astype(np.float32) - mean) * scale
            classifier.partial_fit(scaled, labels[part], sample_weight=weights[part], classes=[0, 1])
            if epoch >= epochs // 2:
                averaged.append([layer.copy() for layer in (*classifier.coefs_, *classifier.intercepts_)])
    fitted = [np.mean(steps, axis=0) for steps in zip(*averaged, strict=True)]
    matrices, biases = fitted[: len(layers) + 1], fitted[len(layers) + 1 :]
    matrices[0] = matrices[0] * scale[:, None]
    biases[0] = biases[0] - mean @ matrices[0]
    return Network(inputs, tuple(matrices), tuple(biases))
