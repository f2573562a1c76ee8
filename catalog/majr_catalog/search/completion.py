"""Completes the start of a heading, an entity, an author or a journal. Only what the index holds is offered."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from majr_catalog.annotation import Kind
from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.query.parser import plain
from majr_catalog.query.scope import heading_set
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.details import count_each
from majr_catalog.search.facets import FACETS, FacetValue
from majr_catalog.search.matching import matching, read_query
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
_NAMES = {"authors": ("author_names", "au", "author"), "journals": ("journal_name", "ta", "journal")}


@dataclass(frozen=True)
class Completion:
    """`query` is the term that searches for it. `count` is the number of articles that this term finds."""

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
    filters = matching(replace(within, q=""), corpus)
    query = {"bool": {"filter": [filters, {"bool": {"should": starts}}]}}
    reply = corpus.index.search({"query": query, "size": 0, "aggs": counting})

    def order(one: Completion | FacetValue) -> tuple[bool, int, str]:
        return not one.name.lower().startswith(text.lower()), -one.count, one.name

    found = []
    for facet, counted in reply["aggregations"].items():
        _, tag, kind = (_CONCEPTS | _NAMES)[facet]
        for value in sorted(FACETS[facet].values(counted, corpus), key=order)[:_OF_ONE_KIND]:
            # A name such as "-" cannot be searched for.
            with suppress(QueryError):
                term = _exact_term(value, tag, corpus) if facet in _CONCEPTS else _term(value.name, tag)
                found.append((Completion(value.name, kind, term, 0), matching(replace(within, q=term), corpus)))
    # A term may find more than the one spelling that was counted, as "Muller E"[au] finds Müller E too.
    counts = count_each([clause for _, clause in found], corpus)
    offered = [
        replace(one, count=count) for (one, _), count in zip(found, counts, strict=True) if isinstance(count, int)
    ]
    return sorted((one for one in offered if one.count), key=lambda one: (order(one), one.kind))[:_OFFERED]


def _exact_term(value: FacetValue, tag: str, corpus: Corpus) -> str:
    """Return the term that finds just this concept: its name, or its id where the name stands for others too."""
    by_name = _term(value.name, tag)
    with suppress(QueryError):
        if read_query(SearchRequest(by_name), corpus).concepts == (value.id,):
            return by_name
    return _term(value.id if tag == "mh" else f"{value.name} ({value.id})", tag)


def _term(words: str, tag: str) -> str:
    unquoted = re.sub('["*]', " ", plain(words))
    return f'"{unquoted}"[{tag}]'


def any_case(text: str) -> str:
    """The engine's regular expression for just this text, in any letter case. No character of it is syntax."""
    return "".join(
        f"[{letter.lower()}{letter.upper()}]"
        if letter.isalpha() and len(letter.lower() + letter.upper()) == 2
        else letter
        if letter.isalnum()
        else f"\\{letter}"
        for letter in text
    )
