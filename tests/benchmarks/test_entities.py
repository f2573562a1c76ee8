import pytest

from benchmarks.entities import Score, score
from majr_catalog.record.annotation import Kind
from majr_ingest.readers.pubtator_corpus import read_corpus


def test_a_score_compares_each_articles_set_of_ids(tmp_path, vocabulary):
    (tmp_path / "gold.txt").write_text("1|t|Asthma, asthma, gout\n1|a|\n1\t0\t6\tAsthma\tDisease\tD001249|D0\n")
    scores = score(read_corpus(tmp_path / "gold.txt"), vocabulary, [Kind.DISEASE])
    assert scores == {Kind.DISEASE: Score(precision=0.5, recall=0.5, f1=0.5, reachable=0.5)}


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("corpus", "floors"),
    [
        ("bc5cdr_dev", {Kind.COMPOUND: 0.875, Kind.DISEASE: 0.832}),
        ("biored_dev", {Kind.GENE: 0.67, Kind.ORGANISM: 0.97}),
    ],
)
def test_the_starter_vocabulary_keeps_its_scores(public_data, vocabulary, corpus, floors):
    scores = score(read_corpus(public_data / f"entities/{corpus}.pubtator.gz"), vocabulary, floors)
    assert {kind: one.f1 for kind, one in scores.items() if one.f1 < floors[kind]} == {}
