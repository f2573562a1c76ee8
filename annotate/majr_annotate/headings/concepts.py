"""MEDRank's first step: the ordered concepts of each sentence, with a confidence."""

from dataclasses import dataclass

import numpy as np

from majr_annotate.headings.textrank import Floats, Integers
from majr_annotate.text.passage import Passage
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.matcher import longest, terms_spelled

CONFIDENCE = {Standing.NAME: 1.0, Standing.SYNONYM: 0.9, Standing.BORROWED: 0.8, Standing.ALIAS: 0.5}


@dataclass(frozen=True, slots=True)
class ConceptLink:
    """A relation that an article reports between two of its concepts, which are given as node numbers."""

    source: int
    target: int
    weight: float
    is_directed: bool


@dataclass(frozen=True, slots=True)
class ConceptList:
    """An article's concepts. The first two fields have an entry for each node; the next three, for each occurrence."""

    concepts: tuple[Concept, ...]
    confidence: Floats
    nodes: Integers
    sentences: Integers
    spans: tuple[tuple[int, int], ...]
    links: tuple[ConceptLink, ...] = ()

    @property
    def counts(self) -> Floats:
        """Return how often each concept occurs."""
        return np.bincount(self.nodes, minlength=len(self.concepts)).astype(np.float64)


def list_concepts(passage: Passage, vocabulary: Vocabulary) -> ConceptList:
    """List the concepts that lead to a MeSH descriptor. A descriptor wins over any other concept."""
    numbers: dict[str, int] = {}
    confidence: dict[str, float] = {}
    nodes, spans = [], []
    matches = passage.matches
    in_mesh = {
        spelling: [term for term in terms_spelled(spelling, vocabulary) if vocabulary[term.concept].headings]
        for spelling in {match.spelling for match in matches}
    }
    for match in longest(match for match in matches if in_mesh[match.spelling]):
        term = min(in_mesh[match.spelling], key=lambda term: not vocabulary[term.concept].is_descriptor)
        nodes.append(numbers.setdefault(term.concept, len(numbers)))
        confidence[term.concept] = max(confidence.get(term.concept, 0), CONFIDENCE[term.standing])
        spans.append((match.start, match.end))
    return ConceptList(
        concepts=tuple(vocabulary[concept] for concept in numbers),
        confidence=np.array(list(confidence.values()), dtype=np.float64),
        nodes=np.array(nodes, dtype=np.int64),
        sentences=np.array([passage.sentence_at(start) for start, _ in spans], dtype=np.int64),
        spans=tuple(spans),
    )
