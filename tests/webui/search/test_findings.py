"""Findings on the site: the table, the graph, a finding's page, and the pages that lead to them."""

import csv
import io
from dataclasses import replace
from itertools import pairwise
from urllib.parse import quote

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from playwright.sync_api import expect

from majr_webui.app import create_app
from majr_webui.search.findings_drawing import draw_findings
from tests.support.browser import DESKTOP, PHONE, open_page, serious_faults, serving
from tests.support.findings import LITHIUM, METHOTREXATE, PSORIASIS, TNF, indexed, known_reports
from tests.support.site import HOSTILE

TREATS = f"{METHOTREXATE}|treats|{PSORIASIS}"


@pytest.fixture(scope="module")
def client(reports):
    return create_app(reports.settings).test_client()


@pytest.fixture(scope="module")
def site(reports):
    with serving(reports.settings, "/under") as url:
        yield url


def opened(client, address):
    reply = client.get(address)
    assert reply.status_code == 200
    return html.fromstring(reply.text)


def words(element):
    return " ".join(element.text_content().split())


def rows(page):
    return [[words(cell) for cell in row[:3]] for row in page.xpath("//table[@class='findings']/tbody/tr")]


def link(page, text):
    return page.xpath("//main//a[normalize-space() = $text]/@href", text=text)[0]


@pytest.mark.parametrize("start", ["/search?q=psoriasis", f"/concept/diseases/{PSORIASIS}"])
def test_what_treats_psoriasis_is_one_click_away_and_its_file_two(client, start):
    page = opened(client, link(opened(client, start), "What treats Psoriasis"))
    assert rows(page) == [
        ["Methotrexate compound", "treats Psoriasis Disputed: 1 article says does not treat", "7 articles 1 retracted"],
        ["Imiquimod compound", "treats Psoriasis Disputed: 2 articles say causes", "1 article"],
        ["Methotrexate compound", "treats Arthritis, Psoriatic", "1 article"],
    ]
    assert (
        "Narrower terms count too, such as Arthritis, Psoriatic." in words(page),
        "Findings are predicted" in words(page),
    ) == (True, True)
    file = client.get(link(page, "Table (CSV)"))
    assert file.headers["Content-Disposition"] == 'attachment; filename="majr-3-findings.csv"'
    assert [row["articles"] for row in csv.DictReader(io.StringIO(file.text))] == ["7", "1", "1"]


def test_a_partner_that_is_acted_on_is_read_in_the_passive(client):
    page = opened(client, f"/findings?about={METHOTREXATE}&relation=not_treats")
    assert rows(page)[0][:2] == [
        "Psoriasis disease",
        "is not treated by Methotrexate Disputed: 7 articles say is treated by",
    ]


def test_each_count_is_the_total_of_its_click(client):
    counts = opened(client, "/findings?q=psoriasis&year=2020").xpath("//td[@class='articles']/a")
    totals = [opened(client, one.get("href")).xpath("string(//*[@class='total'])") for one in counts[:3]]
    assert [one.text for one in counts[:3]] == totals == ["6", "2", "2"]


def test_pages_keep_the_filters_and_lead_to_all_the_sentences(client):
    page = opened(client, "/findings?q=psoriasis&relation=treats&size=2")
    assert rows(opened(client, link(page, "Next"))) == [
        ["Methotrexate compound", "treats Arthritis, Psoriatic", "1 article"]
    ]
    sentences = opened(client, link(page, "Read all 7 sentences")).xpath("//*[@class='evidence']")
    assert (
        words(sentences[-1]) == "Methotrexate treats Psoriasis. Retracted Alpha AB, J Skin 2020 · PMID 6 · chance 0.55"
    )
    assert (len(sentences), sentences[0].xpath(".//mark/text()")) == (7, ["Methotrexate", "Psoriasis"])


