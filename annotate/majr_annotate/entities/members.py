"""The members of a family that are named together, as in "ERK1/2", "IL-1α/β" and "claudins 1, 4 and 7"."""

import re
from collections.abc import Iterator

_SUFFIX = r"(?:[A-Z]\d{1,2}|\d{1,2}(?:[A-Za-zα-ω]|alpha|beta)?|[α-ω]|alpha|beta|gamma)"
# A bare number counts only at the end of a list, and not before a unit: "STAT3 and 5", but not "IL-6 and 5 mg".
_JOIN = r"/-?|,? (?:and |or |& )?-|,? (?:and|or) (?=\d\b(?! ?[-%a-z]))|, (?=\d,? and \d\b)| and (?=[A-Z]\d)"
_NEXT = re.compile(rf"(?:{_JOIN})({_SUFFIX})\b(?![.%]\d)")
_LAST_NUMBER = re.compile(r"\d+(?:[A-Za-zα-ω]|alpha|beta)?$")
_LAST_CODE = re.compile(r"(?<=[\d ])[A-Z]\d{1,2}$")
_LAST_LETTER = re.compile(r"(?:[α-ω]|alpha|beta)$")


def members(text: str, start: int, end: int) -> Iterator[tuple[tuple[int, int], str]]:
    """Yield the span and the full name of each member, if the name at these offsets begins or holds a list of them."""
    slash = text.find("/", start, end)
    after = end if slash < 0 else slash
    if not (other := _NEXT.match(text, after)):
        return
    first = text[start:after]
    if slash >= 0:
        yield (start, slash), first
    while other:
        last = _LAST_NUMBER if other[1][0].isdigit() else _LAST_CODE if other[1][0].isupper() else _LAST_LETTER
        stem, replaced = last.subn("", first)
        if replaced and stem:
            yield other.span(1), stem + other[1]
        other = _NEXT.match(text, other.end())
