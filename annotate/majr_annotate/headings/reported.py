"""The graph of the relations that an article itself reports, as majr or another extractor found them."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from majr_annotate.headings.concepts import ConceptLink, ConceptList
from majr_annotate.headings.descriptors import in_mesh
from majr_annotate.headings.textrank import Edges, WeightedGraph
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Mention, Predicate, Relation
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept


def reported_graph(found: ConceptList) -> WeightedGraph:
    """Return the directed graph of the links. One that has no direction is an edge each way.

    Most concepts are in no relation. The walk jumps to each occurrence, or those would all tie.
    """
    edges = [(link.source, link.target, link.weight) for link in found.links]
    edges += [(link.target, link.source, link.weight) for link in found.links if not link.is_directed]
    return WeightedGraph(found.confidence * found.counts, Edges.of(edges))


def with_relations(
    found: ConceptList,
    passage: Passage,
    mentions: Sequence[Mention],
    relations: Sequence[Relation],
    vocabulary: Vocabulary,
) -> ConceptList:
    """Add majr's relations to an article's concepts, each weighted by its chance.

    An entity is the concept with its id, or else the one that stands at its mention: the gene IL6 is the descriptor
    Interleukin-6. Any other entity of a relation becomes a concept, which occurs wherever it is mentioned.
    """
    nodes = {concept.id: node for node, concept in enumerate(found.concepts)}
    ends = [mention for relation in relations for mention in (relation.subject, relation.object)]
    for mention in ends:
        at = bisect_right(found.spans, mention.start, key=lambda span: span[1])
        if at < len(found.spans) and found.spans[at][0] < mention.end:
            nodes.setdefault(mention.id, int(found.nodes[at]))
    concepts = list(found.concepts)
    unplaced = dict.fromkeys(mention.id for mention in ends if mention.id not in nodes)
    for entity in unplaced:
        concept = in_mesh(vocabulary.concepts.get(entity) or Concept(entity, entity), vocabulary)
        nodes[entity] = nodes.setdefault(concept.id, len(concepts))
        if nodes[entity] == len(concepts):
            concepts.append(concept)

    occurrences = list(zip(found.spans, found.nodes.tolist(), strict=True))
    occurrences += {((one.start, one.end), nodes[one.id]) for one in mentions if one.id in unplaced}
    occurrences.sort()
    links = (
        ConceptLink(nodes[one.subject.id], nodes[one.object.id], one.chance, one.predicate != Predicate.ASSOCIATED)
        for one in relations
    )
    return ConceptList(
        concepts=tuple(concepts),
        confidence=np.append(found.confidence, np.ones(len(concepts) - len(found.concepts))),
        nodes=np.array([node for _, node in occurrences], np.int64),
        sentences=np.array([passage.sentence_at(start) for (start, _), _ in occurrences], np.int64),
        spans=tuple(span for span, _ in occurrences),
        links=tuple(link for link in links if link.source != link.target and link.weight > 0),
    )
