import numpy as np
import pytest

from majr_annotate.headings.concepts import list_concepts
from majr_annotate.headings.rri import Vectors, load_vectors, train_vectors
from majr_catalog.errors import InputError

ASPIRIN, HEPARIN, LIVER, KIDNEY = "D001241", "D006493", "D008099", "D007668"


def test_edges_are_positive_cosines(vocabulary, passage_of):
    vectors = Vectors({ASPIRIN: 0, HEPARIN: 1, LIVER: 2}, np.array([[3, 4], [4, 3], [-1, 0]], np.int8))
    edges = vectors.edges(list_concepts(passage_of("Kidney, aspirin, liver and heparin."), vocabulary))
    assert (edges.sources.tolist(), edges.targets.tolist()) == ([1, 3], [3, 1])
    assert edges.weights == pytest.approx([24 / 25] * 2)


def test_concepts_that_never_meet_are_close_through_their_words(vocabulary, passage_of, tmp_path):
    titles = [f"{drug} prescribed daily, swallowed reluctantly" for drug in ("Aspirin", "Heparin")]
    titles += [f"{organ} excised, sliced thinly, weighed" for organ in ("Liver", "Kidney")]
    train_vectors(lambda: map(passage_of, titles * 3), vocabulary).save(tmp_path / "vectors.npz")
    found = list_concepts(passage_of("Aspirin, liver, heparin and kidney."), vocabulary)
    edges = load_vectors(tmp_path / "vectors.npz").edges(found)
    assert sorted(zip(edges.sources.tolist(), edges.targets.tolist(), strict=True)) == [(0, 2), (1, 3), (2, 0), (3, 1)]


def test_too_few_articles_are_refused(vocabulary, passage_of):
    with pytest.raises(InputError, match="1 articles are too few"):
        train_vectors(lambda: [passage_of("Aspirin")], vocabulary)


def test_another_file_is_refused_by_name(tmp_path):
    (tmp_path / "notes.txt").write_text("no vectors")
    with pytest.raises(InputError, match=r"notes\.txt does not hold RRI vectors"):
        load_vectors(tmp_path / "notes.txt")
