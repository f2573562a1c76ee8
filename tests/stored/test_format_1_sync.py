"""A library that format 1's sync damaged, stored with the files that it was served. It is never made again.

The baseline of 2025 had the PMIDs 1 to 7. That of 2026 has 1 to 6, and its second file, with 3 and 4, came late.
Update 4 changes the title of 1 from A to B and deletes 4, 5 and 6.
Update 5 has the first records of 1 and 5 again.
"""

import tarfile
from pathlib import Path

import pytest

from majr_catalog.library.store import Library
from tests.support.engine import documents
from tests.support.records import deletion, record

pytest_plugins = ["tests.support.syncing"]

OTHERS = dict.fromkeys("235", "A title.")


@pytest.fixture
def damaged(ncbi, engine):
    with tarfile.open(Path(__file__).with_name("format-1-sync.tar.gz")) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    engine.home.mkdir()
    (engine.home / "library.sqlite").write_bytes(files.pop("library.sqlite"))
    ncbi.files = {name.removeprefix("nlm"): content for name, content in files.items()}


def titles(engine):
    return {key: document["title"] for key, document in documents(engine).items()}


def test_the_migration_changes_no_article(damaged, engine):
    with Library(engine.home) as library:
        assert {one.id: one.title for one in library.articles()} == {"1": "B.", "2": "A title."}


def test_the_next_sync_brings_back_what_was_pruned_and_applies_the_updates_again(damaged, sync, engine):
    report = sync()
    assert (report["downloads"], report["warnings"]) == (["26n0002", "26n0004", "26n0005"], [])
    assert titles(engine) == {"1": "A.", **OTHERS}
    assert sync()["downloads"] == []


def test_with_no_sign_of_damage_nothing_is_loaded_again_until_the_user_asks(damaged, sync, engine, monkeypatch):
    monkeypatch.setattr("majr_ingest.pubmed.due_files.files_with_pruned_records", lambda library, year: set())
    report = sync()
    assert (report["downloads"], report["warnings"][0].split(": ")[1]) == (
        [],
        "majr sync --reload pubmed26n0004.xml.gz",
    )
    assert sync("--reload", "pubmed26n0002")["downloads"] == ["26n0002", "26n0004", "26n0005"]
    assert titles(engine) == {"1": "A.", **OTHERS}


def test_a_file_published_again_takes_back_what_format_1_loaded_from_it(damaged, sync, ncbi, engine):
    ncbi.publish("baseline", "pubmed26n0001.xml.gz", record(1, "A."))
    sync()
    assert sorted(titles(engine)) == ["1", "3", "5"]


def test_the_next_baseline_prunes_what_format_1_loaded(damaged, sync, ncbi, engine):
    ncbi.publish("baseline", "pubmed27n0001.xml.gz", record(1, "A."), record(7))
    ncbi.publish("updatefiles", "pubmed27n0002.xml.gz", deletion(9))
    sync()
    assert titles(engine) == {"1": "A.", "7": "A title."}
