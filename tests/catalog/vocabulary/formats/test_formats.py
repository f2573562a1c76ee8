import gzip
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from majr_catalog.errors import InputError
from majr_catalog.vocabulary.formats import FORMATS, format_of
from tests.support import lexicons as make

NAMES = make.names_dmp((7, "Vibrio fischeri", "scientific name"))
NODES = make.nodes_dmp((7, 6, "species", 0))
SAMPLES = {
    "MeSH descriptors": make.mesh(make.descriptor("D000001", "Lead", ["D01"])),
    "MeSH supplementary concepts": make.mesh(make.supplement("C000001", "lead salt", ["*D000001"])),
    "MeSH qualifiers": make.mesh(make.qualifier("Q000001", "therapy", "TH", ["Y11"])),
    "NCBI Taxonomy nodes": NODES,
    "NCBI Taxonomy names": NAMES,
    "NCBI Gene": make.gene_info(make.gene(9606, 1, "A1BG")),
    "HGNC": "hgnc_id\tsymbol\tname\tentrez_id\nHGNC:5\tA1BG\ta glycoprotein\t1\n",
    "UniProt": "Entry\tProtein names\nP12345\tSome kinase (EC 2.7.1.1)\n",
    "OBO": 'format-version: 1.2\n\n[Term]\nid: CHEBI:1\nname: ion\nsynonym: "ions" EXACT []\n',
    "table of terms": "Term;Kind\nmagic spot;compound\n",
    "stop list": "stop\nlead\n",
}
SAVED_AS = {
    "plain": str.encode,
    "gzipped": lambda text: gzip.compress(text.encode()),
    "on Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
}


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-16"])
def test_accents_in_a_table_of_terms_survive_its_encoding(lexicon, encoding):
    terms = "term,kind\nMénière,disease\n"
    assert [one.name for one in lexicon(terms.encode(encoding)).concepts.values()] == ["Ménière"]


@pytest.mark.parametrize("encode", SAVED_AS.values(), ids=SAVED_AS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_is_known_by_its_content(saved, lexicon, name, encode):
    assert format_of(saved("data.txt", encode(SAMPLES[name])), "data.txt").name == name
    assert lexicon(encode(SAMPLES[name])) == lexicon(SAMPLES[name])
    assert lexicon(SAMPLES[name]).records == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "format is unknown"),
        ("lead\nzinc\n", "a stop list needs `stop` as its first line"),
        ("<!DOCTYPE html>\n<html>No such year</html>", "web page"),
        ('<?xml version="1.0"?>\n<html><body>term,id</body></html>', "web page"),
        (gzip.compress(SAMPLES["NCBI Gene"].encode())[:-9], "cut short"),
        ("term,kind\nMénière,disease\n".encode() + b"\xff,disease\n", "text"),
        (make.gene_info(), "no records"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_an_unusable_file_is_refused_by_name_with_its_cause(lexicon, content, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        lexicon(content)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(lexicon, sample, data):
    start = data.draw(st.integers(0, len(sample)))
    end = data.draw(st.integers(start, len(sample)))
    try:
        read = lexicon(sample[:start] + data.draw(st.text('\t\n\r|"<>&():[]\\-1a²\0', max_size=4)) + sample[end:])
    except InputError as error:
        message = str(error)
    else:
        message = "file: " if read.records else "an empty lexicon"
    assert message.startswith("file: ")


def test_a_file_with_too_many_terms_is_refused_before_its_end(monkeypatch):
    monkeypatch.setattr("majr_catalog.vocabulary.lexicon.MAX_TERMS", 10)
    stream = io.BytesIO(make.gene_info(*(make.gene(9606, n, f"G{n}") for n in range(5000))).encode() + b"\xff")
    with pytest.raises(InputError, match="more than 10 terms"):
        next(one for one in FORMATS if one.name == "NCBI Gene").read(stream)
