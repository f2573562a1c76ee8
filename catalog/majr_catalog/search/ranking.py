"""The order of results. Best match adds up BM25 of words and of entities, headings' weights, and feedback."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from majr_catalog.engine.client import Json
from majr_catalog.index.clause_limit import TooManyClausesError
from majr_catalog.index.entities import BROADER_IN_TITLE
from majr_catalog.search import feedback
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facets import facet_filters
from majr_catalog.search.matching import Interpretation
from majr_catalog.search.question import named_concepts
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.statistics import (
    ENTITIES,
    HEADINGS,
    STEMS,
    TermUsage,
    heaviest,
    statistics_of,
    weighted_terms,
    without_stop_words,
)
from majr_catalog.search.topic_filters import known_topic

# What each signal counts for, beside the BM25 of a word anywhere in the article.
_TITLE = 0.15
_ENTITY = 0.5
_GROUP_IN_TITLE = 2.0
_PREDICTED = 0.4
_NLM_MAJOR = 0.3
_IN_TREE = 0.1
_FEEDBACK = 1.25
# The weight of a heading that earns half of `_PREDICTED`.
_HALF_WEIGHT = 300

# Of a long query, the most telling terms rank.
_WORDS = 60
_CONCEPTS = 20
_CHARACTERS = 20_000
# The least that either engine allows in one request.
_CLAUSE_LIMIT = 1024
# Lucene may turn a list of up to this many values into a clause for each.
_SHORT_LIST = 16
# More than any other of majr's clauses counts for, such as a nested one or a range of dates.
_LEAF = 5

_WILDCARD = re.compile(r"(?<![\w*])([^\W_]{4,})\*")

_NEWEST = {"sort_date": {"order": "desc", "missing": "_last"}}
_BEST: list[Json | str] = ["_score", _NEWEST, "id"]


def ranked_search(reading: Interpretation, request: SearchRequest, corpus: Corpus) -> Json:
    """Return the `query` and the `sort` of a search that gives the request's articles in its order."""
    chosen, excluded = facet_filters(request, corpus)
    matching = {"filter": [reading.clause, *chosen.values()], "must_not": excluded}
    scoring = _scoring_clauses(reading, matching, request, corpus) if request.sort != "date" else []
    # Where all scores are equal, leaving them out lets the engine skip the articles that are too old for the page.
    order = [key for key in sort_order(request, corpus) if scoring or key != "_score"]
    return {"query": {"bool": matching | {"should": scoring}}, "sort": order}


def _scoring_clauses(reading: Interpretation, matching: Json, request: SearchRequest, corpus: Corpus) -> list[Json]:
    """Return the optional clauses that make the best-match score. They never change which articles match."""
    # The semicolon keeps two terms from being read as one name.
    text = "; ".join(reading.wanted)[:_CHARACTERS]
    named = named_concepts(text, corpus.vocabulary)
    concepts = list(filter(None, map(corpus.vocabulary.concepts.get, dict.fromkeys((*reading.concepts, *named)))))
    if not text and not concepts:
        return []
    entities = [concept.id for concept in concepts if concept.kind]
    found = statistics_of(corpus.index, text, entities, {one for concept in concepts for one in concept.headings})
    words, entity_weights = _telling(found.stems, _WORDS), _telling(found.entities, _CONCEPTS)
    headings = {one: found.headings[one].idf for one in _telling(found.headings, _CONCEPTS)}
    groups = [one.id for one in reading.entities if one.with_narrower]
    clauses = [
        *weighted_terms(STEMS, words),
        *weighted_terms(ENTITIES, entity_weights, _ENTITY),
        *(_synonym_clause(entity, named[entity], len(words)) for entity in entity_weights if entity in named),
        *weighted_terms(BROADER_IN_TITLE, dict.fromkeys(groups[:_CONCEPTS], 1.0), _GROUP_IN_TITLE),
        *_heading_clauses(headings, request),
        *weighted_terms("title.stemmed", words, _TITLE),
        *_wildcard_clauses(reading),
    ]
    clauses = _fitting(clauses, matching, corpus)
    if request.sort != "best" or not words or not clauses:
        return clauses
    weight = _FEEDBACK * len(words)
    lift = feedback.feedback_clause(corpus.index, {"bool": matching | {"should": clauses}}, _BEST, weight)
    return [*clauses, lift] if lift and _fits([*clauses, lift], matching, corpus) else clauses


