"""A topic's trained model, its file, and the stage that scores with it."""

import hashlib
import io
import math
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from scipy import sparse
from scipy.special import expit

from majr_annotate.arrays import Array
from majr_annotate.relevance.eirn import RetrievalNetwork
from majr_annotate.relevance.features import PoolSpace, keyed
from majr_annotate.relevance.terms import count_matrix, count_terms
from majr_catalog.errors import SetupError
from majr_catalog.home.files import made_once
from majr_catalog.record.annotation import Annotated, TopicScore
from majr_catalog.state.topics import Learning, Topic
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.wording import advice

FORMAT = 2

# An article that is half as like the relevant ones as it takes has an eighth of the odds.
_UNLIKENESS_POWER = 3


@dataclass(frozen=True)
class LinearModel:
    """The model `eirn+`. Once it is calibrated, `weights` and `bias` give the log odds that an article is relevant.

    Labels say nothing of articles that are unlike them all, and those would get the bias alone. So the odds fall
    wherever an article's product with `likeness` is below 1. A model of format 1 has none.
    """

    learning: Learning
    space: PoolSpace
    weights: Array
    bias: float = 0.0
    likeness: Array | None = None

    def scores(self, batch: Sequence[Annotated], vocabulary: Vocabulary) -> Array:
        return linear_scores(self.space.vectors(keyed(batch, self.learning, vocabulary, near=True))[0], self)

    def arrays(self) -> dict[str, Any]:
        likeness = {} if self.likeness is None else {"likeness": self.likeness}
        return vars(self.space) | {"weights": self.weights, "bias": self.bias, **likeness}


@dataclass(frozen=True)
class NetworkModel:
    """The model `eirn`. `columns` has each term's place in the network."""

    learning: Learning
    columns: Mapping[str, int]
    network: RetrievalNetwork

    def scores(self, batch: Sequence[Annotated], vocabulary: Vocabulary) -> Array:
        return self.network.scores(count_matrix([count_terms(one, self.learning) for one in batch], self.columns))

    def arrays(self) -> dict[str, Any]:
        cases = self.network.cases.tocoo()
        terms = np.frombuffer(msgspec.json.encode(list(self.columns)), np.uint8)
        return {"terms": terms, "cells": [cases.data, cases.row, cases.col], "relevant": self.network.relevant}


TopicModel = LinearModel | NetworkModel


def linear_scores(vectors: sparse.csr_array, model: LinearModel) -> Array:
    """Return scores from 0 to 1, and NaN for an article that shares nothing with the pool, such as one with no text."""
    odds = vectors @ model.weights.astype(float) + model.bias
    if model.likeness is not None:
        odds += _UNLIKENESS_POWER * np.log(np.clip(vectors @ model.likeness, 1e-3, 1))
    return np.where(np.diff(vectors.indptr), expit(odds), np.nan)


def save_model(model: TopicModel, home: Path) -> str:
    """Save the model, and return its name, which is a hash of its content.

    The file is a zip of arrays, and holds no article's text.
    """
    arrays = model.arrays()
    arrays.update(format=FORMAT, learning=msgspec.json.encode(model.learning).decode())
    digest = hashlib.sha256(b"".join(np.asarray(arrays[key]).tobytes() for key in sorted(arrays)))
    name, content = f"{model.learning.model}-{digest.hexdigest()[:12]}", io.BytesIO()
    np.savez_compressed(content, **arrays)
    made_once(model_path(name, home), lambda draft: draft.write_bytes(content.getvalue()))
    return name


def load_model(topic: Topic, home: Path) -> TopicModel:
    path = model_path(topic.model, home)
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            if arrays["format"] > FORMAT:
                raise SetupError(f"{path} was written by a later majr. Upgrade majr to use it.")
            return _restore(arrays)
    except (FileNotFoundError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        remedy = advice(
            terminal=f"Run `majr topic train {topic.id}` again.",
            site=f"Update the scores of the topic {topic.id}, on its page Progress.",
        )
        raise SetupError(f"{path} is missing or damaged. {remedy}") from error


def _restore(arrays: Mapping[str, Array]) -> TopicModel:
    learning = msgspec.json.decode(str(arrays["learning"]), type=Learning)
    if learning.model == "eirn+":
        space = PoolSpace(arrays["keys"], arrays["holding"], int(arrays["articles"]))
        return LinearModel(learning, space, arrays["weights"], float(arrays["bias"]), arrays.get("likeness"))
    terms, relevant = msgspec.json.decode(arrays["terms"].tobytes()), arrays["relevant"]
    counts, rows, columns = arrays["cells"]
    cases = sparse.csr_array((counts, (rows, columns)), shape=(len(relevant), len(terms)))
    network = RetrievalNetwork(cases, relevant, learning.alpha, learning.fixed)
    return NetworkModel(learning, {term: column for column, term in enumerate(terms)}, network)


def model_path(name: str, home: Path) -> Path:
    return home / "models" / f"{name}.npz"


def score_topics(
    batch: Sequence[Annotated],
    models: Sequence[tuple[Topic, TopicModel]],
    vocabulary: Vocabulary,
    arrivals: Mapping[str, int] | None = None,
) -> list[Annotated]:
    """Return each article with a new score for each of these topics. Its scores for other topics stay.

    With `arrivals`, by article, a topic scores only the articles that came after its `scored_after`.
    """
    by_topic = [{score.id: score for score in annotated.topics} for annotated in batch]
    for topic, model in models:
        rows = [at for at, one in enumerate(batch) if not arrivals or arrivals[one.article.id] > topic.scored_after]
        scores = model.scores([batch[row] for row in rows], vocabulary).tolist() if rows else []
        for row, score in zip(rows, scores, strict=True):
            by_topic[row][topic.id] = TopicScore(topic.id, topic.model, None if math.isnan(score) else round(score, 7))
    return [
        replace(annotated, topics=tuple(scores[topic] for topic in sorted(scores)))
        for annotated, scores in zip(batch, by_topic, strict=True)
    ]
