"""RIS, PubMed format and BibTeX, as independent libraries and majr's own reader read them."""

import io
from dataclasses import replace
from datetime import date

import pybtex.database
import pytest
import rispy
from Bio import Medline
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.exports import bibtex, pubmed_format, ris
from majr_catalog.exports.fields import page_range
from majr_catalog.record.article import Article, Author, NlmHeading, NlmQualifier, Notice, Origin, Section, Substance
from majr_ingest.readers.formats import read_articles
from majr_ingest.readers.pubmed_format import read
from tests.support.exports import FULL, NO_PMID, RETRACTED


def through_ris(*articles):
    return rispy.load(io.StringIO("".join(map(ris.record, articles)), newline=None))


def through_medline(*articles):
    return list(Medline.parse(io.StringIO("".join(map(pubmed_format.record, articles)), newline=None)))


def through_bibtex(*articles):
    return pybtex.database.parse_string("".join(map(bibtex.record, articles)), "bibtex").entries


def through_majr(*articles):
    return list(read(io.BytesIO("".join(map(pubmed_format.record, articles)).encode())))


def test_rispy_reads_every_field():
    assert through_ris(FULL) == [
        {
            "type_of_reference": "JOUR",
            "id": "101",
            "title": "Aspirin and β-blockers in asthma.",
            "authors": ["Exämple, Ann B", "Sample, C. D., Jr", "Heart and Lung Group,"],
            "secondary_title": "Journal of Tests",
            "alternate_title1": "J Tests",
            "year": "2021",
            "date": "2021/06/03/",
            "volume": "12",
            "number": "3",
            "start_page": "1123",
            "end_page": "1129",
            "abstract": "BACKGROUND: We asked why. RESULTS: It fell by 5%.",
            "keywords": ["Asthma/*drug therapy", "Humans", "wheeze"],
            "author_address": "First Place.",
            "issn": "1234-5678",
            "language": "English",
            "type_of_work": "Journal Article; Review",
            "doi": "10.1000/a_b",
            "name_of_database": "PubMed",
            "accession_number": "101",
            "custom2": "PMC7",
            "urls": ["https://pubmed.ncbi.nlm.nih.gov/101/"],
        }
    ]


def test_an_article_without_a_pmid_claims_none_in_ris():
    assert through_ris(NO_PMID) == [
        {"type_of_reference": "JOUR", "id": "r00ff", "title": NO_PMID.title, "year": "2022", "date": "2022///"}
    ]


def test_biopython_reads_every_field():
    assert through_medline(FULL) == [
        {
            "PMID": "101",
            "OWN": "NLM",
            "STAT": "MEDLINE",
            "IS": "1234-5678",
            "VI": "12",
            "IP": "3",
            "DP": "2021 Jun 3",
            "TI": "Aspirin and β-blockers in asthma.",
            "PG": "1123-9",
            "LID": "10.1000/a_b [doi]",
            "AB": "BACKGROUND: We asked why. RESULTS: It fell by 5%.",
            "FAU": ["Exämple, Ann B", "Sample"],
            "AU": ["Exämple AB", "Sample CD Jr"],
            "AD": ["First Place."],
            "CN": ["Heart and Lung Group"],
            "LA": ["eng"],
            "PT": ["Journal Article", "Review"],
            "TA": "J Tests",
            "JT": "Journal of Tests",
            "RN": ["R16CO5Y76E (Aspirin)"],
            "MH": ["Asthma/*drug therapy", "Humans"],
            "PMC": "PMC7",
            "OT": ["wheeze"],
            "AID": ["10.1000/a_b [doi]"],
            "SO": "J Tests. 2021 Jun 3;12(3):1123-9.",
        }
    ]


