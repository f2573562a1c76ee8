"""Words in a text field, as they are spelled: a word, a phrase, or words near each other."""

import re

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.index.words import name_key
from majr_catalog.query.conditions import Condition
from majr_catalog.query.scope import Scope, field_of, tagged
from majr_catalog.query.tree import Term
from majr_catalog.query.wildcards import checked, fitting, spelled_out

# The fields that the mapping copies into another. Only they have `index_prefixes`, so each word pays for them once.
_TIAB = ("title", "abstract", "keywords")
_SOURCES = {
    "tiab": _TIAB,
    "tw": (*_TIAB, "index_terms"),
    "all": (*_TIAB, "index_terms", "body", "section_titles", "original_title", "affiliations", "citation"),
}
# Those of them that have several values.
_LISTS = ("keywords", "index_terms")
# Words of these fields say what an article is about, and so count for its rank.
_SUBJECTS = ("title", "abstract", "keywords", *_SOURCES)


def read_text(term: Term, scope: Scope) -> Condition:
    field, folded = field_of(term), name_key(term.text, wildcards=True)
    if "*" in folded:
        folded = checked(folded, scope)
    if not folded:
        raise QueryError("This term has no letter or digit to search for.")
    if field in _SUBJECTS:
        scope.want_text(term.text.replace("*", ""))
    label, words = tagged(folded, term), folded.split()
    if "*" in folded:
        if len(words) == 1:
            return Condition(label, clauses=[fitting(field, folded)])
        spans = [_span(source, words, term.distance, scope) for source in _SOURCES.get(field, [field])]
        return Condition(label, clauses=spans, cost=len(spans) * len(words))
    if term.distance is not None and len(words) > 1:
        # Both engines leave the order free by default, and they disagree on how to say so.
        near = {"match": {"query": term.text, "max_gaps": term.distance}}
        return Condition(label, clauses=[{"intervals": {field: near}}], cost=len(words))
    return phrase(field, term.text, label)


def phrase(field: str, text: str, label: str) -> Condition:
    if text.isascii() and re.fullmatch("[a-z0-9]+", word := name_key(text)):
        return Condition(label, {field: [word]})
    return Condition(label, clauses=[{"match_phrase": {field: text}}], cost=name_key(text).count(" ") + 1)


def _span(field: str, words: list[str], distance: int | None, scope: Scope) -> Json:
    """Return a phrase with wildcards as spans, since `intervals` refuses a wildcard that fits more than 128 words."""
    fit = spelled_out if scope.misplaces_prefixes and field in _LISTS else fitting
    parts = [
        {"span_multi": {"match": fit(field, word)}} if "*" in word else {"span_term": {field: word}} for word in words
    ]
    return {"span_near": {"clauses": parts, "slop": distance or 0, "in_order": distance is None}}
