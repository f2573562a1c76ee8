import pytest

from benchmarks.variants import Score, score


def test_a_mention_counts_if_it_overlaps_one_of_the_annotators(tmp_path, vocabulary):
    (tmp_path / "gold.txt").write_text(
        "1|t|BRAF p.V600E is a mutation. So is a CAG repeat.\n1|a|\n"
        "1\t7\t12\tV600E\tSequenceVariant\t-\n1\t36\t46\tCAG repeat\tSequenceVariant\t-\n\n"
        "2|t|We typed rs671.\n2|a|\n"
    )
    assert score(tmp_path / "gold.txt", vocabulary) == Score(precision=0.5, recall=0.5, f1=0.5, with_gene=0.5)


@pytest.mark.public_data
def test_the_starter_vocabulary_keeps_its_score(public_data, vocabulary):
    assert score(public_data / "entities/biored_dev.pubtator.gz", vocabulary).f1 >= 0.82
