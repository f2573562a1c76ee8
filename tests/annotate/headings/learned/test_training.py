import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from majr_annotate.annotator import Annotator
from majr_annotate.headings.learned import counts
from majr_annotate.headings.learned.model import load_model, save_model
from majr_annotate.headings.learned.ranker import Learned
from majr_annotate.headings.learned.training import fit_model, prepare_training, train_model
from majr_annotate.headings.methods import load_method
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article, NlmHeading
from majr_catalog.vocabulary.compiled import Vocabulary, compile_vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing, Term
from tests.support.indexed import DRUGS, STARRED, TREES, indexed_articles, tiny_vocabulary

LONER = Article(title="Quixotic gills and the liver.", nlm_headings=(NlmHeading("Axolotl", starred=True),))


@pytest.fixture(scope="module")
def study(tiny):
    return prepare_training(lambda: [*indexed_articles(1000), LONER], tiny)


@pytest.fixture(scope="module")
def model(study):
    return fit_model(study)


@pytest.fixture(scope="module")
def file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "own.npz"
    save_model(model, path)
    return path


@pytest.fixture(scope="module")
def unseen(tiny, file):
    return Annotator(tiny, load_method("learned", tiny, file)).annotate(list(indexed_articles(100, seed=1)))


def test_it_learns_the_rules_that_the_records_were_indexed_by(unseen):
    for one in unseen:
        assert {h.name for h in one.headings if h.likely} == {h.name for h in one.article.nlm_headings}
        assert one.headings[0].name == one.article.nlm_headings[0].name


def test_a_weight_is_the_chance_of_a_star(unseen):
    weights = [h.weight for one in unseen for h in one.headings if h.likely and h.name in DRUGS]
    assert np.mean(weights) == pytest.approx(1000 * STARRED, abs=80)


def test_an_association_shows_its_word(unseen):
    one = next(one for one in unseen if "larvae" in one.article.text)
    (fish,) = (heading for heading in one.headings if heading.name == "Zebrafish")
    assert [one.article.text[start:end] for start, end in fish.evidence] == ["larvae"]


def test_a_training_record_is_not_given_back_what_it_alone_taught(tiny, model):
    (annotated,) = Annotator(tiny, Learned(model, tiny)).annotate([LONER])
    assert "Axolotl" not in [heading.name for heading in annotated.headings if heading.likely]
    axolotl = model.thesaurus.descriptors.index(tiny.descriptor("Axolotl").id)
    assert axolotl not in model.statistics.associations.indices
    assert model.statistics.outcomes[1:, axolotl].tolist() == [0, 0]


def test_each_fold_is_described_without_its_own_records(study, tiny):
    liver = study.reader.numbers[tiny.descriptor("Liver").id]
    for fold, rates in enumerate(study.folds):
        others = [one for at, one in enumerate(study.examples) if at % len(study.folds) != fold]
        expected = sum((one.weights @ one.headings)[liver] for one in others)
        assert rates.statistics.outcomes[1, liver] == pytest.approx(expected, abs=0.1)


def test_records_beyond_the_sample_are_counted_and_not_kept(tiny):
    study = prepare_training(lambda: indexed_articles(230), tiny, sample_size=200)
    assert (study.records, sum(len(one.of_text) for one in study.examples)) == (230, 200)
    # No heading is common enough here to be discounted by more than a tenth.
    assert 210 < study.statistics.outcomes[0, 0] <= 230


def test_a_full_table_of_pairs_loses_its_rarest(monkeypatch):
    monkeypatch.setattr(counts, "_MAX_PAIRS", 3)
    assert counts._bounded(sparse.csr_array([[1.0, 5, 1, 1, 2]])).toarray().tolist() == [[0, 5, 0, 0, 2]]


def test_the_file_gives_the_same_headings_and_holds_no_text(tiny, model, file, unseen):
    assert Annotator(tiny, Learned(model, tiny)).annotate([one.article for one in unseen]) == unseen
    with zipfile.ZipFile(file) as archive:
        content = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"larv" in content
    assert b"quixot" not in content


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda arrays: {**arrays, "format": 0}, "another version of majr"),
        (lambda arrays: {"format": arrays["format"]}, "does not hold a heading model"),
        (lambda arrays: {**arrays, "model.records": np.array(print, object)}, "does not hold a heading model"),
    ],
)
def test_a_foreign_file_is_refused(file, tmp_path, spoil, message):
    np.savez(tmp_path / "other.npz", **spoil(dict(np.load(file))))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "other.npz")


def test_a_model_says_when_it_does_not_fit_the_vocabulary(file, tiny, vocabulary, caplog):
    load_method("learned", tiny, file)
    assert caplog.text == ""
    load_method("learned", vocabulary, file)
    assert "own.npz does not fit the vocabulary in use" in caplog.text


def test_a_vocabulary_that_shares_nothing_still_gives_its_own_matches(file, tmp_path):
    entries = [Concept("D999999", "Gills", None, ("D999999",), ("A13",)), Term("Gills", "D999999", Standing.NAME)]
    compile_vocabulary(entries, tmp_path / "other")
    other = Vocabulary(tmp_path / "other")
    annotate = Annotator(other, load_method("learned", other, file)).annotate
    assert [heading.name for heading in annotate([LONER])[0].headings] == ["Gills"]
    assert annotate([Article(title="The liver.")])[0].headings == ()


def test_a_descriptor_newer_than_the_model_is_still_found(file, tmp_path, caplog):
    newer = tiny_vocabulary(tmp_path / "newer", {**TREES, "Interstitium": "A01.99"})
    (one,) = Annotator(newer, load_method("learned", newer, file)).annotate([Article(title="The interstitium.")])
    assert "Interstitium" in [heading.name for heading in one.headings]
    assert caplog.text == ""


def test_too_few_records_or_stars_are_refused(tiny):
    with pytest.raises(InputError, match=r"at least 200 different records .* found 20\."):
        train_model(lambda: [*indexed_articles(20)] * 20, tiny)
    starless = [replace(one, nlm_headings=one.nlm_headings[2:]) for one in indexed_articles(200)]
    with pytest.raises(InputError, match="Only 0 of the records have a major heading"):
        train_model(lambda: starless, tiny)
