import gzip
import json
import resource
import subprocess
import sys
import threading
import time

import psutil

from majr_catalog.index.document import from_document
from majr_catalog.library.store import Library
from majr_catalog.state.jobs import latest_job
from majr_catalog.state.store import State
from tests.support.engine import corpus_of, documents, ingest, own_index
from tests.support.proxy import Proxy
from tests.support.records import deletion, pubmed_xml, record, write_xml

MAJR = [sys.executable, "-m", "majr"]
ABSTRACT = "Metformin lowered BRCA1 expression in patients with breast cancer. Insulin and Escherichia coli did not."


def counts(result):
    report = json.loads(result.stdout)
    return [report[name] for name in ("read", "indexed", "merged", "deleted", "rejected")]


def many(path, count):
    return write_xml(path, *(record(number, f"Asthma trial {number}.", ABSTRACT) for number in range(1, count + 1)))


def test_an_article_is_searchable_with_its_entities_and_headings(majr, either_engine, tmp_path):
    file = write_xml(tmp_path / "set.xml", record(1, "Metformin and breast cancer.", ABSTRACT))
    assert counts(majr("ingest", file, "--json", "--method", "window")) == [1, 1, 0, 0, 0]
    document = documents(either_engine)["1"]
    assert document["collections"] == ["set"]
    assert (document["genes"], document["diseases"]) == (["NCBIGene:3630", "NCBIGene:672"], ["D001943"])
    assert "D008687" in document["compounds"]
    assert "NCBITaxon:562" in document["organisms"]
    assert max(document["heading_weights"].values()) == 1000
    annotated = from_document(document)
    assert "BRCA1" in {annotated.article.text[mention.start : mention.end] for mention in annotated.mentions}
    assert json.loads(majr("search", "Neoplasms[majr]", "--json").stdout)["total"] == 1


def test_a_document_gives_its_article_back(engine, tmp_path):
    (tmp_path / "a.nbib").write_text(
        "PMID- 1\nTI  - T.\nAB  - AIM: One. RESULTS: Two.\nAU  - Alpha A\nDP  - 2001 May\n"
    )
    ingest(engine, tmp_path / "a.nbib")
    with Library(engine.home) as library:
        assert [from_document(documents(engine)["1"]).article] == list(library.articles())


def test_a_missing_gene_list_is_pointed_out(majr, engine, tmp_path):
    result = majr("ingest", write_xml(tmp_path / "a.xml", record(1, "The relA gene of Escherichia coli.")))
    assert "majr vocab update --organism" in result.stderr
    assert "genes" not in documents(engine)["1"]


def test_the_same_file_twice_changes_nothing(majr, engine, tmp_path):
    file = write_xml(tmp_path / "a.xml", record(1), record(1, "Revised.", version=2), record(2), deletion(2, 3))
    assert counts(majr("ingest", file, "--json")) == [3, 1, 1, 1, 0]

    def sequence_numbers():
        return corpus_of(engine).index.search({"seq_no_primary_term": True})["hits"]["hits"]

    before = sequence_numbers()
    assert counts(majr("ingest", file, "--json")) == [3, 0, 0, 0, 0]
    assert sequence_numbers() == before


def test_a_folder_of_updates_applies_in_order(majr, either_engine, tmp_path):
    majr("ingest", write_xml(tmp_path / "base.xml", record(1), record(2)))
    updates = tmp_path / "updates"
    updates.mkdir()
    (updates / "n1.xml.gz").write_bytes(gzip.compress(pubmed_xml(record(1, "First."), deletion(2)).encode()))
    (updates / "n1.xml.gz.md5").write_text("MD5(n1.xml.gz)= 0")
    write_xml(updates / "n2.xml", record(1, "Second."))
    assert counts(majr("ingest", updates, "--json", "--collection", "daily")) == [2, 1, 2, 1, 0]
    assert [(one["title"], one["collections"]) for one in documents(either_engine).values()] == [
        ("Second.", ["base", "daily"])
    ]


