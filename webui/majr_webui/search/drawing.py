"""The layout of an article's concept graph as an SVG picture."""

import math
from dataclasses import dataclass

import networkx as nx

DRAWN_CONCEPTS = 16
WIDTH, HEIGHT = 780, 400

_RADIUS_X, _RADIUS_Y = 150, 190
_LABEL_LENGTH = 28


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
class Drawing:
    """A graph that is laid out. An edge has its two ends, and its weight as a share of the heaviest."""

    nodes: list[Node]
    edges: list[tuple[Node, Node, float]]
    width: int = WIDTH
    height: int = HEIGHT


def draw(graph: nx.Graph) -> Drawing:
    """Lay out the graph as a ring, with close concepts side by side. Even rows keep the labels from overlapping."""
    groups = nx.community.greedy_modularity_communities(graph, "weight") if graph.edges else [set(graph)]
    order = [one for group in groups for one in graph if one in group]
    rows = math.ceil(len(order) / 2)
    nodes = {}
    for place, concept in enumerate(order):
        on_right = place < rows
        # The ring runs down the right side and up the left. `height` is between -1 and 1.
        row = place if on_right else 2 * rows - 1 - place
        height = (2 * row + 1) / rows - 1
        side = 1 if on_right else -1
        x = WIDTH / 2 + side * _RADIUS_X * math.sqrt(1 - height**2)
        name, score = graph.nodes[concept]["name"], graph.nodes[concept]["score"]
        radius = 3 + 10 * math.sqrt(score / 1000)
        label = name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…"
        y = HEIGHT / 2 + height * _RADIUS_Y
        nodes[concept] = Node(
            name, label, score, round(x), round(y), round(radius), round(x + side * (radius + 6)), on_right
        )
    heaviest = max((weight for _, _, weight in graph.edges(data="weight")), default=1)
    edges = [(nodes[one], nodes[other], weight / heaviest) for one, other, weight in graph.edges(data="weight")]
    return Drawing(list(nodes.values()), edges)
