"""Reflective Random Indexing: a vector for each concept, from the words of the articles that name it."""

import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from majr_annotate.headings.concepts import ConceptList, list_concepts
from majr_annotate.headings.textrank import Edges, Floats, WeightedGraph
from majr_annotate.text.passage import Passage
from majr_catalog.errors import InputError
from majr_catalog.home.files import atomically
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import STOP_WORDS

DIMENSIONS = 128
MIN_ARTICLES = 3
# The pairs grow with the square of the concepts, so in a very long text only the commonest are joined to others.
MAX_JOINED = 500

_SEED_ENTRIES = 8
_WORD = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True)
class Vectors:
    """Unit vectors, scaled to bytes. `rows` gives each concept's row."""

    rows: dict[str, int]
    values: NDArray[np.int8]

    def graph(self, found: ConceptList) -> WeightedGraph:
        """Join every two occurrences by their concepts' cosine, as the paper's Figure 3 does.

        So concepts that occur m and n times are joined by m * n cosines, and each is joined to itself by a cosine of 1.
        """
        counts = found.counts
        joined = np.sort(np.argsort(-counts, kind="stable")[:MAX_JOINED])
        cosines = self._cosines([found.concepts[node].id for node in joined])
        left, right = np.nonzero(cosines)
        nodes = np.arange(len(counts))
        sources, targets = np.append(joined[left], nodes), np.append(joined[right], nodes)
        weights = np.append(cosines[left, right], np.ones(len(nodes))) * counts[sources] * counts[targets]
        return WeightedGraph(found.confidence * counts, Edges(sources, targets, weights))

    def _cosines(self, concepts: Sequence[str]) -> Floats:
        """Return the cosine of each two different concepts, or 0 where it is negative.

        A concept with no vector is rare, not unrelated. It gets the mean of the pairs that have vectors.
        """
        known = np.flatnonzero([concept in self.rows for concept in concepts])
        vectors = self.values[[self.rows[concepts[at]] for at in known.tolist()]].astype(np.float64)
        # The bytes' products are whole numbers, so a pair has the same cosine in both directions and on any machine.
        products = vectors @ vectors.T
        measured = products.clip(min=0) / np.sqrt(np.outer(products.diagonal(), products.diagonal()))
        np.fill_diagonal(measured, 0)
        cosines = np.full((len(concepts), len(concepts)), measured.sum() / max(measured.size - len(known), 1))
        cosines[np.ix_(known, known)] = measured
        np.fill_diagonal(cosines, 0)
        return cosines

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
