"""What an export holds, and in which order."""

import csv
import io
import json
from dataclasses import replace

import pytest

from majr_catalog.errors import EngineError, NotFoundError
from majr_catalog.exports import scroll
from majr_catalog.exports.export import export_search, export_selection
from majr_catalog.exports.formats import FORMATS
from majr_catalog.exports.spreadsheet import csv_row
from majr_catalog.index.store import put, remove
from majr_catalog.search.request import SearchRequest, read_request
from majr_catalog.search.results import search
from tests.support.engine import corpus_of, own_index
from tests.support.exports import fill, numbered
from tests.support.proxy import Proxy

EVERYTHING = SearchRequest()


@pytest.fixture(scope="module")
def own(tmp_path_factory, cluster_url):
    with own_index(tmp_path_factory.mktemp("home"), cluster_url) as settings:
        yield settings


@pytest.fixture(scope="module")
def corpus(own, vocabulary):
    return fill(own, vocabulary)


@pytest.fixture
def small_pages(monkeypatch):
    monkeypatch.setattr(scroll, "PAGE", 2)


def text_of(export):
    return b"".join(export.chunks).decode()


def ids_of(export):
    return [json.loads(line)["id"] for line in text_of(export).splitlines()]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"sort": "date"}, ["r00ff", "101", "103", "102"]),
        ({"sort": "topic:airways"}, ["103", "r00ff", "101", "102"]),
        ({"q": "asthma[ti]", "sort": "date", "not_year": "2021", "size": "1", "page": "2"}, ["r00ff", "102"]),
        ({"q": "gout unpublished", "match": "any", "sort": "date"}, ["r00ff", "103"]),
        ({"q": "absent[ti]"}, []),
    ],
)
def test_an_export_follows_the_query_the_filters_and_the_order(corpus, small_pages, parameters, expected):
    export = export_search(read_request(parameters.items()), corpus, FORMATS["jsonl"])
    assert (export.total, ids_of(export)) == (len(expected), expected)


@pytest.mark.parametrize("query", ["asthma", "asthma OR gout"])
def test_best_match_is_the_order_of_the_search(corpus, small_pages, query):
    shown = [hit.id for hit in search(SearchRequest(query), corpus).hits]
    assert shown != [hit.id for hit in search(SearchRequest(query, sort="date"), corpus).hits]
    assert ids_of(export_search(SearchRequest(query), corpus, FORMATS["jsonl"])) == shown


def test_the_official_client_pages_too(own, corpus, elastic_url, small_pages):
    export = export_search(EVERYTHING, corpus_of(replace(own, url=elastic_url)), FORMATS["pmid"])
    assert text_of(export) == "101\n103\n102\n"


def test_an_export_streams_past_the_engines_window_and_is_not_upset_by_an_ingest(engine, vocabulary, monkeypatch):
    monkeypatch.setattr(scroll, "PAGE", 100)
    corpus = fill(engine, vocabulary, numbered(700))
    corpus.index.engine.request("PUT", f"/{corpus.index.name}/_settings", {"index.max_result_window": 100})
    chunks = export_search(SearchRequest("gout[ti]"), corpus, FORMATS["ris"]).chunks
    first = next(chunks)
    assert first.count(b"\nER  - ") < 500
    added = (put({"id": f"new{number}", "title": "Other words."}) for number in range(100))
    corpus.index.write([*added, *(remove(str(pmid)) for pmid in range(1, 700, 9))])
    corpus.index.refresh()
    lines = b"".join([first, *chunks]).splitlines()
    assert sorted(int(line[6:]) for line in lines if line.startswith(b"AN")) == list(range(1, 701))


def test_a_selection_keeps_its_order_and_holds_each_article_once(corpus):
    assert ids_of(export_selection(["103", "r00ff", "101", "103"], corpus, FORMATS["jsonl"])) == ["103", "r00ff", "101"]


def test_a_selection_with_an_unknown_article_is_refused_at_once(corpus):
    with pytest.raises(NotFoundError, match="lacks 1 of the chosen articles: '999'"):
        export_selection(["101", "999"], corpus, FORMATS["ris"])


@pytest.mark.parametrize(("name", "extension"), [("pmid", "txt"), ("pubmed", "nbib")])
def test_formats_that_need_a_pmid_say_what_they_left_out(corpus, name, extension):
    for export in (
        export_search(SearchRequest("asthma[ti]"), corpus, FORMATS[name]),
        export_selection(["101", "102", "r00ff"], corpus, FORMATS[name]),
    ):
        assert export.file_name == f"majr-2-with-pmid-of-3.{extension}"
        assert export.summary().startswith("Exported 2 articles. Left out 1 with no PMID")
        assert "unpublished" not in text_of(export)


@pytest.mark.parametrize("name", ["ris", "pubmed", "bibtex"])
def test_citations_hold_no_predicted_heading_or_design(corpus, name):
    text = text_of(export_selection(["101", "102"], corpus, FORMATS[name]))
    assert "Humans" in text
    assert "Respiratory Sounds" not in text
    assert "Case Reports" not in text


