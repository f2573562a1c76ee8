"""The places where a drug's name or its class's means something else. The lists are model-labelled."""

import re

from majr_catalog.vocabulary.concepts import Standing, Term

_ADJECTIVE = re.compile(r"[\w-]+(?:ic|al|ant|ive|ory)", re.IGNORECASE)
_EFFECT = re.compile(r"[ -](?:effects?|activity)$", re.IGNORECASE)
# What follows "antibiotic" where the drug is meant, and not a property or a kind of nerve.
_GIVEN = re.compile(
    r"[ -](?:therap|treat|use|medica|drug|agent|prescri|administ|prophyla|exposure|dos|regimen|supplement|induced)",
    re.IGNORECASE,
)
_ARTICLE = re.compile(r"\b(?:an?|the) $", re.IGNORECASE)
_END_OF_NOUN = re.compile(r"[.;)]| (?:that|which|with|for|in|is|was|has)\b")

# Trade names in MeSH that articles use as words.
_ORDINARY_BRANDS = frozenset(["alli", "luminal", "metric", "muse", "reflex", "soma", "sonata"])


def is_adjective(text: str, start: int, end: int) -> bool:
    """Say whether a class's name stands for a property here: "antioxidant activity", "a sedative effect"."""
    if _EFFECT.search(text, start, end):
        return True
    if not _ADJECTIVE.fullmatch(text, start, end) or _GIVEN.match(text, end):
        return False
    return not (_ARTICLE.search(text, max(start - 4, 0), start) and _END_OF_NOUN.match(text, end))


def is_ordinary_brand(term: Term) -> bool:
    """Say whether a compound's term is a trade name that is an everyday word too."""
    return term.standing != Standing.NAME and term.text.lower() in _ORDINARY_BRANDS
