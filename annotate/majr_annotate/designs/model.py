"""The model of study designs, and its file: numpy arrays of weights, with no text of any article."""

from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from majr_annotate.arrays import Array, places_of
from majr_annotate.designs.terms import TERM_BITS
from majr_catalog.home.files import atomically

STARTER_MODEL = Path(__file__).with_name("starter_model.npz")


@dataclass(frozen=True)
class Classifier:
    """A logistic regression for each of `DESIGNS`, which is a column of the weights.

    `term_weights` has a row for each number in `terms`, and `cue_weights` one for each of `CUES`. A design is predicted
    where its chance reaches its threshold.
    """

    terms: Array
    term_weights: Array
    cue_weights: Array
    intercepts: Array
    thresholds: Array

    def weights_of(self, numbers: Array) -> Array:
        """Return a row of weights for each term. That of an unknown term is all zeros."""
        weights: Array = self._padded.take(self._rows.take(numbers), axis=0)
        return weights

    @cached_property
    def _rows(self) -> Array:
        return places_of(self.terms, 1 << TERM_BITS)

    @cached_property
    def _padded(self) -> Array:
        return np.pad(self.term_weights.astype(np.float32), ((0, 1), (0, 0)))


@dataclass(frozen=True)
class DesignModel:
    with_abstract: Classifier
    title_only: Classifier


def save_model(model: DesignModel, path: Path) -> None:
    arrays: dict[str, Any] = {
        f"{part.name}.{field.name}": getattr(getattr(model, part.name), field.name)
        for part in fields(DesignModel)
        for field in fields(Classifier)
    }
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, **arrays)


@cache
def load_model(path: Path = STARTER_MODEL) -> DesignModel:
    with np.load(path) as arrays:
        parts = [[arrays[f"{part.name}.{field.name}"] for field in fields(Classifier)] for part in fields(DesignModel)]
    return DesignModel(*(Classifier(*part) for part in parts))
