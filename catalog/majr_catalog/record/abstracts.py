"""Abstracts that a file gives as one text: their sections, and whether the file's end has cut one."""

import re

from majr_catalog.record.article import Section
from majr_catalog.record.languages import LANGUAGES

MAY_BE_CUT = "the file seems to end inside its last abstract. If so, download or export the file again"

_LABEL = re.compile(r"(?:^|(?<=[.?!)] ))([A-Z][A-Z ,/&()-]{1,60}[A-Z)]): ")
# What PubMed holds in place of a translation that it does not have.
_PLACEHOLDER = re.compile(r"(?:Publisher: )?Abstract available from the publisher\.?")


def read_sections(abstract: str) -> tuple[Section, ...]:
    """Part an abstract at its labels in capitals. One that neither opens the text nor has a fellow is a word."""
    opening, *rest = _LABEL.split(abstract) if ": " in abstract else [abstract]
    if opening and len(rest) < 4:
        return (Section(abstract),)
    labelled = zip(["", *rest[::2]], [opening, *rest[1::2]], strict=True)
    return tuple(Section(text.strip(), label) for label, text in labelled if text.strip())


def other_abstract(text: str, language_code: str) -> tuple[Section, ...]:
    """Return a translation or a lay summary as one section under its language's name, or nothing if it is empty."""
    return () if not text or _PLACEHOLDER.fullmatch(text) else (Section(text, LANGUAGES.get(language_code, "")),)


def may_be_cut(abstract: str, has_line_end: bool, others_go_on: bool = False) -> bool:
    """Tell whether the abstract with which a file ends is likely to be cut.

    `others_go_on` says that the record before it had more fields after its abstract. Any one sign is common in a whole
    file, so it takes two.
    """
    is_mid_sentence = not abstract.rstrip(" \"'”’)]").endswith((".", "?", "!", "。"))
    return is_mid_sentence + (not has_line_end) + others_go_on >= 2
