"""What each sentence says of each two of its mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, runs
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.entities import Entities
from majr_annotate.relations.model import Effect, Stance, softmax
from majr_annotate.relations.scope import ListPairs, pair_lists
from majr_annotate.relations.sentences import Sentences, read_sentences
from majr_annotate.text.passage import Passage

# Only so many of a list's mentions are paired, which bounds the pairs of a list of thousands.
MAX_MEMBERS = 12


@dataclass(frozen=True, slots=True)
class Reading:
    """A batch as the models see it. Mentions `first` and `second` share a sentence, as members of a pair `of_lists`."""

    entities: Entities
    text: Sentences
    lists: ListPairs
    first: Array
    second: Array
    of_lists: Array


@dataclass(frozen=True, slots=True)
class Statements:
    """The chances of each `Effect`, `Stance` and `Sign`, for each pair of mentions in a `Reading`.

    An effect is the entity's own: where its knockdown lowers something, it raises it.
    """

    effects: Array
    stances: Array
    signs: Array


def read_batch(passages: Sequence[Passage], entities: Entities) -> Reading:
    text = read_sentences(passages, entities)
    lists = pair_lists(text)
    sizes = np.minimum(np.diff(text.members), MAX_MEMBERS)
    of_lists, numbers = runs(np.zeros_like(lists.first), sizes[lists.first] * sizes[lists.second])
    first, second = np.divmod(numbers, sizes[lists.second][of_lists])
    first, second = first + text.members[lists.first][of_lists], second + text.members[lists.second][of_lists]
    kept = (first < second) & (entities.of_mentions[first] != entities.of_mentions[second])
    return Reading(entities, text, lists, first[kept], second[kept], of_lists[kept])


def possible_effects(reading: Reading) -> Array:
    """Say which effects each pair of lists can have. A compound acts on a gene or a disease, and a gene on a gene.

    A compound that is lacking or resisted does not act: "A deficiency causes B" says only that the two are associated.
    """
    lists = reading.lists
    roles = reading.text.cues[reading.text.places]
    acts = (roles == Cue.COMPOUND) & ~lists.is_resisted & ~lists.is_lost
    first, second = roles[lists.first], roles[lists.second]
    genes = (first == Cue.GENE) & (second == Cue.GENE) & (lists.first != lists.second)
    forward = genes | (acts[lists.first] & (second != Cue.COMPOUND))
    backward = genes | (acts[lists.second] & (first != Cue.COMPOUND))
    always = np.ones_like(genes)
    possible = np.array([always, always, np.maximum(first, second) == Cue.GENE, forward, forward, backward, backward])
    possible[1:] &= ~(lists.is_idle[lists.first] | lists.is_idle[lists.second])
    return possible.T


def turned(effects: Array, reading: Reading) -> Array:
    """Swap lowering and raising where the list that acts is lost. Doing so twice gives `effects` again."""
    effects = effects.copy()
    for lists, columns in (
        (reading.lists.first, [Effect.LOWERS, Effect.RAISES]),
        (reading.lists.second, [Effect.LOWERED, Effect.RAISED]),
    ):
        rows = np.flatnonzero(
            reading.lists.is_lost[lists] & (reading.text.cues[reading.text.places[lists]] == Cue.GENE)
        )
        effects[rows[:, None], columns] = effects[rows[:, None], columns[::-1]]
    return effects


def judge(reading: Reading, logits: Array) -> Statements:
    """Turn the logits for pairs of lists into chances. Whatever the model thinks, the rules of scope hold."""
    lists, rows = reading.lists, reading.of_lists
    effects, stances, signs = np.split(logits, [len(Effect), len(Effect) + len(Stance)], axis=1)
    effects = turned(softmax(np.where(possible_effects(reading), effects, -np.inf)), reading)
    stances = softmax(stances)[rows]
    excepted = reading.text.excepted[reading.first] | reading.text.excepted[reading.second]
    negated = lists.negated[rows] & ~excepted
    for covered, source, target in (
        (excepted, Stance.AFFIRMED, Stance.DENIED),
        (negated | lists.questioned[rows], Stance.AFFIRMED, Stance.QUESTIONED),
        (lists.questioned[rows] | ~(negated | excepted), Stance.DENIED, Stance.QUESTIONED),
    ):
        stances[covered, target] += stances[covered, source]
        stances[covered, source] = 0
    return Statements(effects[rows], stances, softmax(signs)[rows])
