"""Chooses an article's relations, and the mentions that show each."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from majr_annotate.arrays import Array, best_of_each
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.evidence import EntityPairs, greatest
from majr_annotate.relations.model import SIGNS, Effect, Sign, Stance
from majr_annotate.relations.statements import Reading, Statements
from majr_catalog.record.annotation import Mention

# The least chance that a sentence affirms or denies a relation, for it to be shown as a finding.
_STATED, _STATED_ASSOCIATION, _DENIED = 0.7, 0.75, 0.45
# A sentence this sure stands even if the rest of the article points the other way.
_SURE = 0.85
# Only a sentence can say which of two genes acts on the other, or that a compound acts on a gene and not the reverse.
_DIRECTED = 0.1
# In characters. A longer one is text whose sentences could not be told apart.
_MAX_SENTENCE = 1000

_OPPOSITES = np.array([Sign.NONE, Sign.ASSOCIATED, Sign.UP, Sign.DOWN])
_EFFECTS = np.array([Effect.NONE, Effect.ASSOCIATED, Effect.LOWERS, Effect.RAISES])


class ChosenRelation(NamedTuple):
    """A relation whose subject and object are numbers of mentions."""

    subject: int
    effect: int
    object: int
    chance: float
    denied: bool
    stated: bool


def choose(
    reading: Reading, statements: Statements, pairs: EntityPairs, chances: Array, thresholds: Array
) -> Iterator[ChosenRelation]:
    """Yield the relations that a sentence states or denies, and then the others that reach their sign's threshold."""
    effects = statements.effects[:, 1:].argmax(axis=1) + 1
    signs, groups = SIGNS[effects], pairs.of_statements
    affirmed = statements.stances[:, Stance.AFFIRMED] * statements.effects[np.arange(len(effects)), effects]
    own, is_vague = chances[groups, signs], effects == Effect.ASSOCIATED
    is_outweighed = (affirmed < _SURE) & (chances[groups, _OPPOSITES[signs]] > 2 * own)
    is_affirmed = (affirmed >= np.where(is_vague, _STATED_ASSOCIATION, _STATED)) & ~is_outweighed
    # That a gene is "not associated" is seldom said in those words, so any effect counts toward a denial.
    denied = statements.stances[:, Stance.DENIED] * (1 - statements.effects[:, Effect.NONE])
    lengths = np.diff(reading.text.spans)[reading.lists.sentences[reading.of_lists], 0]
    sure = np.flatnonzero((is_affirmed | (denied >= _DENIED)) & (lengths <= _MAX_SENTENCE))
    # An article states one thing of a pair, and "treats" says more than "associated".
    best = sure[best_of_each(groups[sure], (np.maximum(affirmed, denied) + ~is_vague)[sure], 1)]
    subjects, objects = _directed(reading, effects)
    columns = (subjects, effects, objects, np.where(is_affirmed, own, denied), ~is_affirmed, np.ones(len(own), bool))
    yield from map(ChosenRelation._make, zip(*(one[best].tolist() for one in columns), strict=True))

    chances = chances * (_can_be_shown(reading, statements, pairs) & (chances >= thresholds))
    likeliest = chances.argmax(axis=1)
    is_open = (likeliest != Sign.NONE) & ~_is_ruled_out(reading, statements, pairs)
    # A stated association leaves room for a likely effect. Any other finding is the last word on its pair.
    is_open[groups[best]] &= is_affirmed[best] & is_vague[best] & (likeliest[groups[best]] >= Sign.DOWN)
    yield from _unstated(reading, statements, pairs, np.flatnonzero(is_open), chances)


def _directed(reading: Reading, effects: Array) -> tuple[Array, Array]:
    """Return the mentions as subject and object. Where there is no direction, a compound or else a gene is first."""
    roles = reading.entities.roles[reading.entities.of_mentions]
    swapped = (effects >= Effect.LOWERED) | (roles[reading.first] > roles[reading.second])
    return np.where(swapped, reading.second, reading.first), np.where(swapped, reading.first, reading.second)


def _can_be_shown(reading: Reading, statements: Statements, pairs: EntityPairs) -> Array:
    """Say which signs have a predicate for each pair. Two compounds, or a gene and a disease, are only associated."""
    first, second = reading.entities.roles[pairs.first], reading.entities.roles[pairs.second]
    effects = statements.effects.T
    signed = effects[[Effect.LOWERS, Effect.RAISES]] + effects[[Effect.LOWERED, Effect.RAISED]]
    acts = greatest(pairs.of_statements, signed, len(pairs)) >= _DIRECTED
    acts |= (first == Cue.COMPOUND) & (second == Cue.DISEASE)
    return np.array([np.zeros(len(pairs), bool), np.ones(len(pairs), bool), *acts]).T


def _is_ruled_out(reading: Reading, statements: Statements, pairs: EntityPairs) -> Array:
    """Say which pairs meet only in a denial. One that meets only in an aim needs both entities to be named again."""
    lists, rows = reading.lists, reading.of_lists
    is_denied = lists.negated[rows] | reading.text.excepted[reading.first] | reading.text.excepted[reading.second]
    is_aside = lists.is_idle | lists.is_inactive
    is_open = lists.questioned[rows] | (is_aside[lists.first] | is_aside[lists.second])[rows]
    denied, free = (
        np.bincount(pairs.of_statements, flags, len(pairs)) > 0
        for flags in (is_denied & ~is_open, ~is_denied & ~is_open)
    )
    counts, shared = np.bincount(reading.entities.of_mentions), np.bincount(pairs.of_statements, minlength=len(pairs))
    is_named_again = np.minimum(counts[pairs.first], counts[pairs.second]) > shared
    found: Array = (shared > 0) & ~free & (denied | ~is_named_again)
    return found


def _unstated(
    reading: Reading, statements: Statements, pairs: EntityPairs, chosen: Array, chances: Array
) -> Iterator[ChosenRelation]:
    """Yield each chosen pair with its best sentence or, if it shares none, with its two nearest mentions."""
    groups, signs = pairs.of_statements, chances.argmax(axis=1)
    fitting = statements.effects * (signs[groups, None] == SIGNS) + 1e-3 * (SIGNS > 0) * statements.effects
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
        yield ChosenRelation(subject, _EFFECTS.item(sign), target, chances.item(pair, sign), False, False)


def _nearest(mentions: Sequence[Mention], ones: Sequence[int], others: Sequence[int]) -> tuple[int, int]:
    neighbours = (
        (one, other) for one in ones for at in [bisect_left(others, one)] for other in others[max(at - 1, 0) : at + 1]
    )
    return min(neighbours, key=lambda pair: abs(mentions[pair[0]].start - mentions[pair[1]].start))
