"""`majr ingest` with `--column` and `--dry-run`, and its report of each file."""

import gzip
import json

import pytest

import majr as api
from majr_ingest.files import naming, tally
from majr_ingest.readers.pdf import reader as pdf
from tests.support import pdfs
from tests.support.engine import documents
from tests.support.saved import zipped

TABLE = "My review\n\nNr;Titel;Summary;Title;Year;Date\n123;Gout;It hurts.;Dr;2001;01/02/2001\nx;Croup;;Dr;;\n"
JATS = b"<article><front><article-meta><title-group><article-title>Gout</article-title></title-group></article-meta>"
JATS += b"</front></article>"
COLUMNS = ["--column", "title=TITEL", "--column", "abstract=Summary", "--column", "pmid=Nr", "--column", "year="]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "refs.csv").write_text(TABLE)
    return tmp_path / "refs.csv"


def test_a_dry_run_shows_how_a_table_would_be_read_and_stores_nothing(majr, settings, table):
    result = majr("ingest", table, "--dry-run", *COLUMNS)
    assert [" ".join(line.split()) for line in result.stdout.splitlines()] == [
        str(table),
        "Format: CSV or TSV. Collection: refs.",
        "Records read: 2. Rejected: 1.",
        "Separator: semicolons. Header: line 3.",
        "pmid <- Nr",
        "title <- Titel",
        "abstract <- Summary",
        "date <- Date",
        "Unused: Title, Year",
        "1. Gout",
        "2001.",
        "PMID 123",
        "Abstract: It hurts.",
        "",
        "Records read: 2. Records or files rejected: 1. Nothing was stored.",
    ]
    problem, warning = result.stderr.splitlines()
    assert problem == f"{table}, record 2 (line 5): its PMID 'x' is not a number."
    assert warning.startswith(f"{table} (line 4): the date '01/02/2001' may have its day or its month first")
    assert (result.exit_code, settings.home.exists()) == (1, False)


def test_a_dry_run_as_json_lists_files_up_to_a_limit_and_counts_them_all(majr, tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "REPORTED", 2)
    members = {"a": '{"name": "Gout", "x": 1}', "b": "name\n1\n2\n3\n4\n", "c": "name\nCroup\n"}
    (tmp_path / "all.zip").write_bytes(zipped(members))
    found = json.loads(majr("ingest", tmp_path, "--dry-run", "--json", "--column", "title=name").stdout)
    assert (found["read"], found["rejected"], found["file_count"]) == (6, 0, 3)
    assert [
        (file["format"], file["read"], [one["title"] for one in file["articles"]], file["tables"][0]["unused"])
        for file in found["files"]
    ] == [("JSON Lines", 1, ["Gout"], ["x"]), ("CSV or TSV", 4, ["1", "2", "3"], [])]


@pytest.mark.parametrize(
    ("column", "code", "message"),
    [
        ("title", 2, "Write FIELD=NAME"),
        ("headline=Titel", 2, "no field 'headline'"),
        ("title=Name", 1, "no column 'Name' for title. Its columns are Nr, Titel, Summary"),
    ],
)
def test_a_mistaken_column_is_explained(majr, table, column, code, message):
    result = majr("ingest", table, "--dry-run", "--column", column)
    assert (result.exit_code, message in result.stderr) == (code, True)


def test_the_report_gives_each_members_format_collection_and_counts(majr, engine, tmp_path):
    members = {"a/sheet.csv": TABLE, "b.ris": "TY  - JOUR\nTI  - Asthma\nER  - \n", "c.png": b"\x89PNG"}
    (tmp_path / "all.zip").write_bytes(zipped(members))
    report = json.loads(majr("ingest", tmp_path / "all.zip", "--json", "--method", "frequency", *COLUMNS).stdout)
    assert [tuple(file.values()) for file in report["files"]] == [
        (f"{tmp_path}/all.zip/a/sheet.csv", "CSV or TSV", "sheet", 2, 1, 0),
        (f"{tmp_path}/all.zip/b.ris", "RIS", "b", 1, 0, 0),
        (f"{tmp_path}/all.zip/c.png", "", "c", 0, 1, 0),
    ]
    assert (report["read"], report["indexed"], report["rejected"], len(report["warnings"])) == (3, 2, 2, 1)

    (tmp_path / "more.csv").write_text("name\nCroup\n")
    assert api.ingest(tmp_path / "more.csv", column={"title": "name"}).indexed == 1
    assert {one["title"]: one["collections"] for one in documents(engine).values()} == {
        "Gout": ["sheet"],
        "Asthma": ["b"],
        "Croup": ["more"],
    }


def previewed(majr, *arguments):
    return json.loads(majr("ingest", *arguments, "--dry-run", "--json").stdout)


def test_packed_full_texts_are_read_and_named_after_their_folder_or_archive(majr, tmp_path):
    paper, folder = pdfs.typeset(pdfs.Layout()), tmp_path / "my  papers"
    (folder / "2021").mkdir(parents=True)
    files = {
        folder / "2021/a": gzip.compress(JATS),
        folder / "b.zip": zipped({"b": JATS}),
        folder / "embase.csv": b"title\nGout\n",
        tmp_path / "sent.zip": zipped({"in/c.gz": gzip.compress(paper), "in/d": JATS}),
        tmp_path / "e.xml": JATS,
    }
    for path, content in files.items():
        path.write_bytes(content)
    found = previewed(majr, folder, tmp_path / "sent.zip", tmp_path / "e.xml")
    assert [(file["format"], file["collection"], file["articles"][0]["title"]) for file in found["files"]] == [
        ("JATS", "my papers", "Gout"),
        ("JATS", "my papers", "Gout"),
        ("CSV or TSV", "embase", "Gout"),
        ("PDF", "sent", pdfs.TITLE),
        ("JATS", "sent", "Gout"),
        ("JATS", "Full texts", "Gout"),
    ]


def test_a_packed_pdf_past_its_limit_costs_no_other_member(majr, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PDF_BYTES", 1 << 20)
    (tmp_path / "all").write_bytes(zipped({"a": b"%PDF-1.7" + bytes(1 << 20), "b": JATS}))
    found = previewed(majr, tmp_path / "all")
    assert found["problems"] == [f"{tmp_path}/all/a: it is larger than the limit of 1 MB for a PDF."]
    assert found["read"] == 1


def test_exports_past_a_limit_share_a_collection_and_a_given_name_takes_all(majr, tmp_path, monkeypatch):
    monkeypatch.setattr(naming, "MAX_OWN_NAMES", 2)
    (tmp_path / "all.zip").write_bytes(
        zipped({"0": b"", **dict.fromkeys(("a", "b", "c", "d", "x/a"), "title\nGout\n")})
    )
    for options, names in (
        ([], ["a", "b", "all", "all", "a"]),
        (["--collection", " my\xa0 review"], ["my review"] * 5),
    ):
        assert [file["collection"] for file in previewed(majr, tmp_path / "all.zip", *options)["files"][1:]] == names
