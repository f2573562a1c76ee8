"""Jobs that are told how long to wait for others. Those that give up never reach an engine."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from threading import Event

import pytest

import majr as api
from majr_catalog.errors import BusyError, InputError, MajrError
from majr_catalog.home.settings import load_settings
from majr_catalog.state.job_outcomes import failed_jobs, job_counts, last_ended_jobs
from majr_catalog.state.job_tables import update_job
from majr_catalog.state.jobs import find_job, latest_job
from majr_catalog.state.store import State
from majr_ingest.jobs import queue
from majr_ingest.jobs.runner import run_job


def failed(settings, kind):
    with suppress(MajrError), run_job(settings, kind, {}) as job:
        job.notes.put("reached", 7)
        raise MajrError("NLM is down.")
    return job.number


def test_a_sync_that_overlaps_the_last_is_skipped_and_is_no_failure(majr, settings):
    with run_job(settings, "sync", {}) as first:
        result = majr("sync", "--no-wait", "--json")
        assert latest_job(first.state, "majr").id == 1
    failure = json.loads(result.stdout)
    assert (result.exit_code, failure["status"], failure["job"]) == (1, "skipped", None)
    assert result.stderr.splitlines()[-1] == f"Error: {failure['error']}"
    assert failure["error"].startswith("Job 1 (sync) was at work")
    with State(settings.home) as state:
        assert (failed_jobs(state, "majr"), latest_job(state, "majr").id) == ([], 1)
        assert job_counts(state, "majr") == {("sync", "done"): 1, ("sync", "skipped"): 1}
        assert [job.id for job in last_ended_jobs(state, "majr")] == [1]
    assert "Job 2 is skipped, so there is nothing to resume" in majr("jobs", "resume", 2).stderr
    assert not (settings.home / "library.sqlite").exists()


def test_a_skipped_job_hides_neither_an_earlier_failure_nor_its_notes(settings):
    failed(settings, "ingest")
    with run_job(settings, "train", {}), pytest.raises(BusyError), run_job(replace(settings, wait=0), "ingest", {}):
        pass
    with run_job(settings, "ingest", {}) as job:
        job.notes.inherit()
        assert ([one.id for one in failed_jobs(job.state, "majr")], job.notes.get("reached", int)) == ([1], 7)


@pytest.mark.parametrize(
    "command",
    [
        "--no-wait fetch asthma",
        "reindex --wait 0.01s",
        "collection rename a b --no-wait",
        "collection remove a --wait 0",
        "duplicates merge 1 2 --no-wait",
        "jobs resume 1 --no-wait",
    ],
)
def test_a_command_gives_up_and_leaves_other_jobs_as_they_were(majr, settings, command):
    failed(settings, "sync")
    with run_job(settings, "ingest", {}) as job:
        before = find_job(job.state, 1)
        result = majr(*command.split())
        assert (result.exit_code, "Error: Job 2 (ingest" in result.stderr) == (1, True), result.stderr
        assert failed_jobs(job.state, "majr") == [before]


def test_a_job_in_another_line_or_on_another_index_is_not_in_the_way(settings):
    hasty = replace(settings, wait=0)
    with run_job(hasty, "reindex", {}) as reindex:
        with run_job(hasty, "sync", {}), run_job(replace(hasty, index="other"), "sync", {}):
            pass
        with reindex.as_writer():
            for kind in ("sync", "drop-index"):
                with pytest.raises(BusyError, match=r"Job 1 \(reindex"), run_job(hasty, kind, {}):
                    pass


def test_a_job_whose_process_died_is_not_in_the_way(settings):
    with run_job(settings, "sync", {}):
        pass
    with State(settings.home) as state:
        update_job(state, 1, status="running")
    with run_job(replace(settings, wait=0), "sync", {}) as job:
        assert job_counts(job.state, "majr") == {("sync", "interrupted"): 1, ("sync", "running"): 1}


def test_a_job_runs_if_the_other_ends_in_time(settings, monkeypatch):
    def run():
        with run_job(replace(settings, wait=600), "sync", {}) as job:
            return job.number

    with ThreadPoolExecutor(1) as threads:
        with run_job(settings, "sync", {}):
            told = Event()
            monkeypatch.setattr(queue.log, "info", lambda *words: told.set())
            waiting = threads.submit(run)
            assert told.wait(60)
        assert waiting.result() == 2


def test_the_variable_and_the_python_api_set_the_limit(majr, settings, monkeypatch):
    with run_job(settings, "sync", {}):
        with pytest.raises(api.BusyError, match=r"gave up after 0\.01 s"):
            api.ingest(__file__, wait=0.01)
        monkeypatch.setenv("MAJR_WAIT", "0")
        assert "gave up and changed nothing" in majr("ingest", __file__).stderr


def test_a_time_to_wait_has_a_unit_or_is_in_seconds(majr):
    given = ("0", "90", "90s", "1.5m", "2H", "forever", 5)
    assert [load_settings(wait=one).wait for one in given] == [0, 90, 90, 90, 7200, math.inf, 5]
    for wrong in ("-1", "soon", "1d", "nan", -1, math.nan):
        with pytest.raises(InputError, match="not a time to wait"):
            load_settings(wait=wrong)
    assert majr("sync", "--wait", "soon").exit_code == 2
