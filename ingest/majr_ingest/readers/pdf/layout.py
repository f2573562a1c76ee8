"""Parts a PDF's text from what is printed around it, and puts columns in reading order."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from msgspec.structs import replace

from majr_ingest.readers.pdf.pages import PdfLine, PdfPage

# The share of a page's height, at the top and at the bottom, in which running heads stand.
_MARGIN = 0.13
# A line with this many characters is prose, and not a cell, a label or a number.
PROSE = 25
_GUTTERS_TRIED = 6
_MAX_COLUMNS = 4
_PAGE_NUMBER = re.compile(r"[-–|\s]*(?:page )?e?\d{1,5}(?: ?(?:of|/) ?\d{1,4})?[-–|\s]*", re.IGNORECASE)
_CONTINUED = re.compile(r"\(?(?:continued|see (?:figure|legend)) (?:on|from) (?:next|previous) page\.?\)?", re.I)


def lay_out(pages: Sequence[PdfPage]) -> tuple[list[PdfLine], list[PdfLine]]:
    """Return the rows of text in reading order, and the running heads."""
    repeated = _repeated(pages)
    text, heads = [], []
    for page in pages:
        named = [line for line in page.lines if _place(line, page) in repeated]
        heads += named
        # Beside a head's words stand its numbers.
        levels = {round(line.y) + step for line in named for step in (-1, 0, 1)}
        gone = {*named, *(line for line in page.lines if round(line.y) in levels and not _words(line))}
        own = [line for line in page.lines if line not in gone and not _CONTINUED.fullmatch(line.text)]
        upright = _without_numbers([line for line in own if not line.is_turned], page)
        text += _rows([*_in_order(upright, _MAX_COLUMNS), *(line for line in own if line.is_turned)])
    return text, heads


def _place(line: PdfLine, page: PdfPage) -> tuple[str, int] | None:
    """Return what a running head has in common with itself on another page."""
    if line.is_turned and len(line.text) >= PROSE:
        return _words(line), 0
    if line.is_turned or _MARGIN * page.height < line.y < (1 - _MARGIN) * page.height:
        return None
    return (words, round(line.y / 3)) if (words := _words(line)) else None


def _words(line: PdfLine) -> str:
    return "".join(filter(str.isalpha, line.text))


def _repeated(pages: Sequence[PdfPage]) -> set[tuple[str, int]]:
    """Return the places of the running heads. Left and right pages may differ, and the first may have none."""
    counts = Counter(place for page in pages for place in {_place(line, page) for line in page.lines} if place)
    return {place for place, count in counts.items() if count >= max(2, min(len(pages) // 4, 4))}


def _without_numbers(lines: list[PdfLine], page: PdfPage) -> list[PdfLine]:
    """Return the lines without the page's number, and without the numbers of a manuscript's lines."""
    prose = [line for line in lines if len(line.text) >= PROSE]
    edge = min((line.left for line in prose), default=0)
    beside = {line for line in lines if line.text.isdecimal() and line.right < edge and len(line.text) < 6}
    # A reference list's numbers hang in the margin too, but not beside every line.
    is_every_fifth = len(beside) >= 3 and all(line.text[-1] in "05" for line in beside)
    top, bottom = min((line.y for line in beside), default=0), max((line.y for line in beside), default=0)
    is_every_line = len(beside) >= max(3, 0.9 * sum(top <= line.y <= bottom for line in prose))
    numbers = beside if is_every_fifth or is_every_line else set()
    first, last = min((line.y for line in lines), default=0), max((line.y for line in lines), default=0)
    for line in lines:
        is_outermost = line.y < min(first + 2, _MARGIN * page.height) or line.y > max(last - 2, 0.75 * page.height)
        if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
            numbers.add(line)
    return [line for line in lines if line not in numbers]


def _in_order(lines: list[PdfLine], columns: int) -> list[PdfLine]:
    """Return the lines in the file's own order, unless that runs across the columns or starts with the wrong one."""
    gutter = _gutter(lines) if columns > 1 else None
    if gutter is None:
        return lines
    bands = _bands(lines, gutter)
    in_columns = {line for band in bands if _prose_on_both_sides(band, gutter) for line in band}
    drawn = [line for line in lines if line in in_columns and len(line.text) >= PROSE]
    steps_across = sum(
        one.right <= gutter <= other.left and abs(one.y - other.y) < one.size for one, other in pairwise(drawn)
    )
    left, right = (median(at for at, line in enumerate(drawn) if _side(line, gutter) == side) for side in (-1, 1))
    if left < right and steps_across < 2:
        return lines
    ordered = []
    for band in bands:
        parts = [[line for line in band if _side(line, gutter) == side] for side in (-1, 0, 1)]
        if _prose_on_both_sides(band, gutter):
            ordered += [line for part in parts for line in _in_order(_by_rows(part), columns - 1)]
        else:
            ordered += _by_rows(band)
    return ordered


