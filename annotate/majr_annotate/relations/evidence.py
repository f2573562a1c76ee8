"""The pairs of entities in each article, and all that speaks for a relation between them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, distinct, ranked, runs
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.model import Effect, Sign, Stance, softmax
from majr_annotate.relations.statements import Reading, Statements

# Entities that share no sentence are paired only if both are among so many of the most mentioned.
MAX_ENTITIES = 12


@dataclass(frozen=True, slots=True)
class EntityPairs:
    """Pairs of an article's entities, with a compound before a gene and a gene before a disease.

    `of_statements` has the pair that each of a reading's pairs of mentions belongs to.
    """

    first: Array
    second: Array
    of_statements: Array

    def __len__(self) -> int:
        return len(self.first)


def pair_entities(reading: Reading) -> EntityPairs:
    entities = reading.entities
    order, ranks = ranked(entities.articles, np.bincount(entities.of_mentions))
    leaders = order[ranks < MAX_ENTITIES]
    articles, places = entities.articles[leaders], np.arange(len(leaders))
    one, other = runs(places + 1, articles.searchsorted(articles, "right") - places - 1)
    one = np.append(entities.of_mentions[reading.first], leaders[one])
    other = np.append(entities.of_mentions[reading.second], leaders[other])
    standing = entities.roles * len(entities) + np.arange(len(entities))
    keys = np.where(standing[one] < standing[other], one * len(entities) + other, other * len(entities) + one)
    pairs = distinct(keys[entities.roles[keys // len(entities)] != Cue.DISEASE])
    return EntityPairs(*np.divmod(pairs, len(entities)), pairs.searchsorted(keys[: len(reading.first)]))


def greatest(groups: Array, values: Array, size: int) -> Array:
    """Return the greatest of each row of `values` in each of `size` groups, or 0."""
    found = np.zeros((len(values), size), values.dtype)
    for row, own in zip(found, values, strict=True):
        np.maximum.at(row, groups, own)
    return found


def _totals(groups: Array, values: Array, size: int) -> Array:
    return np.array([np.bincount(groups, own, size) for own in values])


def weigh(reading: Reading, pairs: EntityPairs, statements: Statements, of_mentions: Array) -> Array:
    """Return a row for each pair. `of_mentions` has each mention's logits."""
    entities, text = reading.entities, reading.text
    sentences = text.of_lists[text.lists_of_mentions]
    own = _of_entities(reading, sentences, of_mentions)
    shared = _of_sentences(reading, pairs, statements)
    # Each of an entity's sentences is a bit. The last bit stands for all later ones.
    masks = np.zeros(len(entities), np.int64)
    np.bitwise_or.at(masks, entities.of_mentions, 1 << text.numbers[sentences].clip(0, 60))
    one, other = masks[pairs.first], masks[pairs.second]
    near = [np.log1p(np.bitwise_count(one & (other << step | other >> step)).astype(float)) for step in (0, 1, 2)]
    overlap = np.bitwise_count(one & other) / np.bitwise_count([one, other])
    roles = entities.roles[pairs.first] * 3 + entities.roles[pairs.second]
    # How far the pair is behind the best that either of its entities has with that role.
    strengths = shared[:3]
    behind = [
        greatest(groups, strengths, 3 * len(entities))[:, groups] - strengths
        for groups in (pairs.first * 3 + entities.roles[pairs.second], pairs.second * 3 + entities.roles[pairs.first])
    ]
    # Two entities that are each tied to a third are often related too.
    ties = sparse.csr_array((shared[0], (pairs.first, pairs.second)), shape=(len(entities), len(entities)))
    ties += ties.T
    paths = ties[pairs.first].multiply(ties[pairs.second]).sum(axis=1)
    degrees = ties.sum(axis=1)
    graph = np.log1p([paths, degrees[pairs.first], degrees[pairs.second]])
    topics = _of_articles(reading)[:, entities.articles[pairs.first]]
    kinds = roles == np.arange(Cue.GENE * 3 + Cue.DISEASE + 1)[:, None]
    return np.vstack(
        [kinds, own[:, pairs.first], own[:, pairs.second], shared, *near, overlap, *behind, graph, topics]
    ).T


