import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.errors import QueryError
from majr_ingest.pubmed.terms import read_terms


def test_a_query_goes_as_typed_but_for_curly_quotes_and_line_ends():
    assert (
        read_terms(' “heart attack”[gr]\r\n AND "trial #2" OR c#4').sent == '"heart attack"[gr] AND "trial #2" OR c#4'
    )


def test_a_strategy_is_written_out_and_its_idle_lines_are_named():
    terms = read_terms("1. asthma[mh]\t1,200\n2. eczema\n3. R01[Grants and Funding] 35\n4. 1 and 3")
    assert terms.sent == "(asthma[mh]) AND (R01[Grants and Funding])"
    assert terms.warnings == (
        '"35" at the end of line 3 was taken as a count of results, and not searched.',
        "Only the last line is fetched, and these lines have no part in it: 2",
    )


@settings(max_examples=30)
@given(st.lists(st.sampled_from(["ti", "gr", "dp", "ps", "Author - Identifier", "dp" + "_" * 16]), min_size=2))
def test_each_tag_of_a_strategy_reaches_pubmed_whether_or_not_majr_has_it(tags):
    searches = [f'"word{at}"[{tag}]' for at, tag in enumerate(tags)]
    lines = [f"#{number} {search}" for number, search in enumerate([*searches, f"OR/1-{len(tags)}"], 1)]
    assert read_terms("\n".join(lines)).sent == f"(({') OR ('.join(searches)}))"


@pytest.mark.parametrize(
    ("query", "words"),
    [(" \n", "no query"), ("a AND (#2)", "#2 stands for"), ("#1 a\n#2 #1 OR #5", "Line 2: There is no earlier")],
)
def test_what_cannot_be_sent_is_refused(query, words):
    with pytest.raises(QueryError, match=words):
        read_terms(query)
