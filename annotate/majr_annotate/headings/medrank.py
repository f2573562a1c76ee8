"""MEDRank (Herskovic et al. 2011): rank an article's concepts on their graph, and map them to MeSH."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from majr_annotate.headings.concepts import ConceptList, list_concepts
from majr_annotate.headings.textrank import Edges, Floats, Integers, rank_graphs
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Heading, Mention, Relation
from majr_catalog.vocabulary.compiled import Vocabulary

WINDOW = 5

Scorer = Callable[[Sequence[ConceptList]], list[Floats]]


def window_edges(found: ConceptList) -> Edges:
    return edges_in_window(found.nodes, found.sentences)


def edges_in_window(nodes: Integers, sentences: Integers) -> Edges:
    """Join concepts with the weight 1/e^d, where d < 5 concepts stand between the two in one sentence."""
    lefts, rights, weights = [], [], []
    for between in range(WINDOW):
        step = between + 1
        left, right = nodes[:-step], nodes[step:]
        linked = (sentences[:-step] == sentences[step:]) & (left != right)
        lefts.append(left[linked])
        rights.append(right[linked])
        weights.append(np.full(len(lefts[-1]), np.exp(-between)))
    return Edges(np.concatenate(lefts + rights), np.concatenate(rights + lefts), np.concatenate(weights * 2))


def by_graph(edges_of: Callable[[ConceptList], Edges]) -> Scorer:
    return lambda batch: rank_graphs([found.confidence for found in batch], [edges_of(found) for found in batch])


def by_frequency(batch: Sequence[ConceptList]) -> list[Floats]:
    """Score each concept by how often it occurs. This is the baseline, with no graph."""
    return [np.bincount(found.nodes).astype(np.float64) for found in batch]


@dataclass(frozen=True)
class MedRank:
    vocabulary: Vocabulary
    score: Scorer
    major_above: int
    builds_on: tuple[str, ...] = ()

    def rank(
        self,
        passages: Sequence[Passage],
        mentions: Sequence[Sequence[Mention]],
        relations: Sequence[Sequence[Relation]],
        limit: int,
    ) -> list[tuple[Heading, ...]]:
        batch = [list_concepts(passage, self.vocabulary) for passage in passages]
        return [self._headings(*scored, limit) for scored in zip(batch, self.score(batch), strict=True)]

    def _headings(self, found: ConceptList, scores: Floats, limit: int) -> tuple[Heading, ...]:
        """Give each descriptor its best concept's score, scaled so that the first is 1000."""
        best: dict[str, float] = defaultdict(float)
        evidence = defaultdict(list)
        # Rounded, so that concepts in the same place in the graph tie and keep the order of the text.
        rounded = scores.round(9).tolist()
        for node, span in zip(found.nodes.tolist(), found.spans, strict=True):
            for heading in found.concepts[node].headings:
                best[heading] = max(best[heading], rounded[node])
                evidence[heading].append(span)
        ranked = sorted(best, key=lambda heading: -best[heading])[:limit]
        weights = [max(1, round(1000 * best[heading] / best[ranked[0]])) for heading in ranked]
        return tuple(
            Heading(ui, self.vocabulary.name(ui), weight, weight > self.major_above, True, tuple(evidence[ui]))
            for ui, weight in zip(ranked, weights, strict=True)
        )
