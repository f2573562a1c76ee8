"""Web of Science's plain text, EndNote's tagged format and ERIC's .nbib, and the ends and seams of tagged files."""

from dataclasses import replace

import pytest

from majr_catalog.lines import CUT_SHORT
from majr_catalog.record.article import Article, Author, Origin, Section
from tests.support.saved import WAYS

WEB_OF_SCIENCE = """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Tamm, R
   Søby, J
AF Tamm, Riva
   Søby, Joss
TI Nettle tea for gout
   in beekeepers
SO Herbal Trials
LA English
DT Article
DE gout; nettle
   tea
AB Tea helped (p<0.05). (C) 2021 Tern Ltd. All rights
   reserved.
CR Osk T, 2001, GOUT, V1, P1, DOI 10.5555/cited
SN 1234-5678
PD MAR
PY 2021
VL 7
IS 2
BP 10
EP 19
DI 10.5555/ht.7
UT WOS:000990000000001
PM 99000001
ER

EF
"""
ENDNOTE = """%0 Journal Article
%A Tamm, Riva
%A Søby, Joss
%T Nettle tea for gout in beekeepers
%J Herbal Trials
%D 2021
%8 March
%V 7
%N 2
%P 10-19
%@ 1234-5678
%X Tea helped
(p<0.05).
%K gout
nettle tea
%G English
%9 Article
%R https://doi.org/10.5555/ht.7
%M 99000001
%~ PubMed
"""
ERIC = """OWN - ERIC
TI  - Nettle tea for gout in beekeepers
AU  - Tamm, Riva
AU  - Søby, Joss
OT  - gout
OT  - nettle tea
JT  - Herbal Trials
SO  - v7 n2 p10-19 Mar 2021
AID - http://dx.doi.org/10.5555/ht.7
OID - EJ9900001
VI  - 7
IP  - 2
PG  - 10-19
DP  - Mar 2021
LID - http://eric.ed.gov/?id=EJ9900001
AB  - Tea helped (p<0.05).
ISSN - ISSN-1234-5678
LA  - English
PT  - Article
"""
ARTICLE = Article(
    pmid="99000001",
    doi="10.5555/ht.7",
    title="Nettle tea for gout in beekeepers",
    abstract=(Section("Tea helped (p<0.05)."),),
    keywords=("gout", "nettle tea"),
    authors=(Author("Tamm", "Riva", "R"), Author("Søby", "Joss", "J")),
    journal="Herbal Trials",
    issns=("1234-5678",),
    volume="7",
    issue="2",
    pages="10-19",
    types=("Article",),
    languages=("eng",),
    date="2021-03",
)
FILES = {
    "Web of Science": (WEB_OF_SCIENCE, replace(ARTICLE, source_id="WOS:000990000000001", origin=Origin.WEB_OF_SCIENCE)),
    "EndNote": (ENDNOTE, replace(ARTICLE, source_id="99000001", origin=Origin.ENDNOTE_TAGGED)),
    "ERIC": (ERIC, replace(ARTICLE, pmid="", source_id="EJ9900001", origin=Origin.ERIC)),
}
SHORT = {
    "RIS": "TY  - JOUR\nTI  - {}\nER  - \n",
    "RIS with counters": "1.\nTY  - JOUR\nTI  - {}\nER  - \n",
    "PubMed": "PMID- 1\nTI  - {}\nAB  - It hurts.\n",
    "BibTeX": "@article{{key,\n title = {{{}}}\n}}\n",
    "Web of Science": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nTI {}\nER\n",
    "EndNote": "%0 Journal Article\n%T {}\n",
    "ERIC": "OWN - ERIC\nTI  - {}\n",
}
ENDING_IN_ABSTRACTS = {
    "PubMed": "PMID- {0}\nTI  - Gout\nAB  - It hurts at night. It hurts by day.\n",
    "EndNote": "%0 Journal Article\n%T Gout {0}\n%X It hurts at night. It hurts by day.\n",
    "ERIC": "OWN - ERIC\nTI  - Gout {0}\nAB  - It hurts at night. It hurts by day.\n",
    "PubTator": "{0}|t|Gout\n{0}|a|It hurts at night. It hurts by day.\n",
}


