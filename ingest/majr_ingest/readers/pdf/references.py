"""Finds a PDF's reference lists, which name what other articles are about."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from majr_ingest.readers.pdf.pages import PdfLine, same_size
from majr_ingest.readers.pdf.paragraphs import CAPTION, MAIN_HEADING, REFERENCES, Paragraph, heading_name

_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")
# Smith JA, or Smith, J. A., or J. A. Smith.
_AUTHOR = re.compile(r"[^\W\d_] [A-Z]{1,3}[,.] |[^\W\d_], [A-Z]\.|(?:^|\d|[\d,.\]] )(?:[A-Z]\.[ -]?){1,3}[A-Z][a-z]")
_ENTRY = re.compile(r"[\[(]?(\d{1,3})[.\])]? ?(?=[^\W\d_])")
_ENTRY_LINES = 8
_ENTRIES = 3
# Characters for each year in a list of references: more than its longest entries have, and fewer than prose has.
_SPARSEST = 450


def with_list_headings(lines: Sequence[PdfLine]) -> Iterator[PdfLine]:
    """Yield the lines, with a heading added above numbered references that were printed with none."""
    for place, line in enumerate(lines):
        is_headed = place > 0 and REFERENCES.fullmatch(heading_name(lines[place - 1].text))
        if _number(line) == 1 and not is_headed and _opens_list(lines[place : place + _ENTRIES * _ENTRY_LINES]):
            yield replace(line, text="References", font="", is_cells=False)
        yield line


def _number(line: PdfLine) -> int:
    entry = _ENTRY.match(line.text)
    return int(entry[1]) if entry else 0


def _opens_list(lines: Sequence[PdfLine]) -> bool:
    entries: list[str] = []
    for line in lines:
        if _number(line) == len(entries) + 1:
            entries.append("")
        entries[-1] += f"{line.text} "
    cited = [entry for entry in entries[:_ENTRIES] if _AUTHOR.search(entry[:45]) and _YEAR.search(entry)]
    return len(entries) >= _ENTRIES and len(cited) >= _ENTRIES - 1


def without_references(paragraphs: Sequence[Paragraph], body_size: float) -> Iterator[Paragraph]:
    """Yield all but the references. Methods, appendices, captions and tables may follow a list or break into it."""
    list_size, is_in_list = 0.0, False
    for place, paragraph in enumerate(paragraphs):
        name = heading_name(paragraph.text) if paragraph.is_heading else ""
        if REFERENCES.fullmatch(name):
            following = paragraphs[place + 1 : place + 8]
            dated = next((one for one in following if _YEAR.search(one.text)), None)
            # A table of contents has the heading too, and so has a table's column.
            if dated and (len(dated.text) < _SPARSEST or _is_dense(dated.text)):
                list_size, is_in_list = dated.size, True
            continue
        if list_size and same_size(paragraph.size, list_size) and _cites(paragraph.text):
            is_in_list = True
        elif is_in_list:
            is_undated = len(paragraph.text) > 2 * _SPARSEST and not _YEAR.search(paragraph.text)
            is_prose = same_size(paragraph.size, body_size) and (is_undated or not same_size(body_size, list_size))
            is_over_prose = paragraph.is_heading and _is_prose(paragraphs[place + 1 : place + 2])
            is_in_list = not (
                is_prose or is_over_prose or MAIN_HEADING.fullmatch(name) or CAPTION.match(paragraph.text)
            )
        if not is_in_list:
            yield paragraph


def _cites(text: str) -> bool:
    has_author = _AUTHOR.search(text[:45] if len(text) < _SPARSEST else text) is not None
    return has_author and _is_dense(text) and not CAPTION.match(text)


def _is_dense(text: str) -> bool:
    return len(_YEAR.findall(text)) * _SPARSEST >= len(text)


def _is_prose(paragraphs: Sequence[Paragraph]) -> bool:
    return any(len(one.text) > _SPARSEST / 2 and not _cites(one.text) for one in paragraphs)
