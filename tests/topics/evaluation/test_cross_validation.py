import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from majr_topics.evaluation.cross_validation import measures_of, predictive_values
from tests.support.reviews import review_rows, write_review


@settings(max_examples=15)
@given(st.tuples(*[st.integers(1, 30)] * 4))
def test_the_measures_equal_scikit_learns(counts):
    scores, truth = np.repeat([0.5, 0.9, 0.1, np.nan], counts), np.repeat([True, False, True, False], counts)
    said, found = np.repeat([True, True, False, False], counts), measures_of(scores, truth, 0.5)
    positive, negative = metrics.class_likelihood_ratios(truth, said)
    expected = {
        "accuracy": metrics.accuracy_score(truth, said),
        "recall": metrics.recall_score(truth, said),
        "specificity": metrics.recall_score(~truth, ~said),
        "ppv": metrics.precision_score(truth, said),
        "npv": metrics.precision_score(~truth, ~said),
        **{name: metrics.fbeta_score(truth, said, beta=beta) for name, beta in (("f05", 0.5), ("f1", 1), ("f2", 2))},
        "kappa": metrics.cohen_kappa_score(truth, said),
        "odds_ratio": positive / negative,
        "undecided": counts[3],
    }
    assert {name: getattr(found, name) for name in expected} == pytest.approx(expected)
    # At the prevalence that the articles have, Bayes' theorem gives the measured values back.
    assert list(predictive_values(found, truth.mean()).values()) == pytest.approx([found.ppv, found.npv])


def test_it_compares_the_models_and_the_classes_of_entity(majr, tmp_path):
    file = write_review(tmp_path / "review.csv", review_rows())
    result = json.loads(majr("topic", "evaluate", file, "--json", "--plot", tmp_path / "values.svg").stdout)
    assert (result["relevant"], result["irrelevant"], result["folds"]) == (10, 50, 10)
    assert {name: one["kappa"] for name, one in result["systems"].items()} == dict.fromkeys(
        ["eirn+", "eirn, entities", "eirn, words"], 1
    )
    assert (result["kappa_by_class"]["compounds"], result["kappa_by_class"]["genes"]) == (1, 0)
    assert "Negative predictive value" in (tmp_path / "values.svg").read_text()


def test_labels_that_mean_nothing_score_as_chance(majr, tmp_path):
    draw = random.Random(2)
    rows = [(title, text, draw.random() < 0.5) for title, text, _ in review_rows(120)]
    file = write_review(tmp_path / "noise.csv", rows)
    held_out, seen = (
        json.loads(majr("topic", "evaluate", file, "--model=eirn+", "--folds=3", "--json", *more).stdout)
        for more in ([], ["--test", file])
    )
    assert held_out["systems"]["eirn+"]["auc"] < 0.65 < seen["systems"]["eirn+"]["auc"]


def test_one_class_alone_is_a_message(majr, tmp_path):
    result = majr("topic", "evaluate", write_review(tmp_path / "few.csv", review_rows(6)))
    assert (result.exit_code, "at least two articles of each class" in result.stderr) == (1, True)
