import csv
import gzip
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article, Origin, Section
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.tables import reader as table
from tests.support.engine import documents, ingest
from tests.support.records import record, write_xml

ROWS = [
    ["id", "title", "abstract", "year", "pmid"],
    ["7", 'Asthma, "brittle"; a review', "First line.\nSecond\tline.", "2001", "123"],
    ["8", "Sjögren's syndrome", "", "", ""],
]
ARTICLES = [
    Article(
        source_id="7",
        pmid="123",
        title='Asthma, "brittle"; a review',
        abstract=(Section("First line. Second line."),),
        date="2001",
        origin=Origin.TABLE,
    ),
    Article(source_id="8", title="Sjögren's syndrome", origin=Origin.TABLE),
]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


SAVED = {
    "plain": written(ROWS),
    "gzip": gzip.compress(written(ROWS).encode()),
    "tabs": written(ROWS, delimiter="\t"),
    "semicolons": written(ROWS, delimiter=";"),
    "all quoted": written(ROWS, quoting=csv.QUOTE_ALL),
    "capitals": written([[f" {name.upper()} " for name in ROWS[0]], *ROWS[1:]]),
    "byte-order mark": "\ufeff" + written(ROWS),
    "Windows": written(ROWS, lineterminator="\r\n"),
    "old Mac": written(ROWS).replace("\n", "\r"),
    "empty rows": written([[], ROWS[0], [""] * 5, ROWS[1], [], ROWS[2], [""] * 5]),
    "title above": written([["Title", "My review"], [], *ROWS]),
    "joined files": written(ROWS[:2]) + "\ufeff" + written(ROWS[::2]),
    "last cells left off": written([*ROWS[:2], ROWS[2][:2]]),
    "no last line end": written(ROWS).rstrip("\n"),
    "pasted from Markdown": f"```csv\n{written(ROWS)}```\n",
    "wide digits": written(ROWS).replace("2001,123", "２００１,１２３"),
    "UTF-16": written(ROWS, delimiter="\t").encode("utf-16"),
    "Excel on Windows": written(ROWS, lineterminator="\r\n").encode("cp1252"),
    "pandas": written([["", *ROWS[0]], ["0", *ROWS[1][:3], "2001.0", "123.0"], ["1", *ROWS[2][:2], "", "NaN", "NA"]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_gives_the_same_articles_however_it_was_saved(read_saved, way):
    assert read_saved(SAVED[way]) == ARTICLES


VENDORS = {
    "PubMed": {
        "PMID": "123",
        "Title": "Gout",
        "Authors": "Hill MK, de Wit R.",
        "Citation": "J Test. 2018 Apr 15;24(4):10-19. doi: 10.1000/x. Epub 2017 Dec 1.",
        "Journal/Book": "J Test",
        "Publication Year": "2018",
        "DOI": "10.1000/x",
    },
    "Scopus": {
        "Author full names": "Hill, Mary K. (571); de Wit, Rob (572)",
        "Title": "Gout",
        "Year": "2018",
        "Source title": "J Test",
        "Volume": "24",
        "Art. No.": "e5",
        "Page start": "10",
        "Page end": "19",
        "DOI": "10.1000/x",
        "Abstract": "[No abstract available]",
        "PubMed ID": "123",
        "Source": "Scopus",
    },
    "Embase": {
        "Title": "Gout",
        "Author Names": "Hill M.K., de Wit R.",
        "Source title": "J Test",
        "Date of Publication": "15 Apr 2018",
        "Volume": "24",
        "First Page": "10",
        "Last Page": "19",
        "Medline PMID": "123",
        "DOI": "10.1000/x",
    },
    "Rayyan": {
        "title": "Gout",
        "year": "2018",
        "month": "4",
        "day": "15",
        "journal": "J Test",
        "volume": "24",
        "pages": "10-19",
        "authors": "Hill, M.K. and de Wit, R.",
        "doi": "10.1000/x     LK  - a link",
        "pubmed_id": "123",
    },
    "Zotero": {
        "Publication Year": "2018",
        "Author": "Hill, Mary K.; de Wit, Rob",
        "Title": "Gout",
        "Publication Title": "J Test",
        "DOI": "https://doi.org/10.1000/x",
        "Date": "2018-04-15",
        "Date Added": "2024-01-01",
        "Pages": "10-19",
        "Volume": "24",
        "Extra": "PMID: 123 PMCID: PMC9",
    },
    "EBSCO": {
        "Article Title": "Gout",
        "Author": "Hill, Mary K.; de Wit, Rob",
        "Journal Title": "J Test",
        "Publication Date": '="4/15/2018"',
        "Volume": "24",
        "Pages": "10-19",
        "Accession Number": "123",
        "DOI": "10.1000/x",
        "PLink": "https://search.ebscohost.com/login.aspx?direct=true&db=cmedm&AN=123&site=ehost-live",
    },
    "RefWorks": {
        "Authors, Primary": "Hill,Mary K.;de Wit,Rob",
        "Title Primary": "Gout",
        "Periodical Full": "J Test",
        "Pub Year": "2018",
        "Volume": "24",
        "Start Page": "10",
        "Other Pages": "19",
        "DOI": "10.1000/x",
        "Links": "https://pubmed.ncbi.nlm.nih.gov/123/",
    },
    "Web of Science": {
        "AU": "Hill, MK; de Wit, R",
        "TI": "Gout",
        "SO": "J Test",
        "PD": "APR 15",
        "PY": "2018",
        "VL": "24",
        "BP": "10",
        "EP": "19",
        "DI": "10.1000/x",
        "PM": "123",
    },
}


@pytest.mark.parametrize("vendor", VENDORS)
def test_columns_are_found_by_the_names_that_vendors_use(read_saved, vendor):
    (article,) = read_saved(written([VENDORS[vendor], VENDORS[vendor].values()]))
    assert (article.pmid, article.doi, article.title, article.abstract) == ("123", "10.1000/x", "Gout", ())
    assert (article.journal, article.volume, article.pages) == ("J Test", "24", "10-19")
    assert article.date == ("2018" if vendor in ("Scopus", "RefWorks") else "2018-04-15")
    assert [author.cited for author in article.authors] == ["Hill MK", "de Wit R"]


def test_web_of_science_has_no_quoting_and_keeps_keywords_under_id(read_saved):
    (article,) = read_saved('TI\tID\tUT\n"Brittle" asthma\tAIRWAY; RISK\tWOS:1\t\n')
    assert (article.title, article.keywords, article.source_id) == ('"Brittle" asthma', ("AIRWAY", "RISK"), "WOS:1")


@pytest.mark.parametrize(
    ("cell", "keywords"),
    [
        ("Administration, Oral; Adult", ("Administration, Oral", "Adult")),
        ("gout,Urate,1,3-diol", ("gout", "Urate", "1,3-diol")),
        ("['gout', \"Crohn's disease\"]", ("gout", "Crohn's disease")),
    ],
)
def test_keywords_are_split_at_their_own_separator(read_saved, cell, keywords):
    assert read_saved(written([["title", "keywords"], ["T", cell]]))[0].keywords == keywords


@pytest.mark.parametrize(
    ("year", "cell", "date"),
    [
        ("", "15/04/2018", "2018-04-15"),
        ("", "4/15/2018", "2018-04-15"),
        ("", "03.04.2018", "2018-04-03"),
        ("", "43205", "2018-04-15"),
        ("", "03/04/2018", "2018"),
        ("2019", "2018-12-01", "2019"),
        ("in press", "", ""),
    ],
)
def test_a_date_keeps_only_what_is_certain(read_saved, year, cell, date):
    assert read_saved(f"title,year,date\nT,{year},{cell}\n")[0].date == date


@pytest.mark.parametrize(
    ("others", "date"),
    [
        (["25/03/2024"], "2024-02-01"),
        (["03/25/2024"], "2024-01-02"),
        ([], "2024"),
        (["25/3/2024", "3/25/2024"], "2024"),
    ],
)
def test_the_order_of_day_and_month_comes_from_the_column_or_the_user_is_told(read_saved, caplog, others, date):
    first, *rest = read_saved("title,date\n" + "".join(f"T,{cell}\n" for cell in ["01/02/2024", *others]))
    assert [one.date for one in (first, *rest)] == [date, *["2024-03-25"] * len(others)]
    assert ("(line 2): the date '01/02/2024' may have its day or its month first" in caplog.text) == (date == "2024")


def test_a_year_of_two_digits_needs_a_column_of_years(read_saved, caplog):
    assert [one.date for one in read_saved("title,year,date\nT,1918,4/15/18\nT,,4/15/18\n")] == ["1918-04-15", ""]
    assert "(line 3): the date '4/15/18' has no year of four digits" in caplog.text


@pytest.mark.parametrize("cell", ["7654321.0", '"7,654,321"', "7.654321E+06", "PMID: 7654321"])
def test_a_pmid_survives_a_spreadsheet(read_saved, cell):
    assert read_saved(f"title,pmid\nT,{cell}\n")[0].pmid == "7654321"


def test_the_guard_against_formulas_is_taken_off(read_saved):
    rows = [["title"], ["'-Omics"], ["''=1"], ["'Tis the season"]]
    assert [article.title for article in read_saved(written(rows))] == ["-Omics", "'=1", "'Tis the season"]


def test_a_long_cell_is_read_whole(read_saved):
    assert (
        read_saved(written([["title", "abstract"], ["T", "word " * 100_000]]))[0].abstract_text
        == ("word " * 100_000)[:-1]
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'2,"Never closed,text,', "quotation marks"),
        (b"2,One, comma,too many,5", "5 cells and the header has 4"),
        (b"2,Caf\xc3\xa9 \xff,,", "damaged character"),
        (b"2,Title,,1.2E+07", "PMID '1.2E+07' is not a number"),
        (b"Total,,,38794904", "row of totals"),
        (b"2,,,", "no title, abstract, PMID or DOI"),
        (b"2,Title,broken\nin two,5", "broken over two lines"),
        (b"2;Other;separator;", "1 of the header's 4 cells"),
    ],
)
@pytest.mark.usefixtures("known_utf8")
def test_a_bad_row_is_named_and_costs_no_other(read_saved, row, cause):
    first, bad, *rest = read_saved(b"id,title,abstract,pmid\n1,A,,\n" + row + b'\n3,B,,\n4,"C, D",,\n')
    assert [article.title for article in (first, *rest)] == ["A", "B", "C, D"]
    assert (bad.record, bad.line) == (2, 3)
    assert cause in bad.cause


@pytest.mark.parametrize("end", ['2,B,"Half an abs', "2,Half a ti"])
def test_a_file_that_was_cut_says_so(read_saved, end):
    whole, cut = read_saved(f"id,title,abstract\n1,A,\n{end}")
    assert whole.title == "A"
    assert "ends inside it" in cut.cause


@pytest.mark.parametrize(
    "text",
    [
        "A study of gout\n\nAbstract\nGout hurts.\n",
        "name,year\nGout,2001\n",
        "name,kind\nGout,abstract\nCroup,paper\n",
        "TITLE,Gout\nAUTHOR NAMES,Hill M\nABSTRACT,It hurts.\nDOI,10.1000/x\n",
    ],
)
def test_prose_and_other_tables_are_not_taken_for_articles(read_saved, text):
    (rejection,) = read_saved(text)
    assert "format is unknown" in rejection.cause


def test_a_header_with_one_known_column_is_found_under_a_title(read_saved):
    assert [one.title for one in read_saved("sep=;\nMy review\n\nlabel;title\n1;Gout\n")] == ["Gout"]


CELLS = st.text("ab é,;|\t\n\"'", max_size=12).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(",;\t|"))
def test_whatever_the_csv_module_writes_is_read_back(rows, separator):
    content = written([("title", "abstract"), *rows], delimiter=separator).encode()
    found = [(one.title, one.abstract_text) for one in table.read(io.BytesIO(content))]
    assert found == [tuple(" ".join(cell.split()) for cell in row) for row in rows]


