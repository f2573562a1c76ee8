"""Reflective Random Indexing: a vector for each concept, from the words of the articles that name it."""

import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from majr_annotate.headings.concepts import ConceptList, list_concepts
from majr_annotate.headings.textrank import Edges, Floats
from majr_annotate.text.passage import Passage
from majr_catalog.errors import InputError
from majr_catalog.home.files import atomically
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import STOP_WORDS

DIMENSIONS = 128
MIN_ARTICLES = 3

_SEED_ENTRIES = 8
_WORD = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True)
class Vectors:
    """Unit vectors, scaled to bytes. `rows` gives each concept's row."""

    rows: dict[str, int]
    values: NDArray[np.int8]

    def edges(self, found: ConceptList) -> Edges:
        """Return each pair of the article's concepts, weighted by its cosine where that is positive."""
        nodes = np.flatnonzero([concept.id in self.rows for concept in found.concepts])
        vectors = self.values[[self.rows[found.concepts[node].id] for node in nodes]].astype(np.float64)
        unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        cosines = unit @ unit.T
        np.fill_diagonal(cosines, 0)
        left, right = np.nonzero(cosines > 0)
        return Edges(nodes[left], nodes[right], cosines[left, right])

    def save(self, path: Path) -> None:
        with atomically(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, concepts=np.array(list(self.rows)), values=self.values)


def load_vectors(path: Path) -> Vectors:
    try:
        with np.load(path) as arrays:
            return Vectors({ui: row for row, ui in enumerate(arrays["concepts"].tolist())}, arrays["values"])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} does not hold RRI vectors. `majr vectors` writes such a file.") from error


def train_vectors(corpus: Callable[[], Iterable[Passage]], vocabulary: Vocabulary) -> Vectors:
    """Go through the corpus twice: to weigh its words, and to pass their vectors on to its concepts.

    A word has a sparse random vector, an article the weighted sum of its words', and a concept the sum of its
    articles'. So two concepts can be close though no article names both.
    """
    articles_with: Counter[str] = Counter()
    articles = 0
    for passage in corpus():
        articles_with.update(_words(passage).keys())
        articles += 1
    weighted = {
        word: _random_vector(word) * np.float32(log(articles / count))
        for word, count in articles_with.items()
        if MIN_ARTICLES <= count < articles
    }

    sums: dict[str, Floats] = defaultdict(lambda: np.zeros(DIMENSIONS))
    support: Counter[str] = Counter()
    for passage in corpus():
        words = [weighted[word] * log(1 + n) for word, n in _words(passage).items() if word in weighted]
        if words:
            article = np.sum(words, axis=0)
            article /= np.linalg.norm(article)
            for concept in list_concepts(passage, vocabulary).concepts:
                sums[concept.id] += article
                support[concept.id] += 1

    concepts = sorted(concept for concept, count in support.items() if count >= MIN_ARTICLES)
    means = np.array([sums[concept] / support[concept] for concept in concepts]).reshape(-1, DIMENSIONS)
    # All sums lean towards the corpus's common words. Uncentred, every cosine would be near 1.
    centred = means - means.sum(axis=0) / max(len(means), 1)
    peaks = np.abs(centred).max(axis=1)
    kept = np.flatnonzero(peaks > 1e-9)
    if len(kept) < 2:
        raise InputError(f"{articles} articles are too few to train vectors on. Give some thousands.")
    values = np.round(127 * centred[kept] / peaks[kept, None]).astype(np.int8)
    return Vectors({concepts[old]: row for row, old in enumerate(kept)}, values)


def _words(passage: Passage) -> Counter[str]:
    return Counter(word for word in _WORD.findall(passage.text.lower()) if word not in STOP_WORDS)


def _random_vector(word: str) -> NDArray[np.float32]:
    """Return a sparse vector that is seeded by the word, so that training gives the same result each time."""
    places = np.random.default_rng(zlib.crc32(word.encode())).choice(DIMENSIONS, _SEED_ENTRIES, replace=False)
    vector = np.zeros(DIMENSIONS, dtype=np.float32)
    vector[places] = np.resize([1, -1], _SEED_ENTRIES)
    return vector
