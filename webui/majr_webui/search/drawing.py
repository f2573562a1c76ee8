"""The layout of an article's concept graph as an SVG picture."""

import math
from dataclasses import dataclass

import networkx as nx

DRAWN_CONCEPTS = 16
WIDTH, HEIGHT = 780, 400

_RADIUS_X, _RADIUS_Y = 150, 190
_LABEL_LENGTH = 28
_ARROWHEAD = 10


@dataclass(frozen=True)
class Node:
    """A concept's circle. Its label stands at `label_x`, outside the ring, and runs away from it."""

    name: str
    label: str
    score: int
    x: float
    y: float
    radius: float
    label_x: float
    on_right: bool


@dataclass(frozen=True)
class Line:
    """An edge's two ends, and its weight as a share of the heaviest."""

    start: tuple[int, int]
    end: tuple[int, int]
    share: float


@dataclass(frozen=True)
class Drawing:
    """A graph that is laid out. If it `is_directed`, each line ends where its arrowhead begins."""

    nodes: list[Node]
    lines: list[Line]
    is_directed: bool
    width: int = WIDTH
    height: int = HEIGHT


def draw(graph: nx.Graph) -> Drawing:
    """Lay out the graph as a ring, with close concepts side by side. Even rows keep the labels from overlapping."""
    edges = [(one, other, weight) for one, other, weight in graph.edges(data="weight") if one != other]
    joined = nx.Graph()
    joined.add_nodes_from(graph)
    joined.add_weighted_edges_from(edges)
    groups = nx.community.greedy_modularity_communities(joined, "weight") if edges else [set(graph)]
    order = [one for group in groups for one in graph if one in group]
    rows = math.ceil(len(order) / 2)
    best = max((score for _, score in graph.nodes(data="score")), default=1)
    nodes = {}
    for place, concept in enumerate(order):
        on_right = place < rows
        # The ring runs down the right side and up the left. `height` is between -1 and 1.
        row = place if on_right else 2 * rows - 1 - place
        height = (2 * row + 1) / rows - 1
        side = 1 if on_right else -1
        x = WIDTH / 2 + side * _RADIUS_X * math.sqrt(1 - height**2)
        name, score = graph.nodes[concept]["name"], graph.nodes[concept]["score"]
        radius = 3 + 10 * math.sqrt(score / best)
        label = name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…"
        y = HEIGHT / 2 + height * _RADIUS_Y
        nodes[concept] = Node(
            name, label, score, round(x), round(y), round(radius), round(x + side * (radius + 6)), on_right
        )
    heaviest = max((weight for _, _, weight in edges), default=1)
    has_arrows = graph.is_directed()
    lines = [
        Line(
            _towards(nodes[one], nodes[other], _ARROWHEAD if has_arrows and graph.has_edge(other, one) else 0),
            _towards(nodes[other], nodes[one], _ARROWHEAD if has_arrows else 0),
            weight / heaviest,
        )
        for one, other, weight in edges
    ]
    return Drawing(list(nodes.values()), lines, has_arrows)


def _towards(node: Node, other: Node, gap: float) -> tuple[int, int]:
    """Return the point that is `gap` outside a node's circle, on the way to another node."""
    share = min((node.radius + gap) / math.dist((node.x, node.y), (other.x, other.y)), 0.48)
    return round(node.x + share * (other.x - node.x)), round(node.y + share * (other.y - node.y))
