import numpy as np
import pytest

from majr_annotate.headings.evaluation.comparison import estimate


def per_record(values):
    return np.array([values, np.ones(len(values))])


def test_the_interval_of_a_mean_is_near_the_normal_one():
    # 400 fair coins: the standard error is 0.025.
    found = estimate(per_record([0, 1] * 200))
    assert (found.value, found.p) == (0.5, None)
    assert (found.low, found.high) == pytest.approx((0.451, 0.549), abs=0.006)


def test_the_test_is_paired_and_two_sided():
    # Six differences of one sign: 2 of the 2^6 ways to sign them are as extreme.
    baseline = np.array([0.9, 0.1, 0.5, 0.3, 0.7, 0.2, 0.4])
    better = baseline + np.arange(7) / 100
    assert estimate(per_record(better), per_record(baseline)).p == pytest.approx(2 / 64)
    assert estimate(per_record(baseline), per_record(baseline)).p == 1


def test_ratios_pool_and_an_empty_one_has_no_say():
    assert estimate(np.array([[2.0, 0, 0], [2, 6, 0]])).value == 0.25
    alone = estimate(np.array([[1.0], [4]]))
    assert (alone.low, alone.value, alone.high) == (0.25, 0.25, 0.25)
