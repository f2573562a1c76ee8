"""The layout of a graph of findings as an SVG picture.

The entities stand in two columns. Each finding has a row of its own between them for its words and its arrow, so no
label can cover another, however many findings an entity has.
"""

import math
from dataclasses import dataclass
from statistics import mean

import networkx as nx

WIDTH = 980

_ROW = 30
# From the middle of the picture to the end of a finding's row, and to a column of entities.
_TO_END, _TO_COLUMN = 115, 235
_LABEL_LENGTH = 32


@dataclass(frozen=True)
class DrawnEntity:
    """An entity's place. Its `side` is -1 on the left and 1 on the right."""

    id: str
    name: str
    label: str
    kind: str
    x: int
    y: int
    side: int


@dataclass(frozen=True)
class DrawnFinding:
    """A finding's line and its arrow, as SVG paths. One with no direction has no arrow. The label stands above `y`."""

    id: str
    name: str
    label: str
    denied: bool
    disputed: bool
    line: str
    arrow: str
    thickness: float
    y: int


@dataclass(frozen=True)
class FindingsDrawing:
    entities: list[DrawnEntity]
    findings: list[DrawnFinding]
    height: int
    width: int = WIDTH


def draw_findings(graph: nx.MultiDiGraph) -> FindingsDrawing:
    """Lay out a graph that `findings_graph` made."""
    sides, places = _sides(graph)
    # The findings of one entity follow each other, the most reported first.
    edges = sorted(graph.edges(keys=True, data=True), key=lambda edge: sorted((places[edge[0]], places[edge[1]]))[::-1])
    rows: dict[str, list[int]] = {entity: [] for entity in places}
    for row, (subject, target, _, _) in enumerate(edges, 1):
        rows[subject].append(row * _ROW)
        rows[target].append(row * _ROW)
    entities = {}
    for side in (-1, 1):
        y = 0
        for entity in sorted((one for one in places if sides[one] == side), key=lambda one: mean(rows[one])):
            y, name = max(y + _ROW, round(mean(rows[entity]))), graph.nodes[entity]["name"]
            label = name if len(name) <= _LABEL_LENGTH else f"{name[: _LABEL_LENGTH - 1]}…"
            x = WIDTH // 2 + side * _TO_COLUMN
            entities[entity] = DrawnEntity(entity, name, label, graph.nodes[entity]["kind"], x, y, side)
    most = max((edge["articles"] for *_, edge in edges), default=1)
    findings = [
        DrawnFinding(
            id=key,
            name=edge["name"],
            label=f"{edge['label']} ({edge['articles']:,})",
            denied=edge["denied"],
            disputed=edge["disputed"],
            line=_line(entities[subject], entities[target], row * _ROW),
            arrow=_arrow(-entities[subject].side, row * _ROW) if edge["directed"] else "",
            thickness=round(1 + 2.5 * math.log(edge["articles"]) / math.log(max(most, 5)), 1),
            y=row * _ROW,
        )
        for row, (subject, target, key, edge) in enumerate(edges, 1)
    ]
    lowest = max((one.y for one in entities.values()), default=0)
    return FindingsDrawing(list(entities.values()), findings, max(lowest, len(edges) * _ROW) + _ROW)


def _sides(graph: nx.MultiDiGraph) -> tuple[dict[str, int], dict[str, int]]:
    """Return each entity's side and its place in a walk that keeps neighbours together.

    Neighbours face each other where they can. Each connected part is turned so that most arrows point right.
    """
    sides: dict[str, int] = {}
    plain = nx.Graph(edge[:2] for edge in sorted(graph.edges(data="articles"), key=lambda edge: -edge[2]))
    places: dict[str, int] = {}
    for part in sorted(nx.connected_components(plain), key=len, reverse=True):
        hub = max((one for one in plain if one in part), key=graph.degree)
        its = {one: (-1) ** steps for one, steps in nx.single_source_shortest_path_length(plain, hub).items()}
        turn = 1 if sum(its[target] - its[subject] for subject, target in graph.edges(part)) >= 0 else -1
        sides |= {one: turn * side for one, side in its.items()}
        # Entities that lead on to others come last, so that their lines cross few.
        walk = nx.dfs_preorder_nodes(plain, hub, sort_neighbors=lambda nodes: sorted(nodes, key=plain.degree))
        places |= {one: place for place, one in enumerate(walk, len(places))}
    return sides, places


def _line(subject: DrawnEntity, target: DrawnEntity, y: int) -> str:
    """Return the path through a finding's row. If both entities are on one side, it turns back at the row's end."""
    near, far = (WIDTH // 2 + side * _TO_END for side in (subject.side, -subject.side))
    bend = (subject.x + near) // 2
    there = f"M{subject.x} {subject.y}C{bend} {subject.y} {bend} {y} {near} {y}H{far}"
    if subject.side == target.side:
        there, y = f"{there}v8H{near}", y + 8
    else:
        bend = (target.x + far) // 2
    return f"{there}C{bend} {y} {bend} {target.y} {target.x} {target.y}"


def _arrow(towards: int, y: int) -> str:
    return f"M{WIDTH // 2 + towards * (_TO_END - 4)} {y}l{-towards * 11} -6v12z"
