"""MEDRank (Herskovic et al. 2011): rank an article's concepts on their graph, and map them to MeSH."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from majr_annotate.headings.concepts import ConceptList, list_concepts
from majr_annotate.headings.reported import with_relations
from majr_annotate.headings.textrank import Edges, Floats, Integers, WeightedGraph, rank_graphs
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Heading, Mention, Relation
from majr_catalog.vocabulary.compiled import Vocabulary

WINDOW = 5
SCALE = 1000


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


def window_graph(found: ConceptList) -> WeightedGraph:
    return WeightedGraph(found.confidence, window_edges(found))


def frequency_graph(found: ConceptList) -> WeightedGraph:
    """Return the baseline: a graph with no edges, on which PageRank gives back how often each concept occurs."""
    return WeightedGraph(found.counts, Edges.of([]))


@dataclass(frozen=True)
class MedRank:
    """One of the paper's methods, which differ in the graph that they make of an article's concepts."""

    vocabulary: Vocabulary
    graph_of: Callable[[ConceptList], WeightedGraph]
    major_above: int
    builds_on: tuple[str, ...] = ()
    is_directed: bool = False

    def rank(
        self,
        passages: Sequence[Passage],
        mentions: Sequence[Sequence[Mention]],
        relations: Sequence[Sequence[Relation]],
        limit: int,
    ) -> list[tuple[Heading, ...]]:
        return self.rank_concepts(list(map(self.concepts, passages, mentions, relations)), limit)

    def concepts(self, passage: Passage, mentions: Sequence[Mention], relations: Sequence[Relation]) -> ConceptList:
        """Return the concepts that majr finds in a text, with their relations if this method reads them."""
        found = list_concepts(passage, self.vocabulary)
        if "relations" in self.builds_on:
            return with_relations(found, passage, mentions, relations, self.vocabulary)
        return found

    def rank_concepts(self, batch: Sequence[ConceptList], limit: int) -> list[tuple[Heading, ...]]:
        """Return the headings of each list of concepts, whoever found them."""
        graphs = [self.graph_of(found) for found in batch]
        ranks = rank_graphs([graph.teleport for graph in graphs], [graph.edges for graph in graphs])
        return [self.headings(found, scaled(found, one), limit) for found, one in zip(batch, ranks, strict=True)]

    def headings(self, found: ConceptList, scores: Sequence[float], limit: int) -> tuple[Heading, ...]:
        """Give each descriptor the scaled score of its best concept. Ties keep the order of the text."""
        best: dict[str, float] = defaultdict(float)
        evidence = defaultdict(list)
        for node, span in zip(found.nodes.tolist(), found.spans, strict=True):
            for heading in found.concepts[node].headings:
                best[heading] = max(best[heading], scores[node])
                evidence[heading].append(span)
        weights = {ui: as_weight(best[ui]) for ui in sorted(best, key=lambda ui: -best[ui])[:limit]}
        return tuple(
            Heading(ui, self.vocabulary.name(ui), weight, weight > self.major_above, True, tuple(evidence[ui]))
            for ui, weight in weights.items()
        )


def scaled(found: ConceptList, ranks: Floats) -> list[float]:
    """Scale the concepts' ranks so that the best of those that lead to a heading has 1000."""
    with_heading = ranks[[bool(concept.headings) for concept in found.concepts]]
    best = (with_heading if len(with_heading) else ranks).max(initial=0)
    # Rounded, so that concepts in the same place in the graph tie.
    scores: list[float] = (SCALE * ranks / best).round(5).tolist()
    return scores


def as_weight(score: float) -> int:
    return max(1, round(score))
