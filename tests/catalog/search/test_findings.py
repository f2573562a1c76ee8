"""The table of findings: what it lists, its filters, its counts and its files."""

import csv
import io
import random
from collections import Counter
from urllib.parse import parse_qsl

import networkx as nx
import pytest

from majr_catalog.errors import InputError, NotFoundError, QueryError
from majr_catalog.exports.findings import export_findings
from majr_catalog.record.annotation import Annotated, Kind, Mention, Predicate, Relation
from majr_catalog.record.article import Article
from majr_catalog.search.findings.request import read_findings_request
from majr_catalog.search.findings.table import finding_sentences, findings_table
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.results import search
from tests.support.findings import (
    ARTHRITIS,
    ASPIRIN,
    ASTHMA,
    IL6,
    IMIQUIMOD,
    LITHIUM,
    METHOTREXATE,
    PSORIASIS,
    TNF,
    indexed,
    reporting,
)

TREATS = f"{METHOTREXATE}|treats|{PSORIASIS}"


def table(corpus, parameters=""):
    return findings_table(read_findings_request(parse_qsl(parameters)), corpus)


def listed(corpus, parameters=""):
    return [f"{row.text}: {row.articles}" for row in table(corpus, parameters).findings]


def exported(corpus, parameters, format):
    file = export_findings(read_findings_request(parse_qsl(parameters)), corpus, format)
    return file.file_name, b"".join(file.chunks)


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_a_search_lists_the_stated_findings_about_what_it_names(reports):
    found = table(reports, "q=psoriasis")
    assert ([one.name for one in found.about], found.articles, found.total) == (["Psoriasis"], 13, 7)
    assert [(row.partner.name, row.relation, row.articles) for row in found.findings] == [
        ("Methotrexate", "treats", 7),
        ("Imiquimod", "causes", 2),
        ("TNF", "associated", 2),
        ("Aspirin", "not_treats", 1),
        ("Imiquimod", "treats", 1),
        ("Methotrexate", "not_treats", 1),
        ("Methotrexate", "treats", 1),
    ]
    assert [found.findings[-1].object.id] == [one.id for one in found.narrower_terms] == [ARTHRITIS]


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ("", []),
        ("q=report", []),
        ("q=psoriasis&about=all", []),
        ("q=psoriasis AND humans[mh] NOT aspirin", ["Psoriasis"]),
        ("q=what treats psoriasis&match=any", ["Psoriasis"]),
        ("q=tnf[tiab]", ["TNF"]),
        ("q=impact OR rest OR psoriasis", ["Psoriasis"]),
        ("q=the impact of methotrexate&match=any", ["Methotrexate"]),
        (f"genes=7124&not_diseases={ASTHMA}&tree={PSORIASIS}", ["TNF", "Psoriasis"]),
        (f"q=psoriasis&about=imiquimod&about={TNF}", ["Imiquimod", "TNF"]),
    ],
)
def test_what_a_table_is_about(reports, parameters, names):
    assert [one.name for one in table(reports, parameters).about] == names


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        (
            "q=psoriasis&relation=treats&narrower=no",
            ["Methotrexate treats Psoriasis: 7", "Imiquimod treats Psoriasis: 1"],
        ),
        ("relation=not_treats", ["Aspirin does not treat Psoriasis: 1", "Methotrexate does not treat Psoriasis: 1"]),
        ("q=psoriasis&partner=gene", ["TNF is associated with Psoriasis: 2"]),
        (f"about={TNF}&direction=out", ["TNF activates IL6: 1", "IL6 binds TNF: 1"]),
        (f"about={TNF}&direction=in&partner=gene", ["IL6 binds TNF: 1"]),
        (f"about={TNF}&find=QUIM", ["Imiquimod activates TNF: 1"]),
        (f"about={ASTHMA}&find=acetylsalicylic", ["Aspirin causes Asthma: 1"]),
        (f"about={ASTHMA}&find=asthma", []),
        ("find=no such name", []),
        ("min_articles=3", ["Methotrexate treats Psoriasis: 7"]),
        ("year=2021&about=all", ["Methotrexate treats Psoriasis: 1", "Methotrexate inhibits TNF: 1"]),
        (f"about={TNF}&disputed=yes", ["Methotrexate activates TNF: 1", "Methotrexate inhibits TNF: 1"]),
        ("relation=causes&disputed=yes", ["Imiquimod causes Psoriasis: 2"]),
        ("year=2021&disputed=yes", []),
        (f"about={LITHIUM}", []),
        ("about=Lung Diseases", ["Aspirin causes Asthma: 1"]),
        ("about=Lung Diseases&narrower=no", []),
    ],
)
def test_a_filter_keeps_the_same_findings_in_the_table_and_the_file(reports, parameters, expected):
    assert sorted(listed(reports, parameters)) == sorted(expected)
    rows = rows_of(exported(reports, parameters, "csv")[1])
    assert ["{subject} {relation} {object}: {articles}".format_map(row) for row in rows] == listed(reports, parameters)


