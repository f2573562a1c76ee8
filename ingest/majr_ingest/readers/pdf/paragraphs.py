"""Groups a PDF's lines into paragraphs, and tells the headings among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from majr_ingest.readers.pdf.layout import PROSE
from majr_ingest.readers.pdf.pages import PdfLine, letters, same_size
from majr_ingest.readers.pdf.words import Joiner
from majr_ingest.readers.sections import is_end_matter

# The usual headings, as `heading_name` gives them.
ABSTRACT = re.compile("abstract|summary")
REFERENCES = re.compile("references(?:andnotes|cited)?|referencelist|(?:literature|works)cited|bibliography")
MAIN_HEADING = re.compile(
    r"introduction|background|main(?:text)?|(?:(?:materials?|patients|subjects)(?:and)?|online|star)?methods?"
    r"|methodsandmaterials|experimental(?:procedures|section)|results(?:and)?(?:discussion)?|discussion|conclusions?"
    r"|case(?:reports?|presentation)|abbreviations|appendix[a-z]?|figure(?:legends|captions)"
    r"|(?:supplementary|supplemental|supporting)(?:materials?|information|data|methods)"
)
NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2}){0,3}\.?|[IVX]{1,4}\.)(?: ?\|)? (?=\S)")
CAPTION = re.compile(r"(?i:(?:supplementary |extended data )?(?:fig\.?|figure|table)) ?S?[\dIVX]+(?:$| ?[.:|]| [A-Z])")

_SENTENCE_END = re.compile(r"[.?!:][)”\"'\]]?(?: ?\[?[\d,–-]{1,20}\]?)?$")
_LONGEST_HEADING = 160
_HEADING_LINES = 3


@dataclass(slots=True)
class Paragraph:
    lines: list[PdfLine]
    is_heading: bool = False
    text: str = ""

    @property
    def size(self) -> float:
        return self.lines[-1].size

    @property
    def page(self) -> int:
        return self.lines[0].page


def heading_name(text: str) -> str:
    """Return a heading's letters without its number: `2. M E T H O D S` gives `methods`."""
    number = NUMBER.match(text)
    return letters(text[number.end() if number else 0 :])


def body_style(lines: Sequence[PdfLine]) -> tuple[float, str]:
    """Return the size and font of most of the prose before the references."""
    styles: Counter[tuple[float, str]] = Counter()
    for place, line in enumerate(lines):
        if place > 30 and REFERENCES.fullmatch(heading_name(line.text)):
            break
        styles[line.size, line.font] += len(line.text) if len(line.text) >= PROSE and not line.is_cells else 1
    return styles.most_common(1)[0][0]


def paragraphs_of(lines: Sequence[PdfLine], body: tuple[float, str]) -> list[Paragraph]:
    leading = _leading(lines)
    blocks: list[Paragraph] = []
    for line in lines:
        is_named = _is_named(line) and not (blocks and _is_mid_sentence(blocks[-1].lines[-1], line, leading))
        if blocks and not is_named and not blocks[-1].is_heading and _goes_on(blocks[-1].lines, line, leading, body):
            blocks[-1].lines.append(line)
        else:
            blocks.append(Paragraph([line], is_named))
    styles = {(block.size, block.lines[0].font) for block in blocks if block.is_heading and block.size > body[0]}
    for place, block in enumerate(blocks):
        if not block.is_heading and _may_be_heading(block, body):
            is_over_prose = _is_over_prose(blocks[place + 1 : place + 3], body)
            block.is_heading = is_over_prose or (block.size, block.lines[0].font) in styles
    paragraphs = _across_breaks(blocks, body[0])
    joiner = Joiner(line.text for paragraph in paragraphs for line in paragraph.lines)
    for paragraph in paragraphs:
        paragraph.text = joiner.join([line.text for line in paragraph.lines])
    return [paragraph for paragraph in paragraphs if paragraph.text]


def run_in_heading(text: str) -> tuple[str, str]:
    """Split a text such as `Abstract: We show` into its heading and the rest. Only the usual headings count."""
    for found in (re.match(r"([^:.—|]{5,50})[:.—|] ?", text), re.match(r"((?:[A-Z] ?){7,8}|\w+) (?=[A-Z])", text)):
        name = heading_name(found[1]) if found else ""
        if found and (ABSTRACT.fullmatch(name) or name == "keywords" or is_end_matter(found[1].strip())):
            return found[1].strip(), text[found.end() :]
    return "", text


def _leading(lines: Sequence[PdfLine]) -> dict[float, float]:
    """Return, for each size of type, the usual distance between two lines."""
    steps: dict[float, list[float]] = {}
    for last, line in pairwise(lines):
        if last.size == line.size and len(last.text) >= PROSE and 0.8 < (line.y - last.y) / line.size < 3:
            steps.setdefault(line.size, []).append(line.y - last.y)
    return {size: median(found) if len(found) > 3 else min(found) for size, found in steps.items()}


