import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from majr_annotate.arrays import ArticlePairs, best_of_each, is_in


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([0, 1e-9, 0.25, 0.5, 7]))), st.integers(1, 4))
def test_the_best_of_each_group_are_those_of_a_stable_sort(pairs, count):
    by_score = sorted(range(len(pairs)), key=lambda place: -pairs[place][1])
    expected = [place for group in range(4) for place in [at for at in by_score if pairs[at][0] == group][:count]]
    groups, scores = np.array(pairs).reshape(-1, 2).T
    assert best_of_each(groups.astype(int), scores, count).tolist() == expected


def test_cells_are_found_by_article_and_number():
    cells = ArticlePairs(np.array([23, 4, 23, 1]), articles=3, width=10)
    assert cells.bounds.tolist() == [0, 2, 2, 3]
    assert cells.find(np.array([2, 0, 1]), np.array([3, 4, 4])).tolist() == [2, 1, 3]


@given(st.lists(st.integers(-5, 5)), st.lists(st.integers(-5, 5)))
def test_values_are_found_among_others(values, others):
    assert is_in(np.array(values), np.array(others)).tolist() == [value in others for value in values]
