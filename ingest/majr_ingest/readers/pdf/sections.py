"""Parts a PDF's paragraphs into the abstract and the body's sections."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from majr_catalog.record.article import Section
from majr_ingest.readers.pdf.pages import same_size
from majr_ingest.readers.pdf.paragraphs import (
    ABSTRACT,
    CAPTION,
    MAIN_HEADING,
    NUMBER,
    Paragraph,
    heading_name,
    run_in_heading,
)
from majr_ingest.readers.sections import SUBSECTION, is_end_matter

_LONGEST_ABSTRACT = 5000
_SHORTEST_PROSE = 200
_END_MATTER_PARAGRAPHS = 3
_AFTER_ABSTRACT = ("keywords", "introduction", "background")
_PART = (
    "Background|Introduction|Context|Importance|Objectives?|Aims?|Purpose|Design|Setting|Participants|Interventions?"
    "|(?:Materials? and |Patients and )?Methods?|Main text|Main outcome measures?|Case presentation|Results|Findings"
    "|Methodology(?:/Principal findings)?|Discussion|Interpretation|Conclusions?(?:/Significance| and relevance)?"
    "|Significance|Trial registration"
)
_PART_HEADING = re.compile(rf"(?:{_PART})(?:(?:/| and | & )[\w ]{{1,30}})?:?", re.IGNORECASE)
_RUN_IN_PART = re.compile(rf"(?:^|(?<=[.)] ))((?i:{_PART}))(?::|\.(?= [A-Z])|(?<=[A-Z]{{3}})(?= [A-Z])) ")
_IMPRINT = re.compile(
    r"©|@|\b(?:copyright|creative ?commons|licen[sc]e|rights reserved|correspond(?:ence|ing author)|universit\w+"
    r"|department of|institute|received:? \w+ \w+,? \d{4}|accepted:|published(?::| online)|editor:|citation:|doi"
    r"|publisher['’]s note)",
    re.IGNORECASE,
)


def read_sections(paragraphs: Sequence[Paragraph], body_size: float) -> tuple[tuple[Section, ...], tuple[Section, ...]]:
    """Return the abstract and the body. `paragraphs` has no title and no references."""
    start, parts = _abstract(paragraphs)
    if not parts:
        start, parts = _abstract_without_heading(paragraphs, body_size)
    taken = {id(one) for one in (*paragraphs[start : start + bool(parts)], *parts)}
    first_page = paragraphs[start].page if paragraphs else 0
    rest = [one for one in paragraphs if id(one) not in taken]
    return tuple(_labelled(parts)), tuple(_body(_without_front_matter(rest, first_page, body_size)))


def read_keywords(paragraphs: Sequence[Paragraph]) -> tuple[str, ...]:
    for paragraph in paragraphs:
        if listed := _keywords_in(paragraph):
            words = re.split("[;·•|]" if re.search("[;·•|]", listed) else ",", listed)
            return tuple(filter(None, (word.strip(" .") for word in words)))
    return ()


def _keywords_in(paragraph: Paragraph) -> str:
    """Return a paragraph's list of keywords. One with no marks between its items cannot be split, and gives none."""
    heading, rest = run_in_heading(paragraph.text)
    return (
        rest
        if heading_name(heading) == "keywords" and len(rest) < 2 * _SHORTEST_PROSE and re.search("[;·•|,]", rest)
        else ""
    )


def _abstract(paragraphs: Sequence[Paragraph]) -> tuple[int, list[Paragraph]]:
    """Return where the abstract's heading stands, and its paragraphs. One with no clear end is left in the body."""
    for place, paragraph in enumerate(paragraphs):
        name = heading_name(paragraph.text if paragraph.is_heading else run_in_heading(paragraph.text)[0])
        # After the introduction, a summary is a section like any other.
        if paragraph.page > paragraphs[0].page + 2 or name in ("results", "discussion", "methods"):
            break
        if ABSTRACT.fullmatch(name):
            following = (one for one in paragraphs[place + paragraph.is_heading :] if not _is_beside(one, paragraph))
            parts = list(_abstract_parts(following))
            return (place, parts) if sum(len(one.text) for one in parts) <= _LONGEST_ABSTRACT else (0, [])
    return 0, []


