"""The starter model, with the starter vocabulary."""

import pytest

from majr_annotate.annotator import Annotator
from majr_annotate.headings.methods import load_method, model_file
from majr_catalog.record.article import Article, Section

TRIAL = Article(
    title="Inhaled budesonide for children with asthma.",
    abstract=(
        Section(
            "We randomly assigned 240 boys and girls aged 6 to 12 years with persistent asthma to inhaled budesonide "
            "or placebo, in a double-blind trial. Budesonide improved forced expiratory volume (FEV1) and reduced "
            "admissions to hospital. Growth was slower in the patients who took budesonide."
        ),
    ),
)
OTHERS = [
    Article(title="Hepatic glycogen in fasting rats."),
    Article(),
    Article(title="?!"),
    Article(title="肝臓"),
    Article(abstract=(Section("Escherichia coli makes ppGpp when starved. " * 300),)),
]


@pytest.fixture(scope="module")
def annotator(vocabulary):
    return Annotator(vocabulary, load_method("learned", vocabulary))


@pytest.fixture(scope="module")
def headings(annotator):
    return {heading.name: heading for heading in annotator.annotate([TRIAL])[0].headings}


def test_the_subject_comes_first_and_weights_fall(headings):
    assert {"Asthma", "Budesonide"} == set(list(headings)[:2])
    weights = [heading.weight for heading in headings.values()]
    assert weights == sorted(weights, reverse=True)
    assert 1 <= weights[-1] < 500 < weights[0] <= 1000


def test_check_tags_are_likely_but_light(headings):
    for tag in ("Humans", "Child"):
        assert (headings[tag].likely, headings[tag].major) == (True, False)
        assert tag not in list(headings)[:5]
    assert not all(heading.likely for heading in headings.values())


def test_every_likely_heading_points_to_words(headings):
    assert [TRIAL.text[start:end] for start, end in headings["Asthma"].evidence] == ["asthma", "asthma"]
    assert all(heading.evidence for heading in headings.values() if heading.likely)


def test_a_title_alone_is_enough_and_nothing_gives_nothing(annotator):
    title_only, *wordless, _ = annotator.annotate(OTHERS)
    assert {"Liver Glycogen", "Rats", "Animals"} <= {heading.name for heading in title_only.headings}
    assert [one.headings for one in wordless] == [(), (), ()]


def test_headings_do_not_depend_on_the_batch(annotator):
    articles = [*OTHERS, TRIAL]
    assert annotator.annotate(articles) == [annotator.annotate([article])[0] for article in articles]


@pytest.mark.parametrize("limit", [3, 70])
def test_another_limit_keeps_the_beginning(annotator, headings, vocabulary, limit):
    (one,) = Annotator(vocabulary, annotator.method, limit).annotate([TRIAL])
    assert len(one.headings) == limit
    assert [heading.name for heading in one.headings[:2]] == list(headings)[:2]


def test_the_starter_model_is_small_and_fits_the_starter_vocabulary(vocabulary, caplog):
    load_method("learned", vocabulary)
    assert caplog.text == ""
    assert model_file("learned", None).stat().st_size <= 15_000_000


@pytest.mark.parametrize(
    ("title", "major", "unlikely"),
    [
        ("Telemedicine during the COVID-19 pandemic.", "COVID-19", {"Pneumonia, Viral", "Coronavirus Infections"}),
        ("How SARS-CoV-2 enters cells.", "SARS-CoV-2", {"Betacoronavirus"}),
        ("Viral pneumonia in children: causes and outcomes.", "Pneumonia, Viral", {"COVID-19"}),
        ("Seasonal coronavirus infections in children.", "Coronavirus Infections", {"COVID-19"}),
        ("Gabapentin for neuropathic pain.", "Gabapentin", {"Amines", "Cyclohexanecarboxylic Acids"}),
        ("Cloning and sequence of a rice gene.", "Oryza", {"Molecular Sequence Data"}),
        ("Obesity in Young Adults: The CARDIA Study.", "Obesity", {"Cardia"}),
    ],
)
def test_it_indexes_as_nlm_does_today(annotator, title, major, unlikely):
    (found,) = annotator.headings([Article(title=title)])
    assert major in {heading.name for heading in found if heading.major}
    assert not unlikely & {heading.name for heading in found if heading.likely}
