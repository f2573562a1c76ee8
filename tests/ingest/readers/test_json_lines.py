import pytest

from majr_catalog.record.article import Article, Author, Origin, Section
from tests.support.saved import WAYS

FIRST = (
    '{"id": 7, "pmid": 123, "title": "Sjögren", "abstract": "It hurts.", "year": 2018, "keywords": ["gout", "urate"],'
    ' "authors": [{"family": "Hill", "given": "Mary"}, {"name": "de Wit R"}], "note": "x|t|y"}\n'
)
SECOND = '{"title": "Asthma", "abstract": ["It wheezes at night in children.", "It stops."], "pmid": null}\n'
CLEAN = FIRST + SECOND
ARTICLES = [
    Article(
        source_id="7",
        pmid="123",
        title="Sjögren",
        abstract=(Section("It hurts."),),
        keywords=("gout", "urate"),
        authors=(Author("Hill", "Mary", "M"), Author("de Wit", initials="R")),
        date="2018",
        origin=Origin.JSON_LINES,
    ),
    Article(
        title="Asthma", abstract=(Section("It wheezes at night in children. It stops."),), origin=Origin.JSON_LINES
    ),
]
SAVED = {name: way(CLEAN) for name, way in WAYS.items()} | {
    "clean": CLEAN,
    "joined files": f"\ufeff{FIRST}\ufeff{SECOND}",
    "capitals": CLEAN.replace('"title"', '"Title"').replace('"pmid"', '"PubMed ID"'),
    "pandas": CLEAN.replace("123", "123.0").replace("2018", "2018.0").replace("null", "NaN").replace("ö", r"\u00f6"),
}


@pytest.mark.parametrize("way", SAVED)
def test_json_lines_give_the_same_articles_however_they_were_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        pytest.param(b'{"title": "Caf\xc3\xa9 \xff"}', "damaged character", id="damaged"),
        pytest.param(b'{"title": "Never closed}', "not valid JSON", id="open string"),
        pytest.param(rb'{"title": "Half a pair \ud800"}', "not valid JSON", id="surrogate"),
        pytest.param(b"[" * 100_000, "not valid JSON", id="deep"),
        pytest.param(b'["Gout"]', "not a JSON object", id="list"),
        pytest.param(b'{"name": "Gout"}', "no title", id="other keys"),
        pytest.param(b'{"title": 5, "abstract_sections": []}', "not as majr exports it", id="edited export"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_a_bad_line_costs_no_other(read_saved, bad, cause):
    first, fault, last = read_saved(FIRST.encode() + bad + b"\n" + SECOND.encode())
    assert ([first, last], fault.record, fault.line) == (ARTICLES, 2, 2)
    assert cause in fault.cause


def test_a_file_that_was_cut_says_so(read_saved):
    assert "ends inside" in read_saved(CLEAN[:-10])[1].cause
