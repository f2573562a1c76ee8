"""An article's MEDRank graph in networkx, with all that is needed to compute its scores again."""

from collections import defaultdict
from dataclasses import dataclass

import networkx as nx
import numpy as np

from majr_annotate.headings.concepts import ConceptList
from majr_annotate.headings.medrank import SCALE, MedRank, as_weight, scaled
from majr_annotate.headings.textrank import DAMPING, WeightedGraph, rank_graphs
from majr_catalog.record.annotation import Heading


@dataclass(frozen=True)
class ScoredGraph:
    """The graph that a method makes of an article's concepts, and their scaled scores on it."""

    method: MedRank
    found: ConceptList
    graph: WeightedGraph
    scores: list[float]

    def headings(self, limit: int) -> tuple[Heading, ...]:
        return self.method.headings(self.found, self.scores, limit)

    def in_networkx(self, limit: int | None = None) -> nx.Graph:
        """Return the graph with its nodes best first, under their concepts' ids. `limit` keeps the best nodes.

        Every attribute is of a type that GraphML holds, so a node's `headings` are ids with spaces between.
        """
        found, edges = self.found, self.graph.edges
        graph = (nx.DiGraph if self.method.is_directed else nx.Graph)(damping=DAMPING, scale=SCALE)
        best = sorted(dict.fromkeys(found.nodes.tolist()), key=lambda node: -self.scores[node])[:limit]
        counts = found.counts
        for node in best:
            graph.add_node(
                found.concepts[node].id,
                name=found.concepts[node].name,
                score=as_weight(self.scores[node]),
                count=int(counts[node]),
                confidence=float(found.confidence[node]),
                teleport=float(self.graph.teleport[node]),
                headings=" ".join(found.concepts[node].headings),
            )
        kept = np.isin(edges.sources, best) & np.isin(edges.targets, best)
        if not self.method.is_directed:
            kept &= edges.sources <= edges.targets
        weights: dict[tuple[str, str], float] = defaultdict(float)
        columns = (column[kept].tolist() for column in (edges.sources, edges.targets, edges.weights))
        for source, target, weight in zip(*columns, strict=True):
            weights[found.concepts[source].id, found.concepts[target].id] += weight
        graph.add_weighted_edges_from((*ends, weight) for ends, weight in weights.items())
        return graph


def scored_graph(method: MedRank, found: ConceptList) -> ScoredGraph:
    graph = method.graph_of(found)
    return ScoredGraph(method, found, graph, scaled(found, rank_graphs([graph.teleport], [graph.edges])[0]))