@pytest.mark.parametrize("name", FILES)
def test_every_field_is_read_however_the_file_was_saved(read_saved, caplog, name):
    text, article = FILES[name]
    assert read_saved(text * 2) == [article, article]
    for way, saved in WAYS.items():
        assert read_saved(saved(text)) == [article], way
    assert not caplog.text


@pytest.mark.parametrize("seam", ["", "\ufeff"], ids=["bare", "byte-order mark"])
@pytest.mark.parametrize("name", SHORT)
def test_files_that_were_joined_with_no_line_end_between_keep_every_record(read_saved, name, seam):
    joined = SHORT[name].format("Gout").rstrip() + seam + SHORT[name].format("Croup")
    assert [one.title for one in read_saved(joined)] == ["Gout", "Croup"]


def test_a_cut_record_does_not_take_the_next_files_first_with_it(read_saved):
    cut, whole = read_saved("TY  - JOUR\nTI  - Go" + SHORT["RIS"].format("Croup"))
    assert ("it has no end" in cut.cause, whole.title) == (True, "Croup")


def test_web_of_science_tells_a_record_with_no_end(read_saved):
    first, second, third = read_saved("PT J\nTI Gout\nPT J\nTI Croup\nER\nPT J\nTI Ast")
    assert ("it has no end" in first.cause, second.title) == (True, "Croup")
    assert (third.cause, third.record, third.line) == (CUT_SHORT, 3, 6)


def test_an_endnote_record_may_have_its_title_before_its_type(read_saved):
    found = read_saved("%T Gout\n%0 Book\n%D 2001\n\n%T Croup\n%0 Book\n%D 2002\n")
    assert [(one.title, one.date) for one in found] == [("Gout", "2001"), ("Croup", "2002")]


def test_a_pubmed_record_after_erics_is_not_read_without_its_pmid(read_saved):
    article, rejection = read_saved(f"{ERIC}\nPMID- 5\nOWN - NLM\nTI  - Croup\n")
    assert (article, "not one of ERIC's" in rejection.cause) == (FILES["ERIC"][1], True)


@pytest.mark.parametrize("name", ENDING_IN_ABSTRACTS)
def test_a_file_that_ends_inside_its_last_abstract_gets_a_warning(read_saved, caplog, name):
    text = ENDING_IN_ABSTRACTS[name].format(1) + ENDING_IN_ABSTRACTS[name].format(2)
    for whole in (text, text.rstrip(), text.replace("day.", "day")):
        assert len(read_saved(whole)) == 2
    assert not caplog.text
    assert read_saved(text[:-6])[1].abstract_text == "It hurts at night. It hurts by"
    assert "seems to end inside its last abstract" in caplog.text


@pytest.mark.parametrize("end", ["It hurts.", "It hurts at\n"])
def test_a_cut_at_a_sentence_or_a_line_is_told_by_the_record_before(read_saved, caplog, end):
    read_saved(f"PMID- 1\nTI  - Gout\nAB  - It hurts.\nLA  - eng\n\nPMID- 2\nTI  - Croup\nAB  - {end}")
    assert "(line 8): the file seems to end inside its last abstract" in caplog.text


def test_a_line_that_is_no_field_is_not_taken_for_more_of_the_last_one(read_saved):
    (rejection,) = read_saved(ERIC.replace("AB  - ", "Abstract: "))
    assert (rejection.line, "is neither a field" in rejection.cause) == (16, True)


@pytest.mark.parametrize("name", ["PubMed", "ERIC"])
def test_a_word_processors_dashes_and_spaces_still_mark_a_field(read_saved, name):
    text = SHORT[name].format("Gout")
    assert read_saved(text.replace("TI  - ", "TI\xa0\xa0–\xa0")) == read_saved(text)