def _gutter(lines: list[PdfLine]) -> float | None:
    """Return the left edge of a column that has another beside it."""
    edges = Counter(round(line.left) - 2.0 for line in lines if len(line.text) >= PROSE)
    beside = {
        edge: sum(_prose_on_both_sides(band, edge) for band in _bands(lines, edge))
        for edge, _ in edges.most_common(_GUTTERS_TRIED)
    }
    best = max(sorted(beside), key=beside.__getitem__, default=None)
    return best if best is not None and beside[best] >= 2 else None


def _side(line: PdfLine, gutter: float) -> int:
    return -1 if line.right <= gutter else int(line.left >= gutter)


def _bands(lines: list[PdfLine], gutter: float) -> list[list[PdfLine]]:
    """Return, from the top down, the stretches of lines that cross the gutter and of lines that do not."""
    downwards = sorted(lines, key=lambda line: line.y)
    return [list(band) for _, band in groupby(downwards, key=lambda line: _side(line, gutter) == 0)]


def _prose_on_both_sides(band: list[PdfLine], gutter: float) -> int:
    """Count the lines of prose on the side of the gutter that has fewer.

    A table has long lines side by side too, but few of them start in the middle of a sentence.
    """
    sides = Counter(_side(line, gutter) for line in band if len(line.text) >= PROSE and line.text[0].islower())
    return min(sides[-1], sides[1])


def _by_rows(lines: list[PdfLine]) -> list[PdfLine]:
    rows: dict[float, list[PdfLine]] = defaultdict(list)
    level = float("-inf")
    for line in sorted(lines, key=lambda line: line.y):
        level = line.y if line.y - level > 0.4 * line.size else level
        rows[level].append(line)
    return [line for row in rows.values() for line in sorted(row, key=lambda line: line.left)]


def _rows(lines: list[PdfLine]) -> list[PdfLine]:
    """Join what follows on one baseline: a heading and its number, a table's cells, a loosely justified line."""
    rows: list[list[PdfLine]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        is_level = last and abs(line.y - last.y) < 0.4 * line.size and line.is_turned == last.is_turned
        # The abstract's heading may stand beside that of a box with the article's history.
        if last and is_level and line.left > last.left and _words(line).lower() != "abstract":
            rows[-1].append(line)
        else:
            rows.append([line])
    return [row[0] if len(row) == 1 else _joined(row) for row in rows]


def _joined(row: list[PdfLine]) -> PdfLine:
    main = max(row, key=lambda line: len(line.text))
    has_cells = any(line.left - last.right > 2.5 * main.size for last, line in pairwise(row))
    is_numbered = len(row) == 2 and len(row[0].text) < 8 and row[0].text[0].isdigit()
    text = " ".join(line.text for line in row)
    return replace(main, text=text, left=row[0].left, right=row[-1].right, is_cells=has_cells and not is_numbered)
