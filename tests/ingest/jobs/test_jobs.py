import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from majr_catalog.engine import patient
from majr_catalog.engine.embedded import connect
from majr_catalog.errors import CancelledError, EngineError, MajrError
from majr_catalog.state.job_progress import JobProgress, Pace
from majr_catalog.state.job_tables import add_job, claim_job, job_errors
from majr_catalog.state.jobs import cancel_job, find_job, latest_job
from majr_catalog.state.store import State
from majr_ingest.files import ingest as ingesting
from majr_ingest.files.ingest import Ingest
from majr_ingest.indexing.upkeep import RenameCollection
from majr_ingest.jobs.runner import queue_task, requeue, run_job, run_task
from majr_topics import demo as sample
from majr_topics.screening.training import Train
from tests.support.engine import documents, ended, ingest, killed_at
from tests.support.proxy import Proxy
from tests.support.records import record, write_xml

pytestmark = pytest.mark.usefixtures("no_model")


def test_a_file_that_changed_after_it_was_read_ahead_is_read_again_on_resuming(engine, tmp_path, monkeypatch):
    files = [write_xml(tmp_path / f"{pmid}.xml", record(pmid, "Gout.")) for pmid in (1, 2, 3)]
    noting = ingesting.noting

    def meddle(job, library, place, *more):
        if place == 1:
            write_xml(files[1], record(2, "Asthma, corrected.", revised="2022-01-01"))
        if place == 2:
            raise KeyboardInterrupt
        return noting(job, library, place, *more)

    task = Ingest(tuple(files), "all")
    with monkeypatch.context() as patch:
        patch.setattr(ingesting, "noting", meddle)
        with pytest.raises(KeyboardInterrupt):
            run_task(engine, task)
    run_task(requeue(engine, 1), task, number=1)
    assert [one["title"] for one in documents(engine).values()] == ["Gout.", "Asthma, corrected.", "Gout."]


def test_a_killed_job_is_interrupted_for_all_who_look_at_once(settings):
    def look(_):
        with State(settings.home) as state:
            return {find_job(state, number).status for _ in range(100)}

    with State(settings.home) as state:
        claim_job(state, number := add_job(state, settings.index, "ingest", "{}"))
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(look, range(3))) == [{"interrupted"}] * 3


def test_a_queued_job_waits_for_the_first_and_keeps_its_report(engine, tmp_path):
    file = write_xml(tmp_path / "a.xml", record(1, "Asthma in children."))
    with run_job(engine, "ingest", {}) as first:
        number = queue_task(engine, Ingest((file,), "--help; $HOME"))
        assert find_job(first.state, number).status == "queued"
        assert latest_job(first.state, engine.index).id == first.number
    job = ended(engine, number)
    assert (job.status, job.result["indexed"]) == ("done", 1)
    assert documents(engine)["1"]["collections"] == ["--help; $HOME"]


def test_a_queued_job_that_fails_says_why(engine):
    job = ended(engine, queue_task(engine, Train("absent")))
    assert (job.status, job.result) == ("failed", None)
    assert "There is no topic 'absent'" in job.message
    assert re.match(r"\S+T\S+ Job 1 \(train\) is queued", (engine.home / "jobs/1.log").read_text())


def asthma(path, *pmids):
    return write_xml(path, *(record(pmid, f"Asthma {pmid}.") for pmid in pmids))


def listed(majr):
    return {job["id"]: job for job in json.loads(majr("jobs", "--json").stdout)}


def test_jobs_start_in_their_order_and_a_cancelled_one_is_passed_over(settings):
    started = []

    def run(number):
        with suppress(MajrError), run_job(settings, "train", {}, number=number):
            started.append(number)

    with ThreadPoolExecutor(5) as threads, run_job(settings, "train", {}) as first:
        numbers = [add_job(first.state, settings.index, "train", "{}") for _ in range(5)]
        cancel_job(first.state, numbers[0])
        threads.map(run, reversed(numbers))
        while first.state.value("SELECT count(*) FROM jobs WHERE claimed") < 5:
            time.sleep(0.02)
        cancel_job(first.state, numbers[2])
        assert (ended(settings, numbers[2]).status, started) == ("cancelled", [])
    assert started == [3, 5, 6]