def test_a_row_has_its_likeliest_sentences_its_retractions_and_its_rivals(reports):
    row, *others = table(reports, "q=psoriasis").findings
    assert [(one.pmid, one.chance) for one in row.sentences] == [
        ("7", 0.95),
        ("5", 0.65),
        ("4", 0.64),
        ("3", 0.63),
        ("2", 0.62),
    ]
    best = row.sentences[0]
    assert (best.text, best.source) == ("Methotrexate treats Psoriasis.", "Alpha AB, J Skin 2021")
    assert [best.text[one.start : one.end] for one in best.mentions] == ["Methotrexate", "Psoriasis"]
    assert [(one.text, one.articles) for one in row.disagreements] == [("Methotrexate does not treat Psoriasis", 1)]
    assert [one.retracted for one in (row, *others)] == [1, 0, 0, 0, 0, 1, 0]


def test_a_findings_sentences_come_in_pages(reports):
    row = finding_sentences(TREATS, SearchRequest(page=2, size=5), reports)
    assert (row.articles, [(one.pmid, one.retracted) for one in row.sentences]) == (7, [("1", False), ("6", True)])
    with pytest.raises(NotFoundError, match="is no finding's id"):
        finding_sentences("aspirin", SearchRequest(), reports)
    with pytest.raises(NotFoundError, match="no entity with the id 'Snake oil'"):
        finding_sentences(f"Snake oil|treats|{PSORIASIS}", SearchRequest(), reports)


@pytest.mark.parametrize(("ends", "relation", "count"), [((TNF, IL6), "binds", 1), ((TNF, PSORIASIS), "associated", 2)])
def test_a_mutual_finding_is_found_either_way_round(reports, ends, relation, count):
    for finding in (f"|{relation}|".join(ends), f"|{relation}|".join(ends[::-1])):
        assert finding_sentences(finding, SearchRequest(), reports).articles == count
        assert search(SearchRequest().narrowed("relations", finding), reports, ()).total == count


@pytest.fixture(scope="module")
def reworded(vocabulary, tmp_path_factory, cluster_url):
    """Articles with no author, each with a name that the starter vocabulary has for another concept or for none."""
    names = {"lung cancer": "D008175", "COPD": "D029424", "stroke": "D020521", "vascular event": "D002561"}
    reports = []
    for number, (name, disease) in enumerate(names.items(), 1):
        title = f"Aspirin in {name}."
        ends = Mention(0, 7, Kind.COMPOUND, ASPIRIN), Mention(11, len(title) - 1, Kind.DISEASE, disease)
        relation = Relation(ends[0], Predicate.TREATS, ends[1], 0.9, 0, len(title))
        reports.append(Annotated(Article(str(number), title=title, date="2020"), ends, relations=(relation,)))
    with indexed(reports, vocabulary, tmp_path_factory.mktemp("reworded"), cluster_url) as corpus:
        yield corpus


