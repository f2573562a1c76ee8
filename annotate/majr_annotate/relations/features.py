"""The words and cues around mentions, as hashed features for linear models."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from majr_annotate.arrays import Array, runs
from majr_annotate.relations.cues import Cue, is_any, is_effect
from majr_annotate.relations.entities import Entities
from majr_annotate.relations.scope import ListPairs, earliest, latest
from majr_annotate.relations.sentences import Sentences

SLOT_BITS = 22
_PRIME = np.int64(0x2545F4914F6CDD1D)
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 13, 19, 28])
_WINDOW = 7

# The row that each feature belongs to, and its value.
Bag = tuple[Array, Array]


@dataclass(frozen=True, slots=True)
class Features:
    """Which of `size` rows has a feature in which slot."""

    size: int
    rows: Array
    slots: Array


def _mix(first: Array, *others: Array) -> Array:
    for other in others:
        first = first * _PRIME + other
    return first


def _hashed(size: int, columns: list[Array], bags: list[Bag]) -> Features:
    """Give each feature a slot, by its value and by the column or bag that it is from."""
    values = np.concatenate([*columns, *(values for _, values in bags)])
    values += (np.arange(len(columns) + len(bags)) << 40).repeat([size] * len(columns) + [len(one) for one, _ in bags])
    values ^= values >> 29
    values *= _PRIME
    rows = np.concatenate([np.tile(np.arange(size), len(columns)), *(rows for rows, _ in bags)])
    return Features(size, rows, values >> (64 - SLOT_BITS) & ((1 << SLOT_BITS) - 1))


def _tags(text: Sentences) -> Array:
    """Return each word's class and form. A word of grammar, or a form of "be", stands for itself."""
    return np.where(is_any(text.cues, Cue.GRAMMAR, Cue.BE), text.words, text.cues * 8 + text.forms)


def _span(starts: Array, ends: Array) -> Bag:
    return runs(starts, np.maximum(ends - starts, 0))


def pair_features(text: Sentences, pairs: ListPairs, entities: Entities) -> Features:
    """Describe each pair of lists. Most features come twice: with the pair's roles, and for any roles."""
    left, right = pairs.left, pairs.right
    roles = (text.cues[left] * 3 + text.cues[right]) * 2 + (left == right)
    tags = _tags(text)
    # The outline has only cues, and none of stance: "did not reduce" is about the same effect as "reduces".
    is_cued = ~is_any(text.cues, Cue.PLAIN, Cue.NOT, Cue.DO, Cue.HEDGE)
    outline, ranks = tags[is_cued], is_cued.cumsum() - 1
    shared = [*_outline_columns(outline, ranks[left], ranks[right]), *_effect_columns(text, tags, left, right)]
    columns = [*shared, *(_mix(one, roles) for one in (*shared, *_place_columns(text, pairs, tags, entities)))]
    sentences = pairs.sentences
    columns += [pairs.negated + 2 * pairs.questioned, tags[text.firsts[sentences]], text.words[text.firsts[sentences]]]

    for cue in (Cue.METHOD, Cue.AIM, Cue.SHOW, Cue.HEDGE, Cue.IMAGING, Cue.HARM, Cue.BENEFIT):
        counts = (text.cues == cue).cumsum()
        is_before, is_after = (
            counts[right] > counts[text.firsts[sentences] - 1],
            counts[text.ends[sentences]] > counts[right],
        )
        columns.append(_mix(is_before + 2 * is_after, roles))

    rows, between = _span(left + 1, right)
    bags = [(rows, text.words[between]), (rows, _mix(text.words[between], roles[rows]))]
    rows, between = _span(ranks[left], ranks[right])
    bigrams = _mix(outline[between], outline[between + 1])
    bags += [(rows, _mix(outline[between], roles[rows])), (rows, bigrams), (rows, _mix(bigrams, roles[rows]))]
    bags.append((rows, _mix(bigrams, outline[between + 2])))
    for starts, ends in (
        (np.maximum(left - _WINDOW, text.firsts[sentences]), left),
        (right + 1, np.minimum(right + 1 + _WINDOW, text.ends[sentences])),
    ):
        rows, outside = _span(starts, ends)
        bags += [(rows, text.words[outside]), (rows, _mix(text.cues[outside], roles[rows]))]
    return _hashed(len(left), columns, bags)


def _outline_columns(outline: Array, left: Array, right: Array) -> Iterator[Array]:
    """Yield the cues next to each list, and the whole of what stands between the two."""
    for place in (left, right):
        for step in (-1, 1):
            one = outline[place + step]
            two = _mix(one, outline[place + 2 * step])
            yield from (one, two, _mix(two, outline[place + 3 * step]))
    rows, between = _span(left + 1, right)
    whole = np.zeros(len(left), np.int64)
    np.add.at(whole, rows, (outline[between] + 1) * _PRIME ** (between - left[rows]))
    before, after = outline[left - 1], outline[right + 1]
    yield from (whole, _mix(whole, after), _mix(whole, before), _mix(whole, before, outline[left - 2]))
    yield _mix(outline[left + 1], outline[right - 1])


