"""Large queries work, larger ones are refused before anything is sent, and no text breaks the parser or the engine."""

from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from majr_catalog.errors import QueryError
from majr_catalog.index.clause_limit import TooManyClausesError
from majr_catalog.index.words import words
from majr_catalog.query.strategy import expand_references, read_strategy
from majr_catalog.query.tags import TAGS
from majr_catalog.search.details import search_details
from majr_catalog.search.matching import read_query
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.results import search
from tests.support.queries import found

_SYNTAX = [
    *"""( ) ( ) " " [ ] * * : / - , . # & | ? \\ AND OR NOT or not #1 #2 1 2 10001 2020 2020/02 3000 asthma dt hip
    vaccin smith j a hasabstract last years or/1-2 10.1000/x( [mh:noexp] [tiab:~2] [ti:~0] [Filter] α İ ß ²""".split(),  # noqa: SIM905
    *("\n", "\n1. ", "\n2. ", "\n#3 ", "\t", "\x00", "\ud800", "\u00a0", "\xad", "\u0301", "“", "😀", "x" * 256),
]
_piece = st.sampled_from(_SYNTAX) | st.sampled_from([f"[{tag}]" for tag in TAGS]) | st.text(max_size=4)
_soup = st.lists(st.tuples(_piece, st.sampled_from(["", " "])).map("".join), max_size=12).map("".join)
# These get past the parser, and so try the readers of tags and the engine.
_terms = st.builds(
    '"{}"{}'.format,
    _soup.map(lambda text: text.replace('"', "").replace("“", "")),
    st.sampled_from(["", "[tiab:~1]", *(f"[{tag}]" for tag in TAGS)]),
) | _soup.map(lambda text: "".join(letter for letter in text if letter not in '()[]"“&|#').lower())
_texts = _soup | st.text() | st.lists(_terms, min_size=1, max_size=2).map(" OR ".join)


@settings(max_examples=600)
@given(_texts)
def test_no_text_breaks_the_parser(eight, text):
    for read in (lambda: read_query(SearchRequest(text), eight), lambda: read_strategy(f"1. a\n2. {text}")):
        try:
            read()
        except QueryError as error:
            assert str(error).encode()  # noqa: PT017
            assert error.position is not None  # noqa: PT017
            assert 0 <= error.position <= len(text) + len("1. a\n2. ")  # noqa: PT017
    with suppress(QueryError):
        expand_references(text, {1: "a", 2: text})


@settings(max_examples=200)
@given(_texts)
@example('"a* b*c* *"[tiab:~1]')
@example('"?\\*x*"[doi] OR "\\\\*?*"[vi] OR "* a"[collection]')
@example("0001[dp] OR 9999/12/31[dp] OR last 9999 years[dp]")
@example("\U000e0001a\U0010ffff* \ufffe")
def test_any_text_gives_results_or_a_query_error(eight, text):
    with suppress(QueryError):
        assert 0 <= search(SearchRequest(text), eight, facets=()).total <= 8
        search_details(SearchRequest(text), eight)


def clauses_in(query):
    (kind, body), *_ = query.items()
    return sum(clauses_in(one) for listed in body.values() for one in listed) if kind == "bool" else 1


def depth_of(query):
    (kind, body), *_ = query.items()
    return 1 + max(depth_of(one) for listed in body.values() for one in listed) if kind == "bool" else 1


def many(form, count, operator="OR"):
    return f" {operator} ".join(form.format(number) for number in range(20_001, 20_001 + count))


@pytest.mark.parametrize(
    "query",
    [
        pytest.param(f"{many('w{}[tiab]', 1000)} OR bakers[tiab]", id="words"),
        pytest.param(f"{many('smith{} j[au]', 1000)} OR obrien[au]", id="authors"),
        pytest.param(f"{many('heading {}[mh]', 1000)} OR asthma, occupational[mh]", id="headings"),
        pytest.param(f"bakers[ti] NOT {many('w{}[tw]', 2000, 'NOT')}", id="exclusions"),
        pytest.param(f"{many('{}', 10_000, '')} 10002", id="bare PMIDs"),
        pytest.param(f"({many('{}', 10_000)} OR 10002) AND hip[tiab]", id="PMIDs in a query"),
        pytest.param(f"{many('{}[PMID]', 10_000)} OR 10002[pmid]", id="tagged PMIDs"),
        pytest.param(f"{'(' * 5000}bakers[ti]{')' * 5000}", id="redundant parentheses"),
        pytest.param(f"{'(' * 1000}bakers[ti] OR {many('w{}[ti])', 1000)}", id="as the query builder nests"),
    ],
)
def test_a_long_list_merges_into_a_few_clauses(eight, query):
    assert clauses_in(read_query(SearchRequest(query), eight).clause) <= 4
    assert [hit.id for hit in search(SearchRequest(query), eight, facets=()).hits] == ["b"]


