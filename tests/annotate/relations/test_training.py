import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from majr_annotate.annotator import find_mentions
from majr_annotate.relations.finder import find_relations
from majr_annotate.relations.model import Sign, load_model, softmax
from majr_annotate.relations.training import labels
from majr_annotate.relations.training.fitting import ClassLabels, calibrate
from majr_annotate.relations.training.stacking import fit_articles, fit_sentences
from majr_annotate.text.passage import read_passages
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Predicate
from majr_catalog.record.article import Article
from majr_ingest.readers.relation_corpus import read_relation_corpus

DRUGS = {"Aspirin": "D001241", "Heparin": "D006493", "Cisplatin": "D002945", "Metformin": "D008687"}
DISEASES = {"asthma": "D001249", "nausea": "D009325", "anemia": "D000740", "gout": "D006073"}


def record(number, drug, verb, disease, relation):
    start = len(f"{drug} {verb} ")
    return (
        f"{number}|t|{drug} {verb} {disease}.\n{number}|a|\n"
        f"{number}\t0\t{len(drug)}\t{drug}\tChemical\t{DRUGS[drug]}\n"
        f"{number}\t{start}\t{start + len(disease)}\t{disease}\tDisease\t{DISEASES[disease]}\n"
        f"{number}\t{relation}\t{DRUGS[drug]}\t{DISEASES[disease]}\n\n"
    )


@settings(max_examples=20)
@given(st.lists(st.tuples(st.floats(-5, 5), st.booleans()), min_size=3, max_size=3))
def test_the_slopes_are_those_of_the_loss_for_a_set_of_classes(classes):
    logits, allowed = np.array([0.0, *(one for one, _ in classes)]), np.array([True, *(one for _, one in classes)])

    def loss(values):
        return 2 * (logsumexp(values) - logsumexp(values[allowed]))

    expected = [(loss(logits + step) - loss(logits - step)) / 2e-5 for step in 1e-5 * np.eye(4)]
    slopes = ClassLabels(allowed[None], np.ones((1, 4), bool), np.array([2.0])).slopes(logits[None])
    assert slopes[0] == pytest.approx(expected, abs=1e-4)


def test_calibration_tempers_logits_that_are_too_sure():
    # They give odds of 16 to 1, and are right four times in five.
    logits = np.log([[16, 1]] * 5 + [[1, 16]] * 5)
    allowed = np.eye(2, dtype=bool)[[0, 0, 0, 0, 1, 1, 1, 1, 1, 0]]
    factor, shifts = calibrate(logits, ClassLabels(allowed, np.ones_like(allowed), np.ones(10)))
    assert softmax(logits * factor + shifts).max(axis=1) == pytest.approx(0.8, abs=0.02)


def test_a_corpus_says_whether_it_marks_only_causes(tmp_path):
    (tmp_path / "causes.txt").write_text(record(1, "Aspirin", "caused", "asthma", "CID"))
    (tmp_path / "all.txt").write_text(record(1, "Aspirin", "eased", "asthma", "Negative_Correlation"))
    [causes], [signed] = (read_relation_corpus(tmp_path / name) for name in ("causes.txt", "all.txt"))
    pair = frozenset(["D001241", "D001249"])
    assert (causes.marks_only_causes, causes.signs) == (True, {pair: Sign.UP})
    assert (signed.marks_only_causes, signed.signs) == (False, {pair: Sign.DOWN})


def test_a_corpus_with_no_relations_is_refused(tmp_path):
    (tmp_path / "plain.txt").write_text("1|t|Asthma.\n1|a|\n")
    with pytest.raises(InputError, match=r"plain\.txt marks no relations"):
        read_relation_corpus(tmp_path / "plain.txt")


def test_each_labelled_sentence_names_only_its_own_mentions():
    pmids = [line.split("\t")[0] for line in labels.LABELLED.read_text().splitlines() if not line.startswith("#")]
    texts = list(labels.labelled_texts({pmid: Article(pmid=pmid) for pmid in pmids}))
    assert len(texts) == len(set(pmids))
    for text in texts:
        assert {start for pair in text.said for start in pair} <= {one.start for one in text.mentions}


def test_a_model_learns_its_corpus_and_is_the_same_once_saved(tmp_path, vocabulary, monkeypatch):
    monkeypatch.setattr(labels, "_DRAWS", 3)
    said = [("caused", "Positive_Correlation"), ("relieved", "Negative_Correlation")] * 8
    rows = [(drug, verb, disease, relation) for drug in DRUGS for disease in DISEASES for verb, relation in said]
    (tmp_path / "corpus.txt").write_text("".join(record(number, *row) for number, row in enumerate(rows, 1)))
    sentences = fit_sentences(list(labels.written_texts()), vocabulary)
    model, scores = fit_articles(read_relation_corpus(tmp_path / "corpus.txt"), sentences, vocabulary)
    assert (scores.pair, scores.signed) == (1, 1)

    model.save(tmp_path / "model.npz", "A test.")
    articles = [Article(title="Warfarin caused headache."), Article(title="Warfarin relieved headache.")]
    batch = (read_passages(articles, vocabulary), find_mentions(articles, vocabulary), vocabulary)
    found = find_relations(*batch, load_model(tmp_path / "model.npz"))
    assert [one.predicate for (one,) in found] == [Predicate.CAUSES, Predicate.TREATS]
    assert found == find_relations(*batch, model)
