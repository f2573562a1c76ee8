"""Cancelling a job that waits for a service, and resuming one whose collection has changed meanwhile."""

import json
import os
import signal
import threading

import pytest

from majr_catalog.library.collections import collection_names
from majr_catalog.library.store import Library
from majr_catalog.state.job_tables import add_job
from majr_catalog.state.jobs import cancel_job
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_ingest.files.ingest import Ingest
from majr_ingest.indexing.upkeep import RemoveCollection, RenameCollection
from majr_ingest.jobs.runner import run_task
from tests.support import ncbi as faults
from tests.support.engine import documents, ingest, killed_at
from tests.support.ncbi import Entry
from tests.support.records import record, write_xml

pytestmark = pytest.mark.usefixtures("no_model")


@pytest.fixture(autouse=True)
def _four_hits_in_two_pages(ncbi, monkeypatch):
    monkeypatch.setattr("majr_ingest.pubmed.records.PAGE", 2)
    ncbi.entries = {pmid: Entry(f"Asthma study {pmid}.") for pmid in (1, 2, 3, 4)}


def once_it_hangs(ncbi, action):
    threading.Thread(target=lambda: ncbi.hanging.wait(60) and action(), daemon=True).start()


def cancel(settings):
    with State(settings.home) as state:
        cancel_job(state, 1)


def names(settings):
    with Library(settings.home) as library:
        return sorted(collection_names(library))


def collections_of(settings):
    return {key: one["collections"] for key, one in documents(settings).items()}


@pytest.mark.parametrize("options", [(), ("--collection", "asthma")])
def test_a_fetch_is_cancelled_while_pubmed_hangs_and_goes_on_in_its_renamed_collection(majr, engine, ncbi, options):
    ncbi.faults["efetch"] = [None, faults.STALLS if options else faults.HANGS]
    once_it_hangs(ncbi, lambda: cancel(engine))
    result = majr("fetch", "asthma", *options, "--json")
    failure = json.loads(result.stdout)
    assert (result.exit_code, failure["status"], failure["job"]) == (1, "cancelled", 1)
    for old, new in (("asthma", "lungs"), ("lungs", "airways")):
        assert majr("collection", "rename", old, new).exit_code == 0
    report = json.loads(majr("jobs", "resume", 1, "--json").stdout)
    assert [report[name] for name in ("total", "new", "revised", "held", "read", "indexed")] == [4, 4, 0, 0, 4, 4]
    assert "Collection: airways" in majr("jobs", "show", 1).stdout
    assert (names(engine), collections_of(engine)) == (["airways"], {key: ["airways"] for key in "1234"})


