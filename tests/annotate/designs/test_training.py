import numpy as np
import pytest

from majr_annotate.designs.cues import CUES
from majr_annotate.designs.examples import TypeSource, examples_of
from majr_annotate.designs.model import load_model, save_model
from majr_annotate.designs.terms import read_terms, words_of
from majr_annotate.designs.training import best_threshold, train_model
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article, NlmHeading, Section
from majr_catalog.record.designs import CASE_REPORTS, DESIGNS, META_ANALYSIS, REVIEW, SYSTEMATIC_REVIEW, TRIAL

WORDS = dict(zip((*DESIGNS, "Letter"), ("amber", "birch", "cedar", "daisy", "elder", "fern"), strict=True))


def typed(each):
    """Records whose only clue is a word of their type's own."""
    return [
        Article(title=f"On {word}", abstract=(Section(f"Filler {number} and then {word}. " * 4),), types=(name,))
        for name, word in WORDS.items()
        for number in range(each)
    ]


def test_a_saved_model_has_learned_which_word_tells_each_design(tmp_path):
    save_model(train_model(examples_of(typed(10), []), print), tmp_path / "model.npz")
    classifier = load_model(tmp_path / "model.npz").with_abstract
    articles = [Article(title=word) for word in WORDS.values()]
    terms = read_terms(articles, [words_of(one) for one in articles])
    scores = np.add.reduceat(classifier.weights_of(terms.numbers), terms.bounds[:-1])
    assert [scores[:, DESIGNS.index(name)].argmax() for name in (TRIAL, META_ANALYSIS, CASE_REPORTS)] == [0, 2, 4]


def test_too_few_records_of_a_design_are_refused():
    with pytest.raises(InputError, match=f"at least 5 records that NLM typed as {TRIAL}"):
        train_model(examples_of(typed(4), []), print)


def test_the_shipped_model_has_a_weight_for_each_cue():
    assert load_model().title_only.cue_weights.shape == (len(CUES), len(DESIGNS))


def test_the_threshold_is_the_best_f_over_one_plus_beta_squared():
    """The first three have precision 2/3 and recall 1: F1 is 4/5, and F2 is 10/11."""
    chances, truth = np.array([0.9, 0.8, 0.7, 0.1]), np.array([True, False, True, False])
    assert [best_threshold(chances, truth, beta) for beta in (1, 2)] == pytest.approx([4 / 5 / 2, 10 / 11 / 5])


def test_a_missing_type_counts_only_where_it_could_have_been_given():
    sample = [
        Article(title="Zinc", journal="Typing", types=(REVIEW,)),
        Article(title="Zinc: a case report", journal="Typing"),
        Article(title="Zinc: a randomized trial", journal="Silent"),
        Article(title="Zinc", date="1978", types=(REVIEW,), nlm_headings=(NlmHeading("Zinc"),)),
    ]
    pooled = {SYSTEMATIC_REVIEW: False, META_ANALYSIS: False}
    assert [(one.source, one.designs) for one in examples_of([], sample)] == [
        (TypeSource.PUBLISHER, {TRIAL: False, REVIEW: True, **pooled}),
        (TypeSource.PUBLISHER, {TRIAL: False, REVIEW: False, CASE_REPORTS: True, **pooled}),
        (TypeSource.PUBLISHER, {TRIAL: True, **pooled}),
        (TypeSource.EARLY_NLM, {TRIAL: False, REVIEW: True, CASE_REPORTS: False}),
    ]
