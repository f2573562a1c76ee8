"""The entities that a table of findings is about."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.record.annotation import Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.details import count_each
from majr_catalog.search.facets import filtered_concepts
from majr_catalog.search.findings.linked_names import linked_names
from majr_catalog.search.findings.request import ANYTHING, FindingsRequest
from majr_catalog.search.findings.statements import NamedEntity, named_entity
from majr_catalog.search.matching import read_query
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.statistics import ENTITIES, STEMS
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Standing, Term, is_mesh_id
from majr_catalog.vocabulary.matcher import find_terms, longest
from majr_catalog.vocabulary.spelling import term_key

# A word stands for a gene if the gene has at least this share of the word's number of articles.
_GENES_SHARE = 0.3


def focus_of(request: FindingsRequest, corpus: Corpus) -> list[NamedEntity]:
    """Return the entities that the findings must be about. With none, any finding will do."""
    if ANYTHING in request.about:
        return []
    if not request.about:
        return searched_entities(request.search, corpus)
    return list(dict.fromkeys(one for text in request.about for one in _entities_called(text, corpus)))


def searched_entities(search: SearchRequest, corpus: Corpus) -> list[NamedEntity]:
    """Return the entities that a search asks for, by its query or its filters.

    Organisms are left out, since `humans[mh]` or `mice` limits a search and is not what it is about.
    """
    reading = read_query(search, corpus)
    # A plain question is read by every sense of its words.
    read = reading.concepts if search.match == "all" else ()
    ids = [*read, *_named_in(reading.wanted, read, corpus)]
    for name, entity in linked_names(_outside_mesh(reading.wanted, corpus.vocabulary), corpus).items():
        # "Cancer" is no subject of its own in "lung cancer".
        parts = {one.id for words in (name, *name.split()) for one in corpus.vocabulary.named(words)}
        ids = [*(one for one in ids if one not in parts), entity]
    ids += filtered_concepts(search)
    entities = (named_entity(one, corpus.vocabulary) for one in dict.fromkeys(ids))
    return [one for one in entities if one.kind not in (None, Kind.ORGANISM)]


def _outside_mesh(phrases: Sequence[str], vocabulary: Vocabulary) -> list[str]:
    """Return the names that MeSH has no entity for. One may span phrases, since a query is split at MeSH's terms."""
    spanning = (match.spelling for match in longest(find_terms(" ".join(phrases), vocabulary)) if " " in match.spelling)
    return [name for name in (*spanning, *phrases) if not any(map(is_mesh_id, _senses(name, vocabulary)))]


def _named_in(phrases: Iterable[str], known: Collection[str], corpus: Corpus) -> list[str]:
    """Return the entities, other than those known, that the phrases name and the index mentions.

    Many words spell a gene, as "impact" and "rest" do. One is taken for it only if the gene is about as common as it.
    """
    vocabulary, senses = corpus.vocabulary, {}
    for match in longest(find_terms("; ".join(phrases), vocabulary)):
        named = _senses(match.spelling, vocabulary)
        if ids := [one for one in named if one not in known and vocabulary[one].kind != Kind.ORGANISM]:
            senses[match.spelling] = ids
    genes = {word: [one for one in ids if vocabulary[one].kind == Kind.GENE] for word, ids in senses.items()}
    clauses: dict[tuple[str, str], Json] = {
        ("word", word): {"match": {STEMS: word}} for word in genes if genes[word] and word.isalpha()
    }
    clauses |= {("id", one): {"term": {ENTITIES: one}} for ids in senses.values() for one in ids}
    counted = zip(clauses, count_each(list(clauses.values()), corpus), strict=True)
    counts = Counter({key: count for key, count in counted if isinstance(count, int)})
    found = []
    for word, ids in senses.items():
        is_gene = sum(counts["id", one] for one in genes[word]) >= _GENES_SHARE * counts["word", word]
        found += [one for one in ids if counts["id", one] and (is_gene or one not in genes[word])]
    return found


def _entities_called(text: str, corpus: Corpus) -> list[NamedEntity]:
    """Return the entity with this id, or else those with this name."""
    vocabulary = corpus.vocabulary
    ids = [text] if vocabulary.concepts.get(text) else _senses(text, vocabulary)
    if text not in ids and not any(map(is_mesh_id, ids)):
        ids = list(linked_names([text], corpus).values()) or ids
    entities = [entity for one in ids if (entity := named_entity(one, vocabulary)).kind]
    if not entities:
        raise QueryError(f"The vocabulary has no gene, protein, compound, organism or disease called {text[:60]!r}.")
    return entities


def _senses(text: str, vocabulary: Vocabulary) -> list[str]:
    """Return the entities that a text names, in any letter case.

    A gene's alias counts only if it is nothing else. Of compounds and diseases only those with the best claim to the
    name count: "stroke" is Stroke, though it is a borrowed term of Cerebrovascular Disorders too.
    """

    def claim(term: Term) -> tuple[bool, Standing]:
        return not is_mesh_id(term.concept), term.standing

    terms = vocabulary.all_terms.get(term_key(text)) or ()
    named = [one for one in terms if one.standing != Standing.ALIAS] or terms
    kinds = {one.concept: vocabulary[one.concept].kind for one in named}
    rivals = [one for one in named if kinds[one.concept] in (Kind.COMPOUND, Kind.DISEASE)]
    best = min(map(claim, rivals), default=None)
    kept = (one for one in named if kinds[one.concept] and (one not in rivals or claim(one) == best))
    return list(dict.fromkeys(term.concept for term in kept))