def test_pybtex_reads_every_field():
    entry = through_bibtex(FULL)["Example2021-101"]
    assert entry.type == "article"
    assert [(one.last_names, one.lineage_names, one.bibtex_first_names) for one in entry.persons["author"]] == [
        (["Exämple"], [], ["Ann", "B"]),
        (["Sample"], ["Jr"], ["C.", "D."]),
        (["{Heart and Lung Group}"], [], []),
    ]
    assert dict(entry.fields) == {
        "title": "{Aspirin and β-blockers in asthma.}",
        "journal": "Journal of Tests",
        "year": "2021",
        "month": "June",
        "volume": "12",
        "number": "3",
        "pages": "1123--1129",
        "doi": "10.1000/a_b",
        "pmid": "101",
        "pmcid": "PMC7",
        "issn": "1234-5678",
        "abstract": r"BACKGROUND: We asked why. RESULTS: It fell by 5\%.",
        "keywords": "Asthma/*drug therapy; Humans; wheeze",
    }


def test_bibtex_escapes_what_latex_would_run():
    (entry,) = through_bibtex(replace(FULL, journal=r"\input{x} $1 & #2_~^")).values()
    assert entry.fields["journal"] == (
        r"\textbackslash{}input\textbraceleft{}x\textbraceright{} \$1 \& \#2\_\textasciitilde{}\textasciicircum{}"
    )


def test_one_author_and_year_give_different_keys():
    assert list(through_bibtex(FULL, replace(FULL, id="7"), NO_PMID)) == [
        "Example2021-101",
        "Example2021-7",
        "Anon2022-r00ff",
    ]


def test_a_retraction_is_marked_in_each_format():
    (in_ris,) = through_ris(RETRACTED)
    assert (in_ris["keywords"], in_ris["notes"]) == (["Retracted Publication"], ["This article has been retracted."])
    assert through_medline(RETRACTED)[0]["RIN"] == ["PMID: 900"]
    assert through_bibtex(RETRACTED)["Anon2019-102"].fields["note"] == "Retracted"


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ("98-102", ("98", "102")),
        ("1199-203", ("1199", "1203")),
        ("S12-5", ("S12", "S15")),
        ("e101-e109", ("e101", "e109")),
        ("e1234", ("e1234", "")),
        ("12-9; discussion 20", ("12-9; discussion 20", "")),
    ],
)
def test_page_ranges_are_written_out(pages, expected):
    assert page_range(pages) == expected


FORGERIES = st.lists(
    st.sampled_from(
        [
            *("\n", "\r", "\r\n\r\n", "\x85", "\u2028", " ", "x" * 79, "ER  - ", "TY  - JOUR", "PMID- 9", "TI  - x"),
            *("}", "{", "\\", '"', ",", " and ", "%", "@article{x, title={y}}"),
        ]
    ),
    max_size=8,
).map(lambda parts: f"a{''.join(parts)}z")


@settings(max_examples=60)
@given(FORGERIES)
def test_no_text_forges_a_record_a_field_or_an_author(text):
    article = replace(
        FULL,
        **dict.fromkeys(("title", "doi", "journal", "volume", "pages"), text),
        abstract=(Section(text),),
        keywords=(text,),
        authors=(Author(text, text, affiliations=(text,)), Author(text, is_group=True)),
    )
    words = " ".join(text.split())
    assert [(one["title"], len(one["authors"])) for one in through_ris(article, FULL)] == [(words, 2), (FULL.title, 3)]
    assert [(one["PMID"], one["TI"]) for one in through_medline(article, RETRACTED)] == [
        ("101", words),
        ("102", RETRACTED.title),
    ]
    assert [one.title for one in through_majr(article, RETRACTED)] == [words, RETRACTED.title]
    (entry,) = through_bibtex(article).values()
    assert (set(entry.fields), len(entry.persons["author"])) == (set(through_bibtex(FULL)["Example2021-101"].fields), 2)


def some(strategy, **limits):
    return st.lists(strategy, max_size=3, **limits).map(tuple)


def maybe(*values):
    return st.sampled_from(["", *values])


