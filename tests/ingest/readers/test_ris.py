import io
import re

import pytest
import rispy
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, Origin, Section
from majr_ingest.readers import ris
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.records import Rejection
from tests.support.saved import WAYS

FIRST = """TY  - JOUR
ID  - 7
TI  - Sjögren's syndrome
      and gout
AU  - de Wit, Rob A., Jr.
AU  - Heart Foundation,
T2  - Journal of Tests
J2  - J Tests
PY  - 2018
DA  - 2018/04/15/
VL  - 24
IS  - 4
SP  - 10
EP  - 19
AB  - AIMS: To ask.
RESULTS: It fell,
CI - 95%.
KW  - Administration, Oral
gout
SN  - 12345678 (ISSN)
LA  - English
M3  - Review
DO  - https://doi.org/10.1000/a%28b%29
C2  - PMC9
N1  - ASReview_relevant
N1  - Read twice
ER  -
"""
SECOND = "TY  - CHAP\nT1  - Asthma\nY1  - 2001//\nN2  - It wheezes.\nER  - \n"
CLEAN = f"{FIRST}\n{SECOND}"
ARTICLES = [
    Article(
        source_id="7",
        doi="10.1000/a(b)",
        pmcid="PMC9",
        title="Sjögren's syndrome and gout",
        abstract=(Section("To ask.", "AIMS"), Section("It fell, CI - 95%.", "RESULTS")),
        keywords=("Administration, Oral", "gout"),
        authors=(Author("de Wit", "Rob A.", "RA", "Jr"), Author("Heart Foundation", is_group=True)),
        journal="Journal of Tests",
        journal_abbreviation="J Tests",
        issns=("1234-5678",),
        volume="24",
        issue="4",
        pages="10-19",
        types=("Review",),
        languages=("eng",),
        date="2018-04-15",
        origin=Origin.RIS,
    ),
    Article(title="Asthma", abstract=(Section("It wheezes."),), date="2001", origin=Origin.RIS),
]
SAVED = {name: way(CLEAN) for name, way in WAYS.items()} | {
    "clean": CLEAN,
    "counters and links": f"Provider: A vendor\n\n1.\n{FIRST}Link to the full text: x\n\nRecord #2 of 2\n{SECOND}",
    "joined files": f"\ufeff{FIRST}\ufeff{SECOND}",
    "wide gaps": CLEAN.replace("  - ", "  -  "),
    "one space": FIRST + SECOND.replace("  -", " -"),
    "one tag retyped": CLEAN.replace("VL  -", "VL -"),
    "word processor": CLEAN.replace("AB  - ", "AB\xa0\xa0–\xa0"),
    "small letters": FIRST + SECOND.replace("TY", "ty").replace("T1", "t1").replace("ER", "er"),
    "type not first": CLEAN.replace("TY  - JOUR\nID  - 7", "ID  - 7\nTY  - JOUR"),
}


def one(lines):
    (article,) = ris.read(io.BytesIO(f"TY  - JOUR\nT1  - Gout\n{lines}\nER  - \n".encode()))
    return article


@pytest.mark.parametrize("way", SAVED)
def test_ris_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


