import numpy as np
import pytest

from majr_annotate.headings import rri
from majr_annotate.headings.concepts import list_concepts
from majr_annotate.headings.methods import load_method
from majr_annotate.headings.rri import Vectors, load_vectors, train_vectors
from majr_catalog.errors import InputError

ASPIRIN, HEPARIN, LIVER, KIDNEY = "D001241", "D006493", "D008099", "D007668"
VECTORS = Vectors({ASPIRIN: 0, HEPARIN: 1, LIVER: 2}, np.array([[3, 4], [4, 3], [-1, 0]], np.int8))


def weights_of(graph):
    weights = np.zeros((len(graph.teleport),) * 2)
    np.add.at(weights, (graph.edges.sources, graph.edges.targets), graph.edges.weights)
    return weights


def test_every_two_occurrences_are_joined_by_their_positive_cosine(vocabulary, passage_of):
    text = passage_of("Aspirin, liver and heparin.", "Aspirin and heparin. Aspirin.")
    graph = VECTORS.graph(list_concepts(text, vocabulary))
    assert weights_of(graph) == pytest.approx(np.array([[9, 0, 6 * 24 / 25], [0, 1, 0], [6 * 24 / 25, 0, 4]]))
    assert graph.teleport.tolist() == [3, 1, 2]


def test_a_concept_with_no_vector_is_as_close_to_the_others_as_they_are_on_average(vocabulary, passage_of):
    graph = VECTORS.graph(list_concepts(passage_of("Kidney, aspirin, liver and heparin."), vocabulary))
    assert weights_of(graph)[0] == pytest.approx([1, *[24 / 25 / 3] * 3])


@pytest.mark.parametrize("others", ["", "aspirin", "aspirin and heparin"])
def test_a_frequent_concept_comes_first_though_it_has_no_vector(vocabulary, passage_of, tmp_path, others):
    VECTORS.save(tmp_path / "own.npz")
    text = passage_of(f"Spleen, {others} and kidney.", "The kidney, the kidney.")
    (headings,) = load_method("rri", vocabulary, tmp_path / "own.npz").rank([text], [()], [()], 25)
    assert [one.name for one in headings if one.major] == ["Kidney"]


def test_only_the_commonest_concepts_of_a_long_text_are_joined_to_others(vocabulary, passage_of, monkeypatch):
    monkeypatch.setattr(rri, "MAX_JOINED", 2)
    graph = VECTORS.graph(list_concepts(passage_of("Kidney, aspirin, heparin, aspirin, heparin."), vocabulary))
    assert weights_of(graph) == pytest.approx(np.array([[1, 0, 0], [0, 4, 4 * 24 / 25], [0, 4 * 24 / 25, 4]]))


def test_concepts_that_never_meet_are_close_through_their_words(vocabulary, passage_of, tmp_path):
    titles = [f"{drug} prescribed daily, swallowed reluctantly" for drug in ("Aspirin", "Heparin")]
    titles += [f"{organ} excised, sliced thinly, weighed" for organ in ("Liver", "Kidney")]
    train_vectors(lambda: map(passage_of, titles * 3), vocabulary).save(tmp_path / "vectors.npz")
    found = list_concepts(passage_of("Aspirin, liver, heparin and kidney."), vocabulary)
    weights = weights_of(load_vectors(tmp_path / "vectors.npz").graph(found))
    assert np.argwhere(np.triu(weights, 1)).tolist() == [[0, 2], [1, 3]]


def test_too_few_articles_are_refused(vocabulary, passage_of):
    with pytest.raises(InputError, match="1 articles are too few"):
        train_vectors(lambda: [passage_of("Aspirin")], vocabulary)


def test_another_file_is_refused_by_name(tmp_path):
    (tmp_path / "notes.txt").write_text("no vectors")
    with pytest.raises(InputError, match=r"notes\.txt does not hold RRI vectors"):
        load_vectors(tmp_path / "notes.txt")