def test_a_long_query_is_not_repeated_in_every_row(client):
    query = "psoriasis OR " + "z" * 600
    assert client.get(f"/findings?q={query}").text.count("z" * 600) < 15


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/findings?q=zzzz", "The search finds no article"),
        ("/findings?q=psoriasis&relation=binds", "No finding passes these filters"),
        (f"/findings?about={LITHIUM}", "no sentence in these articles that relates Lithium Compounds"),
        ("/findings?page=9", "There is nothing on this page"),
        (f"/concept/compounds/{LITHIUM}", "majr found no sentence that relates it"),
        (f"/search?relations={TREATS}", "Relations: Methotrexate treats Psoriasis"),
        ("/article/13", "Aspirin does not treat Psoriasis"),
    ],
)
def test_a_page_says_what_it_has(client, address, said):
    assert said in words(opened(client, address))


@pytest.mark.parametrize(
    "address", ["/findings?find=aspirin", f"/findings?find={quote(HOSTILE)}&view=graph", "/article/13"]
)
def test_users_text_stays_text(client, address):
    assert opened(client, address).xpath("//script[not(@src)] | //img") == []


def test_an_articles_twin_has_its_stated_findings(client):
    (finding,) = client.get("/api/article/12").json["findings"]
    assert (finding["text"], finding["sentence"]["chance"]) == ("Methotrexate treats Arthritis, Psoriatic", 0.7)


def test_an_index_of_format_1_asks_for_a_reindex_and_keeps_its_pages(vocabulary, tmp_path, cluster_url):
    with indexed(known_reports(vocabulary)[:1], vocabulary, tmp_path, cluster_url, index_format=1) as corpus:
        client = create_app(corpus.settings).test_client()
        concept, finding = f"/concept/diseases/{PSORIASIS}", f"/finding/{TREATS}"
        for address in ("/findings", finding, concept, "/article/1", "/search?open=relations"):
            assert "needs the new index format. Reindex to get it." in words(opened(client, address)), address
        for address in ("/findings", "/findings/export", finding, "/facet/relations", f"/search?relations={TREATS}"):
            reply = client.get(f"/api{address}")
            assert (reply.status_code, "needs the new index format" in reply.json["error"]) == (400, True), address
        assert [client.get(f"/api{address}").json["findings"] for address in (concept, "/article/1")] == [None, None]


def test_a_stopped_engine_has_its_page(reports):
    reply = create_app(replace(reports.settings, url="")).test_client().get("/findings")
    assert (reply.status_code, "The search engine cannot answer" in reply.text) == (503, True)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7), st.integers(1, 999)), max_size=20))
def test_no_label_of_a_drawing_covers_another(edges):
    graph = nx.MultiDiGraph()
    for key, (one, other, articles) in enumerate(edges):
        graph.add_nodes_from((str(one), str(other)), name="", kind="gene")
        facts = {"name": "", "label": "", "denied": False, "disputed": False, "directed": True}
        graph.add_edge(str(one), str(other), key, articles=articles, **facts)
    drawing = draw_findings(graph)
    assert (len(drawing.entities), len(drawing.findings)) == (len(graph), len(edges))
    for column in (drawing.findings, *([one for one in drawing.entities if one.side == side] for side in (-1, 1))):
        heights = [0, *sorted(one.y for one in column), drawing.height]
        assert all(below - above >= 20 for above, below in pairwise(heights))


def test_the_filters_and_the_graph_work_without_javascript(browser, site):
    with open_page(browser, java_script_enabled=False) as page:
        page.goto(f"{site}findings?about={TNF}&view=graph")
        page.get_by_label("Only disputed").check()
        page.get_by_label("Name of partner").press("Enter")
        expect(page.locator("svg .finding text")).to_have_text(["activates (1), disputed", "inhibits (1), disputed"])
        page.locator("svg .node text", has_text="Methotrexate").click()
        expect(page.locator("h1")).to_have_text("Methotrexate")


@pytest.mark.parametrize(("view", "viewport", "scheme"), [("table", PHONE, "dark"), ("graph", DESKTOP, "light")])
def test_the_findings_are_accessible_and_fit_the_screen(browser, site, view, viewport, scheme):
    with open_page(browser, viewport=viewport, color_scheme=scheme) as page:
        page.goto(f"{site}findings?q=psoriasis&view={view}")
        assert serious_faults(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        title, first_filter = (page.locator(one).first.bounding_box() for one in ("h1", ".finding-filters label"))
        assert first_filter["x"] == title["x"]
