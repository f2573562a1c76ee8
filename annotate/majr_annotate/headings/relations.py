"""Directed relations between concepts, which the user supplies in a table."""

import math
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from majr_annotate.headings.concepts import ConceptList
from majr_annotate.headings.textrank import Edges, WeightedGraph
from majr_catalog.errors import InputError
from majr_catalog.tables.rows import NamedRow, read_table
from majr_catalog.vocabulary.compiled import Vocabulary


@dataclass(frozen=True)
class Relations:
    """The weight of each source concept's relation to each target."""

    targets: dict[str, dict[str, float]]

    def graph(self, found: ConceptList) -> WeightedGraph:
        """Return the graph of the relations whose two ends are both in the article."""
        nodes = {concept.id: node for node, concept in enumerate(found.concepts)}
        edges = [
            (nodes[source], nodes[target], self.targets[source][target])
            for source in nodes
            for target in sorted(nodes.keys() & self.targets.get(source, {}).keys())
        ]
        return WeightedGraph(found.confidence, Edges.of(edges))


def load_relations(path: Path, vocabulary: Vocabulary) -> Relations:
    """Read the columns `source`, `target` and, if it is there, `weight`. Repeated relations add up."""
    targets: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    ends = {"source": ["source", "subject", "from"], "target": ["target", "object", "to"]}
    for row in read_table(path, ends, {"weight": ["weight"]}):
        targets[_concept(row, "source", vocabulary)][_concept(row, "target", vocabulary)] += _weight(row)
    if not targets:
        raise InputError(f"{path} holds no relations.")
    return Relations(dict(targets))


def _concept(row: NamedRow, column: str, vocabulary: Vocabulary) -> str:
    text = row.cells[column]
    concept = (
        vocabulary.concepts.get(text.upper().removeprefix("MESH:"))
        or vocabulary.descriptor(text)
        or next((concept for concept in vocabulary.named(text) if concept.headings), None)
    )
    if concept is None or not concept.headings:
        raise InputError(f"{row.place}: the {column} {text!r} is not a MeSH name or id in this vocabulary.")
    return concept.id


def _weight(row: NamedRow) -> float:
    text = row.cells["weight"] or "1"
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not 0 < weight < math.inf:
        raise InputError(f"{row.place}: the weight {text!r} is not a positive number, such as 2 or 0.5.")
    return weight
