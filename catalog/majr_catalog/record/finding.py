"""A finding: what the relations of any number of articles have in common, such as "Imiquimod causes Psoriasis"."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from majr_catalog.record.annotation import Kind, Predicate, Relation

_DENIED = "not_"
# For each relation's name: how it is said of its subject, and of its object.
VERBS = {
    "treats": ("treats", "is treated by"),
    "causes": ("causes", "is caused by"),
    "inhibits": ("inhibits", "is inhibited by"),
    "activates": ("activates", "is activated by"),
    "binds": ("binds", "is bound by"),
    "associated": ("is associated with", "is associated with"),
    "not_treats": ("does not treat", "is not treated by"),
    "not_causes": ("does not cause", "is not caused by"),
    "not_inhibits": ("does not inhibit", "is not inhibited by"),
    "not_activates": ("does not activate", "is not activated by"),
    "not_binds": ("does not bind", "is not bound by"),
    "not_associated": ("is not associated with", "is not associated with"),
}
_OPPOSITES = {"treats": "causes", "causes": "treats", "inhibits": "activates", "activates": "inhibits"}
_MUTUAL = (Predicate.BINDS, Predicate.ASSOCIATED)
# Which of two entities is named first, where either could be.
_ORDER = (Kind.COMPOUND, Kind.GENE, Kind.PROTEIN, Kind.ORGANISM, Kind.DISEASE)
_SEPARATOR = re.compile(rf"\|({'|'.join(VERBS)})\|")


class Finding(NamedTuple):
    """Two entities' ids with a key of `VERBS` between them. A denied relation has a name of its own."""

    subject: str
    relation: str
    object: str

    @property
    def id(self) -> str:
        """Return the finding as the index, the facet and the filter spell it: `D000077271|causes|D011565`."""
        return "|".join(self)

    @property
    def denied(self) -> bool:
        return self.relation.startswith(_DENIED)

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.relation.removeprefix(_DENIED))

    @property
    def is_mutual(self) -> bool:
        """Return whether the finding says the same with its two entities swapped."""
        return self.predicate in _MUTUAL

    def in_order(self, subject: Kind, target: Kind) -> "Finding":
        """Return the finding as the index has it, given its entities' kinds. "A binds B" and "B binds A" are one."""
        if self.is_mutual and (_ORDER.index(target), self.object) < (_ORDER.index(subject), self.subject):
            return Finding(self.object, self.relation, self.subject)
        return self

    def has_direction(self, subject: Kind | None, target: Kind | None) -> bool:
        """Say whether the subject acts on the object, given their kinds. Two genes that bind act on each other."""
        return self.predicate != Predicate.ASSOCIATED and not (self.is_mutual and subject == target)

    def rivals(self) -> list["Finding"]:
        """Return the findings that disagree with this one: its denial or what it denies, and its opposite."""
        if self.denied:
            relations = [self.relation.removeprefix(_DENIED)]
        else:
            relations = [_DENIED + self.relation, _OPPOSITES.get(self.relation, "")]
        return [Finding(self.subject, relation, self.object) for relation in relations if relation]

    def statement(self, name_of: Callable[[str], str]) -> str:
        """Return the finding in words, given a function from an entity's id to its name."""
        return f"{name_of(self.subject)} {VERBS[self.relation][0]} {name_of(self.object)}"


def finding_of(relation: Relation) -> Finding:
    """Return a relation's finding."""
    name = _DENIED + relation.predicate if relation.denied else relation.predicate.value
    finding = Finding(relation.subject.id, name, relation.object.id)
    return finding.in_order(relation.subject.kind, relation.object.kind)


def stated_findings(relations: Iterable[Relation]) -> dict[Finding, Relation]:
    """Return the findings that an article states, each with its likeliest relation, and the likeliest first."""
    found: dict[Finding, Relation] = {}
    for relation in sorted(relations, key=lambda one: -one.chance):
        if relation.stated:
            found.setdefault(finding_of(relation), relation)
    return found


def read_finding(finding_id: str) -> Finding | None:
    """Return the finding with this id, or None if the text is no such id."""
    parts = _SEPARATOR.split(finding_id, maxsplit=1)
    return Finding(*parts) if len(parts) == len(Finding._fields) and all(parts) else None
