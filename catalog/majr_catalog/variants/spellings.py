"""Finds what is spelled like a change, in a text of any length."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from majr_catalog.variants.clues import ALL_FORMS, find_clues
from majr_catalog.variants.forms import Needs, Notation, Readings

_PLAIN = {
    **dict.fromkeys("‐‑‒–—−", "-"),
    **dict.fromkeys("\xa0\u2002\u2005\u2009\u200a\u202f", " "),
    **dict.fromkeys("⟶➔➝⇒", "→"),
    "＞": ">",
    "∆": "Δ",
    "△": "Δ",
    "∗": "*",
}
_ODD_SIGN = re.compile(f"[{''.join(_PLAIN)}]")


@dataclass(frozen=True, slots=True)
class Spelling:
    """A stretch of text that is spelled like a change. It may start inside a word, as in BRAFV600E."""

    start: int
    end: int
    readings: Readings
    needs: Needs


def find_spellings(text: str) -> list[Spelling]:
    """Return a text's spellings in order. Of those that overlap, the first and then the longest is kept."""
    found: list[Spelling] = []
    for reach, clues in find_clues(text).items():
        for first, last in reach.windows(clues):
            around = _matches(text[first:last], reach.forms, first)
            # A match that holds no clue may be the end of a word that the window has cut.
            found += (one for one in around if bisect_left(clues, one.start) < bisect_left(clues, one.end))
    return _longest(found)


def spellings_in(words: str) -> list[Spelling]:
    """Return the spellings in a few words, by trying every form."""
    return _longest(_matches(words, ALL_FORMS, 0))


def plain_signs(text: str) -> str:
    """Return the text with one kind each of hyphen, space, arrow and delta. Offsets stay as they are."""
    return text if text.isascii() else _ODD_SIGN.sub(lambda sign: _PLAIN[sign[0]], text)


def _matches(text: str, forms: Iterable[Notation], origin: int) -> Iterator[Spelling]:
    plain = plain_signs(text)
    for form in forms:
        for found in form.pattern.finditer(plain):
            if readings := form.read(found):
                yield Spelling(origin + found.start(), origin + found.end(), readings, form.needs)


def _longest(spellings: Iterable[Spelling]) -> list[Spelling]:
    kept: list[Spelling] = []
    for one in sorted(spellings, key=lambda one: (one.start, -one.end)):
        if not kept or kept[-1].end <= one.start:
            kept.append(one)
    return kept