def _of_articles(reading: Reading) -> Array:
    """Return how long each article is, and how much it speaks of mutations, of harm and of treatment."""
    text = reading.text
    articles = (text.numbers == 0).cumsum() - 1
    counts = [np.bincount(articles, text.ends - text.firsts)]
    for cue in (Cue.MUTATION, Cue.HARM, Cue.INDUCE, Cue.TREAT):
        seen = (text.cues == cue).cumsum()
        counts.append(np.bincount(articles, seen[text.ends] - seen[text.firsts - 1]))
    return np.log1p(counts)


def _of_entities(reading: Reading, sentences: Array, of_mentions: Array) -> Array:
    entities, text = reading.entities, reading.text
    owners, size = entities.of_mentions, len(entities)
    counts = np.bincount(owners).astype(float)
    groups = entities.articles * 3 + entities.roles
    numbers, from_last = text.numbers[sentences], text.from_last[sentences]
    in_list = np.diff(text.members)[text.lists_of_mentions] > 1
    # Of two diseases of one system, the corpora mostly mark the more specific.
    kin = np.unique(groups * 100 + entities.systems, return_inverse=True)[1]
    signs, links = map(softmax, np.split(of_mentions, [len(Sign)], axis=1))
    related = 1 - signs[:, Sign.NONE]
    return np.vstack(
        [
            np.log(counts),
            counts / np.bincount(groups, counts)[groups],
            counts / greatest(groups, counts[None], groups.max() + 1)[0, groups],
            np.log(np.bincount(groups)[groups]),
            greatest(
                owners, np.array([numbers == 0, from_last <= 1, numbers / (numbers + from_last + 1), related]), size
            ),
            _totals(owners, np.vstack([signs.T[1:], in_list]), size) / counts,
            np.log(np.bincount(owners, links[:, 1]) / counts + 0.01),
            entities.has_narrower,
            entities.has_broader,
            entities.depths / 5,
            (greatest(kin, entities.depths[None], size)[0, kin] - entities.depths) / 3,
            counts / np.bincount(kin, counts)[kin],
        ]
    )


def _of_sentences(reading: Reading, pairs: EntityPairs, statements: Statements) -> Array:
    """Return what the sentences say of each pair. The first three rows are its strength: in all, up and down."""
    effects, stances, signs = statements.effects.T, statements.stances.T, statements.signs.T
    lists, rows = reading.lists, reading.of_lists
    sentences, distances = lists.sentences[rows], (lists.right - lists.left)[rows]
    down, up = effects[Effect.LOWERS] + effects[Effect.LOWERED], effects[Effect.RAISES] + effects[Effect.RAISED]
    said = np.array([effects[Effect.ASSOCIATED], effects[Effect.BINDS], down, up]) * stances[Stance.AFFIRMED]
    any_effect = 1 - effects[Effect.NONE]
    is_title, is_last = reading.text.numbers[sentences] == 0, reading.text.from_last[sentences] <= 1
    strengths = [
        (1 - signs[Sign.NONE] + said.sum(axis=0)) / 2,
        (signs[Sign.UP] + said[3]) / 2,
        (signs[Sign.DOWN] + said[2]) / 2,
    ]
    others = [any_effect * stances[Stance.DENIED], any_effect * stances[Stance.QUESTIONED], distances == 0]
    others += [is_title, is_last, is_title * any_effect, is_last * any_effect, (distances > 0) / np.sqrt(distances + 1)]
    groups, size = pairs.of_statements, len(pairs)
    counts = np.bincount(groups, minlength=size)
    sums = _totals(groups, np.vstack([said, signs[1:]]), size)
    best = greatest(groups, np.vstack([*strengths, said, signs[1:], *others]), size)
    return np.vstack([best, np.log1p(sums), sums[len(said) :] / np.maximum(counts, 1), counts > 0])
