"""Worker processes parse and write, and the outcome is that of one process."""

import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Barrier

from majr_catalog.index.store import Index
from majr_ingest.files.ingest import Ingest
from majr_ingest.indexing import workers
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import run_task
from majr_ingest.readers import xml_records
from majr_ingest.readers.pdf import reader as pdf
from tests.support.engine import documents, own_index
from tests.support.pdfs import Layout, typeset
from tests.support.proxy import Proxy, error_body
from tests.support.records import deletion, pubmed_xml, record, write_xml


def test_workers_give_the_same_report_and_documents_and_hand_back_what_a_busy_engine_refuses(
    engine, tmp_path, monkeypatch
):
    monkeypatch.setattr(xml_records, "BATCH_SIZE", 2)
    (folder := tmp_path / "files").mkdir()
    first = [record(1, "Gout."), record(2, ""), record("x"), record(3, "Asthma.", revised="2023-01-01"), record(4)]
    write_xml(folder / "a.xml", *first, deletion(4, 5))
    (folder / "b.ris").write_text("TY  - JOUR\nTI  - Aspirin in stroke\nER  - \n")
    (folder / "c.pdf").write_bytes(typeset(Layout()))
    with zipfile.ZipFile(folder / "d.zip", "w") as archive:
        archive.writestr(
            "1.xml", pubmed_xml(record(1, "Gout again.", revised="2022-01-01"), record(5), record(6))[:-99]
        )
        archive.writestr("2.txt", "Nothing that majr reads.")
    task = partial(Ingest, (folder,), choice=Choice("frequency"))
    alone = run_task(engine, task(workers=1))
    assert (alone.read, alone.indexed, alone.withdrawn, alone.rejected, len(alone.warnings)) == (10, 5, 1, 3, 1)

    busy, written_here = [(429, error_body("es_rejected_execution_exception", "busy"))], []
    write = Index.write
    monkeypatch.setattr(Index, "write", lambda index, actions: written_here.append(actions) or write(index, actions))
    with (
        Proxy(
            engine.url, interfere=lambda method, path, body: busy.pop() if busy and "_bulk" in path else None
        ) as proxy,
        own_index(tmp_path / "other", engine.url) as other,
    ):
        assert run_task(replace(other, url=proxy.url), task(workers=2)) == alone
        assert (documents(other), len(written_here)) == (documents(engine), 1)


def test_the_pdfs_of_a_folder_are_read_side_by_side(engine, no_model, tmp_path, monkeypatch):
    both = Barrier(2, timeout=60)

    def parse(content):
        both.wait()
        return [pdf.Article(title=content[8:].decode(), origin=pdf.Origin.PDF)]

    monkeypatch.setattr(pdf, "parse", parse)
    monkeypatch.setattr(workers, "_executor", ThreadPoolExecutor)
    for name in ("Gout", "Asthma"):
        (tmp_path / f"{name}.pdf").write_bytes(b"%PDF-1.4" + name.encode())
    run_task(engine, Ingest(tuple(tmp_path.glob("*.pdf")), workers=2))
    assert {one["title"] for one in documents(engine).values()} == {"Gout", "Asthma"}
