"""The pairs of lists in each sentence, and the rules on what denies a pair, questions it or turns its sign."""

from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, runs
from majr_annotate.relations.cues import Cue, Form, code_of, is_any, is_effect
from majr_annotate.relations.sentences import Sentences

# A list is paired with itself and with so many later ones, so that time stays linear in a sentence of any length.
MAX_LISTS_APART = 7
MAX_TOKENS_APART = 40
_NEGATION_REACH = 8


@dataclass(frozen=True, slots=True)
class ListPairs:
    """Pairs of lists, with the places `left` and `right` of their tokens. A list of several pairs with itself too.

    `negated` says that a denial covers the pair, and `questioned` that an aim or a question does. `is_lost` says of
    each *list* that it is knocked down, inhibited or lacking, so that its effects are the opposite of its own.
    """

    first: Array
    second: Array
    left: Array
    right: Array
    sentences: Array
    negated: Array
    questioned: Array
    is_lost: Array


def latest(flags: Array) -> Array:
    """Return for each token the place of the last flagged one before it, or 0."""
    return np.append(0, np.maximum.accumulate(np.arange(len(flags)) * flags)[:-1])


def earliest(flags: Array) -> Array:
    """Return for each token the place of the first flagged one after it, or the last place."""
    places: Array = len(flags) - 1 - latest(flags[::-1])[::-1]
    return places


def pair_lists(text: Sentences) -> ListPairs:
    lists = np.arange(len(text.places))
    lowest = lists + (np.diff(text.members) == 1)
    after = np.minimum(text.of_lists.searchsorted(text.of_lists, "right"), lists + MAX_LISTS_APART + 1)
    first, second = runs(lowest, after - lowest)
    left, right = text.places[first], text.places[second]
    kept = (right - left <= MAX_TOKENS_APART) & (np.minimum(text.cues[left], text.cues[right]) != Cue.DISEASE)
    first, second, left, right = first[kept], second[kept], left[kept], right[kept]
    sentences = text.of_lists[first]
    presupposed = _is_presupposed(text, left, right)
    negated = _is_negated(text, left, right, presupposed)
    questioned = (text.is_question[sentences] | _is_asked(text, left, right)) & ~presupposed
    return ListPairs(first, second, left, right, sentences, negated, questioned, _is_lost(text))


def _is_presupposed(text: Sentences, left: Array, right: Array) -> Array:
    """Say which pairs are one phrase that the sentence takes as given: "A-induced B", or "the B inhibitor A"."""
    cue, form, gap = text.cues[left + 1], text.forms[left + 1], right - left
    induced = (cue == Cue.INDUCE) & (form == Form.PAST) & (text.cues[latest(text.cues != Cue.PLAIN)[right]] == cue)
    induced_by = (cue == Cue.INDUCE) & (text.words[left + 2] == code_of("by"))
    # After "whether", or with "did" before it, "induced" is the sentence's own verb.
    is_verb = text.cues[left - 1] == Cue.WHETHER
    named = is_any(cue, Cue.DOWN, Cue.UP) & (form == Form.AGENT) & (gap == 2)
    apposed = is_any(text.cues[right + 1], Cue.DOWN, Cue.UP) & (text.forms[right + 1] == Form.AGENT) & (gap <= 5)
    apposed &= (text.words[left + 2] == code_of("a")) | (text.words[left + 2] == code_of("an"))
    found: Array = ((induced | induced_by) & (gap <= 5) & ~is_verb) | named | (apposed & (cue == Cue.STOP))
    return found


def _is_negated(text: Sentences, left: Array, right: Array, presupposed: Array) -> Array:
    cues, words = text.cues, text.words
    before, after = np.roll(cues, 1), np.roll(cues, -1)
    # "Without causing" and "lack of association" deny. "Without diabetes" and "lack of insulin" do not.
    denials = (cues == Cue.NOT) | ((words == code_of("without")) & is_effect(after))
    denials |= (
        (cues == Cue.LOSS)
        & is_any(np.roll(cues, -2), Cue.ASSOCIATE, Cue.BENEFIT, Cue.REGULATE)
        & (np.roll(words, -1) == code_of("of"))
    )
    # A denial reaches to the end of its clause, or to an "and" that starts another verb.
    is_verb = (is_effect(cues) & (text.forms == Form.PAST)) | (cues == Cue.BE)
    breaks = is_any(cues, Cue.EDGE, Cue.BUT) | (is_verb & (np.roll(words, 1) == code_of("and")))
    breaks |= (before == Cue.STOP) & ((cues == Cue.AND) | (words == code_of("which")) | (words == code_of("we")))
    denial, opening = latest(denials)[right], latest(breaks)[right]
    comma = latest(cues == Cue.STOP)[left]
    earlier = (denial > opening) & ((denial > left) | ((left - denial <= _NEGATION_REACH) & (denial > comma)))
    # In "did not prevent A-induced B", the denial belongs to "prevent".
    effect = latest(is_effect(cues) & (cues != Cue.OCCUR))[left]
    earlier &= ~(presupposed & (effect >= denial - 1))
    # "A and B were not associated", unless a verb between them has already said something.
    denial, closing = earliest(denials)[right], earliest(breaks | is_any(cues, Cue.STOP))[right]
    has_verb = latest(is_verb)[right] > left
    later = (denial < closing) & (denial - right <= _NEGATION_REACH) & ~presupposed & ~has_verb
    found: Array = earlier | later
    return found


def _is_asked(text: Sentences, left: Array, right: Array) -> Array:
    """Say which pairs follow "whether" or a statement of aim with no "found" since, or are said to be unknown."""
    cues, forms = text.cues, text.forms
    after = np.roll(text.words, -1)
    is_noun = (text.words == code_of("study")) | (text.words == code_of("test")) | (text.words == code_of("protocol"))
    aims = (cues == Cue.WHETHER) | ((cues == Cue.AIM) & (~is_noun | (np.roll(text.words, 1) == code_of("to"))))
    aims &= (forms != Form.NOUN) | (after != code_of("show"))
    answers = latest(is_any(cues, Cue.EDGE, Cue.SHOW))
    unknown = earliest(cues == Cue.UNKNOWN)[right] < earliest(is_any(cues, Cue.EDGE, Cue.BUT, Cue.STOP))[right]
    found: Array = (latest(aims)[right] > answers[right]) | unknown
    return found


def _is_lost(text: Sentences) -> Array:
    cues, forms, words, places = text.cues, text.forms, text.words, text.places
    is_loss = (cues == Cue.LOSS) | ((cues == Cue.DOWN) & ((forms == Form.NOUN) | (forms == Form.AGENT)))
    is_of = (words == code_of("of")) | (words == code_of("against"))
    # "EGFR kinase inhibitors" and "STAT3 gene silencing", but not "TNF inhibition of".
    follower = places + 1 + is_any(cues[places + 1], Cue.AMOUNT, Cue.PATHWAY)
    followed = is_loss[follower] & ~is_of[follower + 1] & (words[follower] != code_of("anti"))
    leader = places - 1 - (is_of[places - 1] | (words[places - 1] == code_of("down")))
    is_lowered = (cues[leader] == Cue.DOWN) & (
        (forms[leader] == Form.GERUND) | is_any(cues[leader - 1], Cue.EDGE, Cue.STOP, Cue.BUT, Cue.GRAMMAR)
    )
    led = np.where(leader == places - 1, (cues[leader] == Cue.LOSS) & (forms[leader] != Form.NOUN), is_loss[leader])
    found: Array = text.is_knocked_out | followed | led | is_lowered
    return found
