"""Batches are written side by side, and the index still ends as the library is."""

import threading
import time
from dataclasses import replace
from functools import partial

import pytest

from majr_catalog.engine.embedded import connect
from majr_catalog.index.store import open_index, patch, put, remove
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Deletion, Origin
from majr_ingest.files.naming import Naming
from majr_ingest.files.storing import job_tally, store_and_index
from majr_ingest.indexing import pipeline
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.pipeline import Indexer
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.reindex import Reindex
from majr_ingest.indexing.workers import local_pool
from majr_ingest.jobs.runner import run_job, run_task
from tests.support.engine import corpus_of, documents, ingest, once_at
from tests.support.proxy import Proxy
from tests.support.records import record, write_xml


def revision(pmid, title, revised):
    return Article(pmid=pmid, title=title, revised=revised, origin=Origin.PUBMED_XML)


def titles(settings):
    return {name: document["title"] for name, document in documents(settings).items()}


def test_an_earlier_change_that_comes_late_changes_nothing(engine, no_model, tmp_path):
    ingest(engine, write_xml(tmp_path / "a.xml", record(1), record(2)))
    index = corpus_of(engine).index
    assert index.write([put({"id": "1", "title": "Late"}, 7), remove("2", 7)]) == []
    assert index.write([patch("1", {"title": "Patched"})]) == []
    assert index.write([put({"id": "1", "title": "Early"}, 6), put({"id": "2", "title": "Early"}, 6)]) == []
    assert index.write([remove("1", 6)]) == []
    assert [one["title"] for one in index.get(["1", "2"])] == ["Patched"]
    assert index.write([put({"id": "1", "title": "Next"}, 8)]) == []
    assert [one["title"] for one in index.get(["1"])] == ["Next"]


@pytest.mark.parametrize(
    ("later", "expected"),
    [(revision("1", "Second.", "2022"), {"1": "Second.", "2": "Other."}), (Deletion("1"), {"2": "Other."})],
    ids=["a revision", "a deletion"],
)
def test_a_write_that_is_held_up_holds_the_mark_and_undoes_nothing(engine, no_model, monkeypatch, later, expected):
    monkeypatch.setattr(pipeline, "BATCH_SIZE", 1)
    monkeypatch.setattr(pipeline, "_MARK_EVERY", 0)
    overtaken, marks = threading.Event(), []

    def hold_up(method, path, body):
        if b"First." in body:
            assert overtaken.wait(60)
            time.sleep(0.5)
            marks.append(open_index(connect(engine), engine.index).stamp.applied)
        elif b"Other." in body:
            overtaken.set()

    with (
        Proxy(engine.url, interfere=hold_up) as proxy,
        run_job(replace(engine, url=proxy.url), "ingest", {}) as job,
        Library(engine.home) as library,
    ):
        index = ready_index(job, library, Choice())
        # As if the write were held up for longer than the engine remembers a deletion.
        index.engine.request("PUT", f"/{index.name}/_settings", {"gc_deletes": "0s"})
        indexer = Indexer(job, library, index, partial(local_pool, job, 1), lambda count: None)
        for item in (revision("1", "First.", "2021"), revision("2", "Other.", "2021"), later):
            library.store([item], "all", repr(item))
            indexer.advance()
        indexer.finish()
        assert (marks, index.stamp.applied) == ([0], library.last_change())
    assert titles(engine) == expected


def test_a_reindex_refreshes_and_replicates_only_at_its_end(engine, no_model, tmp_path):
    def settings_of(alias):
        (found,) = connect(engine).request("GET", f"/{alias}/_settings").values()
        return [found["settings"]["index"].get(name) for name in ("refresh_interval", "auto_expand_replicas")]

    ingest(engine, write_xml(tmp_path / "a.xml", record(1)))
    usual, seen = settings_of(engine.index), []
    run_task(engine, Reindex(), once_at("Reindexing", lambda: seen.append(settings_of(f"{engine.index}~unfinished"))))
    assert (seen, settings_of(engine.index)) == ([["-1", "false"]], usual)


@pytest.mark.parametrize(("is_mended", "expected"), [(True, (2, 0)), (False, (1, 1))])
def test_an_article_that_is_written_twice_counts_by_its_last_write(engine, no_model, refusing, is_mended, expected):
    def steps():
        refusing.add("1")
        library.store([revision("1", "First.", "2021"), revision("2", "Other.", "2021")], "all", "a")
        while open_index(job.engine(), engine.index).stamp.applied < library.last_change():
            yield 0.5
            time.sleep(0.01)
        if is_mended:
            refusing.clear()
        library.store([revision("1", "Second.", "2022")], "all", "b")

    with run_job(engine, "ingest", {}) as job, Library(engine.home) as library:
        tally = job_tally(job, Naming("all"))
        report = store_and_index(job, library, tally, steps(), 3, Choice(), 1)
    assert (report.indexed, report.rejected) == expected
