"""The later file wins, whatever the dates say and whenever it arrives."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.library import collections
from majr_catalog.library.source_files import fetched_file, ingested_file
from majr_catalog.library.store import Library, Outcome
from majr_catalog.record.article import Article, Deletion, Origin, Section

A = Article(pmid="1", title="A", origin=Origin.PUBMED_XML, revised="2020-01-01")
B = replace(A, title="B", abstract=(Section("Text."),))
LATER = replace(A, title="Later", revised="2021-01-01")
GONE = Deletion("1", as_of="2020-06-01")


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path) as library:
        yield library


def store(library, name, *items, collection="c"):
    return library.store(items, collection, ingested_file(library, name, str(hash(items))))


def said(library):
    return [replace(article, id="", collections=()) for article in library.articles()]


def left_by(item):
    return [] if item is GONE else [item]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([A, B, LATER, GONE]), min_size=1, max_size=5), st.data())
def test_the_last_of_nlms_files_decides_in_any_order_and_with_repeats(tmp_path_factory, items, data):
    numbers = data.draw(st.lists(st.integers(0, len(items) - 1), min_size=1, max_size=8))
    with Library(tmp_path_factory.mktemp("home")) as library:
        applied, indexed = 0, []
        for done, number in enumerate(numbers, 1):
            store(library, f"pubmed25n{number + 1:04}.xml.gz", items[number])
            for change in library.changes(applied, 10):
                applied, indexed = change.number, [change.article().title] if change.records else []
            assert said(library) == left_by(items[max(numbers[:done])])
            assert indexed == [one.title for one in said(library)]


@settings(max_examples=40)
@given(st.lists(st.sampled_from([A, B, GONE]), max_size=4))
def test_other_files_apply_as_they_arrive_and_reading_one_again_changes_nothing(tmp_path_factory, items):
    files = list(enumerate([A, *items]))
    with Library(tmp_path_factory.mktemp("home")) as library:
        for number, item in files:
            store(library, f"{number}.xml", item)
            assert said(library) == left_by(item)
        before = library.last_change()
        for number, item in reversed(files):
            store(library, f"{number}.xml", item)
        assert library.last_change() == before


def test_a_record_that_comes_back_is_counted(library):
    steps = [store(library, f"{number}.xml", item) for number, item in enumerate([A, GONE, A, B, A])]
    assert [outcome for (outcome,) in steps] == [Outcome.ADDED, Outcome.DELETED, Outcome.ADDED, *[Outcome.MERGED] * 2]


def test_an_old_export_does_not_undo_nlms_deletion_and_a_fetch_does(library):
    store(library, "pubmed25n0001.xml", A)
    store(library, "pubmed25n0002.xml", GONE)
    assert store(library, "export.xml", A, collection="old") == {Outcome.WITHDRAWN: 1}
    library.store([A], "c", fetched_file(library))
    store(library, "pubmed25n0002.xml", GONE)
    assert said(library) == [A]


def test_an_overruled_revision_holds_again_when_the_winners_collection_is_removed(library):
    store(library, "pubmed25n0001.xml", LATER, collection="first")
    store(library, "pubmed25n0002.xml", A, collection="second")
    collections.remove(library, "second")
    assert said(library) == [LATER]
