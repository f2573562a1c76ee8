"""A stage runs once for a text and a version, whatever happens to the index."""

from collections import Counter
from dataclasses import replace

import pytest

from majr_annotate import annotator
from majr_catalog.index.store import Recipe
from majr_catalog.library.store import Library
from majr_catalog.vocabulary.store import STARTER
from majr_ingest.backup.backup import back_up
from majr_ingest.backup.restore import restore
from majr_ingest.indexing import recipes, reindex
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.reindex import Reindex, Rollback
from majr_ingest.jobs.runner import run_task
from tests.support.engine import corpus_of, documents, ingest, own_index
from tests.support.records import record, write_xml

# The stages that run again on the home's two articles when their mentions change.
ON_MENTIONS = {"mentions": 2, "variants": 2, "relations": 2, "headings": 2}

# The home's method, `frequency`, reads the vocabulary but no mentions.
BUT_HEADINGS = {stage: count for stage, count in ON_MENTIONS.items() if stage != "headings"}


@pytest.fixture
def ran(monkeypatch):
    """Gives the number of articles that each stage has run on since the last call."""
    counts = Counter()
    for name, stage in annotator.STAGES.items():

        def run(stages, batch, passages, name=name, stage=stage):
            counts[name] += len(batch)
            return stage.run(stages, batch, passages)

        monkeypatch.setitem(annotator.STAGES, name, replace(stage, run=run))

    def since():
        found = dict(counts)
        counts.clear()
        return found

    return since


@pytest.fixture
def home(engine, tmp_path, no_model, ran, monkeypatch):
    monkeypatch.setattr(reindex, "_GRACE_SECONDS", 0)
    ingest(engine, write_xml(tmp_path / "a.xml", record(1, "Aspirin in stroke."), record(2, "BRCA1 in mice.")))
    assert ran() == dict.fromkeys(annotator.STAGES, 2)
    return engine


def test_a_reindex_a_lost_index_and_a_restore_annotate_nothing(home, ran, majr, tmp_path):
    expected = documents(home)
    assert expected["1"]["compounds"] == ["D001241"]
    run_task(home, Reindex())
    assert documents(home) == expected
    corpus_of(home).index.drop()
    assert majr("search", "aspirin").exit_code == 0
    assert documents(home) == expected
    back_up(home, tmp_path / "backup.zip")
    with own_index(tmp_path / "restored", home.url) as restored:
        restore(restored, tmp_path / "backup.zip")
        assert (documents(restored), ran()) == (expected, {})


def test_only_a_changed_text_is_annotated_again(home, ran, tmp_path):
    later = {"revised": "2022-01-01", "journal": "Another"}
    ingest(home, write_xml(tmp_path / "b.xml", record(1, "Aspirin in stroke.", **later), record(2, "Gout.", **later)))
    assert ran() == dict.fromkeys(annotator.STAGES, 1)
    assert [(one["journal"], one["diseases"]) for one in documents(home).values()] == [
        ("Another", ["D020521"]),
        ("Another", ["D006073"]),
    ]


def test_another_method_runs_alone_and_a_rollback_finds_its_own_results(home, ran, tmp_path):
    ingest(home, write_xml(tmp_path / "b.xml", record(3, "Gout and asthma in rats with gout.")))
    ran()
    by_frequency = documents(home)
    run_task(home, Reindex(Choice("window")))
    assert (ran(), documents(home) != by_frequency) == ({"headings": 3}, True)
    ingest(home, write_xml(tmp_path / "c.xml", record(1, "Aspirin in stroke.", revised="2022-01-01")))
    run_task(home, Rollback())
    assert (ran(), documents(home)["1"]["predicted_headings"]) == ({}, by_frequency["1"]["predicted_headings"])


@pytest.mark.parametrize(("stage", "expected"), [("headings", {"headings": 2}), ("mentions", BUT_HEADINGS)])
def test_a_new_edition_of_a_stage_runs_with_those_that_build_on_it(home, ran, monkeypatch, stage, expected):
    raised = tuple((name, was + (name == stage)) for name, was in recipes.EDITIONS)
    monkeypatch.setattr(recipes, "EDITIONS", raised)
    run_task(home, Reindex())
    assert (ran(), corpus_of(home).index.stamp.recipe.editions) == (expected, raised)


@pytest.mark.parametrize(
    ("method", "model", "depends"),
    [("relations", "", True), ("relations", "own.csv", False), ("rri", "own.npz", False)],
)
def test_stored_headings_depend_on_the_relations_only_if_the_method_reads_them(
    settings, monkeypatch, method, model, depends
):
    recipe = Recipe(STARTER, method, model)
    before = recipes.stage_versions(settings, recipe)
    monkeypatch.setattr(
        recipes, "EDITIONS", tuple((name, was + (name == "relations")) for name, was in recipes.EDITIONS)
    )
    assert (recipes.stage_versions(settings, recipe)["headings"] != before["headings"]) == depends


def test_another_vocabulary_is_annotated_with(home, ran, majr, tmp_path):
    (tmp_path / "own.tsv").write_text("id\tname\tkind\nOWN:1\tBRCA1 in mice\tcompound\n")
    assert majr("vocab", "add", tmp_path / "own.tsv").exit_code == 0
    run_task(home, Reindex())
    assert (ran(), documents(home)["2"]["compounds"]) == (ON_MENTIONS, ["OWN:1"])


def test_a_damaged_row_is_computed_again(home, ran):
    expected = documents(home)
    with Library(home.home) as library:
        library.sql.execute("UPDATE annotations SET content = zeroblob(length(content)) WHERE article = 1")
    run_task(home, Reindex())
    assert (ran(), documents(home)) == (dict.fromkeys(annotator.STAGES, 1), expected)
