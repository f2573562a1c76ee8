"""Finds a vocabulary's terms in text."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

import msgspec

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Term
from majr_catalog.vocabulary.spelling import BREAK, Words, fold, split_words, term_key

MIN_LETTERS = 3
_MAX_WORDS = 20
_MAX_LISTED = 200
_NO_WORDS: frozenset[str] = frozenset()

STOP_WORDS = frozenset(
    """about above after again against all also although among and any are based been before being below
    between both but can could did does down during each either else few for from further had has have her here
    him his how however into its itself just many may might more most much must near neither nor not now off
    once one only other our out over own per same several she should since some such than that the their them
    then there therefore these they this those though three through thus too two under until upon use used using
    very via was were what when where whether which while who whom whose why will with within without would yet
    you your""".split()  # noqa: SIM905
)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_CAPITAL_INSIDE = re.compile(r"[^\W\d_][A-Z]")


class Match(msgspec.Struct, frozen=True, gc=False):
    """`text[start:end]` spells each of `terms`, which are in order of standing."""

    start: int
    end: int
    terms: tuple[Term, ...]


def find_terms(text: str, vocabulary: Vocabulary, words: Words | None = None) -> list[Match]:
    """Every match, nested and overlapping ones too, ordered by start and then by end."""
    words = words or split_words(text)
    folded, starts, ends = (*words.folded, BREAK), words.starts, words.ends
    opening, goes_on = _openings(vocabulary), _pairs(vocabulary)
    matches = []
    for first, (terms, followers) in enumerate(map(opening, words.tokens)):
        if terms and stands_free(text, starts[first], ends[first]):
            matches.append(Match(starts[first], ends[first], terms))
        if goes_on(folded[first], folded[first + 1]) if followers is None else folded[first + 1] in followers:
            for key in vocabulary.terms.prefixes(" ".join(folded[first : first + _MAX_WORDS]) + " "):
                last = first + key.count(" ") - 1
                if last > first and BREAK not in key and (match := _match(text, starts[first], ends[last], vocabulary)):
                    matches.append(match)
    return matches


@lru_cache(maxsize=4)
def _openings(vocabulary: Vocabulary) -> Callable[[str], tuple[tuple[Term, ...], frozenset[str] | None]]:
    """For a token, the terms that it spells alone and the words that follow it in longer ones (None: too many).

    Most tokens open no phrase, and this spares them a search of the table.
    """

    @lru_cache(maxsize=1 << 17)
    def followers(word: str) -> frozenset[str] | None:
        keys = list(islice(vocabulary.terms.keys(f"{word} "), _MAX_LISTED))
        if len(keys) == _MAX_LISTED:
            return None
        return frozenset(key.split(" ", 2)[1] for key in keys) - {"", BREAK} or _NO_WORDS

    @lru_cache(maxsize=1 << 17)
    def opening(token: str) -> tuple[tuple[Term, ...], frozenset[str] | None]:
        return terms_spelled(token, vocabulary), followers(fold(token))

    return opening


@lru_cache(maxsize=4)
def _pairs(vocabulary: Vocabulary) -> Callable[[str, str], bool]:
    @lru_cache(maxsize=1 << 17)
    def opens_a_term(first: str, second: str) -> bool:
        return BREAK not in (first, second) and any(vocabulary.terms.keys(f"{first} {second} "))

    return opens_a_term


def stands_free(text: str, start: int, end: int) -> bool:
    """Not part of a longer word. A Δ before it only marks a deleted gene, as in ΔrelA."""
    before = text[start - 1 : start]
    return not (text[end : end + 1].isalnum() or (before.isalnum() and before != "Δ"))


def _match(text: str, start: int, end: int, vocabulary: Vocabulary) -> Match | None:
    if not stands_free(text, start, end):
        return None
    surface = text[start:end]
    if "(" in surface or ")" in surface:
        # Tokens leave out the outer brackets of "poly(A)" and "(p)ppGpp".
        if surface.rfind("(") > surface.rfind(")") and text[end : end + 1] == ")":
            end += 1
        if ")" in surface.partition("(")[0] and text[start - 1 : start] == "(":
            start -= 1
        surface = text[start:end]
    terms = terms_spelled(surface, vocabulary)
    return Match(start, end, terms) if terms else None


def longest(matches: Iterable[Match]) -> list[Match]:
    """From left to right, the longest match at each place, with none overlapping."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


@lru_cache(maxsize=1 << 17)
def terms_spelled(surface: str, vocabulary: Vocabulary) -> tuple[Term, ...]:
    """The terms that `surface` can be a spelling of. What the case of a gene's symbol means is left to the linker."""
    letters = _NOT_ALPHANUMERIC.sub("", surface)
    if (
        len(letters) < MIN_LETTERS
        or letters.isdigit()
        or not _brackets_pair(surface)
        or (surface.lower() in STOP_WORDS and not surface.isupper())
    ):
        return ()
    return tuple(
        term
        for term in vocabulary.terms.get(term_key(surface)) or ()
        if _case_fits(letters, term.text) or (not letters.islower() and vocabulary[term.concept].kind == Kind.GENE)
    )


def _brackets_pair(surface: str) -> bool:
    return surface.count("(") == surface.count(")") and surface.find("(") <= surface.find(")")


def _case_fits(letters: str, term: str) -> bool:
    """An acronym must keep its capitals, or AIDS would be found in "hearing aid"."""
    wanted = _NOT_ALPHANUMERIC.sub("", term)
    if " " in term or not wanted.isalpha() or not letters.isascii() or not _CAPITAL_INSIDE.search(term):
        return True
    return letters in (wanted, f"{wanted}s") or (len(wanted) > 5 and not letters[1:].islower())