@pytest.mark.parametrize("parameter", ["q={}", "q={}[tiab]", "q={}[disease]", "about={}"])
@pytest.mark.parametrize(("name", "disease"), [("lung cancer", "D008175"), ("stroke", "D020521")])
def test_a_name_stands_for_the_entity_that_articles_are_marked_with(reworded, parameter, name, disease):
    found = table(reworded, parameter.format(name))
    assert ([one.id for one in found.about], [row.object.id for row in found.findings]) == ([disease], [disease])


def test_a_short_form_is_looked_up_too_and_a_title_cites_an_article_with_no_author(reworded):
    (row,) = table(reworded, "about=copd").findings
    assert (row.object.id, row.sentences[0].source) == ("D029424", "Aspirin in COPD, 2020")


def test_the_facet_shows_names_and_filters_by_ids(reports):
    (first, *_) = search(SearchRequest(), reports).facets["relations"]
    assert (first.id, first.name, first.count) == (TREATS, "Methotrexate treats Psoriasis", 7)
    values = (f"{TNF}|associated|{PSORIASIS}", f"{PSORIASIS}|treats|{METHOTREXATE}", "nonsense")
    assert [search(SearchRequest().narrowed("relations", one), reports, ()).total for one in values] == [2, 0, 0]


@pytest.mark.parametrize(
    "parameters",
    ["relation=cures", "partner=x", "direction=up", "min_articles=0", "size=201", "page=0", "about=zzz", "relatio=x"],
)
def test_a_bad_parameter_is_named(reports, parameters):
    with pytest.raises(QueryError, match=parameters.replace("=", "|")):
        table(reports, parameters)


def test_a_request_is_read_back_from_its_parameters():
    given = "q=a&year=2020&about=x&about=y&narrower=no&relation=binds&partner=gene&direction=in&find=b&min_articles=2"
    pairs = parse_qsl(f"{given}&disputed=yes&page=2&size=3")
    assert read_findings_request(pairs).parameters() == pairs


def test_the_csv_has_every_source_and_no_formula(reports):
    name, content = exported(reports, "q=psoriasis", "csv")
    first, _, _, hostile, *_ = rows_of(content)
    assert (name, first["pmids"], first["retracted_articles"]) == ("majr-7-findings.csv", "7; 5; 4; 3; 2; 1; 6", "1")
    assert first["sentences"].splitlines()[-1] == "Methotrexate treats Psoriasis. [PMID 6, RETRACTED]"
    assert first["disagreement"] == "Methotrexate does not treat Psoriasis (1 article)"
    assert (first["subject_id"], first["object_class"], first["finding_id"]) == (METHOTREXATE, "disease", TREATS)
    assert (hostile["pmids"], hostile["other_sources"], hostile["sentences"][:5]) == ("", "10.1/x", "'=1+1")


def test_sentences_that_overflow_a_cell_are_counted_and_have_a_file_of_their_own(reports, monkeypatch):
    monkeypatch.setattr("majr_catalog.exports.findings.MAX_CELL", 200)
    monkeypatch.setattr("majr_catalog.exports.findings._BATCH", 3)
    cell = rows_of(exported(reports, "q=psoriasis", "csv")[1])[0]["sentences"]
    assert cell.splitlines()[2:] == ["[and 5 more, in the CSV of sentences]"]
    rows = rows_of(exported(reports, "q=psoriasis", "sentences")[1])
    assert [row["article_id"] for row in rows] == [
        "7",
        "5",
        "4",
        "3",
        "2",
        "1",
        "6",
        "9",
        "10",
        "11",
        "10",
        "13",
        "11",
        "8",
        "12",
    ]
    assert (rows[6]["retracted"], rows[6]["chance"], rows[6]["title"]) == ("1", "0.55", "Report 6.")


