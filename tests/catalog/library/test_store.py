import sqlite3
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.errors import SetupError
from majr_catalog.library.store import Library, Outcome
from majr_catalog.record.article import Article, Deletion, Origin, Section

OLD = Article(pmid="1", title="Old", doi="10.1000/x", origin=Origin.PUBMED_XML, revised="2020-01-01")
NEW = replace(OLD, title="New", doi="", revised="2021-01-01")
SECOND_VERSION = replace(OLD, title="Second version", version=2, revised="2019-01-01")


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path) as library:
        yield library


def titles(library):
    return [article.title for article in library.articles()]


@given(records=st.permutations([OLD, NEW, SECOND_VERSION]))
def test_version_then_revision_date_win_in_any_order(tmp_path_factory, records):
    with Library(tmp_path_factory.mktemp("home")) as library:
        assert library.store(records, "c", "") == {Outcome.ADDED: 1, Outcome.MERGED: 2}
        assert titles(library) == ["Second version"]


def test_an_older_revision_fills_no_gap_and_an_undated_record_does(library):
    undated = Article(pmid="1", title="Undated", abstract=(Section("Text."),), origin=Origin.PUBMED_FORMAT)
    library.store([NEW, OLD, undated], "c", "")
    (article,) = library.articles()
    assert (article.id, article.title, article.doi, article.abstract_text) == ("1", "New", "", "Text.")


def test_the_same_records_again_change_nothing(tmp_path):
    items = [Deletion("2"), OLD, replace(OLD, pmid="2"), replace(OLD, pmid="3"), Deletion("3")]
    with Library(tmp_path) as library:
        library.store(items, "c", "file")
        before = library.changes(0, 10)
    with Library(tmp_path) as library:
        assert library.store(items, "c", "file") == {Outcome.UNCHANGED: 3, Outcome.NOTED: 2}
        assert library.changes(0, 10) == before
        assert sorted(article.id for article in library.articles()) == ["1", "2"]


def test_each_import_that_brought_an_article_is_named(library):
    library.store([OLD], "first", "")
    library.store([OLD], "second", "")
    assert [article.collections for article in library.articles()] == [("first", "second")]


def test_a_changed_article_stands_once_at_its_latest_change(library):
    library.store([OLD, replace(OLD, pmid="2")], "c", "")
    assert library.store([replace(OLD, revised="2021-01-01")], "c", "") == {Outcome.MERGED: 1}
    assert [article.revised for article in library.articles()] == ["2020-01-01", "2021-01-01"]
    assert [(change.number, change.id) for change in library.changes(0, 10)] == [(2, "2"), (3, "1")]
    assert [change.id for change in library.changes(2, 10)] == ["1"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_deletion_holds_whichever_file_comes_first(library, order):
    for number, items in enumerate([[OLD], [Deletion("1", as_of="2020-06-01")]][::order]):
        library.store(items, "c", f"file {number}")
    assert titles(library) == []
    assert [change.records for change in library.changes(0, 10)] == [()]


def test_a_record_revised_after_its_deletion_is_back(library):
    assert library.store([OLD, Deletion("1")], "c", "file")[Outcome.DELETED] == 1
    library.store([NEW], "c", "")
    assert titles(library) == ["New"]


def test_a_full_text_goes_and_comes_back_with_pubmeds_record(library):
    library.store([OLD, Article(pmid="1", body=(Section("Body."),), origin=Origin.JATS), Deletion("1")], "c", "file")
    assert titles(library) == []
    library.store([NEW], "c", "")
    assert [article.full_text for article in library.articles()] == ["New  Body."]


def test_deleting_a_version_leaves_the_other(library):
    library.store([OLD, SECOND_VERSION, Deletion("1", 2)], "c", "file")
    assert titles(library) == ["Old"]


def test_records_with_no_identifier_merge_only_if_they_are_the_same(library):
    library.store([Article(title="A"), Article(title="B"), Article(title="A")], "c", "")
    assert sorted(titles(library)) == ["A", "B"]


def test_a_library_of_a_later_release_is_refused(tmp_path):
    Library(tmp_path).close()
    sqlite3.connect(tmp_path / "library.sqlite").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(SetupError, match="later majr"):
        Library(tmp_path)


def test_a_damaged_library_is_named(tmp_path):
    (tmp_path / "library.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(SetupError, match=r"library\.sqlite is damaged"):
        Library(tmp_path)