def test_notes_come_with_their_article_and_its_place():
    assert list(ris.read_noted(io.BytesIO(CLEAN.encode()))) == [
        ris.Noted(ARTICLES[0], ("ASReview_relevant", "Read twice"), 1, 1),
        ris.Noted(ARTICLES[1], (), 2, 29),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        "DB  - PubMed\nAN  - 123\nID  - 9",
        "DP  - NLM\nAN  - 123",
        "DB  - Ovid MEDLINE(R) <2015>\nID  - 123",
        "ID  - 9\nL2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&PAGE=reference&D=med12&NEWS=N&AN=123",
        "DB  - Embase\nID  - 2001\nPM  - 123 [https://www.ncbi.nlm.nih.gov/pubmed/?term=123]",
        "DB  - Embase\nDB  - Medline\nC5  - 123",
        "DB  - Scopus\nC2  - 123",
        "AN  - CN-00000009\nC3  - PUBMED 123,EMBASE 9",
        "AN  - MEDLINE:123",
        "DB  - cmedm\nDP  - EBSCOhost\nAN  - 123",
        "DB  - ccm\nAN  - 9\nN1  - Journal Subset: Nursing. NLM UID: 8. PMID: NLM123.",
        "DB  - MEDLINE®\nAN  - 99999999; 123\nUR  - https://www.proquest.com/docview/99999999",
        "AN  - rayyan-9\nUR  - https://example.org/9 https://pubmed.ncbi.nlm.nih.gov/123/",
        "N1  - Publisher: Press\nPMID: 123",
    ],
)
def test_a_pmid_is_found_where_its_vendor_keeps_it(lines):
    assert one(lines).pmid == "123"


