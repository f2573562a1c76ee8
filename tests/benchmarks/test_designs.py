import pytest

from benchmarks.designs import score
from benchmarks.headings import read


@pytest.mark.public_data
def test_the_model_keeps_its_scores(public_data):
    scores = score(list(read(public_data / "types/dev.nbib.gz")))
    floors = {"trials": 0.83, "case reports": 0.88, "reviews of any kind": 0.78}
    assert {name: scores[name]["f1"] for name, floor in floors.items() if scores[name]["f1"] < floor} == {}
    assert scores["trials"]["recall"] >= 13 / 15
