"""Findings as a graph: an entity is a node, and a finding an edge from its subject to its object."""

from collections.abc import Iterable

import networkx as nx

from majr_catalog.record.finding import VERBS, Finding
from majr_catalog.search.findings.table import CountedFinding


def findings_graph(findings: Iterable[CountedFinding]) -> nx.MultiDiGraph:
    """Return the graph. An edge's key is its finding's id. Gephi shows a `label`, and Cytoscape a `name`."""
    graph = nx.MultiDiGraph()
    for one in findings:
        for entity in (one.subject, one.object):
            graph.add_node(entity.id, name=entity.name, label=entity.name, kind=str(entity.kind or ""))
        finding = Finding(one.subject.id, one.relation, one.object.id)
        graph.add_edge(
            one.subject.id,
            one.object.id,
            key=one.id,
            name=one.text,
            label=VERBS[one.relation][0],
            relation=one.relation,
            denied=one.denied,
            directed=finding.has_direction(one.subject.kind, one.object.kind),
            articles=one.articles,
            disputed=bool(one.disagreements),
        )
    return graph