def cancelling(settings, number):
    with State(settings.home) as state:
        cancel_job(state, number)


def test_a_cancelled_ingest_is_resumed_on_its_own_index_and_reads_no_stored_file_again(
    majr, engine, tmp_path, monkeypatch
):
    files = [asthma(tmp_path / f"{pmid}.xml", pmid) for pmid in range(1, 10)]
    write_xml(files[1], record(2), record("x"))
    read, cut_members, noting = [], ingesting.cut_members, ingesting.noting

    def cancel_at_the_sixth(job, library, place, *more):
        if place == 5:
            cancelling(engine, 1)
        return noting(job, library, place, *more)

    def reading(file, *more):
        read.append(file.stem)
        return cut_members(file, *more)

    with monkeypatch.context() as patch:
        patch.setattr(ingesting, "noting", cancel_at_the_sixth)
        stopped = majr("ingest", *files)
    monkeypatch.setattr(ingesting, "cut_members", reading)
    assert (stopped.exit_code, "majr jobs resume 1" in stopped.stderr) == (1, True)
    assert (listed(majr)[1]["status"], listed(majr)[1]["error_count"]) == ("cancelled", 1)
    assert "nothing to cancel" in majr("jobs", "cancel", 1).stderr

    asthma(files[4], 5, 50)
    report = json.loads(majr("jobs", "resume", 1, "--json", "--index", "another").stdout)
    assert "".join(read) == "256789"
    assert [report[name] for name in ("read", "indexed", "rejected", "file_count")] == [11, 10, 1, 9]
    assert len(documents(engine)) == 10
    assert (listed(majr)[1]["status"], listed(majr)[1]["error_count"]) == ("done", 1)
    assert "2.xml, record 2" in majr("jobs", "show", 1).stdout
    assert majr("jobs").stdout.splitlines()[1].split()[:4] == ["1", "ingest", engine.index, "done"]
    assert "nothing to resume" in majr("jobs", "resume", 1).stderr


def test_files_are_read_again_once_their_collection_is_removed(majr, engine, tmp_path):
    task = Ingest((asthma(tmp_path / "a.xml", 1), asthma(tmp_path / "b.xml", 2)))
    with pytest.raises(KeyboardInterrupt):
        run_task(engine, task, killed_at("Indexing", 2))
    assert majr("collection", "remove", "a").exit_code == 0
    assert list(documents(engine)) == ["2"]
    assert majr("jobs", "resume", 1).exit_code == 0
    assert list(documents(engine)) == ["1", "2"]


def test_a_rename_and_the_demo_are_resumed(majr, engine, tmp_path, monkeypatch):
    file = write_xml(tmp_path / "a.xml", record(1, headings=["Malaria"]), record(2, "Stroke.", headings=["Stroke"]))
    monkeypatch.setattr(sample, "fetch_sample", lambda name, cache: file)
    with (
        pytest.raises(KeyboardInterrupt),
        run_job(engine, "demo", {}, killed_at(f"Scoring for {sample.TOPIC}", 0)) as job,
    ):
        sample.index_sample(job)
    assert json.loads(majr("jobs", "resume", 1, "--json").stdout)["indexed"] == 2
    with pytest.raises(KeyboardInterrupt):
        run_task(engine, RenameCollection("demo", "mine"), killed_at("Updating the index", 0))
    assert majr("jobs", "resume", 2).exit_code == 0
    assert [(one["collections"], len(one["topics"])) for one in documents(engine).values()] == [(["mine"], 1)] * 2


