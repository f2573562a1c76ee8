import pytest

from benchmarks.relations import calibration, predict
from majr_annotate.relations.model import Sign
from majr_annotate.relations.training.scores import score
from majr_ingest.readers.relation_corpus import read_relation_corpus


def test_a_pair_with_the_wrong_sign_counts_only_as_a_pair(tmp_path):
    (tmp_path / "gold.txt").write_text(
        "1|t|A B C\n1|a|\n1\t0\t1\tA\tChemical\tD1\n1\t2\t3\tB\tDisease\tD2\n1\t4\t5\tC\tDisease\tD3\n"
        "1\tPositive_Correlation\tD1\tD2\n1\tNegative_Correlation\tD3\tD1\n"
    )
    corpus = read_relation_corpus(tmp_path / "gold.txt")
    found = {(0, frozenset(["D1", "D2"]), Sign.UP): 0.72, (0, frozenset(["D1", "D3"]), Sign.UP): 0.65}
    assert (score(corpus, found).pair, score(corpus, found).signed) == (1, 0.5)
    assert calibration(corpus, found) == {0.3: (0, 0), 0.5: (0, 0), 0.7: (0.5, 2)}


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "floors"), [("biored_dev", {"pair": 0.41, "signed": 0.32}), ("bc5cdr_dev", {"causes": 0.52})]
)
def test_the_starter_vocabulary_keeps_its_scores(public_data, vocabulary, name, floors):
    corpus = read_relation_corpus(public_data / f"entities/{name}.pubtator.gz")
    found = predict(corpus, vocabulary)
    scores = vars(score(corpus, found))
    assert {measure: scores[measure] for measure, floor in floors.items() if scores[measure] < floor} == {}
    assert all(abs(share - chance) <= 0.1 for chance, (share, _) in calibration(corpus, found).items())
