"""Finds a vocabulary's terms in text."""

import re
from collections.abc import Iterable
from functools import lru_cache

import msgspec
import numpy as np

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Term
from majr_catalog.vocabulary.spelling import Words, split_words, term_key
from majr_catalog.vocabulary.word_cache import Integers, Letters, WordCache

MIN_LETTERS = 3
# Before a gene's symbol it only marks a deletion, as in ΔrelA.
_DELETED = "Δ"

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
    """A stretch of text that stands for the `terms_spelled` by `spelling`: itself, or an abbreviation's long form."""

    start: int
    end: int
    spelling: str


def find_terms(text: str, vocabulary: Vocabulary) -> list[Match]:
    """Return every match, nested and overlapping ones too, ordered by start and then by end."""
    letters = Letters(text)
    starts, ends = find_spans(letters, split_words(letters), vocabulary)
    return [Match(start, end, text[start:end]) for start, end in sorted(letters.substrings(starts, ends).spans())]


def find_spans(letters: Letters, words: Words, vocabulary: Vocabulary) -> tuple[Integers, Integers]:
    """Return the starts and the ends of the matches, in no order."""
    spells_a_term = _term_cache(vocabulary)
    alone = np.flatnonzero(spells_a_term.get(words.tokens))
    firsts, lasts = (np.concatenate([alone, places]) for places in vocabulary.phrases.find(words.codes))
    starts, ends = words.tokens.starts[firsts], words.tokens.ends[lasts]
    # This is `stands_free` for all the spans at once.
    in_word = letters.alphanumeric
    kept = ~in_word[ends] & (~in_word[starts - 1] | (letters.points[starts - 1] == ord(_DELETED)))

    phrases = np.flatnonzero(kept & (lasts > firsts))
    for at in phrases[(letters.points[starts[phrases] - 1] == ord("(")) | (letters.points[ends[phrases]] == ord(")"))]:
        starts[at], ends[at] = _with_brackets(letters.text, starts[at], ends[at])
    kept[phrases] = spells_a_term.get(letters.substrings(starts[phrases], ends[phrases]))
    return starts[kept], ends[kept]


@lru_cache(maxsize=4)
def _term_cache(vocabulary: Vocabulary) -> WordCache:
    return WordCache(lambda surface: bool(terms_spelled(surface, vocabulary)))


def stands_free(text: str, start: int, end: int) -> bool:
    """Say whether a span is no part of a longer word."""
    before = text[start - 1 : start]
    return not (text[end : end + 1].isalnum() or (before.isalnum() and before != _DELETED))


def _with_brackets(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a span to take in the outer bracket of "poly(A)" or "(p)ppGpp", which tokens leave out."""
    surface = text[start:end]
    if surface.rfind("(") > surface.rfind(")") and text[end : end + 1] == ")":
        end += 1
    if ")" in surface.partition("(")[0] and text[start - 1 : start] == "(":
        start -= 1
    return start, end


def longest(matches: Iterable[Match]) -> list[Match]:
    """Return the longest match at each place from left to right, with none overlapping."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda match: (match.start, -match.end)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


# Large enough for the later stages to find what a batch's new words spell.
@lru_cache(maxsize=1 << 12)
def terms_spelled(surface: str, vocabulary: Vocabulary) -> tuple[Term, ...]:
    """Return the terms that `surface` can spell, by standing. The linker judges the case of a gene's symbol."""
    terms = vocabulary.terms.get(term_key(surface))
    if not terms:
        return ()
    letters = surface if surface.isalnum() else _NOT_ALPHANUMERIC.sub("", surface)
    if (
        len(letters) < MIN_LETTERS
        or letters.isdigit()
        or not _brackets_pair(surface)
        or (surface.lower() in STOP_WORDS and not surface.isupper())
    ):
        return ()
    return tuple(
        term
        for term in terms
        if _case_fits(letters, term.text) or (not letters.islower() and vocabulary[term.concept].kind == Kind.GENE)
    )


def _brackets_pair(surface: str) -> bool:
    return surface.count("(") == surface.count(")") and surface.find("(") <= surface.find(")")


def _case_fits(letters: str, term: str) -> bool:
    """Say whether the letters keep an acronym's capitals. If they need not, AIDS would be found in "hearing aid"."""
    if " " in term or not letters.isascii() or not _CAPITAL_INSIDE.search(term):
        return True
    wanted = _NOT_ALPHANUMERIC.sub("", term)
    if not wanted.isalpha():
        return True
    return letters in (wanted, f"{wanted}s") or (len(wanted) > 5 and not letters[1:].islower())
