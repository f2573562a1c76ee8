"""Translations and lay summaries beside an abstract, from the file to the search and the page."""

import pytest

from majr_catalog.exports import pubmed_format
from majr_catalog.index.document import from_document, to_document
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article, Section
from majr_webui.app import create_app
from tests.support.engine import ingest
from tests.support.records import record, write_xml

OTHERS = (Section("OBJETIVO: Estudiar la ortiga.", "Spanish"), Section("Nettles soothe toes.", "English"))
XML = record(1, "Gout.", "Tea helped.").replace(
    "</MedlineCitation>",
    '<OtherAbstract Language="spa"><AbstractText Label="OBJETIVO">Estudiar la ortiga.</AbstractText></OtherAbstract>'
    '<OtherAbstract Language="fre"><AbstractText>Abstract available from the publisher.</AbstractText></OtherAbstract>'
    '<OtherAbstract Type="plain-language-summary"><AbstractText>Nettles soothe toes.</AbstractText></OtherAbstract>'
    "</MedlineCitation>",
)
NBIB = "PMID- 2\nTI  - Gout.\nAB  - Tea helped.\nOAB - OBJETIVO: Estudiar la\n      ortiga.\nOABL- spa\n"
NBIB += "OAB - Nettles soothe toes.\nOABL- eng\n"


def test_both_of_pubmeds_formats_keep_them_and_so_does_an_export(read_saved):
    for text in (f"<PubmedArticleSet>{XML}</PubmedArticleSet>", NBIB):
        (article,) = read_saved(text)
        assert (article.text, article.other_abstracts) == ("Gout. Tea helped.", OTHERS)
        assert read_saved(pubmed_format.record(article))[0].other_abstracts == OTHERS


def test_the_first_stands_in_for_a_missing_abstract(read_saved):
    (article,) = read_saved(NBIB.replace("AB  - Tea helped.\n", ""))
    assert (article.abstract_text, article.other_abstracts) == ("Estudiar la ortiga.", OTHERS[1:])


@pytest.mark.parametrize(
    ("index_format", "ending"), [(1, "We saw. OBJETIVO: Estudiar la ortiga. Nettles soothe toes."), (2, "We saw.")]
)
def test_a_document_gives_them_back_apart_from_the_abstract(vocabulary, index_format, ending):
    article = Article(id="1", abstract=(Section("To see.", "other"), Section("We saw.")), other_abstracts=OTHERS)
    document = to_document(Annotated(article), vocabulary, index_format=index_format)
    assert (document["abstract"], from_document(document).article) == (f"To see. {ending}", article)


def test_their_words_are_found_and_shown(engine, no_model, tmp_path):
    ingest(engine, write_xml(tmp_path / "set.xml", XML, record(3, "Croup.", "Steam helped.")))
    client = create_app(engine).test_client()
    counts = {"ortiga[tiab]": 1, "ortiga[ab]": 1, "ortiga[tw]": 1, "ortiga": 1, "nettle*[tiab]": 1, "ortiga[ti]": 0}
    assert {query: client.get("/api/search", query_string={"q": query}).json["total"] for query in counts} == counts
    assert client.get("/api/search", query_string={"q": '"helped objetivo"[ab]'}).json["total"] == 0
    (hit,) = client.get("/api/search", query_string={"q": "ortiga[ab]"}).json["hits"]
    assert [piece["text"] for piece in hit["snippet"] if piece["marked"]] == ["ortiga"]
    page = client.get("/article/1").text
    assert page.index("Other abstract, in Spanish") < page.index("Estudiar la ortiga.") < page.index("Nettles soothe")
    assert page.count("Estudiar la ortiga.") == 1
