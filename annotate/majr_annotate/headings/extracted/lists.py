"""Turns one article's extracted mentions and relations into the list of concepts that MEDRank ranks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from majr_annotate.headings.concepts import ConceptLink, ConceptList
from majr_annotate.headings.extracted.identifiers import is_blank, is_outside_mesh, kind_of_type, read_identifiers
from majr_annotate.headings.extracted.mapping import MappingOutcome, map_concept
from majr_annotate.headings.extracted.mentions import ExtractedMention, ExtractedRelation
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept

# The types of BioRED and PubTator 3 that hold both ways. Any other leads from its first concept to its second.
_UNDIRECTED = re.compile("associat|correlat|compar|cotreat|interact|^bind$", re.IGNORECASE)
# An id that is not in the vocabulary is looked up by this many of its names.
_NAMES_TRIED = 5

# A mention's id, or else its names; and its type.
_Key = tuple[str, tuple[str, ...], str]


class ListMaker:
    """A maker of concept lists, which counts the mentions of each concept under their `outcomes`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.outcomes: dict[MappingOutcome, Counter[str]] = defaultdict(Counter)
        self.links = self.loose_relations = 0
        self._vocabulary = vocabulary
        self._mapped = lru_cache(1 << 16)(self._map)

    def make(self, mentions: Sequence[ExtractedMention], relations: Sequence[ExtractedRelation]) -> ConceptList:
        """List the concepts in the order of the text. Those that lead to no heading stay, as in the paper."""
        sentences = _sentence_numbers(mentions)
        ordered = sorted(dict.fromkeys(mentions), key=lambda one: (sentences[one.sentence], one.position))
        occurrences = [(mention, key) for mention in ordered for key in _keys(mention)]
        names: dict[_Key, dict[str, None]] = defaultdict(dict)
        for mention, key in occurrences:
            names[key].update(dict.fromkeys(mention.names))
        mapped = {key: self._mapped(key[0], tuple(names[key])[:_NAMES_TRIED], key[2]) for key in names}
        concepts = {concept.id: concept for concept, _ in mapped.values()}
        numbers = {concept: node for node, concept in enumerate(concepts)}

        nodes, confidence = [], np.zeros(len(concepts))
        lowest = min((one.confidence for one in mentions if one.confidence), default=1)
        labelled: dict[str, dict[int, None]] = defaultdict(dict)
        for mention, key in occurrences:
            concept, outcome = mapped[key]
            self.outcomes[outcome][concept.name] += 1
            nodes.append(node := numbers[concept.id])
            confidence[node] = max(confidence[node], mention.confidence or lowest)
            for label in (mention.identifier, key[0]):
                labelled[label][node] = None
        return ConceptList(
            concepts=tuple(concepts.values()),
            confidence=confidence,
            nodes=np.array(nodes, np.int64),
            sentences=np.array([sentences[mention.sentence] for mention, _ in occurrences], np.int64),
            spans=((0, 0),) * len(nodes),
            links=tuple(self._links(relations, labelled)),
        )

    def _map(self, identifier: str, names: tuple[str, ...], type_name: str) -> tuple[Concept, MappingOutcome]:
        if is_outside_mesh(type_name):
            name = names[0] if names else identifier
            return Concept(f"{type_name}:{identifier or name.casefold()}", name), MappingOutcome.OUTSIDE_MESH
        return map_concept(identifier, names, kind_of_type(type_name), self._vocabulary)

    def _links(
        self, relations: Sequence[ExtractedRelation], labelled: dict[str, dict[int, None]]
    ) -> Iterator[ConceptLink]:
        for relation in dict.fromkeys(relations):
            sources, targets = (_nodes(end, labelled) for end in (relation.first, relation.second))
            if not (sources and targets):
                self.loose_relations += 1
                continue
            self.links += 1
            is_directed = not _UNDIRECTED.search(relation.type)
            pairs = ((source, target) for source in sources for target in targets if source != target)
            yield from (ConceptLink(*pair, relation.weight, is_directed) for pair in pairs if relation.weight)


def _sentence_numbers(mentions: Sequence[ExtractedMention]) -> dict[int | str, int]:
    """Number the sentences by their own numbers, or if they have other names, in the order of the rows."""
    sentences = list(dict.fromkeys(mention.sentence for mention in mentions))
    if all(isinstance(sentence, int) for sentence in sentences):
        sentences.sort()
    return {sentence: number for number, sentence in enumerate(sentences)}


def _keys(mention: ExtractedMention) -> list[_Key]:
    """Return a key for each concept of a mention. "Renal and hepatic failure" has two."""
    if is_outside_mesh(mention.type) and not is_blank(mention.identifier):
        return [(mention.identifier, (), mention.type)]
    ids = read_identifiers(mention.identifier, kind_of_type(mention.type))
    return [(one, (), mention.type) for one in ids] or [("", mention.names, mention.type)]


def _nodes(end: str, labelled: dict[str, dict[int, None]]) -> list[int]:
    """Return the nodes at a relation's end, which PubTator 3 may write with its type, as in `Gene|7157`."""
    type_name, _, rest = end.partition("|")
    kind = kind_of_type(type_name)
    label = rest if kind or is_outside_mesh(type_name) else end
    if is_blank(label):
        return []
    spellings = (label, *read_identifiers(label, kind), f"NCBIGene:{label}")
    return next((list(labelled[one]) for one in spellings if one in labelled), [])
