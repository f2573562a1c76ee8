"""The shipped model and the rules, on invented articles."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_annotate.designs.prediction import predict_designs
from majr_catalog.record.article import Article, Section
from majr_catalog.record.designs import CASE_REPORTS, META_ANALYSIS, REVIEW, SYSTEMATIC_REVIEW, TRIAL

TRIAL_TITLE = "Zinc for the common cold: a randomised controlled trial"
DONE = "In this double-blind trial, 200 adults were randomly assigned to zinc or placebo. Colds were shorter with zinc."
PLANNED = "In this double-blind trial, 200 adults will be randomly assigned to zinc or placebo for a week."
SEARCHED = "We searched MEDLINE and Embase for randomised trials of zinc. Twelve trials were included in this review."
ONE_PATIENT = "We report the case of a 54-year-old man who presented with fever. He recovered after surgery."


def article(title, abstract=""):
    return Article(title=title, abstract=(Section(abstract),) if abstract else ())


def types(title, abstract=""):
    return [design.type for design in predict_designs([article(title, abstract)])[0]]


@pytest.mark.parametrize(
    ("title", "abstract", "expected"),
    [
        (TRIAL_TITLE, DONE, [TRIAL]),
        (TRIAL_TITLE, "", [TRIAL]),
        (TRIAL_TITLE, "No abstract available.", [TRIAL]),
        (TRIAL_TITLE.upper(), DONE.upper(), [TRIAL]),
        ("Zinc for the common cold", DONE, [TRIAL]),
        ("A sedation protocol for children: a randomized trial", DONE, [TRIAL]),
        ("Protocol for weaning from ventilation versus usual care: a randomized trial", DONE, [TRIAL]),
        ("Correction of anaemia with iron: a randomized trial", DONE, [TRIAL]),
        ("Response to zinc in adults: a randomized trial", DONE, [TRIAL]),
        ("Therapy dogs for children in hospital: a randomized trial", DONE, [TRIAL]),
        ("Zinc for colds: a systematic review", SEARCHED, [SYSTEMATIC_REVIEW, REVIEW]),
        (
            "Zinc for colds: a systematic review and meta-analysis of randomised controlled trials",
            "",
            [SYSTEMATIC_REVIEW, META_ANALYSIS, REVIEW],
        ),
        (
            "Zinc and immunity",
            "Zinc has many roles. In this review, we summarize recent advances in the field.",
            [REVIEW],
        ),
        ("Splenic abscess after a dog bite", ONE_PATIENT, [CASE_REPORTS]),
        ("Splenic abscess: a case report", "", [CASE_REPORTS]),
        ("Splenic abscess: a case report and review of the literature", ONE_PATIENT, [REVIEW, CASE_REPORTS]),
        (
            "The structure of a zinc finger",
            "We solved the crystal structure at 2 Å, and found two bound ions in it.",
            [],
        ),
        ("The future of medicine", "", []),
        ("", "", []),
    ],
)
def test_designs_are_told_from_the_title_and_abstract(title, abstract, expected):
    assert types(title, abstract) == expected


@pytest.mark.parametrize(
    ("title", "abstract"),
    [
        ("Zinc for colds: study protocol for a randomised controlled trial", DONE),
        ("Zinc for colds: protocol for a randomized trial", ""),
        ("Zinc for colds: a randomized controlled trial protocol", ""),
        ("Zinc for colds, a randomized controlled trial: Protocol", ""),
        ("Rationale and design of ZINC, a randomized trial", DONE),
        ("Statistical analysis plan for ZINC, a randomized trial", ""),
        (TRIAL_TITLE, PLANNED),
        (
            TRIAL_TITLE,
            "This trial will test zinc in adults. Half will take it daily. The outcome will be days of illness.",
        ),
        (f"Erratum: {TRIAL_TITLE}", ""),
        (f"Correction to: {TRIAL_TITLE}", DONE),
        (f"Comment on “{TRIAL_TITLE}”", ""),
        (f"Re: {TRIAL_TITLE}", ""),
        (f"{TRIAL_TITLE} - Authors' reply.", ""),
        (
            "Zinc in sepsis: a randomized trial",
            "Forty rats were randomly assigned to zinc or saline. The rats were fed.",
        ),
        ("Two cements: a randomized study", "Sixty extracted human molars were randomly divided into three groups."),
        ("Zinc for colds: a non-randomized trial", "In this non-randomized trial, 200 adults chose zinc or a placebo."),
        ("Zinc and colds: a Mendelian randomization study", ""),
        ("A score for sepsis", "The 900 patients were randomly divided into a training set and a validation set."),
        ("Zinc for colds in 90 adults", "Colds were shorter in those who took it. A randomized trial is needed."),
        ("Zinc for colds: a systematic review protocol", SEARCHED),
        ("Zinc for colds: a systematic review", "We will search MEDLINE for trials. Two reviewers will extract data."),
        ("Falls in hospital: a retrospective chart review", ""),
        ("Falls in hospital: a chart review", "We review the charts of 90 patients who fell, and discuss the causes."),
    ],
)
def test_what_only_sounds_like_a_design_has_none(title, abstract):
    assert types(title, abstract) == []


def test_a_meta_analysis_of_trials_is_no_trial():
    found = types("Zinc for colds: a meta-analysis of randomized controlled trials", f"{SEARCHED} {DONE}")
    assert (META_ANALYSIS in found, TRIAL in found) == (True, False)


def test_the_evidence_is_the_phrase_that_states_the_design():
    one = article("İ: zinc for colds, a Randomized Controlled Trial")
    ((design,),) = predict_designs([one])
    assert [one.text[start:end] for start, end in design.evidence] == ["Randomized Controlled Trial"]


_TEXTS = st.lists(st.sampled_from(f"{TRIAL_TITLE} {DONE} {SEARCHED} {ONE_PATIENT} İ ( \0".split()), max_size=40).map(
    " ".join
)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.builds(article, _TEXTS, _TEXTS), max_size=4))
def test_an_article_gets_the_same_designs_in_any_batch_and_its_evidence_is_in_its_text(articles):
    together = predict_designs(articles)
    assert together == [predict_designs([one])[0] for one in articles]
    for one, designs in zip(articles, together, strict=True):
        assert all(0 < design.weight <= 1000 for design in designs)
        assert all(0 <= start < end <= len(one.text) for design in designs for start, end in design.evidence)
