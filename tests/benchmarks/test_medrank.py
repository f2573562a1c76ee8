import pytest

from benchmarks.headings import read, systems_of
from majr_annotate.headings.evaluation.comparison import compare

pytestmark = pytest.mark.public_data


def test_the_papers_methods_keep_their_major_precision_at_5(public_data, vocabulary):
    floors = {"rri": 0.22, "relations": 0.24}
    scores = compare(read(public_data / "headings/L1000.nbib.gz"), systems_of(list(floors), vocabulary), vocabulary)
    found = {name: measures["major_precision_at_5"].value for name, measures in scores.systems.items()}
    assert {name: value for name, value in found.items() if value < floors[name]} == {}