@given(st.text("aB1. ,;\t\r\n\"'[]\x00", max_size=60))
def test_no_text_breaks_the_reader(text):
    items = table.read(io.BytesIO(f"title,authors,year,keywords\n{text}".encode()))
    assert all(isinstance(item, Article | Rejection | Remark) for item in items)


def test_a_pmid_merges_rows_where_an_id_does_not_and_pubmed_wins(engine, tmp_path):
    rows = tmp_path / "rows.csv"
    rows.write_text("id,title,abstract,pmid\n5,First,,\n6,Same,,\n6,Other,,\n7,Retyped,Filled in.,5\n")
    ingest(engine, write_xml(tmp_path / "pubmed.xml", record(5, "Gout.")), rows)
    found = sorted((one["source_id"], one["title"], one.get("abstract")) for one in documents(engine).values())
    assert found == [("5", "First", None), ("6", "Other", None), ("6", "Same", None), ("7", "Gout.", "Filled in.")]


def test_majrs_own_export_reads_back(engine, majr, read_saved, tmp_path):
    cited = record(
        5,
        "-Omics of gout.",
        'AIM: To test, "once". RESULTS: None.',
        headings=["*Gout/blood", "Administration, Oral"],
        authors=["de Wit RA", "Li X"],
        types=["Research Support, Non-U.S. Gov't"],
        doi="10.1000/x",
    )
    path = write_xml(tmp_path / "pubmed.xml", cited)
    ingest(engine, path)
    (original,), (copy,) = read_file(path), read_saved(majr("export", "--format", "csv").stdout_bytes)
    for field in ("pmid", "doi", "title", "authors", "journal", "date", "types", "nlm_headings"):
        assert getattr(copy, field) == getattr(original, field)
    assert copy.abstract == (Section('To test, "once".', "AIM"), Section("None.", "RESULTS"))


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "count", "opening", "year", "identifier"),
    [
        ("formats/tables/embase.csv", 10, "Cellular structure", 2024, "10.1038/s41467-024-48400-3"),
        ("formats/tables/rayyan.csv", 10, "Cellular structure", 2024, "10.1038/s41467-024-48400-3"),
        ("formats/tables/zotero.csv", 10, "Cellular structure", 2024, "10.1038/s41467-024-48400-3"),
        ("formats/tables/scopus.csv", 10, "Global latitudinal", 2024, "38580657"),
        ("formats/pubmed-csv/csv-googletipa-set.csv", 51, "Dermatology on Google", 2018, "29906016"),
        ("screening/ACEInhibitors.csv.gz", 2544, "Distinct and combined", 1999, "10024335"),
        ("retrieval/med_corpus.csv.gz", 1033, "correlation between", None, "m1"),
        ("retrieval/scifact_corpus.csv.gz", 5183, "Microstructural development", None, "s4983"),
    ],
)
def test_real_exports_are_read_whole(public_data, name, count, opening, year, identifier):
    articles = list(read_file(public_data / name))
    assert [type(one) for one in articles] == [Article] * count
    first = articles[0]
    assert (first.title[: len(opening)], first.year) == (opening, year)
    assert identifier in (first.pmid, first.doi, first.source_id)


@pytest.mark.public_data
@pytest.mark.parametrize("name", ["embase", "rayyan", "zotero"])
def test_real_tables_say_what_the_same_search_says_in_ris(public_data, name):
    def essentials(path):
        return {one.doi: (one.title, one.year, one.abstract, one.authors) for one in read_file(public_data / path)}

    assert essentials(f"formats/tables/{name}.csv") == essentials("formats/ris/embase.ris")


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "pmid"), [("tables/scopus.csv", "PubMed ID"), ("pubmed-csv/csv-googletipa-set.csv", "PMID")]
)
def test_real_tables_agree_with_the_csv_module(public_data, name, pmid):
    with (public_data / "formats" / name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for article, row in zip(read_file(public_data / "formats" / name), rows, strict=True):
        assert (article.pmid, article.doi, article.title.split()) == (row[pmid], row["DOI"], row["Title"].split())
        assert str(article.year) == (row.get("Year") or row["Publication Year"])
        without_notice = re.split("©|Copyright", row.get("Abstract", ""))[0]
        assert article.abstract_text.split()[-20:] == without_notice.split()[-20:]
