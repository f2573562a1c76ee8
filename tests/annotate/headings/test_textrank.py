import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_annotate.headings.textrank import Edges, rank_graphs


def random_graph(seed, directed):
    """Sparse enough to have dead ends, and with a last node that is always isolated."""
    random = np.random.default_rng(seed)
    graph = nx.gnp_random_graph(int(random.integers(1, 20)), random.uniform(0, 0.4), seed=seed, directed=directed)
    graph.add_node(len(graph))
    nx.set_edge_attributes(graph, {edge: random.uniform(0.01, 3) for edge in graph.edges}, "weight")
    sources, targets, weights = np.array(list(graph.to_directed().edges(data="weight"))).reshape(-1, 3).T
    return graph, random.uniform(0.1, 1, len(graph)), Edges(sources.astype(int), targets.astype(int), weights)


@pytest.mark.parametrize("directed", [False, True])
@settings(max_examples=20)
@given(seeds=st.lists(st.integers(0, 10_000), min_size=1, max_size=4))
def test_a_batch_scores_as_networkx_scores_each_graph(directed, seeds):
    graphs, confidences, edges = zip(*(random_graph(seed, directed) for seed in seeds), strict=True)
    for graph, confidence, scores in zip(graphs, confidences, rank_graphs(confidences, edges), strict=True):
        expected = nx.pagerank(graph, 0.85, dict(enumerate(confidence)), tol=1e-12, max_iter=1000)
        assert scores == pytest.approx([expected[node] for node in graph], abs=1e-6)


def test_scores_do_not_depend_on_the_batch():
    _, confidences, edges = zip(*(random_graph(seed, False) for seed in range(5)), strict=True)
    assert rank_graphs(confidences, edges)[3].tolist() == rank_graphs(confidences[3:4], edges[3:4])[0].tolist()


def test_an_empty_graph_keeps_its_place():
    none = Edges(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
    scores = rank_graphs([np.zeros(0), np.array([1.0, 3.0]), np.zeros(0)], [none] * 3)
    assert [one.tolist() for one in scores] == [[], [0.25, 0.75], []]
    assert [one.tolist() for one in rank_graphs([np.zeros(0)], [none])] == [[]]
