"""BioC, as XML and as JSON."""

import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Author, Origin, Section
from majr_ingest.readers.bioc import from_json as bioc_json
from majr_ingest.readers.formats import read_file
from tests.support.saved import WAYS


def passage(kind, text, section="", **infons):
    return {"infons": {"type": kind, "section_type": section, **infons}, "offset": 0, "text": text}


def as_json(documents, source="PubTator", **options):
    return json.dumps({"source": source, "documents": documents}, ensure_ascii=False, **{"indent": 1} | options) + "\n"


def as_xml(documents, source="PubTator"):
    def written(one):
        infons = "".join(f'<infon key="{key}">{value}</infon>' for key, value in one["infons"].items())
        annotation = '<annotation><infon key="type">Gene</infon><text>x</text></annotation>'
        return f"<passage>{infons}<offset>0</offset><text>{escape(one['text'])}</text>{annotation}</passage>\n"

    body = (f"<document><id>{one['id']}</id>{''.join(map(written, one['passages']))}</document>" for one in documents)
    return f'<!DOCTYPE collection SYSTEM "BioC.dtd">\n<collection><source>{source}</source>{"".join(body)}</collection>'


DOCUMENTS = [
    {"id": "123", "passages": [passage("title", 'Sjögren {and} "passages":'), passage("abstract", "It hurts.")]},
    {"id": "456", "passages": [passage("title", "Asthma", journal="J Test; 2018 Apr. doi:10.1000/x", year="2018")]},
]
ARTICLES = [
    Article(
        pmid="123",
        source_id="123",
        title='Sjögren {and} "passages":',
        abstract=(Section("It hurts."),),
        origin=Origin.BIOC,
    ),
    Article(
        pmid="456", source_id="456", doi="10.1000/x", title="Asthma", journal="J Test", date="2018", origin=Origin.BIOC
    ),
]
LINES = [json.dumps({"_id": f"{one['id']}|None"} | one) + "\n" for one in DOCUMENTS]
SAVED = {
    f"{write.__name__}, {name}": way(write(DOCUMENTS)) for name, way in WAYS.items() for write in (as_xml, as_json)
} | {
    "sorted keys": as_json(DOCUMENTS, sort_keys=True),
    "list of collections": f"[{as_json(DOCUMENTS[:1])},{as_json(DOCUMENTS[1:])}]",
    "PubTator 3": json.dumps({"PubTator3": DOCUMENTS}),
    "one a line": "".join(LINES),
}


@pytest.mark.parametrize("way", SAVED)
def test_bioc_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


@pytest.mark.parametrize("write", [as_xml, as_json])
def test_full_text_goes_to_the_body_without_its_references(read_saved, write):
    front = {"article-id_pmid": "123", "name_0": "surname:Hill;given-names:Mary", "fpage": "10", "lpage": "19"}
    passages = [
        passage("front", "Gout", "TITLE", **front),
        passage("abstract_title_1", "Aims:", "ABSTRACT"),
        passage("abstract", "To ask.", "ABSTRACT"),
        passage("title_1", "Methods", "METHODS"),
        passage("paragraph", "We asked.", "METHODS"),
        passage("paragraph", "Twice.", "METHODS"),
        passage("fig_caption", "A toe.", "FIG"),
        passage("title", "References", "REF"),
        passage("ref", "Another study", "REF", **{"pub-id_pmid": "9"}),
    ]
    assert read_saved(write([{"id": "77", "passages": passages}], "PMC")) == [
        Article(
            pmid="123",
            pmcid="PMC77",
            source_id="77",
            title="Gout",
            abstract=(Section("To ask.", "Aims"),),
            body=(Section("We asked. Twice.", "Methods"), Section("A toe.")),
            authors=(Author("Hill", "Mary", "M"),),
            pages="10-19",
            origin=Origin.BIOC,
        )
    ]


def test_the_ids_of_another_source_are_not_pmids(read_saved, caplog):
    assert [(one.pmid, one.source_id) for one in read_saved(as_xml(DOCUMENTS, "Mine"))] == [("", "123"), ("", "456")]
    assert "ids such as 123 are not taken for PMIDs" in caplog.text


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"id": "5", "passages": [{"text": "Caf\xc3\xa9 \xff"}]}', "damaged character"),
        (b'{"id": "5", "passages": [{"text": "Never closed', "do not pair up"),
        (b'{"id": "5", "passages": [{"text": 5}]}', "not a BioC document"),
        (b'{"passages": []}', "no text"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_a_bad_document_costs_no_other(read_saved, bad, cause):
    first, fault, last = read_saved(LINES[0].encode() + bad + b"\n" + LINES[1].encode())
    assert ([first, last], fault.record, fault.line) == (ARTICLES, 2, 2)
    assert cause in fault.cause


@pytest.mark.parametrize(("end", "cause"), [("Asthma", "ends inside"), ('"456"', "cut short")])
def test_json_that_was_cut_says_so(read_saved, end, cause):
    first, fault = read_saved(as_json(DOCUMENTS).partition(end)[0])
    assert (first, cause in fault.cause) == (ARTICLES[0], True)


@settings(max_examples=30)
@given(st.lists(st.text('a{}[]"\\:é', min_size=1, max_size=8), min_size=1, max_size=3), st.integers(1, 40))
def test_documents_are_cut_apart_wherever_a_block_ends(titles, block):
    content = as_json([{"id": "a", "passages": [passage("title", title)]} for title in titles], indent=None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bioc_json, "_BLOCK", block)
        assert [one.title for one in bioc_json.read(io.BytesIO(content.encode()))] == titles


@pytest.mark.public_data
def test_a_real_file_from_pubtator(public_data):
    (article,) = read_file(public_data / "formats/bioc/12461077.BioC.XML")
    assert (article.pmid, article.body) == ("12461077", ())
    assert article.title.startswith("ICSBP is essential for the development")
    # The file's own offset of the abstract.
    assert article.text.index("Interferon (IFN) consensus") == 152
