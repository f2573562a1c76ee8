import json
import socket
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

from majr_catalog.errors import CancelledError, MajrError
from majr_catalog.index.store import remove
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.jobs import reopen_job
from majr_catalog.state.store import State
from majr_ingest.jobs.runner import run_job
from majr_webui.app import create_app
from tests.support.engine import corpus_of, ingest
from tests.support.records import record, write_xml


def ran(settings, kind, error=None, number=None, **result):
    with suppress(MajrError, KeyboardInterrupt), run_job(settings, kind, {}, number=number) as job:
        job.state.sql.execute("UPDATE jobs SET result = ? WHERE id = ?", (json.dumps(result), job.number))
        if error:
            raise error


def checked(majr):
    result = majr("status", "--check", "--json")
    found = json.loads(result.stdout)
    return result.exit_code, [one["kind"] for one in found["problems"]], [one["id"] for one in found["failed_jobs"]]


def test_a_failure_shows_until_a_job_of_its_kind_succeeds(majr, engine):
    ran(engine, "sync", rejected=0, waiting=0, latest="pubmed26n0002.xml.gz")
    assert checked(majr) == (0, [], [])
    with State(engine.home) as state:
        then = (datetime.now(UTC) - timedelta(days=3, minutes=1)).isoformat(timespec="seconds")
        state.sql.execute("UPDATE jobs SET updated = ?", (then,))
    ran(engine, "sync", MajrError("A file is missing."))
    ran(engine, "sync", MajrError("NLM is down."))
    ran(engine, "sync", CancelledError())
    ran(engine, "enrich")
    assert checked(majr) == (1, ["job"], [3, 2])
    shown = majr("status")
    assert shown.exit_code == 0
    assert "failed, after 1 earlier failure. NLM is down." in shown.stdout
    assert f"Last sync:  {then}, 3 days ago (job 1)" in shown.stdout

    member, public = (create_app(engine, read_only=one).test_client().get("/api/status") for one in (False, True))
    assert [job["id"] for job in member.json["failed_jobs"]] == [3, 2]
    assert member.json["last_sync"]["age_seconds"] // 3600 == 72
    assert "`majr" not in member.text
    assert (public.json["needs_attention"], "NLM is down" in public.text) == (True, False)

    ran(engine, "sync", rejected=0, waiting=5)
    assert checked(majr) == (0, [], [])
    assert json.loads(majr("status", "--json").stdout)["last_sync"]["file"] == "pubmed26n0002.xml.gz"


def test_a_dismissed_failure_shows_again_only_if_the_job_fails_again(majr, engine):
    ran(engine, "rollback", MajrError("None."))
    ran(engine, "rollback", KeyboardInterrupt())
    ran(engine, "train", MajrError("No labels."))
    assert "was interrupted" in majr("status").stdout
    for _ in range(2):
        assert majr("status", "--dismiss", 2).exit_code == 0
    assert checked(majr) == (1, ["job"], [3])
    with State(engine.home) as state:
        reopen_job(state, 2)
    ran(engine, "rollback", MajrError("None."), number=2)
    assert checked(majr) == (1, ["job", "job"], [2, 3])


def test_an_index_that_differs_fails_the_check_until_it_is_repaired(majr, engine, tmp_path, no_model):
    ingest(engine, write_xml(tmp_path / "a.xml", record(1, "Gout."), record(2, "Asthma.", headings=["Of Next Year"])))
    shown = majr("status", "--check")
    assert (shown.exit_code, "MeSH 2024, which lacks 1 heading (Of Next Year)" in shown.stdout) == (0, True)
    index = corpus_of(engine).index
    index.write([remove("1")])
    index.refresh()
    assert checked(majr) == (1, ["index"], [])
    assert "Wrote 1 article to" in majr("engine", "repair").stderr
    assert checked(majr) == (0, [], [])


@pytest.mark.parametrize("is_embedded", [True, False])
def test_with_the_engine_down_the_rest_is_still_reported(majr, settings, monkeypatch, is_embedded):
    ran(settings, "sync", MajrError("NLM is down."))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MAJR_URL", "" if is_embedded else f"http://127.0.0.1:{unused.getsockname()[1]}")
        assert checked(majr) == (1, ["job", "engine"], [1])
        assert json.loads(majr("status", "--json").stdout)["mesh_year"] == 2024


def test_with_the_vocabulary_lost_the_rest_is_still_reported(majr, engine):
    ran(engine, "sync", MajrError("NLM is down."))
    (engine.home / "vocabularies").mkdir(exist_ok=True)
    (engine.home / "vocabularies" / "in-use").write_text("added-lost")
    assert checked(majr) == (1, ["job", "database"], [1])


def test_only_the_command_counts_the_articles_that_wait_for_the_index(majr, engine, no_model, tmp_path, monkeypatch):
    ingest(engine, write_xml(tmp_path / "a.xml", record(1, "Asthma.")))
    with Library(engine.home) as library:
        library.store([Article(pmid="2", title="Gout.")], "later", "hash")
    assert json.loads(majr("status", "--json").stdout)["waiting"] == 1
    count, asked = Library.count, []
    monkeypatch.setattr(Library, "count", lambda library, after=0: asked.append(after) or count(library, after))
    assert create_app(engine).test_client().get("/api/status").json["articles"] == 1
    assert set(asked) == {0}
