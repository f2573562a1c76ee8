"""Finds the relations that a batch's titles and abstracts report."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, best_of_each
from majr_annotate.relations.entities import gather_entities
from majr_annotate.relations.evidence import EntityPairs, greatest, pair_entities, possible_signs, weigh
from majr_annotate.relations.features import mention_features, pair_features
from majr_annotate.relations.model import Effect, RelationModel, Sign, Stance, softmax, starter_model
from majr_annotate.relations.statements import Reading, Statements, judge, read_batch
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.record.annotation import Mention, Predicate, Relation
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

# A sentence states a relation if the model gives that at least this chance.
STATED_ABOVE = 0.5

_PREDICATES = {Sign.ASSOCIATED: Predicate.ASSOCIATED, Sign.BINDS: Predicate.BINDS}
_ON_GENES = _PREDICATES | {Sign.DOWN: Predicate.INHIBITS, Sign.UP: Predicate.ACTIVATES}
_ON_DISEASES = _PREDICATES | {Sign.DOWN: Predicate.TREATS, Sign.UP: Predicate.CAUSES}
_SIGNS = np.array([Sign.NONE, Sign.ASSOCIATED, Sign.BINDS, Sign.DOWN, Sign.UP, Sign.DOWN, Sign.UP])


@dataclass(frozen=True, slots=True)
class Choice:
    """A relation whose subject and object are numbers of mentions."""

    subject: int
    sign: int
    object: int
    chance: float
    denied: bool
    stated: bool


def find_relations(
    passages: Sequence[Passage],
    mentions: Sequence[Sequence[Mention]],
    vocabulary: Vocabulary,
    model: RelationModel | None = None,
) -> list[tuple[Relation, ...]]:
    """Return the relations that a sentence states or denies, and any other that is likely, in text order."""
    model = model or starter_model()
    entities = gather_entities(passages, mentions, vocabulary)
    found: list[list[Relation]] = [[] for _ in passages]
    if not entities.mentions:
        return [() for _ in passages]
    reading = read_batch(passages, entities)
    text = reading.text
    statements = judge(reading, model.sentence.logits(pair_features(text, reading.lists, entities)))
    pairs = pair_entities(reading)
    evidence = weigh(reading, pairs, statements, softmax(model.mention.logits(mention_features(text, entities))))
    chances = softmax(np.where(possible_signs(reading, pairs), model.article.logits(evidence), -np.inf))

    spans = text.spans[text.of_lists[text.lists_of_mentions]].tolist()
    articles = entities.articles[entities.of_mentions].tolist()
    for one in choose(reading, statements, pairs, chances, model.threshold):
        subject, target = entities.mentions[one.subject], entities.mentions[one.object]
        predicate = (_ON_DISEASES if target.kind == "disease" else _ON_GENES)[Sign(one.sign)]
        start, end = spans[min(one.subject, one.object)][0], spans[max(one.subject, one.object)][1]
        chance = round(one.chance, 3)
        found[articles[one.subject]].append(
            Relation(subject, predicate, target, chance, start, end, one.denied, one.stated)
        )
    return [tuple(sorted(own, key=lambda one: (one.start, one.subject.start, one.object.start))) for own in found]


def likely_relations(
    articles: Sequence[Article], mentions: Sequence[Sequence[Mention]], vocabulary: Vocabulary
) -> list[tuple[Relation, ...]]:
    """Return the relations that reach the chance with the best F1, stated or not. None is a denial."""
    found, threshold = (
        find_relations(read_passages(articles, vocabulary), mentions, vocabulary),
        starter_model().threshold,
    )
    return [tuple(one for one in own if one.chance >= threshold and not one.denied) for own in found]


def choose(
    reading: Reading, statements: Statements, pairs: EntityPairs, chances: Array, threshold: float
) -> Iterator[Choice]:
    """Yield the best sentence for each relation that is stated or denied, and then the likely ones that are not."""
    effects = statements.effects[:, 1:].argmax(axis=1) + 1
    signs, groups = _SIGNS[effects], pairs.of_statements
    sureness = statements.stances.T * statements.effects[np.arange(len(effects)), effects]
    subjects, objects = _directed(reading, effects)

    is_denied = sureness[Stance.DENIED] > sureness[Stance.AFFIRMED]
    scores = np.maximum(sureness[Stance.DENIED], sureness[Stance.AFFIRMED])
    sure = np.flatnonzero(scores >= STATED_ABOVE)
    # An article states one thing of a pair, and "treats" says more than "associated".
    best = sure[best_of_each(groups[sure], (scores + (signs != Sign.ASSOCIATED))[sure], 1)]
    stated = np.zeros(chances.shape, bool)
    stated[groups[best], signs[best]] = True
    values = np.where(is_denied[best], scores[best], chances[groups[best], signs[best]])
    columns = (subjects[best], signs[best], objects[best], values, is_denied[best])
    yield from (Choice(*row, True) for row in zip(*(one.tolist() for one in columns), strict=True))

    likeliest = chances[:, 1:].argmax(axis=1) + 1
    rows = np.arange(len(pairs))
    is_open = ~stated[rows, likeliest] & ~_is_ruled_out(reading, statements, pairs)
    is_open &= (likeliest < Sign.DOWN) | ~stated[:, Sign.DOWN :].any(axis=1)
    yield from _unstated(
        reading, statements, pairs, np.flatnonzero(is_open & (chances[rows, likeliest] >= threshold)), chances
    )


def _directed(reading: Reading, effects: Array) -> tuple[Array, Array]:
    """Return the mentions as subject and object. Where there is no direction, a compound or else a gene is first."""
    roles = reading.entities.roles[reading.entities.of_mentions]
    swapped = (effects >= Effect.LOWERED) | (roles[reading.first] > roles[reading.second])
    return np.where(swapped, reading.second, reading.first), np.where(swapped, reading.first, reading.second)


def _is_ruled_out(reading: Reading, statements: Statements, pairs: EntityPairs) -> Array:
    """Say which pairs are denied and never affirmed, or are only ever asked about."""
    lists, rows, entities = reading.lists, reading.of_lists, reading.entities
    said = statements.stances.T * (1 - statements.effects[:, Effect.NONE])
    is_covered = lists.negated[rows] | lists.questioned[rows]
    is_covered |= reading.text.excepted[reading.first] | reading.text.excepted[reading.second]
    affirmed, denied, negated, free = greatest(
        pairs.of_statements, np.array([*said[:2], is_covered & ~lists.questioned[rows], ~is_covered]), len(pairs)
    )
    counts, shared = np.bincount(entities.of_mentions), np.bincount(pairs.of_statements, minlength=len(pairs))
    is_named_again = np.minimum(counts[pairs.first], counts[pairs.second]) > shared
    found: Array = ((denied >= STATED_ABOVE) & (affirmed < STATED_ABOVE)) | (
        (shared > 0) & (free == 0) & ((negated > 0) | ~is_named_again)
    )
    return found


def _unstated(
    reading: Reading, statements: Statements, pairs: EntityPairs, chosen: Array, chances: Array
) -> Iterator[Choice]:
    """Yield each chosen pair with its best sentence or, if it shares none, with its two nearest mentions."""
    groups, signs = pairs.of_statements, chances[:, 1:].argmax(axis=1) + 1
    fitting = statements.effects * (signs[groups, None] == _SIGNS) + 1e-3 * (_SIGNS > 0) * statements.effects
    subjects, objects = _directed(reading, fitting.argmax(axis=1))
    best = best_of_each(groups, fitting.max(axis=1) * (statements.stances[:, Stance.AFFIRMED] + 1e-3), 1)
    sentences = np.full(len(pairs), -1)
    sentences[groups[best]] = best
    owners, mentions = reading.entities.of_mentions, reading.entities.mentions
    by_entity = owners.argsort(kind="stable")
    bounds, in_order = owners[by_entity].searchsorted(np.arange(len(reading.entities) + 1)).tolist(), by_entity.tolist()
    for pair, sign, at in zip(chosen.tolist(), signs[chosen].tolist(), sentences[chosen].tolist(), strict=True):
        if at >= 0:
            subject, target = subjects.item(at), objects.item(at)
        else:
            ends = (in_order[bounds[one] : bounds[one + 1]] for one in (pairs.first[pair], pairs.second[pair]))
            subject, target = _nearest(mentions, *ends)
        yield Choice(subject, sign, target, chances.item(pair, sign), False, False)


def _nearest(mentions: Sequence[Mention], ones: Sequence[int], others: Sequence[int]) -> tuple[int, int]:
    neighbours = (
        (one, other) for one in ones for at in [bisect_left(others, one)] for other in others[max(at - 1, 0) : at + 1]
    )
    return min(neighbours, key=lambda pair: abs(mentions[pair[0]].start - mentions[pair[1]].start))