WORDS = ["a", "β2", "of", "PMID-", "AB", "-", "(n=3).", "5%;", "self-made", "naïve", "肺", "<i>", "long" * 25]
TEXT = st.lists(st.sampled_from(WORDS), min_size=1, max_size=30).map(" ".join)
DAY = st.dates(date(1800, 1, 1), date(2099, 12, 31))
DATE = st.builds(lambda day, length: day.isoformat()[:length], DAY, st.sampled_from([0, 4, 7, 10]))
NAME = st.sampled_from(["Example", "van der Sample", "O'Test-Case", "Ñame"])
AUTHOR = st.one_of(
    st.builds(
        Author, NAME, maybe("Ann B", "É"), st.sampled_from(["AB", "É"]), maybe("Jr", "3rd"), st.just(False), some(TEXT)
    ),
    st.builds(Author, NAME),
    st.builds(Author, TEXT, is_group=st.just(True)),
)
SECTION = st.builds(Section, TEXT.map("{}.".format), st.sampled_from(["AIMS", "MATERIALS AND METHODS", "RESULTS"]))
QUALIFIER = st.builds(NlmQualifier, st.sampled_from(["drug therapy", "analogs & derivatives"]), st.booleans())
ARTICLE = st.builds(
    Article,
    pmid=st.integers(1, 10**8).map(str),
    doi=maybe("10.1000/(SICI)1<2::A>3;2-#"),
    pmcid=maybe("PMC7"),
    title=TEXT,
    original_title=maybe("Ein Titel."),
    abstract=some(SECTION) | st.tuples(st.builds(Section, TEXT)),
    keywords=some(TEXT),
    authors=some(AUTHOR),
    journal=maybe("Tests (Place : 1990)"),
    journal_abbreviation=maybe("J Tests"),
    issns=some(st.sampled_from(["1234-5678", "0000-000X"]), unique=True),
    volume=maybe("12 Suppl 1"),
    issue=maybe("3-4"),
    pages=maybe("12-9; discussion 20"),
    types=some(st.sampled_from(["Review", "Retracted Publication"])),
    languages=some(st.sampled_from(["eng", "ger"])),
    secondary_ids=some(st.just("GENBANK/X1")),
    notices=some(st.builds(Notice, st.sampled_from(["RetractionIn", "ErratumFor", "CommentOn"]), maybe("9"))),
    **dict.fromkeys(("date", "electronic_date", "entrez_date", "create_date", "mesh_date", "revised"), DATE),
    nlm_headings=some(st.builds(NlmHeading, TEXT, st.just(""), st.booleans(), some(QUALIFIER))),
    substances=some(st.builds(Substance, st.just("poly(A) polymerase"), maybe("0", "EC 2.7.7.-"))),
    status=maybe("MEDLINE"),
    origin=st.just(Origin.PUBMED_FORMAT),
)


@settings(max_examples=40)
@given(ARTICLE)
def test_pubmed_format_reads_back_as_the_same_articles(article):
    assert through_majr(article, article) == [article, article]


@pytest.mark.public_data
def test_real_records_are_read_back_whole(public_data):
    rejections = []
    saved = list(read_articles([public_data / "formats/nbib"], rejections.append))
    assert (len(saved), rejections) == (55, [])
    assert through_majr(*saved) == saved

    from_xml = read_articles([public_data / "formats/pubmed-xml"], rejections.append)
    articles = list({one.pmid: replace(one, id=one.pmid) for one in [*saved, *from_xml]}.values())
    expected = [(one.pmid, one.title) for one in articles]
    assert [(one["accession_number"], one["title"]) for one in through_ris(*articles)] == expected
    assert [(one["PMID"], one["TI"]) for one in through_medline(*articles)] == expected
    assert [(one.fields["pmid"], len(one.persons.get("author", ()))) for one in through_bibtex(*articles).values()] == [
        (one.pmid, len(one.authors)) for one in articles
    ]
