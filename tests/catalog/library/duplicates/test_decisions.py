from dataclasses import replace

import pytest

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.home.paging import Paging
from majr_catalog.library import collections
from majr_catalog.library.decisions import keep_apart, merge, undo
from majr_catalog.library.merges import View, list_duplicates
from majr_catalog.record.article import Origin
from tests.support.duplicates import OTHER_TITLE, articles, cited


def totals(library, collection=""):
    return tuple(list_duplicates(library, View.MERGED, collection, Paging()).totals.values())


def test_an_undo_lasts_through_a_removal_and_new_imports_until_it_is_reversed(library):
    records = [cited("a"), cited("b", pmid="1")]
    library.store(records, "c", "")
    older = library.article_id("1")
    assert undo(library, "1") == [older, "1"]
    collections.remove(library, "c")
    library.store(records[::-1], "again", "")
    assert (articles(library), totals(library)) == ("a b", (0, 0, 1))
    assert merge(library, "1", older) == [older]
    assert (articles(library), totals(library)) == ("a+b", (1, 0, 0))


def test_one_record_can_be_taken_out(library):
    library.store([cited(name, journal=name) for name in "abc"], "c", "")
    (case,) = list_duplicates(library, View.MERGED, "", Paging()).cases
    first = case.sides[0]
    undo(library, first.article, first.record)
    assert (articles(library), library.last_known(first.article).source_id) == ("a b+c", "a")


def test_a_mistyped_pmid_can_be_undone_and_later_revisions_stay_with_pubmeds_record(library):
    revision = cited("pubmed", pmid="1", origin=Origin.PUBMED_XML, revised="2020-01-01")
    library.store([revision, cited("typo", pmid="1", title=OTHER_TITLE)], "c", "")
    undo(library, "1")
    library.store([replace(revision, source_id="revised", revised="2021-01-01")], "c", "")
    assert articles(library) == "pubmed+revised typo"
    with pytest.raises(InputError, match="no merge to undo"):
        undo(library, "1")


def test_a_merge_overrules_conflicts_and_keeps_every_record_of_both(library):
    library.store([cited("a"), cited("b", pages="10"), cited("c", pmid="1", pages="20", date="2021")], "c", "")
    merge(library, library.find(cited("a")), "1")
    assert articles(library) == "a+b+c"


def test_keeping_a_bridge_from_one_article_gives_it_to_the_other(library):
    library.store([cited("a", pmid="1"), cited("b", pmid="2"), cited("bridge")], "c", "")
    keep_apart(library, "1", library.find(cited("bridge")))
    assert (articles(library), totals(library)) == ("a b+bridge", (1, 0, 1))


def test_a_decision_that_makes_no_sense_is_refused_and_changes_nothing(library):
    library.store([cited("a", pmid="1"), cited("b")], "c", "")
    with pytest.raises(NotFoundError, match="no article '9'"):
        merge(library, "1", "9")
    with pytest.raises(InputError, match="one article already"):
        keep_apart(library, "1", "1")
    with pytest.raises(InputError, match="Record 99 is not one"):
        undo(library, "1", 99)
    assert (articles(library), library.last_change()) == ("a+b", 1)


def test_the_lists_are_paged_and_filtered_by_collection(library):
    library.store([cited("a", pmid=pmid, title=pmid) for pmid in "12345"], "first", "")
    library.store([cited("b", title=pmid) for pmid in "123"], "second", "")
    library.store([cited("c", title="4"), cited("c", title="5", date="2021")], "third", "")
    assert [totals(library, name) for name in ("", "second", "third")] == [(4, 1, 0), (3, 0, 0), (1, 1, 0)]
    pages = [list_duplicates(library, View.MERGED, "second", Paging(page, 2)) for page in (1, 2, 9)]
    assert [[case.sides[0].article for case in page.cases] for page in pages] == [["1", "2"], ["3"], ["3"]]
    assert [side.collections for side in pages[0].cases[0].sides] == [("first",), ("second",)]