def test_the_graphml_has_an_edge_for_each_finding(reports, monkeypatch):
    graph = nx.parse_graphml(exported(reports, "", "graphml")[1].decode(), force_multigraph=True)
    assert (len(graph), len(graph.edges), graph.nodes[TNF]["name"], graph.nodes[TNF]["kind"]) == (8, 13, "TNF", "gene")
    edges = graph[METHOTREXATE][PSORIASIS].values()
    assert [(one["label"], one["denied"], one["articles"], one["disputed"]) for one in edges] == [
        ("treats", False, 7, True),
        ("does not treat", True, 1, True),
    ]
    undirected = {edge["name"] for *_, edge in graph.edges(data=True) if not edge["directed"]}
    assert undirected == {"IL6 binds TNF", "TNF is associated with Psoriasis"}
    monkeypatch.setattr("majr_catalog.exports.findings.MAX_EDGES", 2)
    name, content = exported(reports, "", "graphml")
    assert (name, content.count(b"<edge ")) == ("majr-2-of-13-findings.graphml", 2)


def test_an_export_of_too_many_findings_is_refused(reports, monkeypatch):
    monkeypatch.setattr("majr_catalog.exports.findings.MAX_FINDINGS", 10)
    with pytest.raises(InputError, match="more than 10 findings"):
        exported(reports, "", "csv")


@pytest.fixture(scope="module")
def sharded(vocabulary, tmp_path_factory, cluster_url):
    """An index of three shards with far more findings than a shard sends, and the true count of each."""
    draw, genes = random.Random(0), [vocabulary.named(f"IL{number}")[0].id for number in (2, 3, 4, 5, 7, 9, 10, 11, 13)]
    pairs = [(one, other) for one in (ASPIRIN, IMIQUIMOD, LITHIUM, METHOTREXATE, TNF, IL6) for other in genes]
    reported = [
        [(one, draw.choice(["inhibits", "inhibits", "activates", "not_inhibits"]), other, 0.8) for one, other in chosen]
        for chosen in (sorted(set(draw.choices(pairs, range(1, len(pairs) + 1), k=4))) for _ in range(120))
    ]
    articles = [reporting(number, vocabulary, *its) for number, its in enumerate(reported)]
    with indexed(articles, vocabulary, tmp_path_factory.mktemp("sharded"), cluster_url, shards=3) as corpus:
        yield corpus, Counter("|".join(one[:3]) for its in reported for one in its)


@pytest.mark.parametrize("filters", ["", "relation=activates", "disputed=yes", "min_articles=4"])
def test_pages_on_several_shards_are_exact_however_few_findings_are_counted_at_first(sharded, monkeypatch, filters):
    corpus, truth = sharded
    whole = {row.id: row.articles for row in table(corpus, f"{filters}&size=12").findings}
    assert whole == {one: truth[one] for one in whole}
    monkeypatch.setattr("majr_catalog.search.findings.table.DEPTHS", (4, 12, 30, 500))
    pages = [row for page in (1, 2, 3, 4) for row in table(corpus, f"{filters}&size=3&page={page}").findings]
    assert [(row.id, row.articles) for row in pages] == list(whole.items())


def test_a_table_that_ends_before_the_rarest_findings_says_so_and_the_file_is_whole(sharded, monkeypatch):
    corpus, truth = sharded
    monkeypatch.setattr("majr_catalog.search.findings.table.DEPTHS", (5,))
    monkeypatch.setattr("majr_catalog.search.findings.counts.MOST_COUNTS", 50)
    found = table(corpus)
    shown = {row.id: row.articles for row in found.findings}
    assert (found.total, found.more, len(shown), shown) == (None, False, 5, {one: truth[one] for one in shown})
    assert found.rest >= max(count for one, count in truth.items() if one not in shown)
    assert {row["finding_id"]: int(row["articles"]) for row in rows_of(exported(corpus, "", "csv")[1])} == truth


def test_the_facets_counts_on_several_shards_are_the_totals_of_their_clicks(sharded):
    corpus, truth = sharded
    values = search(SearchRequest(facet_size=3), corpus, ["relations"]).facets["relations"]
    clicked = [search(SearchRequest(size=0).narrowed("relations", one.id), corpus, ()).total for one in values]
    assert [one.count for one in values] == clicked == [truth[one.id] for one in values]
