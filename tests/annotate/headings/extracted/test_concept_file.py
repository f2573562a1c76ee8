import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from majr_annotate.headings.extracted import mentions
from majr_annotate.headings.extracted.concept_file import ConceptFile
from majr_annotate.headings.extracted.identifiers import read_identifiers
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind

PUBTATOR = """\
7|t|Aspirin in stroke.
7|a|IL6 rose in mice with V600E. Renal and hepatic failure followed aspirin.
7\t0\t7\tAspirin\tChemical\tMESH:D001241
7\t11\t17\tstroke\tDisease\tMESH:D020521
7\t19\t22\tIL6\tGene\t3569
7\t31\t35\tmice\tSpecies\t10090
7\t41\t46\tV600E\tProteinMutation\ttmVar:p|SUB|V|600|E;HGVS:p.V600E;CorrespondingGene:673
7\t48\t73\tRenal and hepatic failure\tDisease\tD051437|D017093
7\t83\t90\taspirin\tChemical\t-
7\ttreat\tChemical|MESH:D001241\tDisease|MESH:D020521
7\tAssociation\t3569\tD020521\tNovel
7\tcauses\tMESH:D001241\tMESH:D017093\t0.25
7\tCID\tD001241\tD006261
"""


@pytest.fixture
def read(tmp_path, vocabulary):
    def read(content):
        (tmp_path / "found").write_bytes(content if isinstance(content, bytes) else content.encode())
        return ConceptFile(tmp_path / "found", vocabulary)

    return read


def in_order(found):
    return [(int(at), found.concepts[node].name) for at, node in zip(found.sentences, found.nodes, strict=True)]


def headings(found, vocabulary):
    return [[vocabulary.name(one) for one in concept.headings] for concept in found.concepts]


def test_pubtator_gives_each_sentences_concepts_and_the_relations(read):
    file = read(PUBTATOR)
    found = file.lists["7"]
    assert [at for at, _ in in_order(found)] == [0, 0, 1, 1, 1, 2, 2, 2]
    assert found.nodes.tolist() == [0, 1, 2, 3, 4, 5, 6, 0]
    assert [concept.headings for concept in found.concepts] == [
        *(("D001241",), ("D020521",), ("D015850",), ("D051379",), (), ("D051437",), ("D017093",))
    ]
    links = [(link.source, link.target, link.weight, link.is_directed) for link in found.links]
    assert links == [(0, 1, 1, True), (2, 1, 1, False), (0, 6, 0.25, True)]
    assert "8 mentions of concepts in 1 article" in file.report
    assert "Mapped to MeSH: 7 (6 by identifier, 1 by name)" in file.report
    assert "1: a variant, a cell line or another type that MeSH does not have, such as 'V600E'" in file.report
    assert "Relations: 3, and 1 left out" in file.report


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(PUBTATOR.encode()),
        PUBTATOR.replace("\n", "\r\n").encode("utf-16"),
        PUBTATOR.replace("\n", "\t\t\n"),
        PUBTATOR.replace("\n", "       \n"),
        f"Exported from PubTator\n\n{PUBTATOR}",
        f"{PUBTATOR}\n{PUBTATOR}",
    ],
    ids=["gzip", "UTF-16", "spreadsheet", "spaces", "preamble", "twice"],
)
def test_pubtator_reads_the_same_however_it_was_saved(read, saved):
    found, clean = read(saved).lists["7"], read(PUBTATOR).lists["7"]
    assert "do not fit" not in read(saved).report
    assert (in_order(found), found.links) == (in_order(clean), clean.links)


def test_what_a_file_lacks_is_reported(read):
    assert (
        "The offsets of 6 annotations do not fit the text, first at line 4"
        in read(PUBTATOR.replace("Aspirin in", "Aspirin on a")).report
    )
    assert "No text stands above 7 annotations" in read(PUBTATOR.split("\n", 2)[2]).report
    report = read("id,concept\n1,Aspirin\n2,\n").report
    assert all(words in report for words in ("no column `sentence`", "no column `position`", "confidence of 0: 1 row"))


@settings(max_examples=10)
@given(st.permutations(["1,Stroke,10,0", "1,Heparin,2,1 030", "1,Aspirin,2,4", "1.0,Liver,9,1", "2,Liver,0,0"]))
def test_a_tables_rows_may_come_in_any_order(tmp_path_factory, vocabulary, rows):
    path = tmp_path_factory.mktemp("table") / "found.csv"
    path.write_text("\n".join(["PMID,Concept,Sentence,Position", *rows]))
    found = ConceptFile(path, vocabulary).lists["1"]
    assert in_order(found) == [(0, "Aspirin"), (0, "Heparin"), (1, "Liver"), (2, "Stroke")]


