"""The entities that a table of findings is about."""

from collections.abc import Iterable, Sequence

from majr_catalog.errors import QueryError
from majr_catalog.record.annotation import Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facets import filtered_concepts
from majr_catalog.search.findings.request import ANYTHING, FindingsRequest
from majr_catalog.search.findings.statements import NamedEntity, named_entity
from majr_catalog.search.matching import read_query
from majr_catalog.search.request import SearchRequest
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Standing, Term
from majr_catalog.vocabulary.matcher import find_terms, longest, terms_spelled
from majr_catalog.vocabulary.spelling import term_key


def focus_of(request: FindingsRequest, corpus: Corpus) -> list[NamedEntity]:
    """Return the entities that the findings must be about. With none, any finding will do."""
    if ANYTHING in request.about:
        return []
    if not request.about:
        return searched_entities(request.search, corpus)
    return list(dict.fromkeys(one for text in request.about for one in _entities_called(text, corpus.vocabulary)))


def searched_entities(search: SearchRequest, corpus: Corpus) -> list[NamedEntity]:
    """Return the entities that a search asks for, by its query or its filters.

    Organisms are left out, since `humans[mh]` or `mice` limits a search and is not what it is about.
    """
    reading = read_query(search, corpus)
    ids = [*reading.concepts, *_named_in(reading.wanted, corpus.vocabulary), *filtered_concepts(search)]
    entities = (named_entity(one, corpus.vocabulary) for one in dict.fromkeys(ids))
    return [one for one in entities if one.kind not in (None, Kind.ORGANISM)]


def _named_in(phrases: Iterable[str], vocabulary: Vocabulary) -> list[str]:
    matches = longest(find_terms("; ".join(phrases), vocabulary))
    return [one for match in matches for one in _senses(terms_spelled(match.spelling, vocabulary))]


def _entities_called(text: str, vocabulary: Vocabulary) -> list[NamedEntity]:
    """Return the entity with this id, or else those with this name."""
    ids = [text] if vocabulary.concepts.get(text) else _senses(vocabulary.all_terms.get(term_key(text)) or ())
    entities = [entity for one in ids if (entity := named_entity(one, vocabulary)).kind]
    if not entities:
        raise QueryError(f"The vocabulary has no gene, protein, compound, organism or disease called {text[:60]!r}.")
    return entities


def _senses(terms: Sequence[Term]) -> list[str]:
    """Return the concepts that a word names. A gene's alias counts only where the word is nothing else."""
    return [term.concept for term in [one for one in terms if one.standing != Standing.ALIAS] or terms]