def _effect_columns(text: Sentences, tags: Array, left: Array, right: Array) -> Iterator[Array]:
    """Yield the words of effect that are nearest to each list, and the sign of those between."""
    cues = text.cues
    stops = is_effect(cues) | (cues == Cue.EDGE)
    backward, forward = latest(stops), earliest(stops)
    # With the word after it, "reduced by" differs from "reduced".
    phrases = _mix(tags, np.roll(tags * (cues == Cue.GRAMMAR), -1))
    first, last = phrases[forward[left]] * (forward[left] < right), phrases[backward[right]] * (backward[right] > left)
    before, after = phrases[backward[left]], phrases[forward[right]]
    mentions = (cues <= Cue.DISEASE).cumsum()
    crossed = np.clip(mentions[right] - mentions[left], 0, 3)
    lowering = is_any(cues, Cue.DOWN, Cue.RELIEVE).cumsum()
    lowered = np.minimum(lowering[right] - lowering[left], 3)
    yield from (first, last, _mix(first, last), _mix(first, crossed), _mix(last, crossed), _mix(before, first))
    yield from (_mix(last, after), _mix(last, tags[right + 1]), _mix(first, tags[left + 1]), _mix(lowered, last))
    yield _mix(cues[backward[right]] * (backward[right] > left), tags[right + 1], tags[left + 1])
    yield _mix(text.words[backward[right]], backward[right] > left)


def _place_columns(text: Sentences, pairs: ListPairs, tags: Array, entities: Entities) -> Iterator[Array]:
    """Yield the words beside each list, what it names, and where the pair stands."""
    left, right, words = pairs.left, pairs.right, text.words
    for lists, place in ((pairs.first, left), (pairs.second, right)):
        leaders = entities.of_mentions[text.members[lists]]
        yield from (words[place - 1], words[place + 1], _mix(tags[place - 1], tags[place + 1]))
        yield from (_mix(words[place - 2], words[place - 1]), _mix(words[place + 1], words[place + 2]))
        yield from (entities.codes[leaders], entities.branches[leaders], text.list_names[lists])
        yield from (_mix(tags[place + 1], tags[place + 2]), pairs.is_lost[lists].astype(np.int64))
    yield _DISTANCES.searchsorted(right - left)
    yield _mix(_DISTANCES.searchsorted(right - left) // 2, np.minimum(pairs.second - pairs.first, 3))
    yield pairs.second - pairs.first
    # A nearer list of the same role is likelier to be the partner.
    seen = (text.cues == np.arange(3)[:, None]).cumsum(axis=1)
    for place in (left, right):
        yield np.clip(seen[text.cues[place], right - 1] - seen[text.cues[place], left], 0, 2)
    for flags in (is_any(text.cues, Cue.BUT), text.cues == Cue.STOP, text.cues == Cue.AND):
        counts = flags.cumsum()
        yield np.minimum(counts[right] - counts[left], 2)
    yield _position(text, pairs.sentences)
    yield pairs.negated + 2 * pairs.questioned


def _position(text: Sentences, sentences: Array) -> Array:
    found: Array = np.where(
        text.numbers[sentences] < 2, text.numbers[sentences], 2 + text.from_last[sentences].clip(0, 2)
    )
    return found


def mention_features(text: Sentences, entities: Entities) -> Features:
    """Describe each mention by itself, for relations that no one sentence holds, and for links that may be wrong."""
    lists = text.lists_of_mentions
    places, sentences, own = text.places[lists], text.of_lists[lists], entities.of_mentions
    roles, words, tags = entities.roles[own], text.words, _tags(text)
    columns = [
        entities.codes[own],
        entities.branches[own],
        text.names,
        np.array([one.end - one.start for one in entities.mentions]).clip(0, 7),
        np.bincount(own)[own].clip(0, 5),
        entities.depths[own] * 2 + entities.has_narrower[own],
        _mix(text.names, entities.codes[own]),
        _position(text, sentences),
        np.diff(text.members)[lists].clip(0, 4),
        words[places - 1],
        words[places + 1],
        _mix(tags[places - 2], tags[places - 1]),
        _mix(tags[places + 1], tags[places + 2]),
    ]
    rows, classes = _span(entities.class_starts[own], entities.class_starts[own + 1])
    bags = [(rows, _mix(entities.classes[classes], roles[rows]))]
    for starts, ends in (
        (np.maximum(places - _WINDOW, text.firsts[sentences]), places),
        (places + 1, np.minimum(places + 1 + _WINDOW, text.ends[sentences])),
    ):
        rows, near = _span(starts, ends)
        bags.append((rows, _mix(np.where(is_effect(text.cues[near]), text.cues[near], words[near]), roles[rows])))
    return _hashed(len(places), [_mix(one, roles) for one in columns], bags)
