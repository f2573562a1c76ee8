"""An article's relations as fields of its document.

`relations` has the id of each stated finding, and `related` the ids of the entities in those. `relation_chances` orders
a finding's articles. `relation_evidence` is not indexed: it has a row for every relation, stated or not.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import astuple

from majr_catalog.engine.client import Json
from majr_catalog.record.annotation import Kind, Mention, Predicate, Relation
from majr_catalog.record.finding import Finding, read_finding, stated_findings
from majr_catalog.vocabulary.compiled import Vocabulary

_CHANCES = "relation_chances"


def relation_fields(relations: Sequence[Relation]) -> Json:
    stated = stated_findings(relations)
    return {
        "relations": [finding.id for finding in stated],
        "related": sorted({entity for finding in stated for entity in (finding.subject, finding.object)}),
        # The engine refuses a feature of 0.
        _CHANCES: {_feature(finding): max(round(100 * one.chance), 1) for finding, one in stated.items()},
        "relation_evidence": [_row(one) for one in relations],
    }


def read_relations(document: Json) -> tuple[Relation, ...]:
    return tuple(
        Relation(_mention(*subject), Predicate(predicate), _mention(*target), *rest)
        for subject, predicate, target, *rest in document.get("relation_evidence", ())
    )


def indexed_finding(finding_id: str, vocabulary: Vocabulary) -> Finding | None:
    """Return the finding with this id, turned as the index has it, or None if the text is no such id."""
    finding = read_finding(finding_id)
    if finding is None:
        return None
    subject, target = map(vocabulary.concepts.get, (finding.subject, finding.object))
    if subject and subject.kind and target and target.kind:
        return finding.in_order(subject.kind, target.kind)
    return finding


def by_chance(finding: Finding) -> Json:
    """Return the clause that scores an article by its chance of reporting the finding."""
    return {"rank_feature": {"field": f"{_CHANCES}.{_feature(finding)}", "linear": {}}}


def _feature(finding: Finding) -> str:
    """Return the finding's id without dots, which the engine would take for a path."""
    return finding.id.replace(".", "·")


def _row(relation: Relation) -> list[Any]:
    subject, predicate, target, *rest = astuple(relation)
    return [astuple(subject), predicate, astuple(target), *rest]


def _mention(start: int, end: int, kind: str, entity: str) -> Mention:
    return Mention(start, end, Kind(kind), entity)
