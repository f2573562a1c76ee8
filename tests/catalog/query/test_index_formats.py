"""Indexes of format 1 and 2 give the same results, and a search that needs a later format says so."""

import pytest

from majr_catalog.errors import QueryError
from majr_catalog.index.document import to_document
from majr_catalog.index.formats import mapped_fields
from majr_catalog.index.store import patch
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article, Author
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.results import search
from majr_catalog.search.spelling import Respelling, respell
from tests.catalog.query.conftest import ARTICLES
from tests.support.queries import corpus_with, found

# Each query, with the letters of the articles that it finds.
FOUND = {
    "wheez*[tiab] OR hip pain": "abd",
    '"tnf alpha"[tw] OR "vitamin a"': "ag",
    '"breast feed*"[tiab]': "a",
    '"karol* institutet"[all] OR "flour stud*"[tw]': "ab",
    '"kidney allograft"[tiab:~0]': "cd",
    '"pain hip*"[tiab:~3]': "ab",
    '"john a smith" OR backern[all]': "ab",
    "vaccinated": "bc",
    '"children pain"[tiab] OR "children pain*"[all] OR "boston karolinska"': "",
}


@pytest.mark.parametrize("query", FOUND)
def test_both_formats_give_the_same_hits_in_the_same_order(eight, eight_in_format_1, query):
    new, old = (search(SearchRequest(query), corpus, facets=()).hits for corpus in (eight, eight_in_format_1))
    assert (sorted(hit.id for hit in new), new) == (list(FOUND[query]), old)


@pytest.mark.parametrize(("typed", "meant"), [("bakkers", "bakers"), ("karolinksa", "karolinska")])
def test_both_formats_correct_a_word_of_any_field(eight, eight_in_format_1, typed, meant):
    for corpus in (eight, eight_in_format_1):
        assert respell(SearchRequest(typed), 0, corpus) == Respelling(meant, 1)


def test_phrases_that_end_in_a_wildcard_are_found_however_many_there_are(eight):
    others = " OR ".join(f'"gut word{number}*"[ti]' for number in range(60))
    assert found(eight, f'"coronary arte*"[ti] OR {others} OR "inhaled ster*"[ti]') == {"a", "c"}


def test_a_topics_score_is_written_without_losing_anything(vocabulary, cluster_url, tmp_path):
    with corpus_with(ARTICLES, vocabulary, tmp_path, cluster_url) as corpus:
        before = list(corpus.index.scan({"match_all": {}}))
        scores = {"topics": [{"id": "gut", "model": "m", "score": 0.5}]}
        assert corpus.index.write([patch(one["id"], scores) for one in before]) == []
        corpus.index.refresh()
        assert list(corpus.index.scan({"match_all": {}})) == [one | scores for one in before]
        assert {query: "".join(sorted(found(corpus, query))) for query in FOUND} == FOUND


def test_a_tag_on_a_field_that_format_1_lacks_asks_for_a_reindex(eight, eight_in_format_1):
    assert found(eight, "hip AND V600E[variant]") == set()
    with pytest.raises(QueryError, match=r"The tag \[variant\] needs the new index format. .*reindex") as raised:
        found(eight_in_format_1, "hip AND V600E[variant]")
    assert raised.value.position == len("hip AND ")


def test_only_the_copies_made_for_searching_are_indexed_differently():
    def indexed(field):
        return {name: value for name, value in field.items() if name not in ("copy_to", "index_prefixes")}

    changed = {name for name, field in mapped_fields(1).items() if indexed(field) != indexed(mapped_fields(2)[name])}
    assert changed == {"tiab", "tw", "all", "index_terms", "citation"}


def test_an_authors_keys_are_those_of_format_1(vocabulary):
    article = Article(id="1", authors=(Author("O'Neil", "Ann B", "AB", "Jr"),))
    forms = ("{}", "{} ab", "{} ab jr", "~{} a", "{} ann b", "~{} ann", ">ann {}", ">ann b {}")
    expected = sorted(form.format(surname) for form in forms for surname in ("o neil", "oneil"))
    assert to_document(Annotated(article), vocabulary, index_format=1)["keys"]["authors"] == expected
