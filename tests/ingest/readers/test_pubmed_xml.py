import gzip
import io
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, Deletion, NlmHeading, NlmQualifier, Notice, Section
from majr_ingest.readers import pubmed_xml as reader
from majr_ingest.readers import xml_records
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.members import Opened, completed
from majr_ingest.readers.records import Rejection
from tests.support.records import deletion, pubmed_xml, record

FULL = """<PubmedArticle><MedlineCitation Status="MEDLINE" IndexingMethod="Automated"><PMID Version="2">41</PMID>
<DateRevised><Year>2022</Year><Month>03</Month><Day>04</Day></DateRevised>
<Article><Journal><JournalIssue><Volume>7</Volume><Issue>2</Issue>
<PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue><Title>Journal of Tests</Title></Journal>
<ArticleTitle>CO<sub>2</sub> in <i>E. coli</i> &amp; yeast.</ArticleTitle>
<Pagination><MedlinePgn>12-9</MedlinePgn></Pagination>
<ELocationID EIdType="doi" ValidYN="Y">10.1000/own</ELocationID>
<Abstract><AbstractText Label="AIM">Is <mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"><mml:semantics>
<mml:mi>x</mml:mi><mml:annotation>\\tex</mml:annotation></mml:semantics></mml:math> large?</AbstractText>
<AbstractText Label="RESULT">It is.</AbstractText></Abstract>
<AuthorList><Author><LastName>Alpha</LastName><ForeName>A B</ForeName><Initials>AB</Initials>
<AffiliationInfo><Affiliation>Place One</Affiliation></AffiliationInfo></Author>
<Author><CollectiveName>The <i>Test</i> Group</CollectiveName></Author></AuthorList></Article>
<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"><PMID>99</PMID></CommentsCorrections>
</CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName UI="D001249" MajorTopicYN="N">Asthma</DescriptorName>
<QualifierName MajorTopicYN="Y">drug therapy</QualifierName></MeshHeading></MeshHeadingList></MedlineCitation>
<PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.1000/other</ArticleId>
<ArticleId IdType="pmc">PMC1</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>
"""

BOOK = """<PubmedBookArticle><BookDocument><PMID Version="1">42</PMID>
<Book><BookTitle>The Book</BookTitle><PubDate><Year>1993</Year></PubDate>
<AuthorList Type="editors"><Author><LastName>Editor</LastName></Author></AuthorList></Book>
<ArticleTitle>A Chapter</ArticleTitle>
<AuthorList Type="authors"><Author><LastName>Writer</LastName></Author></AuthorList>
<Abstract><AbstractText>Its summary.</AbstractText></Abstract></BookDocument></PubmedBookArticle>
"""


def read(content):
    parts = reader.read(io.BytesIO(content if isinstance(content, bytes) else content.encode()))
    return list(completed(chain([Opened("", "")], *(part.parse() for part in parts))))[1:]


def outline(items):
    return [item.pmid if isinstance(item, Article) else type(item).__name__ for item in items]


def test_text_survives_inline_markup():
    (article,) = read(pubmed_xml(FULL))
    assert article.title == "CO2 in E. coli & yeast."
    assert article.abstract == (Section("Is x large?", "AIM"), Section("It is.", "RESULT"))
    assert article.authors == (
        Author("Alpha", "A B", "AB", affiliations=("Place One",)),
        Author("The Test Group", is_group=True),
    )


def test_identifiers_of_other_articles_are_not_taken():
    (article,) = read(pubmed_xml(FULL))
    assert (article.pmid, article.doi, article.pmcid) == ("41", "10.1000/own", "")
    assert article.notices == (Notice("RetractionIn", "99"),)
    assert article.retracted


def test_dates_version_and_headings():
    (article,) = read(pubmed_xml(FULL))
    assert (article.date, article.revised, article.version) == ("1998-12", "2022-03-04", 2)
    assert article.nlm_headings == (NlmHeading("Asthma", "D001249", False, (NlmQualifier("drug therapy", True),)),)
    assert article.nlm_headings[0].major
    assert article.indexing_method == "Automated"


def test_a_book_chapter_has_its_own_title_and_authors():
    (book,) = read(pubmed_xml(BOOK))
    assert (book.pmid, book.title, book.journal, book.year) == ("42", "A Chapter", "The Book", 1993)
    assert [author.name for author in book.authors] == ["Writer"]


def test_a_vernacular_title_stands_in_for_a_missing_one():
    xml = record(1, "").replace("<Abstract>", "<VernacularTitle>Über Asthma</VernacularTitle><Abstract>")
    assert read(pubmed_xml(xml))[0].title == "Über Asthma"