def _abstract_without_heading(paragraphs: Sequence[Paragraph], body_size: float) -> tuple[int, list[Paragraph]]:
    """Return the place and the paragraphs of the first page's first prose, if something marks it as an abstract.

    That is an abstract's labels, keywords or the introduction right after it, or type other than the body's.
    """
    page = list(takewhile(lambda one: one.page == paragraphs[0].page, paragraphs))
    for place, one in enumerate(page):
        if one.is_heading and MAIN_HEADING.fullmatch(heading_name(one.text)):
            break
        if not _is_summary(one):
            continue
        end = next((at for at in range(place + 1, len(paragraphs)) if paragraphs[at].is_heading), len(paragraphs))
        parts = list(_abstract_parts(iter(paragraphs[place:end])))
        text = " ".join(part.text for part in parts)
        rest = [other for other in paragraphs[place : end + 1] if not any(other is part for part in parts)]
        after = next((other for other in rest if not _IMPRINT.search(other.text)), None)
        name = heading_name(run_in_heading(after.text)[0] or after.text) if after else ""
        is_set_apart = not same_size(one.size, body_size) or (after and _is_in_other_font(one, after, body_size))
        is_marked = len(_RUN_IN_PART.findall(text)) > 1 or name in _AFTER_ABSTRACT or is_set_apart
        if after and is_marked and _SHORTEST_PROSE <= len(text) <= _LONGEST_ABSTRACT:
            return place, parts
        if len(text) >= _SHORTEST_PROSE:
            break
    return 0, []