@pytest.mark.parametrize(
    "lines",
    [
        "AN  - 123\nID  - 123\nC2  - 123\nC5  - 123",
        "DB  - CINAHL Complete\nAN  - 123",
        "DB  - Embase\nMedline\nAN  - 123",
        "DB  - Medline\nID  - 123",
        "DB  - Ovid MEDLINE(R)\nAB  - Through a reference manager.\nID  - 123",
        "DB  - PubMed Central\nAN  - 123",
        "DB  - MEDLINE®\nAN  - 123\nUR  - https://www.proquest.com/docview/123",
        "AN  - WOS:000000123\nC3  - University 123",
        "L2  - http://ovidsp.ovid.com/ovidweb.cgi?T=JS&PAGE=reference&D=emed12&NEWS=N&AN=123",
        "N1  - Erratum in: J Tests. 2017. PMID: 123",
        "UR  - https://pubmed.ncbi.nlm.nih.gov/123/\nUR  - https://pubmed.ncbi.nlm.nih.gov/124/",
    ],
)
def test_no_other_number_is_taken_for_a_pmid(lines):
    assert one(lines).pmid == ""


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        ("L3  - 10.1000/x", "doi", "10.1000/x"),
        ("M3  - doi:10.1000/x", "doi", "10.1000/x"),
        ("UR  - http://dx.doi.org/10.1000/x", "doi", "10.1000/x"),
        ("DO  - 10.1000/x     LK  - a link", "doi", "10.1000/x"),
        ("UR  - https://www.cochranelibrary.com/central/doi/10.1002/central/CN-1/full", "doi", ""),
        ("PY  - 2022\nDA  - NOV 30", "date", "2022-11-30"),
        ("PY  - 2022\nDA  - Jan-Feb", "date", "2022-01"),
        ("Y1  - 2023/06//", "date", "2023-06"),
        ("Y1  - 2020\nDA  - 04/28", "date", "2020-04-28"),
        ("PY  - 2020\nDA  - 2024/05/01", "date", "2020"),
        ("JF  - Trials today\nJO  - Trials", "journal_abbreviation", "Trials"),
        ("SP  - 43‐58", "pages", "43-58"),
        ("C7  - e80092", "pages", "e80092"),
        ("IS  - eag, 7805975", "issue", ""),
        ("TI  - CO<inf>2</inf> in <i>Mus</i> at p<0.05", "title", "CO2 in Mus at p<0.05"),
        ("N2  - AIM: To ask., RESULTS: None.", "abstract", (Section("To ask.", "AIM"), Section("None.", "RESULTS"))),
        (
            "AB  - It hurts. [ABSTRACT FROM AUTHOR]\n"
            "AB  - Copyright of Gout is the property of Press. (Copyright applies to all Abstracts.)",
            "abstract_text",
            "It hurts.",
        ),
        ("A1  - Force, Thomas\nA2  - Editor, Ann", "authors", (Author("Force", "Thomas", "T"),)),
        ("AU  - Hill, Mary, III", "authors", (Author("Hill", "Mary", "M", "III"),)),
    ],
)
def test_vendors_habits_are_understood(lines, field, value):
    assert getattr(one(lines), field) == value


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"TY  - JOUR\nTI  - Caf\xc3\xa9 \xff\nER  - \n", "damaged character"),
        (b"TY  - JOUR\nTI  - Half a ti\n", "has no end"),
        (b"TY  - JOUR\nPY  - 2001\nER  - \n", "no title"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_a_bad_record_costs_no_other(read_saved, bad, cause):
    first, fault, last = read_saved(FIRST.encode() + bad + SECOND.encode())
    assert ([first, last], fault.record) == (ARTICLES, 2)
    assert cause in fault.cause


def test_a_file_cut_anywhere_in_a_record_says_so():
    for length in range(len("TY  -"), SECOND.index("ER  -") + len("ER  -")):
        first, fault = ris.read(io.BytesIO((FIRST + SECOND[:length]).encode()))
        assert (first, fault.record, "ends inside" in fault.cause) == (ARTICLES[0], 2, True)


@given(st.lists(st.sampled_from([*CLEAN.splitlines(), "AU  - ,", "DA  - 99/99/99", "-", "KW  -"]), max_size=12))
def test_lines_in_any_order_give_articles_or_rejections(lines):
    items = list(ris.read_noted(io.BytesIO("\n".join(lines).encode())))
    assert [item.record for item in items if isinstance(item, ris.Noted | Rejection)] == [*range(1, len(items) + 1)]


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "count", "pmids", "first_pmid"),
    [
        ("cochrane", 3, 3, "21314913"),
        ("embase", 10, 10, "38773066"),
        ("endnote", 10, 0, ""),
        ("medline_84", 84, 84, "39012781"),
        ("ovid_medline", 20, 20, "29722608"),
        ("psychInfo_ovid", 10, 0, ""),
        ("scopus", 10, 7, "38580657"),
        ("zotero", 10, 0, ""),
    ],
)
def test_real_exports_agree_with_rispy(public_data, name, count, pmids, first_pmid):
    path = public_data / f"formats/ris/{name}.ris"
    articles = list(read_file(path))
    assert (len(articles), sum(bool(one.pmid) for one in articles), articles[0].pmid) == (count, pmids, first_pmid)
    for ours, theirs in zip(articles, rispy.load(path, encoding="utf-8-sig"), strict=True):
        assert _letters(ours.title) == _letters(theirs.get("title") or theirs["primary_title"])
        assert str(ours.year) == (theirs.get("year") or theirs["publication_year"])[:4]
        assert ours.doi == theirs.get("doi", "").removeprefix("https://dx.doi.org/")
        abstract = "".join(section.label + section.text for section in ours.abstract)
        written = theirs.get("abstract") or theirs.get("notes_abstract", "")
        before_notice = re.split(r"(?:Crown )?Copyright|©|\(PsycI", written)[0]
        assert "".join(_letters(abstract)).startswith("".join(_letters(before_notice)))
        assert _letters(abstract) == _letters(before_notice) or "Abstract (Spanish)" in abstract


def _letters(text):
    return [letter for letter in text if letter.isalnum()]


@pytest.mark.parametrize(
    "other",
    ["@article{a,\n title={Lost}\n}\n", "%0 Book\n%T Lost\n", "PT J\nTI Lost\nER\n", "PMID- 5\nTI  - Lost\n"],
)
def test_records_of_another_format_that_were_joined_to_ris_are_reported(other):
    record = "TY  - JOUR\nTI  - Kept\nER  - \n"
    first, between, second, after = ris.read(io.BytesIO((record + other + record + other).encode()))
    assert (first.title, second.title, between.line) == ("Kept", "Kept", 4)
    assert all("another format than RIS" in one.cause for one in (between, after))
