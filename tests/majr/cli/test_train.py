import json

import pytest

from majr_annotate.headings.methods import model_file, resolve_model
from majr_catalog.library.store import Library
from tests.support.indexed import indexed_articles, tiny_vocabulary
from tests.support.records import record, write_xml


@pytest.fixture(autouse=True)
def _tiny_vocabulary(tmp_path, monkeypatch):
    """Going through all of MeSH takes most of a small training's time."""
    tiny = tiny_vocabulary(tmp_path / "tiny")
    monkeypatch.setattr("majr_catalog.vocabulary.store.load_vocabulary", lambda settings: tiny)


def test_a_model_trained_on_the_library_becomes_the_homes_default(majr, settings, tmp_path):
    with Library(settings.home) as library:
        library.store(indexed_articles(300), "made up", "hash")
    assert resolve_model(settings, "learned", None) == model_file("learned", None)
    assert json.loads(majr("train", "--json").stdout)["records"] == 300
    result = majr("suggest", write_xml(tmp_path / "a.xml", record(1, "Heparin and the retina.", "We studied larvae.")))
    assert result.stdout.splitlines()[1].startswith("1\tRetina\t")
    assert "\tZebrafish\t" in result.stdout
    assert result.stderr == ""


def test_output_leaves_the_home_alone_and_a_bad_record_is_reported_once(majr, settings, tmp_path):
    records = [
        record(one.pmid, one.title, one.abstract_text, headings=["*" * h.major + h.name for h in one.nlm_headings])
        for one in indexed_articles(220)
    ]
    file = write_xml(tmp_path / "own.xml", record("x"), *records)
    result = majr("train", file, "--output", tmp_path / "own.npz", "--sample-size", 200)
    assert (result.exit_code, result.stderr.count("own.xml, record 1")) == (1, 1)
    assert "a model of 220 records" in result.stderr
    assert (tmp_path / "own.npz").exists()
    assert resolve_model(settings, "learned", None) == model_file("learned", None)


def test_an_empty_library_is_refused_and_leaves_no_model(majr, settings):
    result = majr("train")
    assert result.exit_code == 1
    assert "Training needs at least 200" in result.stderr
    assert resolve_model(settings, "learned", None) == model_file("learned", None)
