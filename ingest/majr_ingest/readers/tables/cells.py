"""A citation from the cells of one row."""

import re
import unicodedata
from collections.abc import Sequence

from majr_ingest.readers.citations import EMPTY, Citation, parts, plain
from majr_ingest.readers.identifiers import whole_number
from majr_ingest.readers.records import Rejection
from majr_ingest.readers.tables.authors import read_authors
from majr_ingest.readers.tables.columns import Columns

# The apostrophe that keeps a spreadsheet from running a cell as a formula, and EBSCO's `="0891"` that keeps a zero.
_GUARD = re.compile(r"""^'(?='*[=+\-@＝＋－＠\t\r])|^="([^"]*)"$""")
# As in `Front Immunol. 2018 Jun 5;9(2):1215-9. doi: ...`.
_CITATION = re.compile(r"\. (?P<date>\d{4}[^;:.]*)(?:;(?P<volume>[^(:.]*)(?:\((?P<issue>.*?)\))?)?(?::(?P<pages>\S+))?")
# Ovid's column for the journal, as in `Front Immunol. 9(2):1215-9, 2018 Jun.` or `... 9(2) (pp 1215-9), 2018.`
_OVID_SOURCE = re.compile(
    r"(?P<journal>.{1,300}?)\. (?P<volume>\d+)(?: ?\((?P<issue>[^()]{1,30})\))?"
    r"(?::| \(pp )(?P<pages>[\w-]+)\)?, (?P<date>\d{4}[^.]*)"
)
_ONE_A_LINE = re.compile(r"(?:[^\s,;][^\r\n,;]*(?:,[^\r\n,;]+)?(?:[\r\n]+|\Z)){2,}\Z")
_NUMBERS = ("pmid", "year", "volume", "issue", "pages", "first_page", "last_page")
_TOTAL = re.compile(r"(?i)\s*(?:(?:grand )?totals?|sum):?\s*")


def row_citation(cells: Sequence[str], columns: Columns, record: int, line: int) -> Citation | Rejection:
    """Return the citation in a row's cells, or a rejection if the row is a spreadsheet's totals."""
    values = {field: _filled(cells, places, field == "authors") for field, places in columns.items()}

    def first(field: str) -> str:
        return next(iter(values.get(field, ())), "")

    if not (first("abstract") or first("doi")) and _TOTAL.fullmatch(next(filter(None, cells), "")):
        return Rejection("it is a spreadsheet's row of totals. Delete it", record, line)
    # Chinese and Japanese keyboards have digits of their own.
    values |= {
        name: [unicodedata.normalize("NFKC", text) for text in values[name]] for name in _NUMBERS if name in values
    }
    # The registry has no column for its own name.
    if not first("journal") and re.fullmatch(r"NCT\d{8}", first("source_id")):
        values["journal"] = ["ClinicalTrials.gov"]
    cited = _CITATION.search(first("citation"))
    if source := _OVID_SOURCE.match(first("journal")):
        cited, values["journal"] = source, []
    for name, value in cited.groupdict("").items() if cited else ():
        values.setdefault(name, []).append(value.rstrip("."))
    values.setdefault("date", []).append(f"{whole_number(first('month'))} {whole_number(first('day'))}")
    for name in ("keywords", "languages"):
        values[name] = [item for cell in values.get(name, ()) for item in list_items(cell)]
    for name in ("types", "nlm_headings"):
        values[name] = parts(_listed(first(name)))
    # OpenAlex gives the article's address.
    values["pmcid"] = [first("pmcid").rstrip("/").rpartition("/")[2]]
    # Zotero has no columns for these two, and notes them under Extra.
    values["notes"] = re.findall(r"\bPMC?ID: \w+", first("extra"))
    return Citation(values, read_authors("; ".join(_listed(first("authors")))), record, line)


def _filled(cells: Sequence[str], places: Sequence[int], are_names: bool) -> list[str]:
    written = (_unguarded(cells[place]) for place in places if place < len(cells))
    # Ovid and EndNote put each author on a line of the cell.
    texts = (
        plain(re.sub(r"[\r\n]+", "; ", cell.strip()) if are_names and _ONE_A_LINE.match(cell) else cell)
        for cell in written
    )
    return [text for text in texts if text and text not in EMPTY]


def _unguarded(cell: str) -> str:
    guard = _GUARD.match(cell)
    return (guard[1] or cell[guard.end() :]) if guard else cell


def _listed(cell: str) -> list[str]:
    """Return the items of a cell that ASReview or Rayyan wrote as a Python list, or else the cell itself."""
    if re.fullmatch(r"""\[(['"].*['"])?\]""", cell):
        return [text for _, text in re.findall(r"""(['"])(.*?)\1(?=, ?['"]|\]$)""", cell)]
    return [cell]


def list_items(cell: str) -> list[str]:
    """Return the items of a list in a cell.

    Commas separate only where nothing else does, since MeSH has names such as `Administration, Oral`.
    """
    items = _listed(cell)
    if items == [cell] and not re.fullmatch(r"[A-Z][^,;|]*, [A-Z][^,;|]*", cell):
        items = re.split(r"[;|]" if re.search(r"[;|]", cell) else r"(?<!\d),|,(?!\d)", cell)
    return [item.strip() for item in items if item.strip()]
