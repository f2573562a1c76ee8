"""The tag `[pt]`: a record's own publication types, and the study designs that predictions add."""

import fnmatch
from dataclasses import replace

from majr_catalog.index.designs import EFFECTIVE_TYPES, counts_designs
from majr_catalog.index.words import name_key
from majr_catalog.query.conditions import Condition
from majr_catalog.query.mesh import is_type, mesh_concepts, name_keys
from majr_catalog.query.names import read_name
from majr_catalog.query.scope import Scope, field_of, heading_set, shown, tagged
from majr_catalog.query.tree import QueryTerm
from majr_catalog.query.wildcards import without_leading_wildcards
from majr_catalog.record.designs import DESIGNS


def read_type(term: QueryTerm, scope: Scope) -> Condition:
    """Read a publication type. It finds the records that have it, and those to which a prediction adds it."""
    assigned = _assigned_type(term, scope)
    if names := assigned.values.get(field_of(term)):
        designs = [one for one in DESIGNS if name_key(one) in names]
    else:
        pattern = without_leading_wildcards(name_key(term.text, wildcards=True))
        designs = [one for one in DESIGNS if fnmatch.fnmatchcase(name_key(one), pattern)]
    scope.excludes_predictions |= bool(designs) and scope.negated
    if not counts_designs(heading_set(scope.headings, scope.negated), scope.index_format, scope.is_first_release):
        return assigned
    return replace(assigned, values={**assigned.values, EFFECTIVE_TYPES: designs})


def _assigned_type(term: QueryTerm, scope: Scope) -> Condition:
    if "*" in term.text:
        return read_name(term, scope)
    concept = next(filter(is_type, mesh_concepts(term.text, scope.vocabulary)), None)
    if concept is None:
        scope.warn(f"{shown(term.text)} is not a publication type in MeSH, so it was searched as it is spelled.")
        return read_name(term, scope)
    if term.explodes:
        scope.exploded.add("type")
    found = [concept]
    for one in found if term.explodes else ():
        found += [child for child in scope.vocabulary.children(one.id) if child not in found]
    return Condition(tagged(concept.name, term), {field_of(term): name_keys(found, term.text, scope.vocabulary)})
