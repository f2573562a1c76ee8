import csv
import datetime
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.errors import InputError
from majr_catalog.lines import MAX_RECORD_BYTES
from majr_catalog.tables.rows import NoHeaderError, read_table, table_rows, whole_rows
from tests.support.saved import zipped
from tests.support.workbooks import workbook

COLUMNS = {"article": ["pmid", "id"], "label": ["label", "label_included"]}
CELL = st.text('aé1,;|\t"\n ', max_size=5).map(lambda text: f"x{text}x")


@pytest.mark.parametrize(
    "text",
    [
        "pmid,label\n1,yes\n",
        "\ufeffPMID;Label Included\r\n1;yes\r\n;\r\n",
        "My review\n\nnote\tlabel\tpmid\n\tyes\t1",
        'sep=,\npmid,"label\nincluded"\n1,yes\n',
        'pmid\tlabel\tnote\n1\tyes\t"Brittle" asthma\n',
        "```csv\npmid,label,note\n1,yes\n```",
        'id, pmid, label\n7, "1", yes\nid, pmid, label\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(saved, text):
    assert [row.cells for row in read_table(saved("t", text), COLUMNS)] == [{"article": "1", "label": "yes"}]


@given(st.lists(st.tuples(CELL, CELL), max_size=4), st.sampled_from("\t,;|"))
def test_what_the_csv_module_writes_is_read_back(rows, separator):
    file = io.StringIO(newline="")
    csv.writer(file, delimiter=separator).writerows([("pmid", "label"), *rows])
    assert [tuple(row.cells.values()) for row in table_rows(io.BytesIO(file.getvalue().encode()), "t", COLUMNS)] == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("1,yes\n", "no header line that names the columns pmid or id and label"),
        ("Title\npmid,label\n1,yes,no\n", "line 3: it has 3 cells and the header has 2"),
        ("pmid,label,label\n1,yes,no\n", "two columns are called label"),
        ('pmid,label\n1,"yes\n2,no\n', "line 2: its quotation marks do not pair up"),
        (b"pmid,label\n1,y\0\0s\n", "line 2: it is damaged"),
        (b"\xd0\xcf\x11\xe0", "old Excel file"),
        (zipped({"labels.csv": "pmid,label"}), "not XLSX"),
        (workbook(one=[["name"], ["Gout"]]), "no header line"),
        ("x" * 200_000, "no header line"),
        ("pmid,label\n1," + "x" * (MAX_RECORD_BYTES + 1), "line 2: it is larger than the limit"),
    ],
    ids=[
        "no header",
        "long row",
        "column twice",
        "open quote",
        "damaged",
        "xls",
        "zip",
        "other sheet",
        "not a table",
        "huge cell",
    ],
)
def test_a_table_that_could_be_misread_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read_table(saved("t", content), COLUMNS))


def test_a_long_cell_is_read_whole(saved):
    (row,) = read_table(saved("t", "pmid,label\n1," + "x" * 200_000), COLUMNS)
    assert len(row.cells["label"]) == 200_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252", "mac_roman"])
def test_every_encoding_gives_the_same_cells(saved, encoding):
    note = "Müller’s café cohort – Søby"
    (row,) = read_table(saved("t", f"pmid,label\r\n1,{note}\r\n".encode(encoding)), COLUMNS)
    assert row.cells["label"] == note


def test_each_visible_sheet_is_a_table_with_all_its_columns(saved):
    first = [["My review"], ["PMID", "Label", "When"], [1.0, True, datetime.datetime(2024, 2, 1, 9, 30)]]
    book = workbook(notes=[["Done in May"]], one=first, hidden=first, two=[["label", "pmid"], ["a\nb"]])
    rows = list(whole_rows(saved("t", book), lambda keys: "pmid" in keys, "t"))
    assert [(row.place, row.header.names, row.cells) for row in rows] == [
        ("t, sheet 'one', line 3", ("PMID", "Label", "When"), ("1", "True", "2024-02-01 09:30:00")),
        ("t, sheet 'two', line 2", ("label", "pmid"), ("a\nb", "")),
    ]


@pytest.mark.parametrize(
    "second", ["label,pmid\nno,2", '\ufeff"label",id\nno,2', "note,label,pmid\n,no,2", "label;pmid\nno;2"]
)
def test_joined_tables_are_each_read_by_their_own_header(saved, second):
    rows = read_table(saved("t", f"pmid,label\n1,yes\n{second}"), COLUMNS)
    assert [tuple(row.cells.values()) for row in rows] == [("1", "yes"), ("2", "no")]


def test_a_row_that_holds_the_names_of_columns_is_still_a_row(saved):
    path = saved("t", "title,included,stage\nGout,included,title\n")
    assert [row.cells["title"] for row in read_table(path, {"title": ["title"], "label": ["included"]})] == ["Gout"]


def test_a_short_row_whose_cell_lists_names_of_columns_is_still_a_row(saved):
    path = saved("t", 'pmid,note,label\n1,"see;pmid;label;then"\n2,,no\n')
    assert [row.cells["article"] for row in read_table(path, COLUMNS)] == ["1", "2"]


def test_a_row_is_placed_at_its_first_line(saved):
    rows = whole_rows(saved("t", 'pmid,note\n1,"a\nb"\n2,c\n'), lambda keys: "pmid" in keys, "t")
    assert [row.place for row in rows] == ["t, line 2", "t, line 4"]


def test_a_table_without_the_wanted_header_tells_which_columns_it_has(saved):
    with pytest.raises(NoHeaderError) as caught:
        list(whole_rows(saved("t", "My review\nPaper;Keep?\nGout;1\n"), lambda keys: "label" in keys))
    assert caught.value.names == ("Paper", "Keep?")
