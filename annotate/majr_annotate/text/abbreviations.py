"""Abbreviations that an article defines for itself, found by the rule of Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_BRACKET = re.compile(r"[(\[](?<=\s.)([^\W_][^()\[\];]{1,80}?)(?:[)\]]|[;,]\s)")
_SHORT_FORM = re.compile(r"(?=.{2,12}$)[^\W_][\w+/,-]*(?: (?:[A-Z]+|\d))?")
_CLAUSE_END = re.compile(r"[.;:]\s")
_REACH = 200


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """A short form that stands for `text[start:end]`."""

    short: str
    start: int
    end: int


def find_abbreviations(text: str) -> list[Abbreviation]:
    """Return the first definition of each short form, as "long form (LF)" or as "LF (long form)"."""
    found: dict[str, Abbreviation] = {}
    for bracket in _BRACKET.finditer(text):
        end = bracket.start() - 1
        before = text[max(0, end - _REACH) : end]
        if _is_short_form(bracket[1]):
            short = bracket[1]
            clause = _CLAUSE_END.split(before)[-1]
            window = " ".join(clause.split(" ")[-min(len(short) + 5, 2 * len(short)) :])
            at = _long_form_start(short, window)
        else:
            short, window, end = before.rpartition(" ")[2], bracket[1], bracket.end(1)
            at = 0 if _is_short_form(short) and not short.istitle() and _long_form_start(short, window) == 0 else None
        if at is not None and len(window) - at > len(short) and short not in window[at:].split():
            found.setdefault(short, Abbreviation(short, end - len(window) + at, end))
    return list(found.values())


def _is_short_form(text: str) -> bool:
    return text != text.lower() and _SHORT_FORM.fullmatch(text) is not None


def _long_form_start(short: str, window: str) -> int | None:
    """Find the short form's letters from right to left. The first must begin a word."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    initials = list(re.finditer(r"\b\w", window))[-len(letters) :]
    # The rule alone would start "superior sagittal sinus (SSS)" at its second word.
    if [initial[0].lower() for initial in initials] == letters:
        return initials[0].start()
    at = len(window)
    for place in reversed(range(len(letters))):
        at -= 1
        while at >= 0 and (
            window[at].lower() != letters[place] or (place == 0 and at > 0 and window[at - 1].isalnum())
        ):
            at -= 1
        if at < 0:
            return None
    return at


def uses(short: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans where a short form stands as a word, in the singular or the plural."""
    singular = short.removesuffix("s") if len(short) > 2 else short
    start = text.find(singular)
    while start >= 0:
        end = start + len(singular)
        if text.startswith("s", end):
            end += 1
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield start, end
        start = text.find(singular, end)
