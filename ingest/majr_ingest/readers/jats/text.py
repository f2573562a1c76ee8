"""The text of JATS elements: a title as one line, and an abstract or a body as paragraphs under their titles."""

from collections.abc import Iterator

from majr_catalog.record.article import Section
from majr_ingest.readers.records import clean
from majr_ingest.readers.sections import SUBSECTION, is_end_matter
from majr_ingest.readers.xml_records import Element

# A formula's source, a picture's description, an institution's number and the like.
_NOT_TEXT = frozenset(
    """tex-math annotation annotation-xml alt-text long-desc object-id institution-id permissions sec-meta
    index-term ref-list ack""".split()  # noqa: SIM905
)
_SECTIONS = frozenset(("sec", "app", "glossary", "boxed-text"))
# What may stand in the middle of a sentence without being part of it.
_FLOATS = frozenset(("fig", "fig-group", "table-wrap", "table-wrap-group", "boxed-text", "supplementary-material"))
_ASIDES = _FLOATS | {"fn"}
_PARAGRAPHS = frozenset(("p", "title", "def-item", "disp-formula", "preformat", "code", "verse-line", "attrib"))
_SPACED = _PARAGRAPHS | {"break", "label", "list-item", "term", "def", "addr-line", "mspace"}
_ROWS = ("tr", "row")
# Each paragraph repeats the titles above it.
_LONGEST_TITLE = 400


def line_of(element: Element | None, without: tuple[str, ...] = ()) -> str:
    """Return an element's text through its inline markup, less the elements called one of `without`."""
    return "" if element is None else clean("".join(_pieces(element, without)))


def title_of(element: Element | None) -> str:
    """Return a title's text without the marks of its footnotes."""
    return line_of(element, without=("xref",))


def paragraphs(element: Element, titles: tuple[str, ...] = ()) -> Iterator[Section]:
    """Yield each paragraph, caption and table row under an element, labelled with the titles of its sections."""
    is_section = element.tag in _SECTIONS
    if is_section and (title := title_of(element.find("title")).rstrip(":.")):
        if is_end_matter(title):
            return
        titles = (*titles, title[:_LONGEST_TITLE])
    for child in element:
        is_heading = child.tag == "label" or (child.tag == "title" and (is_section or element.tag == "abstract"))
        if child.tag not in _NOT_TEXT and not is_heading:
            yield from _block(child, titles)


def _block(element: Element, titles: tuple[str, ...]) -> Iterator[Section]:
    if element.tag in _ROWS:
        text = " | ".join(filter(None, map(line_of, element)))
    elif element.tag == "caption":
        text = " ".join(filter(None, map(line_of, (*element.itersiblings("label", preceding=True), *element))))
    elif element.tag in _PARAGRAPHS:
        text = line_of(element)
    else:
        yield from paragraphs(element, titles)
        return
    if text:
        yield Section(text, SUBSECTION.join(titles))
    for aside in _asides(element):
        yield from paragraphs(aside, titles)


def _asides(element: Element) -> Iterator[Element]:
    for child in element:
        if child.tag in _ASIDES:
            yield child
        elif child.tag not in _NOT_TEXT:
            yield from _asides(child)


def _pieces(element: Element, without: tuple[str, ...]) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag in _NOT_TEXT or child.tag in _ASIDES or child.tag in without:
            pass
        elif _is_raised_citation(child):
            # Or BRCA1 with reference 12 would read as BRCA112.
            if mark := line_of(child, without):
                yield f" [{mark.strip('[]()')}]"
        elif child.tag in _SPACED:
            yield from (" ", *_pieces(child, without), " ")
        else:
            if child.tag == "xref" and _follows_a_word(child):
                yield " "
            yield from _pieces(child, without)
        yield child.tail or ""


def _is_raised_citation(element: Element) -> bool:
    if element.tag == "sup":
        return element.find("xref") is not None
    return element.tag == "xref" and len(element) == 1 and element[0].tag == "sup" and not (element.text or "").strip()


def _follows_a_word(element: Element) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    if previous is not None:
        return not previous.tail or previous.tail[-1].isalnum()
    return parent is not None and (parent.text or "")[-1:].isalnum()