def test_a_fetch_that_stopped_inside_a_page_counts_that_page_once(majr, engine, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("majr_ingest.pubmed.records.note_fetched", stop)
        assert json.loads(majr("fetch", "asthma", "--json").stdout)["status"] == "interrupted"
    report = json.loads(majr("jobs", "resume", 1, "--json").stdout)
    assert [report[name] for name in ("total", "new", "read", "indexed", "unchanged")] == [4, 4, 4, 4, 0]


def test_a_fetch_whose_collection_was_removed_leaves_that_of_a_later_fetch(majr, engine, ncbi):
    ncbi.faults["efetch"] = [(404, "", {})]
    majr("fetch", "asthma")
    majr("collection", "remove", "asthma")
    assert majr("fetch", "asthma").exit_code == 0
    assert "'asthma' was removed after this job was asked for" in majr("jobs", "resume", 1).stderr


def test_a_fetch_is_cancelled_between_two_tries(majr, settings, ncbi):
    ncbi.faults["esearch"] = [(429, "", {"Retry-After": "300"})]
    ncbi.clock.sleep = lambda seconds: seconds == 300 and (ncbi.hanging.set(), ncbi.stopping.wait())
    once_it_hangs(ncbi, lambda: cancel(settings))
    assert "Job 1 was cancelled" in majr("fetch", "asthma").stderr


def test_a_sync_that_hangs_is_ended_by_a_scheduler_and_says_so_in_json(majr, ncbi):
    ncbi.faults[""] = [faults.HANGS]
    once_it_hangs(ncbi, lambda: os.kill(os.getpid(), signal.SIGTERM))
    failure = json.loads(majr("sync", "--json").stdout)
    assert failure == {"error": "The command was ended by SIGTERM.", "status": "interrupted", "job": 1, "warnings": []}
    assert json.loads(majr("jobs", "--json").stdout)[0]["status"] == "interrupted"


def test_a_failure_is_json_with_its_cause_and_the_warnings_before_it(majr, engine, ncbi):
    ncbi.faults["efetch"] = [faults.BAD_GATEWAY] * 7
    result = majr("fetch", "asthma OR qqq", "--json")
    failure = json.loads(result.stdout)
    assert (result.exit_code, failure["status"], failure["job"]) == (1, "failed", 1)
    assert (f"Error: {failure['error']}" in result.stderr, "it answered 502" in failure["error"]) == (True, True)
    assert failure["warnings"] == ["PubMed did not find this term: qqq"]
    no_job = json.loads(majr("jobs", "show", 7, "--json").stdout)
    assert (no_job["error"], no_job["job"]) == ("There is no job 7.", None)
    assert majr("jobs", "show", 7).stdout == majr("fetch", "--json").stdout == ""


@pytest.fixture
def add(engine, tmp_path):
    return lambda pmid, name: ingest(engine, write_xml(tmp_path / f"{pmid}.xml", record(pmid)), collection=name)


def stopped(settings, task, step):
    with pytest.raises(KeyboardInterrupt):
        run_task(settings, task, killed_at(step, 0))


def test_a_resumed_ingest_follows_a_renaming_and_a_new_one_does_not(majr, engine, add, tmp_path):
    add(1, "old")
    task = Ingest((write_xml(tmp_path / "more.xml", record(2)),), "old")
    stopped(engine, task, "Indexing")
    majr("collection", "rename", "old", "new")
    assert "Collection: new" in majr("jobs", "show", 2).stdout
    stopped(engine, task, "Indexing")
    assert majr("jobs", "resume", 2).exit_code == 0
    assert collections_of(engine) == {"1": ["new"], "2": ["new"]}
    assert majr("jobs", "resume", 4).exit_code == 0
    assert collections_of(engine) == {"1": ["new"], "2": ["new", "old"]}


def test_no_resumed_job_acts_on_a_new_collection_with_the_name_of_a_removed_one(majr, engine, add, tmp_path):
    add(1, "old")
    stopped(engine, Ingest((write_xml(tmp_path / "more.xml", record(2)),), "old"), "Indexing")
    stopped(engine, RenameCollection("old", "new"), "Renaming the collection")
    stopped(engine, RemoveCollection("old"), "Removing the collection")
    assert [majr("collection", "remove", "old").exit_code for _ in range(2)] == [0, 1]
    add(3, "old")
    assert [majr("jobs", "resume", number).exit_code for number in (2, 3, 4, 6)] == [1, 1, 0, 1]
    assert "'old' was removed after this job was asked for" in majr("jobs", "show", 2).stdout
    assert (names(engine), collections_of(engine)) == (["old"], {"3": ["old"]})


def test_a_resumed_removal_follows_its_collection_and_leaves_the_one_that_took_its_name(majr, engine, add):
    add(1, "first")
    add(2, "second")
    with State(engine.home) as state:
        cancel_job(state, add_job(state, engine.index, "remove-collection", '{"name": "first"}', "{}"))
        state.sql.execute("UPDATE jobs SET services = (SELECT services FROM jobs WHERE id = 1)")
    majr("collection", "rename", "first", "moved")
    majr("collection", "rename", "second", "first")
    assert majr("jobs", "resume", 3).exit_code == 0
    assert collections_of(engine) == {"2": ["first"]}


def test_a_removal_warns_of_the_topics_that_name_the_collection(majr, engine, add):
    add(1, "old")
    with State(engine.home) as state:
        create_topic(state, "lungs", query="old[collection]")
    assert "the topic 'lungs' names this collection" in majr("collection", "remove", "old").stderr


def test_a_removal_that_failed_in_the_first_release_leaves_a_later_collection(majr, engine, add):
    add(1, "old")
    with State(engine.home) as state:
        number = add_job(state, engine.index, "remove-collection", '{"name": "old"}')
        query = "UPDATE jobs SET status = 'failed', created = '2020-01-01T00:00:00+00:00', services = ? WHERE id = ?"
        state.sql.execute(query, (state.sql.execute("SELECT services FROM jobs").fetchone()[0], number))
    assert "is newer than this job" in majr("jobs", "resume", number).stderr
    assert names(engine) == ["old"]