def test_a_job_is_resumed_only_on_its_engine_with_its_mirror_and_keeps_no_secret(majr, settings):
    had = replace(settings, url="http://ann:hush@127.0.0.1:9", pubmed_files_url="http://ann:hush@127.0.0.1:8/files")
    with pytest.raises(KeyboardInterrupt), run_job(had, "sync", {}) as job:
        raise KeyboardInterrupt
    assert "worked on the engine at http://127.0.0.1:9, and the embedded engine" in majr("jobs", "resume", 1).stderr
    assert requeue(replace(settings, url=had.url), job.number).pubmed_files_url == "http://127.0.0.1:8/files"
    assert not any(b"hush" in file.read_bytes() for file in settings.home.glob("state.sqlite*"))


def test_a_job_goes_on_once_the_engines_disk_has_room(majr, engine, tmp_path):
    ingest(engine, asthma(tmp_path / "a.xml", 1))
    block = "index.blocks.read_only_allow_delete"
    connect(engine).request("PUT", f"/{engine.index}/_settings", {block: True})
    assert majr("ingest", asthma(tmp_path / "b.xml", 2)).exit_code == 1
    assert "disk is full" in listed(majr)[2]["message"]
    connect(engine).request("PUT", f"/{engine.index}/_settings", {block: None})
    assert majr("jobs", "resume", 2).exit_code == 0
    assert list(documents(engine)) == ["1", "2"]


def test_a_job_waits_for_an_engine_that_is_away_but_not_for_ever_nor_once_cancelled(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(patient, "BACK_OFF", (0.01,) * 3)
    outages = []

    def be_away(method, path, body):
        return outages.pop()() if "_bulk" in path and outages else None

    with Proxy(engine.url, interfere=be_away) as proxy:
        settings = replace(engine, url=proxy.url)
        outages += [lambda: (503, b"{}"), lambda: (200, b"cut sh"), lambda: (429, b"{}")]
        assert (ingest(settings, asthma(tmp_path / "a.xml", 1)).indexed, outages) == (1, [])
        outages += [lambda: (503, b"{}")] * 4
        with pytest.raises(EngineError, match="gave up"):
            ingest(settings, asthma(tmp_path / "b.xml", 2))
        monkeypatch.setattr(patient, "BACK_OFF", (3600,))
        outages.append(lambda: cancelling(engine, 3) or (503, b"{}"))
        with pytest.raises(CancelledError):
            ingest(settings, tmp_path / "b.xml")


def test_an_article_that_the_engine_refused_is_reported_until_it_is_in(majr, engine, tmp_path, refusing):
    refusing.add("2")
    for number, pmids in enumerate(([1, 2], [3]), 1):
        result = majr("ingest", asthma(tmp_path / f"{number}.xml", *pmids), "--json")
        assert (result.exit_code, json.loads(result.stdout)["indexed"]) == (1, 1)
        (error,) = json.loads(majr("jobs", "show", number, "--json").stdout)["errors"]
        assert error.startswith("Article 2 is in the library, but the engine refused it")
    assert "The engine refused 1 " in majr("status").stdout
    refusing.clear()
    assert ingest(engine, tmp_path / "2.xml").indexed == 1
    assert (list(documents(engine)), json.loads(majr("status", "--json").stdout)["refused"]) == (["1", "2", "3"], 0)


def test_every_error_is_counted_and_the_first_thousand_are_kept(settings):
    with run_job(settings, "train", {}) as job:
        for item in range(2500):
            job.errors.add(f"Item {item}")
    with State(settings.home) as state:
        assert (find_job(state, 1).error_count, job_errors(state, 1)) == (2500, [f"Item {at}" for at in range(1000)])


def test_the_rate_and_the_time_left_are_those_of_the_last_five_minutes():
    pace = Pace()
    assert pace.measure("Step", 0.5, 5000, 0) == JobProgress("Step", 0.5, 5000)
    assert pace.measure("Step", 0.6, 6000, 100).figures == "60%, 6,000 articles, 10 a second, 7 min left"
    assert pace.measure("Step", 0.65, 6500, 350) == JobProgress("Step", 0.65, 6500, 2, 1750)
    assert pace.measure("Next", 0.9, 7000, 360) == JobProgress("Next", 0.9, 7000)
