"""The expected values are worked by hand from the paper's equations, or come from a plain reading of them.

term  n_r n_i  |n_i-n_r|/(n_i+n_r)  p(T|r)  p(T|i)
a      2   0          1               1       0
b      1   1          0              1/2     1/2
c      1   2         1/3             1/2      1
d      0   2          1               0       1
"""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_annotate.relevance.eirn import RetrievalNetwork, relevance_value
from majr_annotate.relevance.terms import count_matrix

COLUMNS = {term: column for column, term in enumerate("abcdef")}
DOCUMENTS = [{"a": 2, "b": 1}, {"a": 1, "c": 1}, {"c": 1, "d": 2}, {"b": 1, "c": 1, "d": 1}]
LABELS = [True, True, False, False]


def network(documents=DOCUMENTS, labels=LABELS, **selection):
    return RetrievalNetwork(count_matrix(documents, COLUMNS), np.array(labels), **selection)


def kept(network, counts):
    (places,) = network.positions(count_matrix([counts], COLUMNS)).toarray()
    return "".join(sorted((term for term in COLUMNS if places[COLUMNS[term]]), key=lambda one: places[COLUMNS[one]]))


def scores(network, documents):
    return [None if math.isnan(one) else one for one in network.scores(count_matrix(documents, COLUMNS))]


def test_terms_are_ordered_by_relevance():
    assert [kept(network(), counts) for counts in DOCUMENTS] == ["ab", "ac", "dc", "dcb"]


def test_equal_relevances_are_ordered_by_id_and_unseen_terms_dropped():
    # c: 1/3 of 3 counts, which equals d's 1 of 1.
    assert kept(network(), {"d": 1, "c": 3, "e": 9}) == "cd"


@pytest.mark.parametrize(
    ("selection", "terms"),
    [({"fixed": 1}, "a"), ({"alpha": 0.49}, "a"), ({"alpha": 0.5}, "ac"), ({"alpha": 0.9}, "acd")],
)
def test_a_fixed_number_or_the_first_terms_that_exceed_alpha(selection, terms):
    # Relevances 2, 1, 1 and 0: the first is exactly half of the sum, which does not exceed it.
    assert kept(network(**selection), {"a": 2, "d": 1, "c": 3, "b": 1}) == terms


def test_term_confidence():
    assert network().term_confidence()[:4].tolist() == [-1, 0, 0.5, 1]


def test_document_confidence():
    # The first: (1 * 2/3 + 1/2 * 1/3) / 2. The last: (1 * 4/7 + 1 * 2/7 + 1/2 * 1/7) / 3.
    assert network().document_confidence == pytest.approx([5 / 12, 5 / 12, 1 / 2, 13 / 42])


@pytest.mark.parametrize(
    ("counts", "score"),
    [
        # Three cases hold c, each at distance 1. S is 5/12, 1/2 and 13/42, and the first two reach the mean.
        ({"c": 1}, 0.5),
        # S is 5/12 for the first case and, at distance 2, 13/84 for the last.
        ({"b": 1}, 1.0),
        # Only the last case shares both terms.
        ({"b": 1, "c": 1}, 0.0),
        # Both relevant cases are at distance 0 and equally similar, so none is above the mean.
        ({"a": 5}, 1.0),
        ({"e": 1}, None),
        ({}, None),
    ],
)
def test_the_vote(counts, score):
    assert scores(network(), [counts]) == [score]


def rv(terms):
    """Equations 7 and 8."""
    return [Fraction(2 ** (terms - 1), 2**terms - 1) / 2**j for j in range(terms)]


@given(st.integers(1, 1500))
def test_relevance_values_equal_equations_7_and_8(terms):
    found = relevance_value(np.arange(1, terms + 1), np.full(terms, terms))
    assert found[:40] == pytest.approx(list(map(float, rv(terms)[:40])))


def plain_score(training, counts, alpha=1.0, fixed=None):
    """One document at a time, in exact fractions."""

    def holding(term, side):
        return sum(term in document for document, label in training if label == side)

    def terms_of(document):
        pairs = {term: (holding(term, True), holding(term, False)) for term in document}
        value = {term: Fraction(abs(r - i) * document[term], r + i) for term, (r, i) in pairs.items() if r + i}
        ranked = sorted(value, key=lambda term: (-value[term], term))
        limit = Fraction(str(alpha)) * sum(value.values())
        return [term for at, term in enumerate(ranked) if sum(map(value.get, ranked[:at])) <= limit][:fixed]

    new, cases = terms_of(counts), [(terms_of(document), label) for document, label in training]
    most = max(len(set(new) & set(terms)) for terms, _ in cases)
    votes = []
    for terms, label in cases:
        if len(set(new) & set(terms)) == most > 0:
            size = sum(other == label for _, other in training)
            dc = sum(Fraction(holding(term, label), size) * v for term, v in zip(terms, rv(len(terms)), strict=True))
            distance = sum(abs(j - terms.index(term)) * rv(len(new))[j] for j, term in enumerate(new) if term in terms)
            votes.append((dc / len(terms) / max(distance, Fraction(1, 10**6)), label))
    voters = [label for similarity, label in votes if similarity * len(votes) >= sum(one for one, _ in votes)]
    return sum(voters) / len(voters) if voters else None


COUNTS = st.dictionaries(st.sampled_from("abcdef"), st.integers(1, 4))


@given(
    st.lists(st.tuples(COUNTS, st.booleans()), min_size=1, max_size=8),
    st.lists(COUNTS, min_size=1, max_size=4),
    st.sampled_from([{}, {"alpha": 0.5}, {"alpha": 0.8}, {"fixed": 2}]),
)
def test_a_batch_scores_as_the_equations_do_one_by_one(training, documents, selection):
    found = scores(network(*zip(*training, strict=True), **selection), documents)
    assert found == [plain_score(training, counts, **selection) for counts in documents]
