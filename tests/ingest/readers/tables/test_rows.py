"""Tables that were joined into one file, and the warnings about what a table leaves unread."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.wording import on_site
from majr_ingest.readers.records import Remark
from majr_ingest.readers.tables import reader as table
from majr_ingest.readers.tables.columns import ColumnChoice
from tests.support.workbooks import workbook

FIRST = "title,abstract,year\nGout,It hurts.,2020\n"
BOTH = [("Gout", "It hurts.", "2020"), ("Croup", "It barks.", "2021")]
LONG = "Gout hurts the big toe of many people. " * 4


def essentials(articles):
    return [(one.title, one.abstract_text, one.date) for one in articles]


@pytest.mark.parametrize(
    "second",
    [
        "abstract,title,year\nIt barks.,Croup,2021\n",
        '\ufeff"Rank","Year","Authors","Title","Abstract"\n1,2021,Hill M,Croup,It barks.\n',
        "Titel;Jahr;Zusammenfassung\nCroup;2021;It barks.\n",
        "title\tabstract\tyear\nCroup\tIt barks.\t2021\n",
        '"About the data: Exported in May."\nTitle,PubYear,Abstract\nCroup,2021,It barks.\n',
        '"SEARCH QUERY","croup"\n-------\n\ntitle,abstract,year\nCroup,It barks.,2021\n',
    ],
    ids=["other order", "more columns", "other names", "other separator", "Dimensions' title", "Embase's title"],
)
def test_a_joined_table_is_read_by_its_own_header(read_saved, second):
    assert essentials(read_saved(FIRST + second)) == BOTH


def test_tables_are_joined_on_a_sheet_too_and_the_user_is_told(read_saved, caplog):
    first = [["My review"], ["title", "abstract", "year"], ["Gout", "It hurts.", 2020]]
    rows = [*first, ["My review"], ["Year", "Title", "Abstract"], [2021, "Croup", "It barks."]]
    assert essentials(read_saved(workbook(one=rows))) == BOTH
    assert "sheet 'one' (line 5): a new header stands here" in caplog.text


@pytest.mark.parametrize("header", ["abstract,title,year", '"abstract","title","year"'])
def test_a_header_on_the_line_of_the_last_record_still_governs_its_rows(read_saved, header):
    fault, croup = read_saved(f"{FIRST.strip()}{header}\nIt barks.,Croup,2021\n")
    assert (fault.line, "begins on the same line" in fault.cause, essentials([croup])) == (2, True, BOTH[1:])


def test_the_same_header_on_the_line_of_the_last_record_costs_only_that_record(read_saved):
    fault, croup = read_saved("id,title\na,Goutid,title\nb,Croup\n")
    assert ("begins on the same line" in fault.cause, croup.source_id) == (True, "b")


def test_a_joined_table_that_names_no_title_is_refused_aloud(read_saved):
    gout, fault = read_saved(f"{FIRST}Paper,Text,Year\nCroup,It barks.,2021\n")
    assert (gout.title, fault.line, "no header that names a title" in fault.cause) == ("Gout", 3, True)


@pytest.mark.parametrize("row", ["Gout,Abstract,Journal,PubMed", "Gout,Title,Journal,mine", "Gout,DOI,,"])
def test_a_record_whose_cells_are_names_of_columns_is_a_record(read_saved, row):
    assert [one.title for one in read_saved(f"title,stage,kind,from\n{row}\nCroup,,,\n")] == ["Gout", "Croup"]


COLUMNS = {"title": "T{}", "abstract": "A{}.", "year": "20{:02}", "doi": "10.1000/{}", "note": "mine", "journal": "J"}
HEADERS = st.lists(st.sampled_from([*COLUMNS][1:]), unique=True, min_size=1).flatmap(
    lambda names: st.permutations(["title", "year", *(name for name in names if name != "year")])
)


@given(st.lists(st.tuples(HEADERS, st.sampled_from(",;\t"), st.integers(0, 2)), min_size=1, max_size=4))
def test_any_run_of_joined_tables_gives_each_record_once(tables):
    text, expected = io.StringIO(), []
    for names, separator, size in tables:
        writer = csv.writer(text, delimiter=separator)
        writer.writerow(names)
        for number in range(len(expected), len(expected) + size):
            writer.writerow([COLUMNS[name].format(number) for name in names])
            expected.append((f"T{number}", f"A{number}." if "abstract" in names else "", f"20{number:02}"))
    found = table.read(io.BytesIO(text.getvalue().encode()))
    assert essentials(one for one in found if not isinstance(one, Remark)) == expected


def test_a_name_may_be_broken_over_two_lines_of_its_cell(read_saved):
    assert essentials(read_saved('"Article\nTitle",Abstract,"Publication\nYear"\nGout,It hurts.,2020\n')) == BOTH[:1]


def test_rows_above_the_header_are_not_dropped_unsaid(read_saved, caplog):
    assert essentials(read_saved(f"Paper,Text\nCroup,It barks.\n{FIRST}")) == BOTH[:1]
    assert "(line 3): the header is here, so the 2 lines above are not read" in caplog.text


def test_a_table_with_no_title_column_names_the_columns_that_it_leaves(read_saved, caplog):
    read_saved("Paper,Abstract,Keep\nGout,It hurts.,1\n")
    assert "no column is known to hold the title. Not read: 'Paper', 'Keep'. If a column" in caplog.text
    assert "--column 'title=NAME'" in caplog.text


@pytest.mark.parametrize(
    ("header", "is_named"),
    [("title,Findings", True), ("title,", True), ("title,Affiliations", False), ("title,Notes,Abstract,EID", False)],
)
def test_long_text_in_an_unused_column_is_named_unless_it_is_known_to_be_no_abstract(
    read_saved, caplog, header, is_named
):
    read_saved(f"{header}\nCroup,short\nGout,{LONG}\n")
    assert ("the long text in the column" in caplog.text) == is_named


def test_a_column_that_the_user_left_unfilled_and_a_list_of_identifiers_get_no_warning_about_columns():
    def remarks(text, **names):
        return [one for one in table.read(io.BytesIO(text.encode()), ColumnChoice(names)) if isinstance(one, Remark)]

    assert remarks(f"pmid,Findings\n1,{LONG}\n", title="", abstract="") == remarks("pmid,doi\n1,\n") == []


def test_the_site_gives_no_advice_for_a_terminal(read_saved, caplog):
    token = on_site.set(True)
    try:
        found = read_saved(f"Paper,doi\n{LONG},10.1000/x\n") + read_saved(workbook(one=[["name"], ["Gout"]]))
    finally:
        on_site.reset(token)
    assert "choose the columns when you add the file" in caplog.text
    assert "--column" not in caplog.text + found[-1].cause


def test_a_header_alone_is_no_silent_success(read_saved, caplog):
    assert (read_saved("title,year\n"), "has no rows under its header" in caplog.text) == ([], True)