def _is_named(line: PdfLine) -> bool:
    if len(line.text) > 60 or line.is_cells or (line.text[0].islower() and not line.text[-1].isalpha()):
        return False
    name = heading_name(line.text)
    return is_end_matter(line.text) or any(one.fullmatch(name) for one in (ABSTRACT, REFERENCES, MAIN_HEADING))


def _is_below(last: PdfLine, line: PdfLine, leading: dict[float, float]) -> bool:
    step = leading.get(line.size, 1.3 * line.size)
    is_under = line.left < last.right and last.left < line.right
    return line.page == last.page and is_under and 0 < line.y - last.y < step + 0.33 * line.size


def _is_mid_sentence(last: PdfLine, line: PdfLine, leading: dict[float, float]) -> bool:
    """Tell whether the line goes on with a sentence, as where a paragraph ends on "Materials and Methods"."""
    is_alike = (last.size, last.font) == (line.size, line.font) and len(last.text) >= PROSE
    return is_alike and _is_below(last, line, leading) and not _SENTENCE_END.search(last.text)


def _goes_on(block: list[PdfLine], line: PdfLine, leading: dict[float, float], body: tuple[float, str]) -> bool:
    last = block[-1]
    if not same_size(last.size, line.size) or not _is_below(last, line, leading) or line.is_cells or last.is_cells:
        return False
    if line.size > 1.2 * body[0] and last.font == line.font:
        return True
    has_ended = _SENTENCE_END.search(last.text) is not None
    if last.font != line.font and not line.text[0].islower():
        # A heading in the body's size, and the line after it.
        is_apart = len(block) <= _HEADING_LINES and not any(one.is_mixed or one.font == body[1] for one in block)
        if (is_apart and last.right < line.right - line.size) or (has_ended and not line.is_mixed):
            return False
    is_short = last.right < max(block[0].right, line.right) - 4 * line.size
    is_indented = len(block) > 1 and 0.6 * line.size < line.left - last.left < 5 * line.size
    return not (run_in_heading(line.text)[0] or (has_ended and (is_short or is_indented or CAPTION.match(line.text))))


def _may_be_heading(block: Paragraph, body: tuple[float, str]) -> bool:
    """Tell whether a block is a few words in type of their own."""
    text = " ".join(line.text for line in block.lines)
    if len(text) > _LONGEST_HEADING or len(block.lines) > _HEADING_LINES or CAPTION.match(text):
        return False
    first, number = block.lines[0], NUMBER.match(text)
    if first.is_cells or first.is_turned or first.size < 0.85 * body[0] or text[-1] in ",;":
        return False
    if text[0].islower() or not text[0].isalnum():
        return False
    stands_out = first.font != body[1] or first.size > 1.08 * body[0] or text.isupper()
    is_sentence = text[-1] == "." and not (number and "." in number[0])
    return (
        stands_out and not is_sentence and bool(re.search(r"[^\W\d_]{3}", text)) and not re.search("=|Received", text)
    )


def _is_over_prose(following: list[Paragraph], body: tuple[float, str]) -> bool:
    """Tell whether prose follows, perhaps after a subheading."""
    for block in following:
        if not block.is_heading and not _may_be_heading(block, body):
            is_long = len(block.lines) > 1 or len(block.lines[0].text) > 2 * PROSE
            return is_long and same_size(block.size, body[0]) and not block.lines[0].is_cells
    return False


def _across_breaks(blocks: list[Paragraph], body_size: float) -> list[Paragraph]:
    """Join each sentence that goes on in the next column or on the next page, past any caption, table or footnote."""
    paragraphs: list[Paragraph] = []
    unfinished: dict[int, Paragraph] = {}
    for block in blocks:
        first, last = block.lines[0], block.lines[-1]
        key = 0 if same_size(first.size, body_size) else round(first.size * 10)
        before = unfinished.get(key)
        if block.is_heading:
            unfinished.clear()
        if before and not block.is_heading and _resumes(before.lines[-1], first, is_next=before is paragraphs[-1]):
            before.lines += block.lines
        else:
            paragraphs.append(before := block)
        if block.is_heading or last.is_cells or (before is block and CAPTION.match(first.text)):
            continue
        is_prose = any(len(line.text) >= PROSE for line in before.lines[-3:])
        if (is_prose and not _SENTENCE_END.search(last.text)) or last.text[-1] == "-":
            unfinished[key] = before
        elif is_prose:
            unfinished.pop(key, None)
    return paragraphs


def _resumes(last: PdfLine, first: PdfLine, *, is_next: bool) -> bool:
    if first.is_cells or first.page > last.page + 2 or CAPTION.match(first.text) or run_in_heading(first.text)[0]:
        return False
    has_turned = first.page > last.page or first.y < last.y
    is_full = first.font == last.font and last.right - last.left > 0.9 * (first.right - first.left)
    return (first.text[0].islower() and (is_next or has_turned)) or (
        has_turned and is_full and len(first.text) >= PROSE
    )
