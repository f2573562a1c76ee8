"""The concepts above a concept: by the MeSH tree, by pharmacological action, and by other makers' ontologies."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import is_mesh_id

# Each class of an ontology, with the classes just above it.
Ontology = Mapping[str, Collection[str]]


@lru_cache(maxsize=1 << 14)
def broader_ids(concept_id: str, vocabulary: Vocabulary) -> frozenset[str]:
    """Return the ids of all the concepts that include this one, without its own.

    Above a MeSH record only the tree is followed, as in PubMed: a derivative of dopamine is a catecholamine, but does
    not take dopamine's actions.
    """
    found, waiting = {concept_id}, [concept_id]
    while waiting:
        if not (concept := vocabulary.concepts.get(waiting.pop())):
            continue
        above = {*concept.headings, *concept.actions, *concept.parents}
        for one in filter(None, map(vocabulary.concepts.get, above)):
            if one.id not in found and not is_mesh_id(concept.id):
                waiting.append(one.id)
            found.update((one.id, *one.ancestors))
    return frozenset(found - {concept_id})


def classes_above(start: str, ontology: Ontology, stop_at: Collection[str] = ()) -> set[str]:
    """Return the classes above one. Those in `stop_at` are returned, but not climbed past."""
    found: set[str] = set()
    level = {start}
    while level := {parent for one in level for parent in ontology.get(one, ())} - found:
        found |= level
        level = {one for one in level if one not in stop_at}
    return found


def ontology_parents(ontology: Ontology, concepts: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Return the `parents` that an ontology gives. `concepts` has the concept of each class that has one.

    A concept of its own gets the nearest above it. A MeSH record keeps its place in MeSH, and gets only what MeSH
    lacks. Where several classes refer to one record, that is what is above all of them.
    """
    parents: dict[str, tuple[str, ...]] = {}
    of_records: dict[str, list[set[str]]] = defaultdict(list)
    for one, concept in concepts.items():
        if is_mesh_id(concept):
            above = (concepts[other] for other in classes_above(one, ontology) if other in concepts)
            of_records[concept].append({other for other in above if not is_mesh_id(other)})
        else:
            parents[concept] = _sorted(concepts.get(other, "") for other in classes_above(one, ontology, concepts))
    return parents | {record: _sorted(set.intersection(*sets)) for record, sets in of_records.items()}


def _sorted(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(ids) - {""}))