def test_deletions_take_the_latest_revision_date_of_their_file():
    items = read(pubmed_xml(record(1, revised="2021-05-06"), deletion(7, 8)))
    assert items[1:] == [Deletion("7", 1, "2021-05-06"), Deletion("8", 1, "2021-05-06")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</ArticleTitle>", "</Title>", "malformed"),
        ("A title.", "a & b", "malformed"),
        ("A title.", "a \x00 b", "malformed"),
        ("A title.", "<!-- never closed", "malformed"),
        ("</PubmedArticle>", "", "no end tag"),
        ("<PubmedArticle>", "<PubmedArtic", "start tag"),
        (">2</PMID>", ">two</PMID>", "PMID 'two' is not a number"),
    ],
)
def test_a_bad_record_costs_no_other(old, new, cause):
    first, bad, last = read(pubmed_xml(record(1), record(2).replace(old, new), record(3)))
    assert (first.pmid, last.pmid, bad.record) == ("1", "3", 2)
    assert cause in bad.cause


def test_a_fault_is_given_with_its_line():
    xml = pubmed_xml(record(1), record(2, "Here").replace("Here", "a & b"))
    assert read(xml)[1].line == xml[: xml.index("a & b")].count("\n") + 1


def test_tags_in_comments_and_cdata_do_not_cut_a_record():
    inner = record(1, "T").replace(">T<", "><![CDATA[a </PubmedArticle> b]]><!-- <PubmedArticle> --><")
    (article,) = read(pubmed_xml(f"<!-- {record(9)} -->", inner))
    assert article.title == "a </PubmedArticle> b"


def test_the_declared_encoding_is_used(read_saved):
    xml = pubmed_xml(record(1, "Dvořák")).replace("utf-8", "ISO-8859-2")
    assert read_saved(xml.encode("iso-8859-2"))[0].title == "Dvořák"


def test_a_file_that_was_saved_again_is_not_read_by_its_old_declaration(read_saved):
    xml = pubmed_xml(record(1, "Café"))
    assert read_saved(xml.replace("utf-8", "ISO-8859-1").encode("utf-16"))[0].title == "Café"
    assert read_saved(xml.replace("utf-8", "UTF-16").encode())[0].title == "Café"


def test_joined_files_are_read_whole():
    assert outline(read(pubmed_xml(record(1)) + pubmed_xml(record(2)))) == ["1", "2"]


def test_no_entity_or_dtd_is_loaded(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("kept private")
    dtd = tmp_path / "outside.dtd"
    dtd.write_text('<!ENTITY inside "kept private">')
    doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{dtd.as_uri()}" [<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    records = [record(1, "X").replace(">X<", f">&{name};<") for name in ("file", "inside")]
    items = read(f"{doctype}<PubmedArticleSet>{''.join(records)}{record(2)}</PubmedArticleSet>")
    assert outline(items) == ["Rejection", "Rejection", "2"]
    assert "kept private" not in repr(items)


def test_a_record_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(xml_records, "MAX_RECORD_BYTES", 2000)
    monkeypatch.setattr(xml_records, "_BLOCK", 500)
    items = read(pubmed_xml(record(1), record(2, abstract="word " * 2000), record(3)))
    assert outline(items) == ["1", "Rejection", "3"]
    assert "limit" in items[1].cause


@given(st.data())
def test_a_file_cut_anywhere_keeps_its_whole_records_and_says_so(data):
    whole = pubmed_xml(record(1), record(2), record(3))
    cut = whole[: data.draw(st.integers(whole.index("<PubmedArticle>"), len(whole) - 2))]
    assert outline(read(cut)) == [*["1", "2", "3"][: cut.count("</PubmedArticle>")], "Rejection"]


@given(
    titles=st.lists(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1), max_size=4),
    block=st.integers(1, 300),
)
def test_titles_come_back_whatever_the_block_size(titles, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xml_records, "_BLOCK", block)
        items = read(pubmed_xml(*(record(number, title) for number, title in enumerate(titles, 1))))
    assert [article.title for article in items] == titles


def test_a_truncated_gzip_file_keeps_what_came_before(tmp_path):
    packed = gzip.compress(pubmed_xml(*(record(number) for number in range(1, 401))).encode())
    path = tmp_path / "cut.xml.gz"
    path.write_bytes(packed[: len(packed) // 2])
    *articles, fault = read_file(path)
    assert outline(articles) == [str(number) for number in range(1, len(articles) + 1)]
    assert len(articles) > 100
    assert isinstance(fault, Rejection)
    assert str(fault).startswith(str(path))
    assert "again" in fault.cause


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"\x89PNG\r\n", "it is a picture")])
def test_a_file_with_no_records_is_reported(tmp_path, content, cause):
    (tmp_path / "file.xml").write_bytes(content)
    (fault,) = read_file(tmp_path / "file.xml")
    assert cause in fault.cause


@pytest.mark.public_data
@pytest.mark.parametrize(("name", "count"), [("pubmed20n1016.xml.gz", 28), ("pubmed26n1335.xml.gz", 30)])
def test_real_update_files(public_data, name, count):
    items = list(read_file(public_data / "formats/pubmed-xml" / name))
    assert {type(item) for item in items} == {Article, Deletion}
    assert sum(isinstance(item, Article) and bool(item.title and item.year) for item in items) == count
