import pytest

from majr_catalog.record.article import Article, Origin
from tests.support.saved import WAYS

PMIDS = ["29906016", "7654321", "12345"]
CLEAN = "".join(f"{pmid}\n" for pmid in PMIDS)
SAVED = {name: way(CLEAN) for name, way in WAYS.items()} | {
    "clean": CLEAN,
    "header": f'"PMID"\n{CLEAN}',
    "title above": f"My search of 2024\n\n{CLEAN}",
    "commas": ", ".join(PMIDS),
    "spaces": " ".join(PMIDS),
    "query": " OR ".join(f"{pmid}[pmid]" for pmid in PMIDS),
    "labelled": "".join(f"PMID: {pmid}\n" for pmid in PMIDS),
    "links": "".join(f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/\n" for pmid in PMIDS),
    "spreadsheet": '29906016.0,\n"7,654,321",\n012345,\n',
}


@pytest.mark.parametrize("way", SAVED)
def test_a_list_gives_the_same_pmids_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == [Article(pmid=pmid, origin=Origin.PMID_LIST) for pmid in PMIDS]


@pytest.mark.parametrize("bad", ["PMC7654321", "2.99E+07", "7654321,1", "2029880245", "1. 7654321"])
def test_what_is_not_a_pmid_is_named(read_saved, bad):
    first, fault, last = read_saved(f"29906016\n{bad}\n12345\n")
    assert (first.pmid, fault.line, last.pmid) == ("29906016", 2, "12345")
    assert f"{bad!r} is not a PMID" in fault.cause


@pytest.mark.parametrize(
    "text", ["year\n2001\n2002\n", "Record ID\n1\n2\n", "1,2,3\n4,5,6\n", "Dear all,\nsee\n12\nthanks\n"]
)
def test_other_numbers_are_not_taken_for_pmids(read_saved, text):
    (rejection,) = read_saved(text)
    assert "format is unknown" in rejection.cause


@pytest.mark.parametrize(
    "text",
    [
        "10.5555/a(1)2;b\n10.5555/C.3\n",
        "My DOIs\nhttps://doi.org/10.5555/a(1)2;b\nDOI: 10.5555/C.3.\n",
        "http://dx.doi.org/10.5555%2Fa%281%292%3Bb, doi:10.5555/C.3",
        '"10.5555/a(1)2;b" OR "10.5555/C.3"',
        "10.5555/a(1)2;b;10.5555/C.3",
        "DOI\n10.5555/a(1)2;b\n10.5555/C.3\n",
    ],
)
def test_a_list_of_dois_gives_an_article_for_each(read_saved, text):
    assert [one.doi for one in read_saved(text)] == ["10.5555/a(1)2;b", "10.5555/C.3"]


def test_a_list_may_mix_dois_and_pmids_and_names_a_line_that_is_neither(read_saved):
    first, second, bad, last = read_saved("10.5555/a\n31000001\n10.5555/b and more\n10.5555/c\n")
    assert (first.doi, second.pmid, last.doi) == ("10.5555/a", "31000001", "10.5555/c")
    assert (bad.line, "is not a PMID or a DOI" in bad.cause) == (3, True)
