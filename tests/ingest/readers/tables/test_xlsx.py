import datetime
import io
import zipfile

import pytest

from majr_catalog.record.article import Article, Origin, Section
from majr_ingest.readers.formats import read_file
from tests.support.saved import zipped
from tests.support.workbooks import workbook

ROWS = [["Title", "Abstract", "Date", "PMID"], ["Gout", "One._x000D_\nTwo.", datetime.date(2018, 2, 1), 123.0]]
GOUT = Article(pmid="123", title="Gout", abstract=(Section("One. Two."),), date="2018-02-01", origin=Origin.TABLE)


def edited(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(one=ROWS))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    assert old in members["xl/worksheets/sheet1.xml"]
    return zipped(members | {"xl/worksheets/sheet1.xml": members["xl/worksheets/sheet1.xml"].replace(old, new)})


SAVED = {
    "plain": lambda: workbook(one=ROWS),
    "title, gaps and margin": lambda: workbook(
        one=[["My review"], [], *([None, *row] for row in ROWS), [" "], [None, *ROWS[0]]]
    ),
    "wrong size": lambda: edited(b'ref="A1:D2"', b'ref="A1:A1"'),
    "in an archive": lambda: zipped({"book": workbook(one=ROWS)}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_workbook_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]()) == [GOUT]


def test_every_visible_table_is_read_and_other_sheets_are_named(read_saved, caplog):
    more = [["title", "pmid"], ["Asthma", "five"], ["Croup"]]
    gout, fault, croup = read_saved(workbook(notes=[["Searched in May"]], one=ROWS, hidden=ROWS, more=more, empty=[]))
    assert (gout, croup.title) == (GOUT, "Croup")
    assert "export, sheet 'more', record 1 (line 2): its PMID 'five'" in str(fault)
    assert [message.split("'")[1] for message in caplog.messages] == ["notes", "hidden"]


def test_pages_that_excel_turned_into_a_date_are_left_out_aloud(read_saved, caplog):
    (article,) = read_saved(workbook(one=[["title", "pages"], ["Gout", datetime.date(2024, 3, 9)]]))
    assert (article.pages, "turned pages or an issue into the date '2024-03-09'" in caplog.text) == ("", True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: workbook(one=[["name"], ["Gout"]]), "no header"),
        (lambda: edited(b"</sheetData>", b""), "damaged"),
        (lambda: edited(b'<row r="2"', b'<row r="2000000000"'), "more than 1,048,576 rows"),
        (lambda: zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not XLSX"),
    ],
)
def test_a_workbook_that_cannot_be_read_says_why(read_saved, content, cause):
    assert cause in read_saved(content())[-1].cause


@pytest.mark.public_data
def test_embases_workbook_and_csv_give_the_same_articles(public_data):
    from_workbook, from_csv = (
        list(read_file(public_data / f"formats/tables/embase.{kind}")) for kind in ("xlsx", "csv")
    )
    assert (len(from_workbook), from_workbook) == (10, from_csv)
