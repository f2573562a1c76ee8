"""An article's MEDRank graph in networkx, to draw it and to export it."""

import networkx as nx

from majr_annotate.headings.concepts import list_concepts
from majr_annotate.headings.medrank import window_edges
from majr_annotate.headings.textrank import rank_graphs
from majr_annotate.text.passage import Passage
from majr_catalog.vocabulary.compiled import Vocabulary


def concept_graph(passage: Passage, vocabulary: Vocabulary, limit: int | None = None) -> nx.Graph:
    """Return the `window` graph, with its nodes best first, under their concepts' ids.

    A node has `name`, `score` (the best is 1000), `count` and `headings` (descriptor ids, with spaces between), and an
    edge has `weight`: all of types that GraphML holds. `limit` keeps the best nodes, scored on the whole graph.
    """
    found = list_concepts(passage, vocabulary)
    edges = window_edges(found)
    scores = rank_graphs([found.confidence], [edges])[0].round(9).tolist()
    graph = nx.Graph()
    for node in sorted(range(len(scores)), key=lambda node: -scores[node])[:limit]:
        concept = found.concepts[node]
        graph.add_node(
            concept.id,
            name=concept.name,
            score=max(1, round(1000 * scores[node] / max(scores))),
            count=int((found.nodes == node).sum()),
            headings=" ".join(concept.headings),
        )
    for source, target, weight in zip(
        *(at.tolist() for at in (edges.sources, edges.targets, edges.weights)), strict=True
    ):
        ends = (found.concepts[source].id, found.concepts[target].id)
        if source < target and all(end in graph for end in ends):
            graph.add_edge(*ends, weight=weight + graph.get_edge_data(*ends, default={}).get("weight", 0))
    return graph
