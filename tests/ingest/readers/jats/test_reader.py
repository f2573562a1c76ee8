import io
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, Origin, Section
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.jats import reader as jats

FULL = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS (Z39.96) Journal Publishing DTD v1.1 20151215//EN" "JATS.dtd">
<article article-type="review-article" xml:lang="en"><front>
<journal-meta><journal-id journal-id-type="nlm-ta">J Tests</journal-id>
<journal-title-group><journal-title>Journal of Tests</journal-title></journal-title-group><issn>1234-5679</issn>
</journal-meta><article-meta>
<article-id pub-id-type="doi" specific-use="version">10.1000/own.2</article-id>
<article-id pub-id-type="pmid">41</article-id><article-id pub-id-type="pmc">77</article-id>
<article-id pub-id-type="doi">10.1000/own</article-id>
<title-group><article-title>TNF&agr; and CO<sub>2</sub> in <italic>E.&nbsp;coli</italic><xref rid="n">*</xref>
</article-title><subtitle>a review</subtitle></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Alpha</surname><given-names>Ann-Marie B.</given-names>
<suffix>Jr.</suffix></name><xref ref-type="aff" rid="a2">2</xref></contrib>
<contrib contrib-type="author"><collab>The Test Group<contrib-group><contrib><name><surname>Member</surname></name>
</contrib></contrib-group></collab></contrib>
<contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib></contrib-group>
<aff id="a1"><label>1</label>Place One</aff><aff id="a2"><label>2</label>Place Two</aff>
<pub-date pub-type="pmc-release"><day>9</day><month>9</month><year>2022</year></pub-date>
<pub-date pub-type="epub"><day>30</day><month>12</month><year>2020</year></pub-date>
<pub-date date-type="pub" publication-format="print"><season>Spring</season><year>2021</year></pub-date>
<volume>7</volume><issue>2</issue><fpage>12</fpage><lpage>19</lpage>
<related-article ext-link-type="doi" xlink:href="10.1000/related"/>
<abstract abstract-type="teaser"><p>Read this.</p></abstract>
<abstract><title>Abstract</title><sec><title>Aim:</title><p>To see.</p><p>To know.</p></sec>
<sec><title>Result</title><p>It is &le; 5.</p></sec></abstract>
<kwd-group><kwd>gases</kwd></kwd-group></article-meta></front>
<body><p>BRCA1<sup><xref ref-type="bibr">12</xref></sup> and p53<xref ref-type="bibr">4</xref> matter.</p>
<sec><label>1</label><title>Methods</title><sec><title>Mice</title>
<p>They ate<fig><label>Figure 1</label><caption><title>Food.</title><p>All of it.</p></caption>
<graphic xlink:href="f1"><alt-text>A bowl</alt-text></graphic></fig> at <inline-formula><alternatives>
<tex-math>\\documentclass{minimal}</tex-math><mml:math><mml:mi>t</mml:mi></mml:math></alternatives></inline-formula>.</p>
<table-wrap><label>Table 1</label><caption><p>Doses</p></caption><table><tr><th>Drug</th><th>mg</th></tr>
<tr><td>aspirin<break/>daily</td><td>5</td></tr></table></table-wrap></sec>
<list><list-item><label>a</label><p>First</p></list-item></list></sec>
<sec><title>Competing interests</title><p>None.</p></sec></body>
<back><ack><p>Thanks.</p></ack><app-group><app><title>Appendix</title><p>More.</p></app></app-group>
<ref-list><ref><mixed-citation><article-title>Malaria</article-title><pub-id pub-id-type="pmid">9</pub-id>
</mixed-citation></ref></ref-list></back>
<floats-group><fig><caption><p>Last.</p></caption></fig></floats-group>
<sub-article><front-stub/><body><p>The reviewer says no.</p></body></sub-article></article>"""


def article(title, body="", attributes=""):
    front = f"<article-meta><title-group><article-title>{title}</article-title></title-group></article-meta>"
    return f"<article{attributes}><front>{front}</front><body>{body}</body></article>\n"


def read(text, encoding="utf-8"):
    return [item for part in jats.read(io.BytesIO(text.encode(encoding))) for item in part.parse()]


def test_the_front_matter_gives_the_record():
    (found,) = read(FULL)
    assert found == Article(
        pmid="41",
        doi="10.1000/own",
        pmcid="PMC77",
        title="TNFα and CO2 in E. coli: a review",
        abstract=(Section("To see. To know.", "Aim"), Section("It is ≤ 5.", "Result")),
        body=found.body,
        keywords=("gases",),
        authors=(
            Author("Alpha", "Ann-Marie B.", "AMB", "Jr", affiliations=("Place Two",)),
            Author("The Test Group", is_group=True),
        ),
        journal="Journal of Tests",
        journal_abbreviation="J Tests",
        issns=("1234-5679",),
        volume="7",
        issue="2",
        pages="12-19",
        types=("Journal Article", "Review"),
        languages=("eng",),
        date="2021-04",
        electronic_date="2020-12-30",
        origin=Origin.JATS,
    )


def test_the_body_has_paragraphs_captions_and_rows_under_their_titles_and_no_references():
    assert [(one.label, one.text) for one in read(FULL)[0].body] == [
        ("", "BRCA1 [12] and p53 4 matter."),
        ("Methods › Mice", "They ate at t."),
        ("Methods › Mice", "Figure 1 Food. All of it."),
        ("Methods › Mice", "Table 1 Doses"),
        ("Methods › Mice", "Drug | mg"),
        ("Methods › Mice", "aspirin daily | 5"),
        ("Methods", "First"),
        ("Appendix", "More."),
        ("Figures and tables", "Last."),
    ]


def test_one_bad_article_in_a_set_costs_no_other():
    parts = [article("One"), article("<b>Two"), '<error id="3">PMCID 3 is not available</error>', article("")]
    items = read(f"<pmc-articleset>{''.join(parts)}{article('Five')}<article><front>")
    assert [one.title if isinstance(one, Article) else one.record for one in items] == ["One", 2, 3, 4, "Five", 6]
    causes = ["malformed", "PMCID 3 is not available", "no title", "ends inside"]
    assert all(cause in one.cause for cause, one in zip(causes, (*items[1:4], items[5]), strict=True))


def test_an_entity_that_names_a_file_is_not_read(tmp_path):
    (tmp_path / "private").write_text("secret")
    (item,) = read(f'<!DOCTYPE article [<!ENTITY x SYSTEM "{tmp_path / "private"}">]>{article("&x;")}')
    assert "Entity 'x' not defined" in item.cause


def test_an_article_with_a_namespace_is_read_inside_a_harvest(tmp_path):
    inner = article("Café", "<p>Text.</p>", ' xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/"')
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><OAI-PMH><metadata>{inner}</metadata></OAI-PMH>'
    (tmp_path / "saved").write_bytes(text.encode("latin-1"))
    assert list(read_file(tmp_path / "saved")) == [Article(title="Café", body=(Section("Text."),), origin=Origin.JATS)]


@pytest.mark.parametrize("head", [b"<html><article><p>News</p></article>", b"title\nOn <article> and <front> tags"])
def test_other_files_that_say_article_are_not_jats(head):
    assert not jats.recognises(head)


class Trickle(io.BytesIO):
    def __init__(self, content, size):
        super().__init__(content)
        self.size = size

    def read(self, size=-1):
        return super().read(self.size)


@given(st.lists(st.text("ab<>&;:α", min_size=1), min_size=1, max_size=6), st.integers(1, 40))
def test_text_survives_however_the_stream_is_cut(words, size):
    marked = " ".join(f"<mml:mi xlink:href='x'>{escape(word).replace('α', '&alpha;')}</mml:mi>" for word in words)
    (found,) = next(jats.read(Trickle(article("T", f"<p>{marked}</p>").encode(), size))).parse()
    assert found.body == (Section(" ".join(words)),)


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "doi", "year", "title", "abstract"),
    [
        ("PMC10300000.xml", "10.1038/s41598-023-37641-9", 2023, "Ion mobility mass spectrometry", True),
        ("PMC10653940.xml", "10.1128/mbio.01197-23", 2023, "Bioluminescent monitoring of", True),
        ("PMC10777901.xml", "10.3390/cancers16010233", 2024, "Preoperative 18F-FDG PET/CT in", True),
        ("PMC3997261.nxml.gz", "10.4172/2167-065x.1000110", 2013, "759C/T Variants of the", True),
        ("PMC7704251.xml", "10.17912/micropub.biology.000317", 2020, "An updated pGREEN-based", False),
        ("PMC7924871.xml", "10.3390/ijerph18042086", 2021, "Efficacy of Artificial-Intelligence", True),
        ("PMC7971952.xml", "10.1186/s13000-021-01085-4", 2021, "Artificial intelligence (AI) in", True),
    ],
)
def test_articles_from_pubmed_central_are_read(public_data, name, doi, year, title, abstract):
    (found,) = read_file(public_data / "formats" / "jats" / name)
    assert (found.pmcid, found.doi, found.year, bool(found.abstract)) == (name.split(".")[0], doi, year, abstract)
    assert found.title.startswith(title)
    assert len(found.full_text) > len(found.text) + 8000
