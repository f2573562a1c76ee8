"""Completes a heading, an entity, a variant, an author or a journal. Only what the index holds is offered."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.query.parser import plain
from majr_catalog.query.scope import heading_set
from majr_catalog.record.annotation import Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.details import count_each
from majr_catalog.search.facet_kinds import FacetValue
from majr_catalog.search.facets import FACETS
from majr_catalog.search.matching import matching
from majr_catalog.search.request import SearchRequest

_LETTERS = range(2, 81)
_CANDIDATES = 300
_OFFERED = 10
_OF_ONE_KIND = 4

# For each facet: its field, its tag, and the word for one of its values.
_CONCEPTS = {
    "headings": ("headings.{}.tree", "mh", "heading"),
    **{kind.plural: (kind.plural, str(kind), str(kind)) for kind in Kind},
}
_NAMES = {
    "variants": ("variants", "variant", "variant"),
    "authors": ("author_names", "au", "author"),
    "journals": ("journal_name", "ta", "journal"),
}


@dataclass(frozen=True)
class Completion:
    """A suggested name. `query` is the term that searches for it, and `count` the articles that this finds."""

    name: str
    kind: str
    query: str
    count: int


def complete(text: str, corpus: Corpus, within: SearchRequest) -> list[Completion]:
    """Return what may complete the text. Counts are under the filters and the choice of headings of `within`.

    Names that start with the text come before synonyms that do, and then the most used.
    """
    text = " ".join(text.split())
    if len(text) not in _LETTERS or not text.isprintable():
        return []
    concepts = {concept.id: concept for concept in corpus.vocabulary.starting_with(text, _CANDIDATES)}
    fields = {facet: field.format(heading_set(within.headings)) for facet, (field, _, _) in _CONCEPTS.items()}
    counting: Json = {
        facet: {"terms": {"field": field, "include": list(concepts), "size": _CANDIDATES}}
        for facet, field in fields.items()
        if concepts
    }
    starts: list[Json] = [{"terms": {field: list(concepts)}} for field in fields.values()]
    for facet, (field, _, _) in _NAMES.items():
        # OpenSearch 2.19.1 has a short cut for a pattern that ends in `.*`, which fails past a field's last value.
        counting[facet] = {"terms": {"field": field, "include": f"{any_case(text)}(.+)?", "size": _OF_ONE_KIND}}
        starts.append({"prefix": {field: {"value": text, "case_insensitive": True}}})
    if any(map(str.isdigit, text)):
        # V600 is completed as BRAF V600E too.
        counting["variants"]["terms"]["include"] = f"([^ ]+ )?{any_case(text)}(.+)?"
        starts.append({"prefix": {"variant_keys": {"value": text, "case_insensitive": True}}})
    filters = matching(replace(within, q=""), corpus)
    query = {"bool": {"filter": [filters, {"bool": {"should": starts}}]}}
    reply = corpus.index.search({"query": query, "size": 0, "aggs": counting})

    def order(one: Completion | FacetValue) -> tuple[bool, int, str]:
        return not one.name.lower().startswith(text.lower()), -one.count, one.name

    found = []
    for facet, counted in reply["aggregations"].items():
        values = [
            FacetValue(one["key"], FACETS[facet].name(one["key"], corpus), one["doc_count"])
            for one in counted["buckets"]
        ]
        for value in sorted(values, key=order)[:_OF_ONE_KIND]:
            # A name such as "-" cannot be searched for.
            with suppress(QueryError):
                clauses = {term: matching(replace(within, q=term), corpus) for term in _terms(value, facet)}
                found.append((value.name, (_CONCEPTS | _NAMES)[facet][2], clauses))
    # A term may find more than the one spelling that was counted, as "Muller E"[au] finds Müller E too.
    counts = iter(count_each([clause for _, _, clauses in found for clause in clauses.values()], corpus))
    offered = []
    for name, kind, clauses in found:
        totals = {term: next(counts) for term in clauses}
        *_, exact = totals.values()
        if isinstance(exact, int) and exact:
            offered.append(Completion(name, kind, next(term for term in totals if totals[term] == exact), exact))
    return sorted(offered, key=lambda one: (order(one), one.kind))[:_OFFERED]


def _terms(value: FacetValue, facet: str) -> list[str]:
    """Return the term with a value's name, and for a concept then one with its id, as a name may stand for several."""
    _, tag, _ = (_CONCEPTS | _NAMES)[facet]
    with_id = value.id if facet == "headings" else f"{value.name} ({value.id})"
    return [_term(words, tag) for words in ([value.name, with_id] if facet in _CONCEPTS else [value.name])]


def _term(words: str, tag: str) -> str:
    unquoted = re.sub('["*]', " ", plain(words))
    return f'"{unquoted}"[{tag}]'


def any_case(text: str) -> str:
    """Return the engine's regular expression for just this text, in any letter case. No character of it is syntax."""
    return "".join(
        f"[{letter.lower()}{letter.upper()}]"
        if letter.isalpha() and len(letter.lower() + letter.upper()) == 2
        else letter
        if letter.isalnum()
        else f"\\{letter}"
        for letter in text
    )