def marked_words(reading: Interpretation, corpus: Corpus, but: Collection[str] = ()) -> list[str]:
    """Return what to highlight: the query's words, and the names of its concepts other than those in `but`."""
    concepts = [one for one in reading.concepts if one not in but][:_CONCEPTS]
    # Another species' gene has that species after its symbol.
    names = (re.sub(r" \([^()]*\)$", "", corpus.vocabulary.name(one)) for one in concepts)
    return [without_stop_words(text[:_CHARACTERS]) for text in (*reading.wanted, *names)]


def sort_order(request: SearchRequest, corpus: Corpus) -> list[Json | str]:
    """Return the keys to sort by. They end on the id, so that pages neither repeat nor skip an article."""
    if request.sort == "date":
        return [_NEWEST, "id"]
    if request.sort == "best":
        return _BEST
    of_topic = {"term": {"topics.id": known_topic(request.sort.removeprefix("topic:"), corpus)}}
    by_score = {"order": "desc", "missing": "_last", "nested": {"path": "topics", "filter": of_topic}}
    return [{"topics.score": by_score}, *_BEST]


def _telling(terms: Mapping[str, TermUsage], limit: int) -> dict[str, float]:
    """Return the terms with the highest tf-idf, each with a weight of 1. One that no article has comes last."""
    weights = {term: usage.weight if usage.articles else 0 for term, usage in terms.items()}
    return dict.fromkeys(heaviest(weights, limit), 1.0)


def _synonym_clause(entity: str, name: str, query_words: int) -> Json:
    """Return a clause that makes up for the name's words in an article that calls the entity something else.

    It does so by the name's share of the query. In full, one entity of a long question outweighs all the others.
    """
    words = len(name.split())
    (mentions,) = weighted_terms(ENTITIES, {entity: words * words / max(query_words, words)})
    return {"bool": {"must": mentions, "must_not": {"match_phrase": {STEMS: name}}}}


def _heading_clauses(idfs: Mapping[str, float], request: SearchRequest) -> Iterator[Json]:
    """Yield the clauses that score headings. A rank feature has no idf of its own, so it is given its heading's."""
    each = dict.fromkeys(idfs, 1.0)
    if request.headings != "nlm":
        for heading, idf in idfs.items():
            feature = {"field": f"heading_weights.{heading}", "saturation": {"pivot": _HALF_WEIGHT}}
            yield {"rank_feature": feature | {"boost": _PREDICTED * idf}}
    if request.headings != "predicted":
        yield from weighted_terms("headings.nlm.major_tree", each, _NLM_MAJOR)
    yield from weighted_terms(HEADINGS, each, _IN_TREE)


def _wildcard_clauses(reading: Interpretation) -> list[Json]:
    """Return clauses that give a point for a wildcard in the title, and half in the abstract, since it has no BM25."""
    starts = dict.fromkeys(start.lower() for part in reading.parts for start in _WILDCARD.findall(part.text))
    return [
        {"constant_score": {"filter": {"prefix": {field: start}}, "boost": boost}}
        for start in list(starts)[:_CONCEPTS]
        for field, boost in (("title", 1), ("abstract", 0.5))
    ]


def _fitting(clauses: list[Json], matching: Json, corpus: Corpus) -> list[Json]:
    """Return as many of the first clauses as the engine takes, since ranking must never make a search fail."""
    while clauses and not _fits(clauses, matching, corpus):
        clauses = clauses[: len(clauses) // 4]
    return clauses


def _fits(clauses: list[Json], matching: Json, corpus: Corpus) -> bool:
    """Return whether the engine takes the search with these clauses. Near the limit, only the engine can tell."""
    query = {"bool": matching | {"should": clauses}}
    if _most_clauses(query) < _CLAUSE_LIMIT:
        return True
    # A query that is past the least limit by itself runs only where that has been raised.
    if _leaves({"bool": matching}) <= _CLAUSE_LIMIT < _leaves(query):
        return False
    try:
        corpus.index.search({"query": query, "size": 1, "terminate_after": 1, "_source": False})
    except TooManyClausesError:
        return False
    return True


def _most_clauses(clause: Json) -> int:
    """Return a bound on the clauses that the engine counts, or the least limit if there is none to give."""
    (kind, body), *_ = clause.items()
    if kind == "bool":
        return 1 + sum(map(_most_clauses, _within(body)))
    if kind == "terms":
        return min(sum(map(len, body.values())), _SHORT_LIST)
    if kind in ("span_near", "intervals", "match_phrase_prefix"):
        return _CLAUSE_LIMIT
    return 1 if kind == "term" else _LEAF


def _leaves(clause: Json) -> int:
    return sum(map(_leaves, _within(clause["bool"]))) if "bool" in clause else 1


def _within(joined: Json) -> Iterator[Json]:
    for part in joined.values():
        yield from part if isinstance(part, Sequence) else [part]
