import json
import random
import shutil
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from majr_annotate.headings.methods import model_file, trained_model
from majr_catalog.engine.embedded import connect
from majr_catalog.exports import scroll
from majr_catalog.index.aliases import find_indexes
from majr_catalog.index.store import remove
from majr_catalog.state.store import State
from majr_catalog.state.topics import Learning, change_topic, create_topic, list_topics
from majr_ingest.files.ingest import ingest_files
from majr_ingest.indexing import pipeline, reindex, staleness
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.reindex import DropIndex, Reindex, Rollback
from majr_ingest.jobs.runner import run_job, run_task
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label
from majr_topics.screening.training import Train
from majr_webui.app import create_app
from tests.support.engine import corpus_of, documents, ingest, killed_at, once_at
from tests.support.records import deletion, record, write_xml

TITLES = ["Asthma in mice.", "Aspirin and stroke.", "Asthma and BRCA1.", "Stroke in rats.", "Insulin.", "Gout."]


@pytest.fixture
def home(engine, tmp_path, no_model, monkeypatch):
    """Six articles, which are three batches."""
    monkeypatch.setattr(pipeline, "BATCH_SIZE", 2)
    monkeypatch.setattr(reindex, "_GRACE_SECONDS", 0)
    ingest(engine, write_xml(tmp_path / "a.xml", *(record(pmid, title) for pmid, title in enumerate(TITLES, 1))))
    return engine


def status(majr):
    return json.loads(majr("status", "--json").stdout)


def indexes(settings):
    return set(connect(settings).request("GET", f"/{settings.index}-*/_alias"))


def train(settings, name, relevant, irrelevant):
    with State(settings.home) as state:
        topic = next((one for one in list_topics(state) if one.id == name), None) or create_topic(state, name)
        give_labels(state, topic, [Label(relevant, "relevant", "tests"), Label(irrelevant, "irrelevant", "tests")])
    run_task(settings, Train(name, Learning("eirn", terms="words")))


def change_much(settings, folder):
    ingest(settings, write_xml(folder / "b.xml", record(7, "Asthma."), record(1, "Gout.", version=2), deletion(6)))
    train(settings, "old", "3", "4")
    train(settings, "new", "2", "5")


def test_what_other_jobs_write_meanwhile_is_in_the_new_index(home, tmp_path):
    train(home, "old", "1", "2")
    old = corpus_of(home)
    report = run_task(home, Reindex(), once_at("Reindexing", lambda: change_much(home, tmp_path), done=4))
    assert (report.indexed, report.previous, corpus_of(home).index.name) == (6, old.index.name, report.index)
    assert list(documents(home).values()) == list(old.index.scan({"match_all": {}}))
    assert [[score["id"] for score in one["topics"]] for one in documents(home).values()] == [["new", "old"]] * 6


def test_the_alias_moves_only_after_the_job_that_is_writing(home, tmp_path):
    old = corpus_of(home).index.name
    with ThreadPoolExecutor(1) as thread, run_job(home, "train", {}) as writer:
        running = thread.submit(run_task, home, Reindex())
        while not (running.done() or writer.state.value("SELECT 1 FROM jobs WHERE step = 'Waiting for other jobs'")):
            time.sleep(0.02)
        ingest_files(writer, [write_xml(tmp_path / "b.xml", record(7))], None, Choice())
        assert corpus_of(home).index.name == old
    assert (running.result().indexed, len(documents(home))) == (7, 7)


def test_a_rollback_has_every_later_write_by_its_own_recipe(majr, home, tmp_path):
    train(home, "old", "1", "2")
    train(home, "shelved", "1", "2")
    first = corpus_of(home).index.name
    second = run_task(home, Reindex(Choice("window"))).index
    change_much(home, tmp_path)
    train(home, "shelved", "4", "5")
    with State(home.home) as state:
        change_topic(state, list_topics(state)[-1], archived=True)
    by_window = documents(home)
    with pytest.raises(KeyboardInterrupt):
        run_task(home, Rollback(), killed_at("Done"))
    report = json.loads(majr("jobs", "resume", status(majr)["job"]["id"], "--json").stdout)
    assert (report["index"], report["previous"], status(majr)["recipe"]["method"]) == (first, second, "frequency")
    rolled_back = documents(home)
    third = run_task(home, Reindex()).index
    assert documents(home) == rolled_back != by_window
    assert (list(rolled_back), indexes(home)) == (list("123457"), {first, third})


