"""An index that differs from the library is refilled, by a search, by the site or by a job."""

import json
import shutil
from contextvars import copy_context
from dataclasses import replace
from types import SimpleNamespace

import pytest

from majr_catalog.engine.embedded import connect
from majr_catalog.errors import EngineError
from majr_catalog.index import drift
from majr_catalog.index.store import find_index, put, remove
from majr_catalog.library.store import Library
from majr_catalog.state.jobs import latest_job
from majr_catalog.state.store import State
from majr_ingest.files.ingest import ingest_files
from majr_ingest.indexing import healing, pipeline
from majr_ingest.indexing.healing import RefillingError, connect_and_heal
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.repair import Repair
from majr_ingest.jobs.runner import run_job, run_task
from majr_webui.app import create_app
from majr_webui.healer import Healer
from tests.support.engine import corpus_of, documents, ended, ingest, killed_at, once_at
from tests.support.proxy import Proxy
from tests.support.records import deletion, record, write_xml

IDS = [str(pmid) for pmid in range(1, 10)]


@pytest.fixture
def home(engine, tmp_path, no_model, monkeypatch):
    """Nine articles, which are five batches and three spans of ids."""
    monkeypatch.setattr(pipeline, "BATCH_SIZE", 2)
    monkeypatch.setattr(drift, "_SPAN", 4)
    ingest(engine, write_xml(tmp_path / "a.xml", *(record(pmid, f"Asthma, report {pmid}.") for pmid in IDS)))
    return engine


def alter(settings, *actions):
    index = corpus_of(settings).index
    index.write(actions)
    index.refresh()


def last_job(settings):
    with State(settings.home) as state:
        return latest_job(state, settings.index)


def more(tmp_path):
    return write_xml(tmp_path / "b.xml", *(record(pmid, f"Gout, report {pmid}.") for pmid in range(11, 17)))


def test_a_search_first_puts_back_lost_documents_and_a_lost_index(majr, home):
    before = documents(home)
    alter(home, remove("1"), remove("4"), remove("5"), put({"id": "stray"}), remove("9"), remove("6"), put({"id": "x"}))
    found = majr("search", "asthma", "--json")
    assert (json.loads(found.stdout)["total"], documents(home)) == (9, before)
    assert (last_job(home).kind, last_job(home).result["indexed"]) == ("repair", 5)
    corpus_of(home).index.drop()
    assert (json.loads(majr("search", "asthma", "--json").stdout)["total"], documents(home)) == (9, before)
    majr("search", "asthma")
    assert last_job(home).id == 3


def test_a_job_puts_back_lost_documents(home, tmp_path):
    alter(home, remove("2"))
    assert ingest(home, write_xml(tmp_path / "b.xml", record(10, "Gout."), deletion(3))).indexed == 2
    with Library(home.home) as library:
        assert library.count() == library.value("SELECT count(*) FROM articles WHERE NOT deleted") == 9
    assert set(documents(home)) == {*IDS, "10"} - {"3"}


@pytest.mark.parametrize("is_made_by_a_write", [False, True])
def test_a_job_whose_index_is_deleted_under_it_fills_it_again(home, tmp_path, is_made_by_a_write):
    index = corpus_of(home).index

    def lose():
        index.drop()
        if is_made_by_a_write:
            index.engine.request("PUT", f"/{index.name}")

    with run_job(home, "ingest", {}, once_at("Indexing", lose)) as job:
        assert ingest_files(job, [more(tmp_path)], None, Choice()).rejected == 0
    assert len(documents(home)) == 15


def test_a_job_at_work_is_no_damage_and_what_a_killed_one_left_is_indexed(majr, home, tmp_path):
    checks = []

    def look(progress):
        if progress.step == "Indexing" and progress.done:
            checks.append((connect_and_heal(home) and majr("status", "--check").exit_code, last_job(home).kind))
            killed_at("Indexing")(progress)

    with pytest.raises(KeyboardInterrupt), run_job(home, "ingest", {}, look) as job:
        ingest_files(job, [more(tmp_path)], None, Choice())
    assert checks == [(0, "ingest")]
    assert "lacks the library's latest changes" in majr("status").stdout
    connect_and_heal(home)
    assert len(documents(home)) == 15


def test_articles_that_the_engine_refused_start_no_repair(home, tmp_path, refusing):
    refusing.add("12")
    ingest(home, more(tmp_path))
    connect_and_heal(home)
    assert (last_job(home).kind, len(documents(home))) == ("ingest", 14)


def test_only_this_librarys_own_index_is_repaired(majr, home, tmp_path):
    older = replace(home, home=shutil.copytree(home.home, tmp_path / "older"))
    ingest(home, more(tmp_path))
    alter(home, remove("1"))
    other = replace(home, home=tmp_path / "other")
    with Library(other.home) as library:
        library.store([next(Library(home.home).articles())], "own", "hash")
    for settings, said in ((older, "an older copy"), (other, "another library")):
        connect_and_heal(settings)
        assert said in majr("status", "--home", settings.home).stdout
        with pytest.raises(EngineError, match="not built from the library"):
            run_task(settings, Repair())
    assert len(documents(home)) == 14


def test_a_mistyped_index_or_another_engine_is_not_filled_unasked(home):
    with pytest.raises(EngineError, match="There is no index, and the library has 9 articles"):
        connect_and_heal(replace(home, index=f"{home.index}-typo"))
    corpus_of(home).index.drop()
    with Proxy(home.url) as elsewhere, pytest.raises(EngineError, match="majr engine repair"):
        connect_and_heal(replace(home, url=elsewhere.url))
    assert (find_index(connect(home), home.index), last_job(home).id) == (None, 1)


def test_the_site_shows_no_wrong_count_while_it_refills_the_index(home, monkeypatch):
    client = create_app(home).test_client()
    alter(home, remove("2"))
    page, reply = client.get("/search?q=asthma"), client.get("/api/search?q=asthma")
    assert (page.status_code, page.headers["Refresh"], reply.status_code) == (503, "5", 503)
    assert "The index is being refilled" in page.text
    monkeypatch.setattr(healing, "_WAITED_FOR", 8)
    with pytest.raises(RefillingError, match="job 2 is refilling"):
        connect_and_heal(home)
    assert ended(home, 2).status == "done"
    assert (client.get("/api/search?q=asthma").json["total"], last_job(home).id) == (9, 2)


def test_the_site_does_not_start_one_failing_repair_after_another(home):
    alter(home, remove("2"))
    with pytest.raises(EngineError), run_job(home, "repair", {}):
        raise EngineError("The cause.")
    page = create_app(home).test_client().get("/search?q=asthma")
    assert (page.status_code, "The cause." in page.text, last_job(home).id) == (503, True, 2)


def test_the_site_catches_up_with_the_library_but_not_for_a_second_index(home, monkeypatch):
    queued = []
    monkeypatch.setattr("majr_ingest.indexing.upkeep.queue_update", queued.append)
    with Library(home.home) as library:
        library.store([replace(next(library.articles()), id="", pmid="20", title="Gout.")], "more", "hash")

    def look_once():
        ends = iter([False, True])
        Healer(home).watch(SimpleNamespace(wait=lambda seconds: next(ends)))

    copy_context().run(look_once)
    with run_job(replace(home, index=f"{home.index}-second"), "ingest", {}):
        pass
    copy_context().run(look_once)
    assert queued == [home]
