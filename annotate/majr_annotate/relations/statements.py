"""What each sentence says of each two of its mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, runs
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.entities import Entities
from majr_annotate.relations.model import Effect, Stance, softmax
from majr_annotate.relations.scope import ListPairs, pair_lists
from majr_annotate.relations.sentences import MARGIN, Sentences, read_sentences
from majr_annotate.relations.targets import targeted
from majr_annotate.text.passage import Passage

# Only so many of a list's mentions are paired, which bounds the pairs of a list of thousands.
MAX_MEMBERS = 12
# Their branch of MeSH is C01.
_INFECTIONS = 1


@dataclass(frozen=True, slots=True)
class Reading:
    """A batch as the models see it. Mentions `first` and `second` share a sentence, as members of a pair `of_lists`.

    `settled` has the `Effect` of each such pair that a drug's description decides, and -1 for the others.
    """

    entities: Entities
    text: Sentences
    lists: ListPairs
    first: Array
    second: Array
    of_lists: Array
    settled: Array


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
    reading = Reading(entities, text, lists, first[kept], second[kept], of_lists[kept], np.full(kept.sum(), -1))
    _settle_targets(reading, passages)
    return reading


def _settle_targets(reading: Reading, passages: Sequence[Passage]) -> None:
    """Tie the gene of "A inhibitor" to the drugs that the phrase describes, and to no other in the sentence."""
    entities, text, lists = reading.entities, reading.text, reading.lists
    roles = text.cues[text.places]
    is_mixed = (roles[lists.first] + roles[lists.second] == Cue.COMPOUND + Cue.GENE)[reading.of_lists]
    rows = np.flatnonzero(is_mixed)
    pairs = reading.of_lists[rows]
    is_drug_first = roles[lists.first[pairs]] == Cue.COMPOUND
    genes = np.where(is_drug_first, lists.second[pairs], lists.first[pairs])
    drugs = np.where(is_drug_first, reading.first[rows], reading.second[rows])
    bounds, articles = [0, *text.members.tolist(), len(entities.mentions)], entities.articles[entities.of_mentions]
    for gene in np.unique(genes).tolist():
        before, own, after = (
            entities.mentions[bounds[one + 1] : bounds[one + 2]]
            if 0 <= one < len(roles) and text.of_lists[one] == text.of_lists[gene]
            else []
            for one in (gene - 1, gene, gene + 1)
        )
        if found := targeted(passages[articles[bounds[gene + 1]]].text, own[0].start, own[-1].end, before, after):
            effects = (Effect.RAISED, Effect.RAISES) if found.raises else (Effect.LOWERED, Effect.LOWERS)
            for at in np.flatnonzero((genes == gene) & ~(found.is_claim & lists.questioned[pairs])).tolist():
                is_meant = entities.mentions[drugs[at]].id in found.drugs
                reading.settled[rows[at]] = effects[is_drug_first.item(at)] if is_meant else Effect.NONE


def possible_effects(reading: Reading) -> Array:
    """Say which effects each pair of lists can have. A compound acts on a gene or a disease, and a gene on a gene.

    A compound that is lacking or inactive does not act: "A deficiency causes B" says only that the two are associated.
    """
    lists = reading.lists
    roles = reading.text.cues[reading.text.places]
    acts = (roles == Cue.COMPOUND) & ~lists.is_inactive & ~lists.is_lost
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
    effects, is_settled, is_risk = effects[rows], reading.settled >= 0, _is_risk_of_infection(reading)
    for raising in (Effect.RAISES, Effect.RAISED):
        effects[is_risk, Effect.ASSOCIATED] += effects[is_risk, raising]
        effects[is_risk, raising] = 0
    effects[is_settled] = np.eye(len(Effect))[reading.settled[is_settled]]
    stances[is_settled] = np.eye(len(Stance))[Stance.AFFIRMED]
    return Statements(effects, stances, softmax(signs)[rows])


def _is_risk_of_infection(reading: Reading) -> Array:
    """Say which pairs speak of an infection's risk or severity. A drug can raise these, but a germ is the cause."""
    entities, lists = reading.entities, reading.lists
    is_infection = ((entities.roles == Cue.DISEASE) & (entities.systems == _INFECTIONS))[entities.of_mentions]
    risks = (reading.text.cues == Cue.RISK).cumsum()
    is_risk = risks[lists.right + MARGIN] > risks[reading.text.firsts[lists.sentences] - 1]
    found: Array = is_risk[reading.of_lists] & (is_infection[reading.first] | is_infection[reading.second])
    return found