def test_metamaps_names_stand_in_for_its_ids_and_its_scores_for_confidence(read):
    file = read(
        "pmid;CUI;Preferred Name;Score;text\n1;C0004057;Aspirin;-861;ASA\n1;C0004057;Aspirin;-1000;aspirin\n"
        "1;C0038454;Cerebrovascular accident;-694;CVA\n1;C0181586;Lead Device;;lead\n1;;;;\n"
    )
    found = file.lists["1"]
    assert [concept.headings for concept in found.concepts] == [("D001241",), ("D020521",), ()]
    assert found.confidence.tolist() == [1000, 694, 694]
    assert "1: a UMLS identifier, which majr cannot look up" in file.report
    assert "lowest confidence, for having none: 1 row" in file.report


@pytest.mark.parametrize(
    ("concept", "kind", "expected"),
    [
        ("Diabetes Mellitus, Type 2", "", "Diabetes Mellitus, Type 2"),
        ("heart attack", "", "Myocardial Infarction"),
        ("http://id.nlm.nih.gov/mesh/D001241", "", "Aspirin"),
        ("CAT", "", "Catalase"),
        ("cat", "", "Cats"),
        ("847", "Gene", "Catalase"),
        ("NCBIGene:673", "", "Proto-Oncogene Proteins B-raf"),
        ("9606", "Species", "Humans"),
        ("NCBITaxon:511145", "", "Escherichia coli"),
    ],
)
def test_names_and_ids_lead_to_their_descriptor(read, vocabulary, concept, kind, expected):
    assert headings(read(f"id\tconcept\ttype\n1\t{concept}\t{kind}\n").lists["1"], vocabulary) == [[expected]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("blorp\tOther\t9606", "a bare number"),
        ("blorp\tDisease\tMESH:D999999", "an identifier that this vocabulary lacks"),
        ("blorp\tChemical\tT3", "no identifier, and a name that is not"),
        ("cat\tDisease\t-", "no identifier, and a name that is not"),
        ("MHC\tGene\t3123", "a gene or another concept that has no namesake"),
        ("HeLa\tCellLine\t9606", "a variant, a cell line"),
    ],
)
def test_a_concept_is_not_guessed_and_the_report_says_why(read, vocabulary, line, cause):
    file = read(f"1\t0\t5\tLiver\tOrgan\tD008099\n1\t6\t9\t{line}\n")
    assert headings(file.lists["1"], vocabulary) == [["Liver"], []]
    assert f"1: {cause}" in file.report


@pytest.mark.parametrize(
    ("text", "kind", "ids"),
    [
        ("7157(Tax:9606);7158", Kind.GENE, ("NCBIGene:7157", "NCBIGene:7158")),
        ("*9606", Kind.ORGANISM, ("NCBITaxon:9606",)),
        ("mesh:d001241|-1", None, ("D001241",)),
        ("C0004057", None, ("UMLS:C0004057",)),
        ("C000657245", None, ("C000657245",)),
        ("Vitamin B12", None, ()),
        ("2,4-D", None, ()),
    ],
)
def test_identifiers_get_majrs_spelling(text, kind, ids):
    assert read_identifiers(text, kind) == ids


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("title,year\nAspirin,2020\n", "is neither a PubTator file nor a table"),
        ("id,concept\n", "holds no concepts"),
        ("id,cui\n1,C0004057\n", "1: a UMLS identifier"),
        ("id,concept\n,Aspirin\n", "line 2: the article's id is missing"),
        ("id,concept\n3.12346E+07,Aspirin\n", "line 2: a spreadsheet has rounded the id"),
        ("id,concept,concept\n1,Aspirin,Liver\n", "line 1: two columns are called concept"),
        ("id,concept,position\n1,Aspirin,228/6\n", "line 2: the position '228/6' is not a whole number"),
        ("id,concept,sentence\n1,Aspirin,\n", "line 2: the sentence is missing"),
        ("id,concept,score\n1,Aspirin,high\n", "line 2: the confidence 'high' is not a positive number"),
        ("id,concept,score\n1,Aspirin,-0.3\n", "line 2: the confidence '-0.3'"),
        ("id;concept;score\n1;Aspirin;1,000\n", "could be 1000 or 1.000"),
        ("id;concept;score\n1;Aspirin;1.000\n1;Liver;861\n", "line 2: beside a confidence of 861, '1.000' could be"),
        (PUBTATOR.replace("\t11\t17\t", " 11 17 "), "line 4: this is neither"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_workbook_reads_as_a_text_does(read):
    book, file = Workbook(), io.BytesIO()
    for row in (["PMID", "MeSH ID", "Score"], [31234567, "D001241", 0.5], [31234567, "D020521", 1]):
        book.active.append(row)
    book.save(file)
    found = read(file.getvalue()).lists["31234567"]
    assert (in_order(found), found.confidence.tolist()) == ([(0, "Aspirin"), (0, "Stroke")], [0.5, 1])


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(mentions, "MAX_LINES", 2)
    with pytest.raises(InputError, match="found: the file has more than the limit of 2 lines"):
        read(PUBTATOR)
