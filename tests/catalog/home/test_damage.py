"""A damaged database or a full disk is named, and a damaged file of the cache is made again."""

import json
import os
import random
import sqlite3

import pytest
from lxml import html

from majr_catalog.errors import DamagedError
from majr_catalog.home.cache import cached, discard_damaged
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Section
from majr_catalog.state.job_tables import add_job
from majr_catalog.state.store import State
from majr_catalog.vocabulary.compiled import layers
from majr_catalog.vocabulary.store import load_vocabulary
from majr_webui.app import create_app
from tests.support.lexicons import gene, gene_info, ids

PAGE = 4096


def zero(file, start, size=PAGE):
    with file.open("r+b") as content:
        content.seek(start)
        content.write(bytes(size))


def zero_table(database, table):
    with database:
        page = database.value("SELECT rootpage FROM sqlite_master WHERE name = ?", table)
    zero(database.file, (page - 1) * PAGE)


def test_any_zeroed_page_of_the_library_is_named_or_harmless(tmp_path):
    texts = [random.Random(pmid).randbytes(9000 if pmid < 3 else 300).hex() for pmid in range(1, 30)]
    with Library(tmp_path) as library:
        library.store([Article(pmid=str(at), abstract=(Section(text),)) for at, text in enumerate(texts, 1)], "a", "h")
        articles = list(library.articles())
    whole, messages = library.file.read_bytes(), []
    for start in range(0, len(whole), PAGE):
        library.file.write_bytes(whole)
        zero(library.file, start)
        try:
            with Library(tmp_path) as again:
                assert list(again.articles()) == articles
        except DamagedError as error:
            messages.append(str(error))
    assert all("library.sqlite is damaged" in one and "majr restore" in one for one in messages)
    assert {"cannot be unpacked" in one for one in messages} == {True, False}


def test_damage_that_a_later_row_meets_is_named_too(tmp_path):
    with State(tmp_path) as state, state.transaction():
        state.sql.executemany("INSERT INTO job_errors VALUES (1, ?)", [("x" * 1000,)] * 50)
    zero(state.file, state.file.stat().st_size - PAGE)
    with State(tmp_path) as state:
        for read in (list, lambda rows: rows.fetchall()):
            rows = state.sql.execute("SELECT message FROM job_errors")
            with pytest.raises(DamagedError, match=r"state\.sqlite is damaged"):
                read(rows)


def test_a_damaged_database_is_named_by_commands_pages_and_the_check(majr, engine):
    client = create_app(engine).test_client()
    with State(engine.home) as state:
        add_job(state, engine.index, "ingest", "{}")
    zero_table(Library(engine.home), "decisions")
    zero_table(State(engine.home), "jobs")
    assert f"{engine.home}/state.sqlite is damaged" in majr("jobs").stderr
    page = client.get("/jobs")
    assert (page.status_code, "The file state.sqlite is damaged" in page.text) == (503, True)
    assert str(engine.home) not in page.text
    checked = majr("status", "--check", "--json")
    named = [one["message"].split()[0] for one in json.loads(checked.stdout)["problems"]]
    assert (checked.exit_code, named) == (1, [f"{engine.home}/library.sqlite", f"{engine.home}/state.sqlite"])


def test_the_site_says_that_the_disk_is_full_even_before_it_knows_who_asks(engine, monkeypatch):
    def fill(state):
        state.sql.execute("PRAGMA max_page_count = 1")
        state.sql.execute("INSERT INTO job_errors VALUES (1, zeroblob(1000000))")

    client = create_app(engine).test_client()
    with pytest.raises(sqlite3.OperationalError, match="full"), State(engine.home) as state:
        fill(state)
    monkeypatch.setattr("majr_webui.guard.access.has_accounts", fill)
    page = client.post("/topics")
    shown = html.fromstring(page.text).xpath("string(//main)")
    assert (page.status_code, shown.split()[:4]) == (503, ["The", "disk", "is", "full"])
    assert [word for word in ("Sign in", "engine", "MAJR_", "command") if word in shown] == []
    assert client.get("/api/search").json["error"].startswith("The disk is full")


HARMS = {
    "cut": lambda file: os.truncate(file, file.stat().st_size // 2),
    "zeroed": lambda file: zero(file, 0, file.stat().st_size),
    "deleted": lambda file: file.unlink(),
}


@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
@pytest.mark.parametrize("is_folder", [True, False])
def test_a_damaged_file_of_the_cache_is_made_again_and_a_whole_one_is_not(tmp_path, harm, is_folder):
    target, made = tmp_path / "kind/one", []
    file = target / "part" if is_folder else target

    def make(draft):
        made.append(draft)
        if is_folder:
            draft.mkdir()
        (draft / "part" if is_folder else draft).write_text("content")

    cached(target, make)
    file.touch()
    cached(target, make)
    assert (len(made), discard_damaged(tmp_path)) == (1, [])
    harm(file)
    cached(target, make)
    assert (len(made), file.read_text()) == (2, "content")
    HARMS["zeroed"](file)
    assert (discard_damaged(tmp_path), target.exists()) == ([target], False)


def test_a_vocabulary_is_compiled_again_when_it_or_one_under_it_is_damaged(small, added):
    added(coli=gene_info(gene(511145, 2, "spoT")), **{"own.tsv": "term\tid\nmagic spot maker\tNCBIGene:2\n"})
    own, makers, _ = layers(load_vocabulary(small).folder)
    # A process that is killed at the wrong moment leaves no checksums.
    (own / "checksums.json").unlink()
    for file in (own / "terms.keys", makers / "concepts.rows"):
        HARMS["cut"](file)
        assert ids(load_vocabulary(small).named("magic spot maker")) == ["NCBIGene:2"]
