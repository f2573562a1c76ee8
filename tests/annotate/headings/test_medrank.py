from collections import Counter
from math import exp

import numpy as np
import pytest

from majr_annotate.headings.concepts import ConceptList, list_concepts
from majr_annotate.headings.medrank import window_edges
from majr_annotate.headings.methods import load_method


def weights_of(nodes, sentences):
    edges = window_edges(ConceptList((), np.ones(max(nodes) + 1), np.array(nodes), np.array(sentences), ()))
    summed = Counter()
    for source, target, weight in zip(edges.sources, edges.targets, edges.weights, strict=True):
        summed[source, target] += weight
    return summed


def ranked(method, vocabulary, passage, limit=25, major_above=None):
    return load_method(method, vocabulary, None, major_above).rank([passage], [()], [()], limit)[0]


def test_an_edge_weakens_with_each_concept_between_and_ends_at_five():
    weights = weights_of(range(7), [0] * 7)
    assert [weights[0, other] for other in range(1, 7)] == pytest.approx([1, exp(-1), exp(-2), exp(-3), exp(-4), 0])
    assert weights[3, 0] == weights[0, 3]


def test_repeats_add_up_and_no_edge_crosses_a_sentence_or_loops():
    assert weights_of([0, 1, 0, 2, 1], [0, 0, 0, 1, 1]) == {(0, 1): 2, (1, 0): 2, (1, 2): 1, (2, 1): 1}


def test_concepts_are_the_longest_matches_in_text_order(vocabulary, passage_of):
    found = list_concepts(passage_of("Aspirin in myocardial infarction.", "Aspirin and the liver."), vocabulary)
    assert [concept.name for concept in found.concepts] == ["Aspirin", "Myocardial Infarction", "Liver"]
    assert (found.nodes.tolist(), found.sentences.tolist()) == ([0, 1, 0, 2], [0, 0, 1, 1])


def test_the_hub_of_a_star_weighs_1000(vocabulary, passage_of):
    # With a hub h and three leaves l: h = 1 + 0.85 * 3l and l = 1 + 0.85 * h / 3, so l / h = 0.3615.
    passage = passage_of("Liver and aspirin.", "Aspirin and kidney. Aspirin and spleen.")
    headings = ranked("window", vocabulary, passage)
    assert [(one.name, one.weight, one.major) for one in headings] == [
        ("Aspirin", 1000, True),
        ("Liver", 362, False),
        ("Kidney", 362, False),
        ("Spleen", 362, False),
    ]
    assert [passage.text[start:end] for start, end in headings[0].evidence] == ["aspirin", "Aspirin", "Aspirin"]
    assert [one.major for one in ranked("window", vocabulary, passage, 2, major_above=300)] == [True, True]


def test_frequency_counts_occurrences(vocabulary, passage_of):
    headings = ranked("frequency", vocabulary, passage_of("Kidney and liver.", "Liver, liver and liver."))
    assert [(one.name, one.weight) for one in headings] == [("Liver", 1000), ("Kidney", 250)]


@pytest.mark.parametrize("method", ["window", "rri", "frequency"])
def test_a_text_without_concepts_has_no_headings(method, vocabulary, passage_of):
    assert ranked(method, vocabulary, passage_of("")) == ()
