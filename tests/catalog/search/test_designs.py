"""Predicted study designs in `[pt]`, the facet and the hits."""

from dataclasses import replace

import pytest

from majr_catalog.record.annotation import Annotated, StudyDesign
from majr_catalog.record.article import Article, NlmHeading
from majr_catalog.record.designs import CASE_REPORTS, REVIEW, TRIAL
from majr_catalog.search.details import search_details
from majr_catalog.search.facet_values import count_facet
from majr_catalog.search.removed import count_removed
from majr_catalog.search.request import Filter, SearchRequest
from majr_catalog.search.results import search
from tests.support.queries import corpus_with, found


def article(letter, types, predicted, is_indexed=False):
    headings = (NlmHeading("Humans"),) if is_indexed else ()
    designs = tuple(StudyDesign(one, 900) for one in predicted)
    return Annotated(Article(id=letter, title="Zinc", types=tuple(types), nlm_headings=headings), designs=designs)


ARTICLES = [
    article("a", [TRIAL], [], is_indexed=True),
    article("b", ["Letter"], [TRIAL], is_indexed=True),
    article("c", ["Letter"], [TRIAL]),
    article("d", [REVIEW], [REVIEW, CASE_REPORTS]),
    article("e", [], [REVIEW]),
    article("f", ["Published Erratum"], [TRIAL]),
]


@pytest.fixture(scope="module")
def six(vocabulary, cluster_url, tmp_path_factory):
    with corpus_with(ARTICLES, vocabulary, tmp_path_factory.mktemp("six"), cluster_url) as made:
        yield made


@pytest.mark.parametrize(
    ("query", "with_all", "with_add", "with_nlm"),
    [
        ("randomized controlled trial[pt]", "ac", "ac", "a"),
        ("clinical trial[pt]", "ac", "ac", "a"),
        ("clinical trial[pt:noexp]", "", "", ""),
        ("randomi*[pt]", "ac", "ac", "a"),
        ("randomizedcontrolledtrial[Filter]", "ac", "ac", "a"),
        ("randomized controlled trial", "ac", "ac", "a"),
        ("randomized controlled trial[tw]", "a", "a", "a"),
        ("letter[pt]", "bc", "bc", "bc"),
        ("case reports[pt] AND review[pt]", "d", "d", ""),
        ("zinc NOT review[pt]", "abcf", "abcef", "abcef"),
    ],
)
def test_predictions_add_to_the_types_of_records_that_nlm_has_not_indexed(six, query, with_all, with_add, with_nlm):
    got = ["".join(sorted(found(six, query, headings=source))) for source in ("all", "predicted", "add", "nlm")]
    assert got == [with_all, with_all, with_add, with_nlm]


@pytest.mark.parametrize(
    "asked", [SearchRequest("zinc NOT review[pt]"), SearchRequest("zinc", filters=(Filter("types", REVIEW, True),))]
)
def test_an_article_that_a_prediction_alone_removes_is_counted_shown_and_kept(six, asked):
    assert count_removed(asked, search(asked, six).total, six) == 1
    assert [hit.id for hit in search(replace(asked, show="removed"), six).hits] == ["e"]
    assert search(asked.keeping_removed(), six).total == 5


def test_a_term_alone_is_counted_with_its_predictions_even_after_not(six):
    details = search_details(SearchRequest("zinc NOT review[pt]", headings="add"), six)
    assert [part.count for part in details.parts] == [6, 2]


@pytest.mark.parametrize(
    ("source", "expected"), [("all", {TRIAL: 2, REVIEW: 2, CASE_REPORTS: 1}), ("nlm", {TRIAL: 1, REVIEW: 1})]
)
def test_the_facet_counts_what_its_filter_keeps(six, source, expected):
    asked = SearchRequest(headings=source)
    counts = {value.id: value.count for value in count_facet("types", asked, six)}
    assert counts == expected | {"Letter": 2, "Published Erratum": 1}
    assert counts == {name: search(asked.narrowed("types", name), six).total for name in counts}


def test_a_hit_and_a_record_keep_their_own_types_apart_from_predictions(six):
    hits = {hit.id: (hit.designs, hit.predicted_designs) for hit in search(SearchRequest(), six).hits}
    assert [hits[one] for one in "abd"] == [((TRIAL,), ()), ((), ()), ((REVIEW,), (CASE_REPORTS,))]
    assert (six.article("d").article.types, six.article("d").designs) == ((REVIEW,), ARTICLES[3].designs)


def test_a_pool_of_the_first_release_is_filtered_without_predictions(six):
    assert found(replace(six, is_first_release=True), "", filters=(Filter("types", TRIAL),)) == {"a"}


def test_an_index_of_format_1_has_the_records_own_types(vocabulary, cluster_url, tmp_path):
    with corpus_with(ARTICLES, vocabulary, tmp_path, cluster_url, index_format=1) as old:
        assert (found(old, "clinical trial[pt]"), found(old, "", filters=(Filter("types", REVIEW),))) == ({"a"}, {"d"})
        assert {value.id: value.count for value in count_facet("types", SearchRequest(), old)}[TRIAL] == 1
