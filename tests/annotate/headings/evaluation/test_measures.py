import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import fbeta_score, precision_score, recall_score

from majr_annotate.headings.evaluation.measures import Suggestion, ceiling, measure


def values(gold, suggestions):
    return {key: above / below for key, (above, below) in measure(gold, suggestions).items() if below}


def test_measures_by_hand():
    gold = {"a": True, "b": True, "c": False, "d": False, "e": True}
    listed = [Suggestion(ui, ui in "ax") for ui in "axcyzb"]
    assert values(gold, listed) == pytest.approx(
        {
            "major_recall": 2 / 3,
            "recall": 3 / 5,
            "precision": 1 / 2,
            "f2": 15 / 26,
            "subject_f2": 15 / 26,
            "major_precision_at_5": 1 / 5,
            "major_precision_at_10": 2 / 10,
            "major_precision_at_15": 2 / 15,
            "major_precision_at_20": 2 / 20,
            "major_precision_at_25": 2 / 25,
            "major_f1": 2 / 5,
        }
    )


@given(st.sets(st.integers(0, 39), min_size=1), st.lists(st.integers(0, 39), max_size=25, unique=True))
def test_precision_recall_and_f2_agree_with_scikit_learn(gold, listed):
    truth, said = [ui in gold for ui in range(40)], [ui in listed for ui in range(40)]
    found = values(dict.fromkeys(map(str, gold), False), [Suggestion(str(ui)) for ui in listed])
    assert found == pytest.approx(
        {
            "precision": precision_score(truth, said, zero_division=0),
            "recall": recall_score(truth, said),
            "f2": fbeta_score(truth, said, beta=2),
            "subject_f2": fbeta_score(truth, said, beta=2),
        }
    )


def test_subject_f2_leaves_check_tags_out_of_both_lists():
    humans, female, mice = "D006801", "D005260", "D051379"
    gold = dict.fromkeys([humans, female, "a", "b"], False)
    found = values(gold, [Suggestion(ui) for ui in (humans, mice, "a", "x", "y")])
    assert (found["f2"], found["subject_f2"]) == pytest.approx((10 / 21, 5 / 11))
    assert values({humans: False}, [Suggestion(humans)])["subject_f2"] == 0


def test_only_the_first_25_different_headings_count():
    listed = [Suggestion(str(ui)) for ui in [0, *range(30)]]
    assert values({"24": True, "25": True}, listed)["major_recall"] == 0.5


def test_the_ceiling_puts_all_major_headings_first():
    assert ceiling([2, 7, 0], 5) == pytest.approx((2 / 5 + 5 / 5) / 2)