def test_bad_input_is_named_and_the_rest_is_kept(majr, engine, tmp_path):
    mixed = write_xml(tmp_path / "mixed.xml", record(1), record(2).replace("</Title>", ""), record(3))
    (tmp_path / "picture.xml").write_bytes(b"\x89PNG")
    result = majr("ingest", tmp_path / "picture.xml", mixed, "--json")
    assert (result.exit_code, counts(result)) == (1, [3, 2, 0, 0, 2])
    assert f"{mixed}, record 2 (line " in result.stderr
    assert "picture.xml: it is a picture" in result.stderr
    assert list(documents(engine)) == ["1", "3"]


def test_an_index_keeps_its_method_until_a_reindex(majr, engine, tmp_path):
    majr("ingest", write_xml(tmp_path / "a.xml", record(1, "Asthma.")), "--method", "frequency")
    refused = majr("ingest", tmp_path / "a.xml", "--method", "rri")
    assert (refused.exit_code, "majr reindex" in refused.stderr) == (1, True)
    assert majr("ingest", write_xml(tmp_path / "b.xml", record(2))).exit_code == 0
    assert corpus_of(engine).index.stamp.recipe.method == "frequency"

    assert json.loads(majr("reindex", "--method", "rri", "--json").stdout)["indexed"] == 2
    assert corpus_of(engine).index.stamp.recipe.method == "rri"


def test_another_homes_index_is_not_written_to(majr, engine, tmp_path):
    majr("ingest", write_xml(tmp_path / "a.xml", record(1)))
    for command in (["ingest", write_xml(tmp_path / "b.xml", record(2))], ["reindex"]):
        result = majr(*command, "--home", tmp_path / "other")
        assert (result.exit_code, "was not built from the library" in result.stderr) == (1, True)
    assert list(documents(engine)) == ["1"]


def test_a_killed_ingest_leaves_no_worker_and_finishes_on_a_second_run(majr, engine, tmp_path):
    file = many(tmp_path / "many.xml", 800)
    bulks, second_bulk, killed = [], threading.Event(), threading.Event()

    def hold_the_second_bulk(method, path, body):
        bulks.extend([path] * ("_bulk" in path))
        if len(bulks) < 2:
            return None
        second_bulk.set()
        killed.wait(60)
        return 503, b"{}"

    with Proxy(engine.url, interfere=hold_the_second_bulk) as proxy:
        with subprocess.Popen([*MAJR, "ingest", file, "--workers", "2", "--url", proxy.url]) as process:
            assert second_bulk.wait(180)
            workers = psutil.Process(process.pid).children(recursive=True)
            process.kill()
        killed.set()
    assert len(workers) >= 2
    deadline = time.monotonic() + 60
    while any(map(_is_at_work, workers)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(_is_at_work, workers))
    with State(engine.home) as state:
        assert latest_job(state, engine.index).status == "interrupted"

    assert majr("ingest", file, "--workers", "1").exit_code == 0
    with own_index(tmp_path / "undisturbed", engine.url) as undisturbed:
        ingest(undisturbed, file)
        assert documents(engine) == documents(undisturbed)
    assert len(documents(engine)) == 800


def _is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_full_disk_is_a_message_and_the_job_resumes(majr, engine, tmp_path):
    """A limit on the size of files makes writes fail as on a full disk, and needs no root."""
    file = many(tmp_path / "many.xml", 600)
    majr("ingest", write_xml(tmp_path / "first.xml", record(9999)), "--method", "frequency")
    cramped = subprocess.run(
        [*MAJR, "ingest", file, "--workers", "1"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)),
    )
    assert cramped.returncode == 1
    assert "is full" in cramped.stderr
    assert "Traceback" not in cramped.stderr
    assert majr("jobs", "resume", 2).exit_code == 0
    assert len(documents(engine)) == 601
