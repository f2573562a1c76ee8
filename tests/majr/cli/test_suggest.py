from tests.support.records import pubmed_xml, record, write_xml

TITLE = "Metformin lowers blood glucose in type 2 diabetes: a randomized trial."


def rows(result):
    return [line.split("\t") for line in result.stdout.splitlines()]


def test_it_prints_tsv_with_the_best_first(majr, tmp_path):
    file = write_xml(
        tmp_path / "a.xml", record(7, "Kidney and liver.", "Liver, liver and liver."), record(8, "Spleen.")
    )
    assert rows(majr("suggest", file, "--method", "frequency")) == [
        ["id", "heading", "weight", "major"],
        ["7", "Liver", "1000", "1"],
        ["7", "Kidney", "250", "0"],
        ["8", "Spleen", "1000", "1"],
    ]


def test_the_default_adds_headings_that_the_text_does_not_name(majr, tmp_path):
    names = [row[1] for row in rows(majr("suggest", write_xml(tmp_path / "a.xml", record(7, TITLE))))[1:]]
    assert len(names) == 25
    assert {"Metformin", "Diabetes Mellitus, Type 2"} <= set(names[:3])
    assert {"Hypoglycemic Agents", "Humans"} <= set(names)


def test_a_records_own_headings_change_nothing(majr, tmp_path):
    bare = write_xml(tmp_path / "bare.xml", record(7, TITLE))
    indexed = write_xml(tmp_path / "indexed.xml", record(7, TITLE, headings=["*Zebrafish", "*Metformin", "Insulin"]))
    assert majr("suggest", indexed).stdout == majr("suggest", bare).stdout


def test_limit_and_threshold(majr, tmp_path):
    result = majr("suggest", write_xml(tmp_path / "a.xml", record(7, TITLE)), "--limit", 2, "--major-above", 1000)
    assert [row[3] for row in rows(result)[1:]] == ["0", "0"]


def test_a_bad_record_is_reported_and_the_rest_are_printed(majr, tmp_path):
    (tmp_path / "a.xml").write_text(pubmed_xml(record("x", "Liver."), record(8, "Spleen.")))
    result = majr("suggest", tmp_path / "a.xml", "--method", "window")
    assert (result.exit_code, rows(result)[1:]) == (1, [["8", "Spleen", "1000", "1"]])
    assert "a.xml, record 1" in result.stderr


def test_a_method_and_its_file_must_go_together(majr, tmp_path):
    file = write_xml(tmp_path / "a.xml", record(7))
    assert "reads no file" in majr("suggest", file, "--method", "window", "--model", file).stderr
    assert "a.xml does not hold a heading model" in majr("suggest", file, "--model", file).stderr


def test_suggest_names_a_row_by_its_pmid_then_its_id_then_its_number(majr, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("id,title,pmid\na,Asthma in children,55\nb,Asthma in children,\n,Asthma in children,\n")
    lines = majr("suggest", rows, "--limit", 1).stdout.splitlines()
    assert [line.split("\t")[0] for line in lines] == ["id", "55", "b", "3"]
