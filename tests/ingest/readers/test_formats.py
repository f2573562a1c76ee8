"""Knowing a format by its content, and saying why a file has none."""

import bz2
import json
import unicodedata

import pytest

from majr_catalog.record.article import Article, Origin
from tests.support.records import pubmed_xml, record
from tests.support.saved import WAYS, zipped

TEXTS = {
    Origin.RIS: "TY  - JOUR\nTI  - Café\nER  - \n",
    Origin.PUBMED_FORMAT: "PMID- 1\nTI  - Café\n",
    Origin.PUBMED_XML: pubmed_xml(record(1, "Café")),
    Origin.BIBTEX: "@article{key,\n title = {Café}\n}\n",
    Origin.TABLE: "title,year\nCafé,2001\n",
    Origin.JSON_LINES: '{"title": "Café"}\n',
    Origin.PUBTATOR: "1|t|Café\n",
    Origin.ENDNOTE_XML: "<xml><records><record><titles><title>Café</title></titles></record></records></xml>",
    Origin.JATS: "<article>\n<front><article-meta><title-group><article-title>Café</article-title></title-group>\n"
    "</article-meta></front></article>\n",
    Origin.BIOC: '{"passages": [{"infons": {"type": "title"}, "text": "Café"}]}',
}


@pytest.mark.parametrize("origin", TEXTS)
def test_every_format_reads_the_same_in_each_encoding(read_saved, origin):
    text = TEXTS[origin].replace("Café", "Søby’s café – 5 µg")
    (article,) = read_saved(text)
    assert (article.origin, article.title) == (origin, "Søby’s café – 5 µg")
    for encoding in ("utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac_roman"):
        assert read_saved(text.encode(encoding)) == [article], encoding
        assert read_saved(zipped({"member": text.encode(encoding)})) == [article], encoding
    (rejection,) = read_saved(text.encode("utf-32"))
    assert "UTF-32" in rejection.cause


def test_an_encoding_that_is_a_guess_is_said(read_saved, caplog):
    read_saved("title,year\nMüller’s gout,2001\n".encode("utf-16"))
    assert not caplog.text
    (article,) = read_saved("title,year\nCrohn’s disease,2001\n".encode("cp1252"))
    assert article.title == "Crohn’s disease"
    assert "read as Windows-1252, which gives 'Crohn’s'" in caplog.text


@pytest.mark.parametrize("origin", TEXTS)
def test_every_format_is_known_however_it_was_saved(read_saved, origin):
    for way, saved in WAYS.items():
        (article,) = read_saved(saved(TEXTS[origin]))
        # PubTator keeps its spaces, since offsets count them.
        assert (article.origin, unicodedata.normalize("NFC", article.title.rstrip())) == (origin, "Café"), way


@pytest.mark.parametrize("origin", TEXTS)
def test_a_record_quoted_in_a_cell_does_not_change_the_format(read_saved, origin):
    cell = "\n" + TEXTS[origin].replace('"', '""')
    assert [one.origin for one in read_saved(f'title,year,notes\nGout,2001,"{cell}"\n')] == [Origin.TABLE]
    assert [one.origin for one in read_saved(json.dumps({"title": "Gout", "notes": cell}))] == [Origin.JSON_LINES]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (bz2.compress(b"title\nGout\n"), "only gzip and zip"),
        (b'[\n{"title": "Gout"},\n{"title": "Croup"}\n]', "one object a line"),
        (b"a.ris".ljust(257, b"\0") + b"ustar\0", "make a zip"),
        (bytes(range(256)) * 4, "format is unknown"),
    ],
)
def test_what_cannot_be_read_says_why(read_saved, content, cause):
    (rejection,) = read_saved(content)
    assert cause in rejection.cause


# Several have a line that would pass for a table's header, or for a PMID.
UNREAD = {
    "RefWorks": "RT Journal Article\nSR Electronic(1)\nT1 Gout\n",
    "Ovid's text": "<1>\nUnique Identifier\n  12345678\nTitle\n  Gout\nAbstract\n  It hurts\n",
    "Embase's plain text": "RECORD 1\nTITLE\n  Gout\nAUTHOR NAMES\n  Smith J.\n",
    "Cochrane": "Record #1 of 2\nID: CN-1\nAU: Smith J\nTI: Gout\n",
    "Scopus": "Scopus\nEXPORT DATE: 1 May 2024\n\nSmith J.\nGout\n",
    "in the format named PubMed": "1. J Test. 2020;1:1-2.\n\nGout.\n\nSmith J.\n\nPMID: 12345678\n",
    "a web page": "<!DOCTYPE html>\n<html><body>\nAbstract\nSign in to read it\n</body></html>\n",
    "a JSON array": '[\n  {\n    "title": "Gout",\n    "DOI": "10.1000/a"\n  }\n]\n',
    "jq -c": '[{"title": "Gout"}, {"title": "Croup"}]',
}


@pytest.mark.parametrize("advice", UNREAD)
def test_an_export_with_no_reader_is_named_and_never_taken_for_a_table(read_saved, advice):
    for way, saved in WAYS.items():
        (rejection,) = read_saved(saved(UNREAD[advice]))
        assert advice in rejection.cause, way


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("TY  - JOUR\nAB  - It hurts.\nER  - \n", "1 record has no title: the one that starts with 'It hurts.'"),
        ("PMID- 1\nTI  - Gout\n\nPMID- 2\n\nPMID- 3\n", "2 records have no title. The first is the one with PMID 2"),
        ("@article{a, title = {<i></i>}, doi = {10.5555/a}}", "1 record has no title: the one with DOI 10.5555/a"),
        ("id,title,abstract\nx7,,It hurts.\n", "1 record has no title: the one with the id x7"),
        (pubmed_xml(record(4, "")), "1 record has no title: the one with PMID 4"),
        ("10.5555/a\n10.5555/b\n", "it gives 2 DOIs and no title"),
    ],
)
def test_a_record_with_no_title_is_kept_and_said(read_saved, caplog, text, warning):
    assert all(isinstance(one, Article) for one in read_saved(text))
    assert warning in caplog.text
