"""A finding in words, and the sentence in which an article says it."""

from dataclasses import dataclass

from msgspec.structs import replace

from majr_catalog.record.annotation import Annotated, Kind, Mention, Relation
from majr_catalog.record.finding import Finding, stated_findings
from majr_catalog.vocabulary.compiled import Vocabulary


@dataclass(frozen=True)
class NamedEntity:
    """An entity. Its `kind` is None if the vocabulary lacks it."""

    id: str
    name: str
    kind: Kind | None


@dataclass(frozen=True)
class Statement:
    """A finding with its entities' names. `id` is what the filter `relations` takes.

    The name of a denied relation starts with `not_`.
    """

    id: str
    text: str
    subject: NamedEntity
    relation: str
    denied: bool
    object: NamedEntity


@dataclass(frozen=True)
class FindingSentence:
    """A sentence that states a finding, with the chance that it does. Its mentions' offsets are in `text`."""

    text: str
    chance: float
    mentions: tuple[Mention, ...]


@dataclass(frozen=True)
class ArticleFinding(Statement):
    """A finding of one article."""

    sentence: FindingSentence


def named_entity(entity_id: str, vocabulary: Vocabulary) -> NamedEntity:
    concept = vocabulary.concepts.get(entity_id)
    return NamedEntity(entity_id, concept.name, concept.kind) if concept else NamedEntity(entity_id, entity_id, None)


def statement_of(finding: Finding, vocabulary: Vocabulary) -> Statement:
    subject, target = (named_entity(one, vocabulary) for one in (finding.subject, finding.object))
    return Statement(finding.id, finding.statement(vocabulary.name), subject, finding.relation, finding.denied, target)


def sentence_of(relation: Relation, full_text: str) -> FindingSentence:
    mentions = (
        replace(one, start=one.start - relation.start, end=one.end - relation.start)
        for one in (relation.subject, relation.object)
    )
    return FindingSentence(full_text[relation.start : relation.end], round(relation.chance, 3), tuple(mentions))


def article_findings(annotated: Annotated, vocabulary: Vocabulary) -> list[ArticleFinding]:
    """Return the findings that an article states, the likeliest first."""
    text = annotated.article.full_text
    return [
        ArticleFinding(**vars(statement_of(finding, vocabulary)), sentence=sentence_of(relation, text))
        for finding, relation in stated_findings(annotated.relations).items()
    ]
