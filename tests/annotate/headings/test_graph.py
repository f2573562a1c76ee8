import io
from math import exp

import networkx as nx
import pytest

from majr_annotate.headings.graph import concept_graph

ASPIRIN, LIVER, KIDNEY = "D001241", "D008099", "D007668"


@pytest.fixture
def passage(passage_of):
    return passage_of("Liver and aspirin.", "Liver, aspirin and kidney.")


def test_the_graph_has_the_window_weights_and_their_pagerank(passage, vocabulary):
    graph = concept_graph(passage, vocabulary)
    weights = {frozenset(ends): weight for *ends, weight in graph.edges(data="weight")}
    assert weights == {
        frozenset((LIVER, ASPIRIN)): 2,
        frozenset((ASPIRIN, KIDNEY)): 1,
        frozenset((LIVER, KIDNEY)): pytest.approx(exp(-1)),
    }
    scores = nx.pagerank(graph, tol=1e-10)
    assert dict(graph.nodes(data="score")) == {ui: round(1000 * one / scores[ASPIRIN]) for ui, one in scores.items()}


def test_it_survives_graphml(passage, vocabulary):
    file = io.BytesIO()
    nx.write_graphml(concept_graph(passage, vocabulary), file)
    read = nx.parse_graphml(file.getvalue())
    assert read.nodes[ASPIRIN] == {"name": "Aspirin", "score": 1000, "count": 2, "headings": ASPIRIN}


def test_a_limit_keeps_the_best_nodes(passage, vocabulary, passage_of):
    assert list(concept_graph(passage, vocabulary, 2).edges) == [(ASPIRIN, LIVER)]
    assert len(concept_graph(passage_of(""), vocabulary)) == 0
