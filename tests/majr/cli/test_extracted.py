import json

import pytest

from tests.support.records import record, write_xml

STAR = "id,concept,sentence\n1,Liver,1\n1,Aspirin,1\n1,Aspirin,2\n1,Kidney,2\n1,Aspirin,3\n1,Blorp,3\n2,Spleen,1\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "found.csv").write_text(STAR)
    return tmp_path / "found.csv"


def rows(result):
    return [line.split("\t") for line in result.stdout.splitlines()[1:]]


def test_a_concept_with_no_heading_still_shapes_the_graph(majr, table):
    # With a hub h and three leaves l: h = 1 + 0.85 * 3l and l = 1 + 0.85 * h / 3, so l / h = 0.3615.
    result = majr("suggest", "--concepts", table)
    assert rows(result) == [
        ["1", "Aspirin", "1000", "1"],
        ["1", "Liver", "362", "0"],
        ["1", "Kidney", "362", "0"],
        ["2", "Spleen", "1000", "1"],
    ]
    assert "1: no identifier, and a name that is not a MeSH term for its type, such as 'Blorp'" in result.stderr


def test_records_choose_the_articles_and_those_that_the_file_lacks_are_counted(majr, table, tmp_path):
    records = write_xml(tmp_path / "a.xml", record(2, "Heparin."), record(3, "Heparin."))
    result = majr("suggest", records, "--concepts", table)
    assert (result.exit_code, rows(result)) == (0, [["2", "Spleen", "1000", "1"]])
    assert "lacks 1 of the 2 records, such as '3'" in result.stderr
    result = majr("suggest", write_xml(tmp_path / "b.xml", record(3)), "--concepts", table)
    assert (result.exit_code, "has none of these records" in result.stderr) == (1, True)


def test_relations_come_from_the_file_or_from_a_table(majr, table, tmp_path):
    lines = ["1\t0\t7\tAspirin\tChemical\tD001241", "1\t9\t17\theadache\tDisease\tD006261", "1\tCID\tD001241\tD006261"]
    (tmp_path / "found.txt").write_text("\n".join(["1|t|Aspirin, headache", *lines]))
    (tmp_path / "own.csv").write_text("source,target\nHeadache,Aspirin\n")
    command = ("suggest", "--method", "relations", "--concepts", tmp_path / "found.txt")
    # The source scores 1, and the target 1 + 0.85.
    assert [row[1:3] for row in rows(majr(*command))] == [["Headache", "1000"], ["Aspirin", "541"]]
    assert rows(majr(*command, "--model", tmp_path / "own.csv"))[0][1] == "Aspirin"
    assert "holds no relations" in majr("suggest", "--method", "relations", "--concepts", table).stderr


def test_evaluate_scores_the_extractors_concepts_and_not_the_text(majr, table, tmp_path):
    gold = write_xml(tmp_path / "gold.xml", record(1, "Heparin.", headings=["*Aspirin", "Heparin"]))
    systems = json.loads(majr("evaluate", gold, "--concepts", table, "--json").stdout)["systems"]
    assert list(systems) == ["window", "rri", "frequency"]
    assert [systems["rri"][key]["value"] for key in ("major_recall", "precision")] == pytest.approx([1, 1 / 3])


def test_wrong_usage_exits_with_2(majr, table):
    assert majr("suggest").exit_code == 2
    assert majr("suggest", "--concepts", table, "--method", "learned").exit_code == 2
    assert majr("evaluate", table, "--concepts", table, "--method", "learned").exit_code == 2