def _is_summary(paragraph: Paragraph) -> bool:
    """Tell whether the paragraph is sentences, and not names, addresses, a licence, thanks or a caption."""
    text, words = paragraph.text, paragraph.text.split()
    is_prose = len(text) >= _SHORTEST_PROSE / 4 and sum(map(str.islower, words)) > 0.6 * len(words)
    # An abstract may name a university or end in a copyright line.
    is_imprint = _IMPRINT.search(text[: _SHORTEST_PROSE // 2]) or len(_IMPRINT.findall(text)) > 2
    return is_prose and not (paragraph.is_heading or is_imprint or run_in_heading(text)[0] or CAPTION.match(text))


def _is_in_other_font(paragraph: Paragraph, body: Paragraph, body_size: float) -> bool:
    fonts = [{line.font for line in one.lines} for one in (paragraph, body)]
    return not body.is_heading and same_size(body.size, body_size) and fonts[0].isdisjoint(fonts[1])


def _is_beside(paragraph: Paragraph, heading: Paragraph) -> bool:
    is_left = all(line.right < heading.lines[0].left for line in paragraph.lines)
    return is_left and paragraph.page == heading.page and not MAIN_HEADING.fullmatch(heading_name(paragraph.text))


def _abstract_parts(paragraphs: Iterator[Paragraph]) -> Iterator[Paragraph]:
    size, names, held, last = 0.0, set[str](), [], None
    for one in paragraphs:
        run_in = heading_name(run_in_heading(one.text)[0])
        if one.is_heading or (len(one.lines) == 1 and _PART_HEADING.fullmatch(one.text)):
            name = heading_name(one.text)
            # Only an abstract that opens with a heading has headings in it.
            is_over = name in names or (size and (not names or name in ("introduction", "background")))
            if is_over or not _PART_HEADING.fullmatch(one.text):
                return
            names.add(name)
            held.append(replace(one, is_heading=True))
        elif size and (run_in == "keywords" or (last and one.page > last.page + 1)):
            return
        elif (not size and len(one.text) < _SHORTEST_PROSE / 4) or run_in == "keywords":
            continue
        elif not size or (same_size(one.size, size) and last and _is_more(last, one, bool(held))):
            yield from (*held, one)
            size, held, last = one.size, [], one


def _is_more(last: Paragraph, paragraph: Paragraph, is_headed: bool) -> bool:
    """Tell whether a paragraph belongs to the abstract: it has a label, or stands right under the last."""
    above, below = last.lines[-1], paragraph.lines[0]
    is_under = below.page == above.page and 0 < below.y - above.y < 2.2 * below.size
    widths = [max(line.right - line.left for line in one.lines) for one in (last, paragraph)]
    is_as_wide = len(paragraph.lines) == 1 or widths[1] > 0.8 * widths[0]
    # A body with no first heading may start right under the abstract's conclusion.
    has_concluded = any(part.lower().startswith(("conclu", "interpret")) for part in _RUN_IN_PART.findall(last.text))
    is_over = has_concluded and len(paragraph.text) > 2 * _SHORTEST_PROSE
    is_alike = is_as_wide and not is_over and (below.font == above.font or below.is_mixed or above.is_mixed)
    is_labelled = is_headed or _RUN_IN_PART.match(paragraph.text) is not None
    return is_labelled or (is_under and is_alike and not _IMPRINT.search(paragraph.text[:40]))


def _labelled(parts: Sequence[Paragraph]) -> Iterator[Section]:
    label, texts = "", list[str]()
    for part in parts:
        heading, rest = run_in_heading(part.text)
        text = rest if ABSTRACT.fullmatch(heading_name(heading)) else part.text
        pieces = ["", text.rstrip(":"), ""] if part.is_heading else _RUN_IN_PART.split(text)
        for place, piece in enumerate(pieces):
            if place % 2:
                if texts:
                    yield Section(" ".join(texts), label)
                label, texts = piece, []
            elif piece.strip():
                texts.append(piece.strip())
    if texts:
        yield Section(" ".join(texts), label)


def _without_front_matter(paragraphs: Sequence[Paragraph], page: int, body_size: float) -> Iterator[Paragraph]:
    """Yield all but the names, addresses, dates and licence on the pages up to `page`."""
    has_begun = False
    for one in paragraphs:
        is_main = one.is_heading and MAIN_HEADING.fullmatch(heading_name(one.text))
        is_prose = one.text.endswith(".") or len(one.text) >= _SHORTEST_PROSE
        words = one.text.split()
        is_prose = is_prose and sum(map(str.islower, words)) > 0.4 * len(words)
        is_body = same_size(one.size, body_size) and (has_begun or len(one.text) > 3 * _SHORTEST_PROSE)
        if one.page > page or is_main or CAPTION.match(one.text):
            has_begun = True
        elif _IMPRINT.search(one.text) and not (is_body and is_prose):
            continue
        has_begun = has_begun or is_prose
        if has_begun or run_in_heading(one.text)[0]:
            yield one


def _body(paragraphs: Iterator[Paragraph]) -> Iterator[Section]:
    titles: tuple[str, ...] = ()
    main_style, to_skip, skipped_size = None, 0, 0.0
    for one in paragraphs:
        if one.is_heading and is_end_matter(one.text):
            to_skip, skipped_size = _END_MATTER_PARAGRAPHS, 0.0
        elif one.is_heading:
            style, number = (one.size, one.lines[0].font, one.text.isupper()), NUMBER.match(one.text)
            main_style = main_style or (style if MAIN_HEADING.fullmatch(heading_name(one.text)) else None)
            is_main = not re.search(r"\.\d", number[0]) if number else main_style in (None, style)
            titles, to_skip = (*(() if is_main else titles[:1]), one.text.rstrip(":.")), 0
        elif to_skip and same_size(one.size, skipped_size or one.size) and not CAPTION.match(one.text):
            to_skip, skipped_size = to_skip - 1, one.size
        elif not (is_end_matter(run_in_heading(one.text)[0]) or _keywords_in(one)):
            to_skip = 0
            yield Section(one.text, SUBSECTION.join(titles))
