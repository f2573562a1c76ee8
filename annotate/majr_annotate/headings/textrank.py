"""Weighted TextRank and PageRank for a whole batch of small graphs at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

DAMPING = 0.85

# The error shrinks by DAMPING a step, to under 1e-7 here. A fixed count, unlike a test for convergence, makes
# a graph's scores the same in whatever batch it comes.
_STEPS = 100

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Edges:
    """Directed edges between node numbers. An undirected edge stands once in each direction; repeats add up."""

    sources: Integers
    targets: Integers
    weights: Floats

    @classmethod
    def of(cls, edges: Sequence[tuple[int, int, float]]) -> "Edges":
        """Return the edges that are listed as a source, a target and a weight each."""
        sources, targets, weights = np.array(edges, np.float64).reshape(-1, 3).T
        return cls(sources.astype(np.int64), targets.astype(np.int64), weights)


@dataclass(frozen=True, slots=True)
class WeightedGraph:
    """All that PageRank needs. The walk jumps to each node in proportion to its `teleport` weight."""

    teleport: Floats
    edges: Edges


def rank_graphs(teleports: Sequence[Floats], edges: Sequence[Edges]) -> list[Floats]:
    """Return each graph's scores, which sum to 1.

    A converged PageRank forgets where it started, so `teleports` say where the walk jumps to, both at random and
    from a node with no way out.
    """
    sizes = [len(teleport) for teleport in teleports]
    starts = np.cumsum([0, *sizes])
    total = int(starts[-1])
    if total == 0:
        return [np.zeros(0) for _ in sizes]
    graph_of = np.repeat(np.arange(len(sizes)), sizes)
    sources = np.concatenate([one.sources + start for one, start in zip(edges, starts, strict=False)])
    targets = np.concatenate([one.targets + start for one, start in zip(edges, starts, strict=False)])
    weights = np.concatenate([one.weights for one in edges])

    scores = solve_pagerank(np.concatenate(teleports), Edges(sources, targets, weights))
    return np.split(scores / np.bincount(graph_of, scores)[graph_of], starts[1:-1])


def solve_pagerank(jump: Floats, edges: Edges, steps: int = _STEPS) -> Floats:
    """Return the scores of graphs that share a numbering of nodes, each graph's to a scale of its own.

    What leaves a dead end comes back in proportion to `jump`, which only rescales a graph's scores. So it is enough to
    solve x = jump + walk @ x.
    """
    outgoing = np.bincount(edges.sources, edges.weights, len(jump))
    flows = DAMPING * edges.weights / outgoing[edges.sources]
    walk = sparse.csr_array((flows, (edges.targets, edges.sources)), shape=(len(jump), len(jump)))
    scores = jump
    for _ in range(steps):
        scores = jump + walk @ scores
    return scores
