import pytest

from benchmarks.headings import calibration, read, systems_of
from majr_annotate.headings.evaluation.comparison import compare

pytestmark = pytest.mark.public_data


@pytest.fixture(scope="module")
def articles(public_data):
    return list(read(public_data / "headings/L1000.nbib.gz"))


def test_the_starter_vocabulary_keeps_its_scores(articles, vocabulary):
    systems = systems_of(("learned", "window"), vocabulary)
    scores = compare(articles, systems, vocabulary).systems
    floors = {"major_recall": 0.795, "major_precision_at_5": 0.395, "f2": 0.525, "subject_f2": 0.46, "major_f1": 0.5}
    assert {key: one.value for key, one in scores["learned"].items() if one.value < floors.get(key, 0)} == {}
    assert scores["window"]["major_recall"].value >= 0.45


def test_weights_are_calibrated(articles, vocabulary):
    for count, weight, major in calibration(articles, vocabulary).values():
        # Three standard errors, and some room for how indexing has changed since these records.
        assert major == pytest.approx(weight, abs=40 + 3 * (weight * (1000 - weight) / count) ** 0.5)
