import json

import pytest
from lxml import html

from majr_webui.app import create_app
from tests.support.engine import ingest, own_index

ARTICLES = """<pmc-articleset><article><front><article-meta><article-id pub-id-type="pmid">1</article-id>
<title-group><article-title>Asthma at school</article-title></title-group>
<abstract><p>Children with asthma were seen.</p></abstract></article-meta></front>
<body><sec><title>Methods</title><sec><title>Spirometry &lt;b></title><p>Nothing was hidden.</p>
<p>Some were given budesonide &lt;i> through nebulisers.</p></sec></sec>
<sec><title>Results</title><p>The asthma eased.</p></sec></body></article>
<article><front><article-meta><article-id pub-id-type="pmid">2</article-id>
<title-group><article-title>Gout</article-title></title-group></article-meta></front></article></pmc-articleset>"""


@pytest.fixture(scope="module")
def client(tmp_path_factory, cluster_url):
    folder = tmp_path_factory.mktemp("full-text")
    (folder / "articles.xml").write_text(ARTICLES)
    with own_index(folder / "home", cluster_url) as settings:
        ingest(settings, folder / "articles.xml")
        yield create_app(settings).test_client()


def search(client, query):
    return client.get("/api/search", query_string={"q": query}).json


def test_untagged_words_all_fields_and_entities_reach_the_body_and_other_tags_do_not(client):
    reaching = ["nebuliser", "nebulisers[all]", '"through nebul*"', "spirometry[all]", "budesonide[compound]"]
    others = ["nebulisers[tiab]", "nebulisers[tw]", "nebulisers[ab]"]
    assert [query for query in reaching + others if search(client, query)["total"]] == reaching
    assert [value["name"] for value in search(client, "")["facets"]["compounds"]] == ["Budesonide"]


@pytest.mark.parametrize(
    ("query", "marked", "is_from_body"), [("nebuliser", "nebulisers", True), ("asthma", "asthma", False)]
)
def test_a_snippet_is_from_the_body_only_if_the_abstract_lacks_the_words(client, query, marked, is_from_body):
    (hit,) = search(client, query)["hits"]
    assert [piece["text"] for piece in hit["snippet"] if piece["marked"]] == [marked]
    assert hit["snippet_is_from_body"] == is_from_body


def test_the_article_page_shows_the_body_by_section_with_its_entities_marked(client):
    body = html.fromstring(client.get("/article/1").text).get_element_by_id("full-text")
    assert [one.text_content() for one in body.iter("h3", "h4")] == ["Methods", "Spirometry <b>", "Results"]
    assert body.find_class("text")[1].text_content() == "Some were given budesonide <i> through nebulisers."
    marks = [(one.text, one.get("title")) for one in body.find_class("mention")]
    assert marks == [("budesonide", "Compound: Budesonide"), ("asthma", "Disease: Asthma")]
    assert "full-text" not in client.get("/article/2").text


def test_the_apis_offsets_count_the_characters_of_its_text(client):
    reply = client.get("/api/article/1").json
    assert [reply["text"][one["start"] : one["end"]] for one in reply["mentions"]][-2:] == ["budesonide", "asthma"]


def test_json_lines_have_the_body_that_their_offsets_count(client):
    line = json.loads(client.get("/export?format=jsonl&q=asthma").text)
    text = " ".join([line["title"], line["abstract"], *(section["text"] for section in line["body"])])
    assert [text[one["start"] : one["end"]] for one in line["mentions"]][-2:] == ["budesonide", "asthma"]
