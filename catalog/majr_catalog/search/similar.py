"""The articles most like one article, each with the concepts that the two share."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from majr_catalog.engine.client import Json
from majr_catalog.index.document import CITATION_FIELDS
from majr_catalog.record.annotation import Annotated, Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.hits import Hit, visible_hit
from majr_catalog.search.statistics import ENTITIES, STEMS, TermUsage, heaviest, statistics_of, weighted_terms
from majr_catalog.vocabulary.check_tags import CHECK_TAGS
from majr_catalog.vocabulary.concepts import HUMAN

HEADING = "heading"

_WORDS = 50
_CONCEPTS = 20
_SHOWN = 6
_CHARACTERS = 20_000
_ENTITY = 0.5
_HEADING = 0.5
# What an NLM heading counts for, beside a predicted one's chance of being major.
_NLM_MAJOR, _NLM_MINOR = 1.0, 0.3
# Most articles share these, so they explain nothing.
_UNTELLING = frozenset((*CHECK_TAGS, HUMAN))


@dataclass(frozen=True)
class SharedConcept:
    """A concept that two articles have. `kind` is a class of entity, or "heading"."""

    id: str
    name: str
    kind: str


def similar_articles(annotated: Annotated, corpus: Corpus, size: int = 5) -> list[tuple[Hit, list[SharedConcept]]]:
    """Return the most similar articles, best first, each with the shared concepts, the most telling first."""
    article = annotated.article
    standing = _standing(annotated)
    # The title stands twice, since its words say more than the abstract's.
    text = " ".join((article.title, *article.keywords, article.text))[:_CHARACTERS]
    found = statistics_of(corpus.index, text, (mention.id for mention in annotated.mentions), standing)
    words, entities = _telling(found.stems, _WORDS), _telling(found.entities, _CONCEPTS)
    headings = _telling(found.headings, _CONCEPTS, standing)
    clauses = [
        *weighted_terms(STEMS, _without_idf(words, found.stems)),
        *weighted_terms(ENTITIES, _without_idf(entities, found.entities), _ENTITY),
        *weighted_terms("headings.effective.own", _without_idf(headings, found.headings), _HEADING),
        *weighted_terms("headings.effective.major", _without_idf(headings, found.headings), _HEADING),
    ]
    if not clauses:
        return []
    query = {"bool": {"should": clauses, "must_not": {"ids": {"values": [article.id]}}, "minimum_should_match": 1}}
    fields = [*CITATION_FIELDS, "headings.effective.own", *(kind.plural for kind in Kind)]
    request = {"query": query, "sort": ["_score", "id"], "size": size, "track_total_hits": False, "_source": fields}
    order = heaviest({one: entities.get(one, 0) + headings.get(one, 0) for one in entities | headings}, 2 * _CONCEPTS)
    hits = corpus.index.search(request)["hits"]["hits"]
    return [(visible_hit(hit, corpus), _shared(order, annotated, hit["_source"], corpus)) for hit in hits]


def _standing(annotated: Annotated) -> dict[str, float]:
    """Return how much the article is about each of its headings: NLM's if it has any, or else the likely ones."""
    nlm = {one.id or one.name: _NLM_MAJOR if one.major else _NLM_MINOR for one in annotated.article.nlm_headings}
    return nlm or {one.id: max(one.weight / 1000, _NLM_MINOR) for one in annotated.headings if one.likely}


def _telling(
    terms: Mapping[str, TermUsage], limit: int, standing: Mapping[str, float] | None = None
) -> dict[str, float]:
    """Return the terms with the highest tf-idf. One that only this article has can find no other, so it comes last."""
    weights = {term: usage.weight * (standing or {}).get(term, 1) for term, usage in terms.items()}
    chosen = heaviest({term: weight if terms[term].articles > 1 else 0 for term, weight in weights.items()}, limit)
    return {term: weights[term] for term in chosen}


def _without_idf(weights: Mapping[str, float], terms: Mapping[str, TermUsage]) -> dict[str, float]:
    """Divide each weight by the root of its idf. The engine multiplies by the idf, so rare terms still count more."""
    return {term: weight / math.sqrt(terms[term].idf) for term, weight in weights.items()}


def _shared(order: Mapping[str, float], annotated: Annotated, other: Json, corpus: Corpus) -> list[SharedConcept]:
    own = {mention.id for mention in annotated.mentions}
    kinds = dict.fromkeys(other.get("headings", {}).get("effective", {}).get("own", ()), HEADING)
    kinds |= {entity: kind.value for kind in Kind for entity in other.get(kind.plural, ()) if entity in own}
    by_name: dict[str, SharedConcept] = {}
    for concept in (one for one in order if one in kinds and one not in _UNTELLING):
        name = corpus.vocabulary.name(concept)
        by_name.setdefault(name.casefold(), SharedConcept(concept, name, kinds[concept]))
    return list(by_name.values())[:_SHOWN]
