import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library import collections
from majr_catalog.library.provenance import PubmedSearch, list_searches, start_search
from majr_catalog.library.store import Library, Outcome
from majr_catalog.pool.collections import describe, rename
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic, list_topics
from tests.support.duplicates import OTHER_TITLE, cited

FIRST = [cited("shared", journal="Only the first says"), cited("own", title=OTHER_TITLE)]


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path) as library:
        library.store(FIRST, "first", "")
        library.store([cited("pubmed", pmid="1")], "second", "")
        yield library


@pytest.fixture
def state(tmp_path):
    with State(tmp_path) as state:
        create_topic(state, "Aspirin", collections=["first"])
        yield state


def test_a_collection_counts_its_articles_and_those_that_only_it_brought(library, state):
    found = describe(library, state, ["first", "second"])
    counts = [(one.records, one.articles, one.only_here, one.topics) for one in found]
    assert counts == [(2, 2, 1, ["aspirin"]), (1, 1, 0, [])]


def test_a_rename_reaches_articles_and_topics(library, state):
    applied = library.last_change()
    rename(library, state, "first", "third")
    assert {one.article().collections for one in library.changes(applied, 9)} == {("second", "third"), ("third",)}
    assert list_topics(state)[0].collections == ("third",)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("first", "second", InputError),
        ("first", " ", InputError),
        ("first", "a\nb", InputError),
        ("x", "y", NotFoundError),
    ],
)
def test_a_bad_rename_is_refused(library, state, old, new, error):
    with pytest.raises(error):
        rename(library, state, old, new)
    assert sorted(collections.collection_names(library)) == ["first", "second"]


def test_a_removal_takes_out_only_what_it_alone_brought_and_every_id_still_leads_to_its_study(library):
    shared, own = map(library.find, FIRST)
    assert collections.remove(library, "first") == 1
    assert [(one.id, one.journal, one.collections) for one in library.articles()] == [(shared, "", ("second",))]
    assert (library.article_id(own), library.last_known(own).title) == (own, OTHER_TITLE)
    assert (collections.collection_names(library), library.last_known("unknown")) == (["second"], None)
    assert library.store(FIRST, "again", "") == {Outcome.ADDED: 1, Outcome.MERGED: 1}
    assert {one.id for one in library.articles()} == {shared, own}


def test_another_export_of_a_removed_study_gets_its_id(library):
    own = library.find(FIRST[1])
    collections.remove(library, "first")
    library.store([cited("new", pmid="2", title=OTHER_TITLE)], "third", "")
    assert library.article_id("2") == own


def test_a_collection_knows_archived_topics_and_those_that_filter_by_it(library, state):
    create_topic(state, "Filtered", options=[("collections", "second")])
    create_topic(state, "Old", collections=["second"], archived=True)
    create_topic(state, "Without", options=[("not_collections", "second")])
    create_topic(state, "Unrelated", options=[("journals", "second")])
    assert describe(library, state, ["second"])[0].topics == ["filtered", "old", "without"]


def test_searches_follow_a_rename_and_go_with_a_removal(library, state):
    for name in ("first", "second"):
        start_search(library, PubmedSearch(name, f"{name}[ti]", f"{name}[ti]", "2024-05-01", 2, ""))
    rename(library, state, "first", " third ")
    (renamed,) = describe(library, state, ["third"])
    assert [(one.collection, one.query) for one in renamed.searches] == [("third", "first[ti]")]
    collections.remove(library, "third")
    assert [one.query for one in list_searches(library)] == ["second[ti]"]


@given(st.text(" \t\n\xa0\0\u200bé", max_size=5), st.sampled_from([0, 197, 199]))
def test_a_name_made_of_any_text_is_one_that_a_user_could_give(text, padding):
    name = collections.name_from("x" * padding + text)
    assert collections.checked_name(name) == name