def test_a_stopped_reindex_goes_on_with_its_index_unless_another_is_asked_for(majr, home, monkeypatch):
    def stopped(choice):
        with pytest.raises(KeyboardInterrupt):
            run_task(home, Reindex(choice), killed_at("Reindexing", 2))
        return status(majr)["unfinished_index"]

    monkeypatch.setattr(pipeline, "_MARK_EVERY", 0)
    old, other, unfinished = corpus_of(home).index.name, stopped(Choice("window")), stopped(Choice())
    assert (indexes(home), other != unfinished) == ({old, unfinished}, True)
    seen = []
    assert run_task(home, Reindex(), seen.append).index == unfinished
    assert next(one.done for one in seen if one.step == "Reindexing") == 2
    stopped(Choice())
    assert [majr("reindex", "--drop", which).exit_code for which in ("unfinished", "previous")] == [0, 0]
    assert indexes(home) == {unfinished}
    assert "no previous one" in majr("reindex", "--rollback").stderr
    assert majr("reindex", "--rollback", "--shards", 2).exit_code == 2


def test_an_index_that_lacks_articles_does_not_get_the_alias(majr, home, refusing, monkeypatch):
    old = corpus_of(home).index.name
    refusing.add("2")
    assert "refused 1 of the articles that searches find" in majr("reindex").stderr
    refusing.clear()
    unfinished = find_indexes(connect(home), home.index).unfinished
    unfinished.write([remove("3")])
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "differing_ids", lambda library, index: ())
        assert "holds 5 articles where the library has 6" in majr("jobs", "resume", 2).stderr
    assert corpus_of(home).index.name == old
    majr("reindex", "--drop", "unfinished")
    refusing.add("2")
    forced = majr("reindex", "--force", "--json")
    assert (forced.exit_code, json.loads(forced.stdout)["rejected"], list(documents(home))) == (1, 1, list("13456"))


def test_a_search_and_an_export_that_began_before_the_move_end_well(home, monkeypatch):
    monkeypatch.setattr(scroll, "PAGE", 2)
    old = corpus_of(home).index
    export = scroll.scroll(old, {"sort": ["id"], "track_total_hits": True})
    exported = [next(export)]
    run_task(home, Reindex())
    assert old.count() == 6
    run_task(
        home,
        DropIndex("previous"),
        once_at("Waiting for an export to end, to drop its index", lambda: exported.extend(export)),
    )
    assert ([one["id"] for one in exported], old.name in indexes(home)) == (list("123456"), False)


def test_a_lost_index_comes_back_with_its_recipe(majr, engine, tmp_path):
    vectors = shutil.copy(model_file("rri", None), tmp_path / "mine.npz")
    assert majr("reindex", "--method", "rri", "--model", vectors, "--major-above", 100, "--shards", 2).exit_code == 0
    vectors.unlink()
    ingest(engine, write_xml(tmp_path / "a.xml", record(1, TITLES[2])))
    before, recipe = documents(engine), status(majr)["recipe"]
    corpus_of(engine).index.drop()
    assert "There is no index, and the library has 1 article." in majr("status").stdout
    assert majr("reindex").exit_code == 0
    assert (documents(engine), status(majr)["recipe"], recipe["major_above"]) == (before, recipe, 100)
    assert corpus_of(engine).index.search({})["_shards"]["total"] == 2


def test_the_status_says_when_the_index_is_stale_and_names_the_previous(majr, engine, monkeypatch):
    first = run_task(engine, Reindex()).index
    assert status(majr)["stale"] is None
    trained_model(engine).write_bytes(model_file("learned", None).read_bytes() + b"\0")
    assert "another heading model than is now in use. `majr reindex`" in majr("status").stdout
    run_task(engine, Reindex())
    assert (status(majr)["stale"], status(majr)["previous_index"]) == (None, first)
    monkeypatch.setattr(staleness, "vocabulary_in_use", lambda settings: "later")
    shown = create_app(engine).test_client().get("/api/status").json
    assert ("another vocabulary than" in shown["stale"], shown["previous_index"]) == (True, first)


@pytest.mark.parametrize(
    "options", [(), ("--filter", "order=distinctive"), ("--filter", "any=year", "--filter", "year=2020")]
)
def test_facet_counts_are_exact_on_several_shards(majr, engine, no_model, tmp_path, options):
    """With many authors about as common as each other, a shard's own list lacks some of the commonest."""
    draw = random.Random(1)
    authors = [[f"Name{one} A" for one in draw.sample(range(400), 30)] for _ in range(200)]
    records = [record(pmid, f"Gout {pmid % 2}.", authors=names, year=2020) for pmid, names in enumerate(authors, 1)]
    ingest(engine, write_xml(tmp_path / "a.xml", *records))
    assert majr("reindex", "--shards", 5).exit_code == 0
    expected = Counter(name for names in authors[::2] for name in names)
    found = json.loads(majr("search", "1[ti]", *options, "--json").stdout)["facets"]["authors"]
    assert len(found) == 10
    assert [one["count"] for one in found] == [expected[one["id"]] for one in found]
