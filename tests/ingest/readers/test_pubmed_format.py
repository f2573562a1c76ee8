import io
import textwrap

import pytest
from Bio import Medline
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, NlmHeading, NlmQualifier, Section, Substance
from majr_ingest.readers import pubmed_format
from majr_ingest.readers.dates import iso_date
from majr_ingest.readers.formats import read_file

FIRST = """PMID- 11
OWN - NLM
LR  - 20200102
DP  - 2019 Spring
TI  - A title that runs on to a second
      AB  - line.
LID - 10.1000/abc [doi]
AB  - AIM: To test. RESULTS: It works.
FAU - van Alpha, Anna B
AU  - van Alpha AB
AD  - Place One.
CN  - The Test Group
RN  - 0 (Anti-Asthmatic Agents)
MH  - Asthma/*drug therapy/prevention &
      control
MH  - *Quality of Life
SO  - J Test. 2019.
"""
SECOND = "PMID- 12\nOWN - NLM\nTI  - Zwölf.\nSO  - J Test. 2019.\n"
CLEAN = f"{FIRST}\n{SECOND}"


def read(content):
    return list(pubmed_format.read(io.BytesIO(content if isinstance(content, bytes) else content.encode())))


def test_fields_and_their_continuations():
    article = read(CLEAN)[0]
    assert article.title == "A title that runs on to a second AB - line."
    assert article.abstract == (Section("To test.", "AIM"), Section("It works.", "RESULTS"))
    assert (article.doi, article.date, article.revised) == ("10.1000/abc", "2019-04", "2020-01-02")
    assert article.authors == (
        Author("van Alpha", "Anna B", "AB", affiliations=("Place One.",)),
        Author("The Test Group", is_group=True),
    )
    assert article.nlm_headings == (
        NlmHeading("Asthma", qualifiers=(NlmQualifier("drug therapy", True), NlmQualifier("prevention & control"))),
        NlmHeading("Quality of Life", starred=True),
    )
    assert article.substances == (Substance("Anti-Asthmatic Agents", "0"),)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", "  \n"),
        f"\ufeff{FIRST}\ufeff{SECOND}",
        f"My search, saved on Monday\n\n{CLEAN}",
        CLEAN.rstrip(),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, saved):
    (tmp_path / "named.ris").write_bytes(saved.encode())
    assert list(read_file(tmp_path / "named.ris")) == read(CLEAN)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b"PMID- 5\nTI  - Caf\xc3\xa9 \xff\n", "damaged character"),
        (b"PMID- 5\nTI  - One\nstray line\n", "stray line"),
        (b"PMID- five\nTI  - One\n", "not a number"),
        (b"OWN - NLM\nTI  - It lost its first line\n", "no PMID"),
    ],
)
def test_a_bad_record_costs_no_other(bad, cause):
    first, fault, last = read(FIRST.encode() + b"\n" + bad + b"\n" + SECOND.encode())
    assert [first, last] == read(CLEAN)
    assert fault.record == 2
    assert cause in fault.cause


@pytest.mark.parametrize("end", ["Zwö", "Zwölf.\n"])
def test_a_file_cut_inside_a_record_says_so(end):
    first, fault = read(CLEAN[: CLEAN.index(end) + len(end)])
    assert first.pmid == "11"
    assert "ends inside" in fault.cause


@pytest.mark.parametrize("lines", range(2, 6))
def test_a_single_record_cut_at_a_line_end_says_so(lines):
    whole = ["PMID- 5", "OWN - NLM", "LR  - 20200101", "TI  - Gout.", "AB  - It hurts.", "SO  - J Test. 2020.", ""]
    assert [one.title for one in read("\n".join(whole))] == ["Gout."]
    assert ["ends inside" in one.cause for one in read("\n".join([*whole[:lines], ""]))] == [True]


@given(st.lists(st.sampled_from(["PMID-", "TI", "-", "MH", "word", "é", "a/b"]), min_size=1, max_size=60))
def test_a_wrapped_title_comes_back_whatever_its_words(words):
    title = " ".join(words)
    lines = textwrap.fill(title, 30, initial_indent="TI  - ", subsequent_indent=" " * 6, break_on_hyphens=False)
    assert [article.title for article in read(f"PMID- 1\n{lines}\n")] == [title]


@given(st.lists(st.sampled_from([*CLEAN.splitlines(), "AU  - ", "AD  - x", "MH  - /", "IS  - ", "-", ""]), max_size=12))
def test_lines_in_any_order_give_articles_or_rejections(lines):
    items = read("\n".join(lines))
    assert {item.pmid for item in items if isinstance(item, Article)} <= {"11", "12"}


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2015", "2015"),
        ("2015 Oct 1", "2015-10-01"),
        ("2015 OCTOBER 1", "2015-10-01"),
        ("1998 Dec-1999 Jan", "1998-12"),
        ("2000 Nov 15-30", "2000-11-15"),
        ("1975-1976", "1975"),
        ("2019 Fall", "2019-10"),
        ("Winter 2019", "2019-01"),
        ("20151001", "2015-10-01"),
        ("2015/10/02 06:00", "2015-10-02"),
        ("3 March 2001", "2001-03-03"),
        ("2021 Feb 30", "2021-02"),
        ("01/02/2024", "2024"),
        ("soon", ""),
    ],
)
def test_dates(text, date):
    assert iso_date(text) == date


@pytest.mark.public_data
@pytest.mark.parametrize(("name", "count"), [("pubmed-heartattac-set.nbib", 5), ("pubmed_format_named.ris", 50)])
def test_real_exports_agree_with_biopython(public_data, name, count):
    path = public_data / "formats/nbib" / name
    with path.open(encoding="utf-8-sig") as file:
        theirs = [
            (one["PMID"], one["TI"].split(), int(one["DP"][:4]), one.get("AU", []), len(one.get("MH", [])))
            for one in Medline.parse(file)
        ]
    ours = [
        (one.pmid, one.title.split(), one.year, [a.cited for a in one.authors if not a.is_group], len(one.nlm_headings))
        for one in read_file(path)
    ]
    assert ours == theirs
    assert len(ours) == count
