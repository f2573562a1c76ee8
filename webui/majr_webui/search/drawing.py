"""Lays out an article's concept graph for an SVG picture."""

import math
from dataclasses import dataclass

import networkx as nx

DRAWN_CONCEPTS = 16
WIDTH, HEIGHT = 780, 400

_RADII = (150, 190)
_LABEL = 28


@dataclass(frozen=True)
class Node:
    """The label stands at `label_x`, outside the ring, and runs away from it."""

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
    """An edge is its two ends and its share of the heaviest weight."""

    nodes: list[Node]
    edges: list[tuple[Node, Node, float]]
    width: int = WIDTH
    height: int = HEIGHT


def draw(graph: nx.Graph) -> Drawing:
    """A ring with evenly spaced rows, so that no two labels overlap. Close concepts stand side by side."""
    groups = nx.community.greedy_modularity_communities(graph, "weight") if graph.edges else [set(graph)]
    order = [one for group in groups for one in graph if one in group]
    rows = math.ceil(len(order) / 2)
    nodes = {}
    for place, concept in enumerate(order):
        on_right = place < rows
        height = (2 * (place if on_right else 2 * rows - 1 - place) + 1) / rows - 1
        side = 1 if on_right else -1
        x = WIDTH / 2 + side * _RADII[0] * math.sqrt(1 - height**2)
        name, score = graph.nodes[concept]["name"], graph.nodes[concept]["score"]
        radius = 3 + 10 * math.sqrt(score / 1000)
        label = name if len(name) <= _LABEL else f"{name[: _LABEL - 1]}…"
        y = HEIGHT / 2 + height * _RADII[1]
        nodes[concept] = Node(
            name, label, score, round(x), round(y), round(radius), round(x + side * (radius + 6)), on_right
        )
    heaviest = max((weight for _, _, weight in graph.edges(data="weight")), default=1)
    edges = [(nodes[one], nodes[other], weight / heaviest) for one, other, weight in graph.edges(data="weight")]
    return Drawing(list(nodes.values()), edges)