@pytest.mark.parametrize(
    ("form", "count"), [("w{}", 1000), ('"gut w{}"[tiab]', 510), ("word{}*[tw]", 340), ('"gut w{}*"[tiab]', 160)]
)
def test_a_query_just_within_1024_clauses_is_still_ranked_and_highlighted(eight, form, count):
    """A term takes a clause in each field of its tag, and a phrase with a wildcard one for each word there."""
    (hit,) = search(SearchRequest(f"bakers OR {many(form, count)}"), eight, facets=()).hits
    assert (hit.id, [piece.text for piece in hit.marked_title if piece.marked]) == ("b", ["bakers"])


def test_ranking_gives_way_where_the_engine_counts_more_clauses_than_expected(eight, monkeypatch):
    send = eight.index.search

    def strict(request):
        if len(request["query"]["bool"]["should"]) > 1:
            raise TooManyClausesError(eight.index.engine)
        return send(request)

    monkeypatch.setattr(eight.index, "search", strict)
    assert [hit.id for hit in search(SearchRequest('"hip pai*"[ti] AND bakers'), eight, facets=()).hits] == ["b"]


def test_the_deepest_query_is_within_20_levels(eight):
    query = "bakers" + " OR heart attack AND smith j" * 7 + " OR heart attack AND heart attack j"
    assert depth_of(read_query(SearchRequest(query), eight).clause) <= 20
    assert found(eight, query) == {"c"}


@pytest.mark.parametrize(
    ("query", "limit"),
    [
        pytest.param("a " * 150_001, "300,000 characters", id="length"),
        pytest.param("(" * 60_001, "60,000 words, tags", id="tokens"),
        pytest.param("a" + " OR b AND c" * 2000, "16 levels", id="changing operators"),
        pytest.param("a NOT (" * 2000 + "b" + ")" * 2000, "16 levels", id="nesting"),
        pytest.param("x" * 256, "255 characters", id="word"),
        pytest.param(f'"{"a " * 10_001}"', "10,000 words in phrases", id="phrase"),
        pytest.param(many("w{}", 5001, ""), "5,000 untagged", id="untagged"),
        pytest.param(many("w{}", 2002, "or"), "2,000 lower-case operators", id="lower-case operators"),
        pytest.param(many("w{}*[ti]", 2001), "2,000 wildcards", id="wildcards"),
        pytest.param(many("a*{}", 51), "50 wildcards with a short stem", id="short stems"),
        pytest.param("abcd*e*f*g*h*", "4 wildcards in a word", id="stars"),
        pytest.param("1 " * 60_001, "60,000 words, names and ids", id="PMIDs"),
        pytest.param("".join(f"{number}. a\n" for number in range(1, 502)), "500 lines", id="lines"),
        pytest.param("a\udcffb", "UTF-8", id="lone surrogate"),
    ],
)
def test_a_query_past_a_limit_is_refused_unsent(eight, query, limit):
    with pytest.raises(QueryError, match=limit):
        read_query(SearchRequest(query), eight)


def test_words_are_folded_as_the_engine_folds_them(eight):
    latin = "".join(map(chr, range(0xA0, 0x180)))
    text = f"{' '.join(f'x{letter}x' for letter in latin)} Phạm Șerban TNF-α NF-κB ΑΒΩ λόγος Москва ﬁbre CO₂ 肝炎 a_b"
    reply = eight.index.engine.request("POST", f"/{eight.index.name}/_analyze", {"field": "title", "text": text})
    assert words(text) == [token["token"] for token in reply["tokens"]]
