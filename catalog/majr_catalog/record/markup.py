"""Takes tags, entities and copyright notices out of an article's text, whichever format gave it."""

import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from html.entities import html5
from typing import Any

from majr_catalog.record.abstracts import read_sections
from majr_catalog.record.article import Article, Section
from majr_catalog.record.copyright_notices import without_notices

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "title", "st"}
# These part words, as a line break does.
_BLOCKS = {"p", "br", "hr", "div", "sec", "section", "para", "abstract", "abstracttext", "label", "list", "list-item"}
_BLOCKS |= {"ul", "ol", "li", "table", "tr", "td", "th", *_HEADINGS}
# These can be tags with no end tag, as in a text that was cut. Any other name may be a formula's: `a<b>c`.
_KNOWN = {"i", "em", "strong", "italic", "bold", "scp", "span", "font", *_BLOCKS}
# These are tags wherever they stand. `Br` is bromine.
_SURE = {"br", "BR", "sub", "SUB", "sup", "SUP", "inf"}
# What stands between two words, as in `Mg<P>K` and `the <i> element`, is a comparison or a tag that the text is about.
_BETWEEN_WORDS = re.compile(r"(?<=\w)<[^<>]*>\w|(?<=\w )<[^<>]*> [a-z]")

# An attribute needs a value, so `p<a and q>b` is no tag.
_TAG = re.compile(
    r"""<(?P<end>/)?(?P<prefix>[A-Za-z]\w{0,15}:)?(?P<name>[A-Za-z][\w-]{0,30})
    (?P<attributes>(?:\s+[\w:.-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>/]+))*+)\s*(?P<empty>/)?>""",
    re.VERBOSE,
)
# MathML repeats each formula in TeX.
_UNPRINTED = re.compile(
    r"<!--[^<>]*-->|<\?[a-zA-Z][^<>]*\?>|<!\[CDATA\[|\]\]>|<((?:\w+:)?annotation)\b[^<>]*>[^<]*</\1>"
)
# No publisher sets type with these, so a text that has one is about it. Pages show it as text.
_CODE = re.compile(r"(?i)</?(?:script|style|iframe)\b|<[^>]*\son[a-z]+\s*=")
_LABEL = re.compile(r"""(?i)\blabel\s*=\s*["']([^"']*)""")
# With no semicolon it is text, as in `R&D`. Each pass through a web form adds an `amp;`.
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_NO_LABEL = ("abstract", "unlabelled")
_LONGEST_LABEL = 80

# HTML has JATS's names of characters, but for ISO's older Greek ones: &agr; is α, and &Agr; is Α.
_STEMS = "a b g d e z ee th i k l m n x o p r s t u ph kh ps oh".split()  # noqa: SIM905
_LETTERS = list(zip(_STEMS, "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
_GREEK = {f"{case(stem)}gr": case(letter) for stem, letter in _LETTERS for case in (str.lower, str.upper)}


def without_markup(article: Article) -> Article:
    """Return the article with plain text in its title, abstracts, journal and keywords."""
    plain: dict[str, Any] = {
        "title": plain_text(article.title),
        "original_title": plain_text(article.original_title),
        "abstract": tuple(part for section in article.abstract for part in _plain_sections(section)),
        "other_abstracts": tuple(
            Section(without_notices(plain_text(one.text)), one.label) for one in article.other_abstracts
        ),
        "journal": plain_text(article.journal),
        "keywords": tuple(filter(None, map(plain_text, article.keywords))),
    }
    # Most articles are plain already, and to copy one costs more than to check it.
    return article if all(getattr(article, name) == text for name, text in plain.items()) else replace(article, **plain)


def plain_text(text: str) -> str:
    """Return the text with its entities as characters and without its tags. `p<0.05` stays."""
    if "<" not in text and "&" not in text:
        return text
    return _spaced(f"{heading} {part} " for heading, part in _parts(text))


def named_character(name: str) -> str:
    """Return the text that an entity of HTML or JATS stands for, or nothing if the name is unknown."""
    return html5.get(f"{name};") or _GREEK.get(name, "")


def _plain_sections(section: Section) -> Iterator[Section]:
    """Yield the section without markup, as several if it has headings."""
    parts = list(_parts(section.text)) if "<" in section.text or "&" in section.text else [("", section.text)]
    for heading, part in parts:
        label = heading.rstrip(":. ")
        if len(label) > _LONGEST_LABEL or (label and not part):
            label, part = "", f"{heading} {part}".strip() if label.lower() not in _NO_LABEL else ""
        label = "" if label.lower() in _NO_LABEL else label or section.label
        text = without_notices(part)
        if text and (text, label) == (section.text, section.label):
            yield section
        elif text:
            # Tags may have hidden labels that stand in the text.
            yield from [Section(text, label)] if label or part == section.text else read_sections(text)


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Yield each heading with the plain text under it. What stands above the first has an empty heading."""
    text = _UNPRINTED.sub("", _ENTITY.sub(_character, text))
    tags = list(_TAG.finditer(text))
    closed = {tag["name"].lower() for tag in tags if tag["end"]}
    heading: list[str] = []
    body: list[str] = []
    filling, at = body, 0
    for tag in tags:
        name = tag["name"].lower()
        if _CODE.match(tag[0]) or not (name in closed or _is_tag_without_end(tag)):
            continue
        filling += [text[at : tag.start()], " " if name in _BLOCKS else ""]
        at = tag.end()
        label = _LABEL.search(tag["attributes"]) if name == "abstracttext" else None
        if label or (name in _HEADINGS and name in closed and not (tag["end"] or tag["empty"])):
            yield _spaced(heading), _spaced(body)
            heading, body = [label[1]] if label else [], []
            filling = body if label else heading
        elif name in _HEADINGS:
            filling = body
    filling.append(text[at:])
    yield _spaced(heading), _spaced(body)


def _is_tag_without_end(tag: re.Match[str]) -> bool:
    if tag["name"] in _SURE or tag["empty"] or '"' in tag["attributes"]:
        return True
    return bool(tag["prefix"] or tag["name"].lower() in _KNOWN) and not _BETWEEN_WORDS.match(tag.string, tag.start())


def _character(entity: re.Match[str]) -> str:
    if entity[1].startswith("#"):
        return html.unescape(f"&{entity[1]};")
    # Ovid writes this where a heading or a name is missing.
    if entity[1] == "NA":
        return ""
    return named_character(entity[1]) or f"&{entity[1]};"


def _spaced(pieces: Iterable[str]) -> str:
    return " ".join("".join(pieces).split())