@pytest.mark.parametrize("name", FORMATS)
def test_a_search_exports_all_that_ticking_its_articles_does(corpus, name):
    """A search fetches only the fields that its format names, and a selection whole documents."""
    searched = export_search(SearchRequest(sort="date"), corpus, FORMATS[name])
    assert text_of(searched) == text_of(export_selection(["r00ff", "101", "103", "102"], corpus, FORMATS[name]))


def test_csv_has_the_documented_columns(corpus):
    text = text_of(export_selection(["101", "102"], corpus, FORMATS["csv"]))
    assert text.startswith("\ufeffid,")
    full, retracted = csv.DictReader(io.StringIO(text[1:], newline=""))
    assert list(full.items()) == [
        *[("id", "101"), ("pmid", "101"), ("doi", "10.1000/a_b"), ("pmcid", "PMC7")],
        ("title", "Aspirin and β-blockers in asthma."),
        ("abstract", "BACKGROUND: We asked why. RESULTS: It fell by 5%."),
        ("authors", "Exämple AB; Sample CD Jr; Heart and Lung Group"),
        *[("journal", "Journal of Tests"), ("year", "2021"), ("date", "2021-06-03")],
        *[("volume", "12"), ("issue", "3"), ("pages", "1123-9"), ("types", "Journal Article; Review")],
        *[("keywords", "wheeze"), ("headings", "Asthma/*drug therapy; Humans")],
        ("predicted_major_headings", "Respiratory Sounds"),
        *[("genes", ""), ("proteins", ""), ("compounds", "Aspirin"), ("organisms", ""), ("diseases", "Asthma")],
        *[("topic:airways", "0.2500"), ("retracted", "0")],
        *[("variants", "BRAF V600E; D614G"), ("relations", "Aspirin does not treat Asthma"), ("predicted_types", "")],
    ]
    assert (retracted["types"], retracted["predicted_types"]) == ("", "Case Reports")
    assert (retracted["topic:airways"], retracted["retracted"]) == ("", "1")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *((cell, f"'{cell}") for cell in ("=1+1", "+1", "-2+3", "@SUM(A1)", "＝1+1")),
        ("\t\r =1+1", "'=1+1"),
        ('a",=1\n=2', 'a",=1 =2'),
        ("1+1=2", "1+1=2"),
        pytest.param("x" * 40_000, "x" * 32_000 + " [cut]", id="too long for Excel"),
    ],
)
def test_no_cell_runs_as_a_formula(cell, expected):
    assert list(csv.reader(io.StringIO(csv_row([cell, "next"]), newline=""))) == [[expected, "next"]]


def test_json_lines_keep_predictions_apart_from_nlms_headings(corpus):
    full, retracted = map(json.loads, text_of(export_selection(["101", "102"], corpus, FORMATS["jsonl"])).splitlines())
    assert [one["name"] for one in full["nlm_headings"]] == ["Asthma", "Humans"]
    assert [(one["name"], one["weight"]) for one in full["predicted_headings"]] == [
        ("Respiratory Sounds", 900),
        ("Lung", 200),
    ]
    assert [f"{full['title']} {full['abstract']}"[one["start"] : one["end"]] for one in full["mentions"]] == [
        "Aspirin",
        "asthma",
    ]
    assert full["diseases"] == [{"id": "D001249", "name": "Asthma"}]
    assert [one["name"] for one in full["variants"]] == ["D614G", "BRAF V600E", "BRAF V600E"]
    assert [(one["id"], one["sentence"]["text"]) for one in full["findings"]] == [
        ("D001241|not_treats|D001249", full["title"])
    ]
    assert (full["predicted_types"], retracted["predicted_types"][0]["type"]) == ([], "Case Reports")
    assert full["abstract_sections"][1] == {"label": "RESULTS", "text": "It fell by 5%."}
    assert (full["year"], full["topics"], full["retracted"]) == (2021, {"airways": 0.25}, False)
    assert (retracted["topics"], retracted["retracted"]) == ({"airways": None}, True)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, b'{"error": {"type": "search_context_missing_exception"}}'), "no longer holds these results"),
        ((200, b'{"_scroll_id": "x", "_shards": {"failed": 1}, "hits": {"hits": []}}'), "lost the last 2 results"),
    ],
)
def test_a_lost_page_is_an_error_and_the_last_line_says_so(own, corpus, small_pages, answer, message):
    def interfere(method, path, body):
        return answer if (method, path) == ("POST", "/_search/scroll") else None

    received = []
    with Proxy(own.url, interfere=interfere) as proxy:
        export = export_search(EVERYTHING, corpus_of(replace(own, url=proxy.url)), FORMATS["pmid"])
        with pytest.raises(EngineError, match=message):
            received.extend(export.chunks)
    assert b"".join(received).startswith(b"101\nERROR: THIS EXPORT IS INCOMPLETE. The engine")


def test_a_reader_who_leaves_early_frees_the_scroll(own, corpus, small_pages):
    with Proxy(own.url) as proxy:
        documents = scroll.scroll(corpus_of(replace(own, url=proxy.url)).index, {"track_total_hits": True})
        next(documents)
        documents.close()
    assert proxy.seen[-1][:2] == ("DELETE", "/_search/scroll")
