"""The layout of an article's concept graph as an SVG picture."""

import math
from dataclasses import dataclass

import networkx as nx

DRAWN_CONCEPTS = 16
WIDTH, HEIGHT = 780, 400

_RADIUS_X, _RADIUS_Y = 150, 190
_LABEL_LENGTH = 28
_ARROWHEAD = 10
_PULL = 0.4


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
class Curve:
    """An edge's two ends, the point that it bends towards, and its weight as a share of the heaviest."""

    start: tuple[int, int]
    bend: tuple[int, int]
    end: tuple[int, int]
    share: float


@dataclass(frozen=True)
class Drawing:
    """A graph that is laid out. If it `is_directed`, each line ends where its arrowhead begins."""

    nodes: list[Node]
    lines: list[Curve]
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
        on_right = place >= rows
        # The ring runs down the left side, which a phone shows first, and up the right. `height` is between -1 and 1.
        row = 2 * rows - 1 - place if on_right else place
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
    lines = []
    for one, other, weight in edges:
        start, end = nodes[one], nodes[other]
        # A straight line between two nodes of one side would run through those between them.
        bend = (round(_inwards(start.x, end.x, WIDTH)), round(_inwards(start.y, end.y, HEIGHT)))
        first = _towards(start, bend, _ARROWHEAD if has_arrows and graph.has_edge(other, one) else 0)
        lines.append(Curve(first, bend, _towards(end, bend, _ARROWHEAD if has_arrows else 0), weight / heaviest))
    return Drawing(list(nodes.values()), lines, has_arrows)


def _inwards(one: float, other: float, size: int) -> float:
    """Return a place between the middle of two coordinates and the middle of the picture."""
    return (1 - _PULL) * (one + other) / 2 + _PULL * size / 2


def _towards(node: Node, point: tuple[int, int], gap: float) -> tuple[int, int]:
    """Return the place that is `gap` outside a node's circle, on the way to a point."""
    share = (node.radius + gap) / math.dist((node.x, node.y), point)
    return round(node.x + share * (point[0] - node.x)), round(node.y + share * (point[1] - node.y))
