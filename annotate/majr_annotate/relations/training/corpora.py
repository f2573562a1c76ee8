"""Corpora that mark relations for a whole article, as labels for majr's own mentions and pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.entities.examples import Example
from majr_annotate.entities.pubtator import corpus_id
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.entities import Entities
from majr_annotate.relations.evidence import EntityPairs
from majr_annotate.relations.model import Sign
from majr_annotate.relations.statements import Reading
from majr_annotate.relations.training.fitting import ClassLabels
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.record.article import Article

_SIGNS = {"CID": Sign.UP, "Positive_Correlation": Sign.UP, "Negative_Correlation": Sign.DOWN}
_RELATED_KINDS = (Kind.COMPOUND, Kind.GENE, Kind.DISEASE)


@dataclass(frozen=True)
class MarkedArticle:
    """An article with its annotators' mentions, and their relations: each a type and two ids with no prefix.

    A corpus that `marks_only_causes`, as BC5CDR, says nothing of any other relation.
    """

    article: Article
    mentions: tuple[Mention, ...]
    relations: tuple[tuple[str, str, str], ...]
    marks_only_causes: bool

    @property
    def example(self) -> Example:
        """Return the article as the linker learns from it."""
        kinds = (Kind.COMPOUND, Kind.DISEASE) if self.marks_only_causes else (*_RELATED_KINDS, Kind.ORGANISM)
        return Example(self.article, self.mentions, frozenset(kinds))

    @cached_property
    def signs(self) -> dict[frozenset[str], Sign]:
        """Return the sign of each related pair of compounds, genes and diseases."""
        known = {bare(one.id) for one in self.mentions if one.kind in _RELATED_KINDS}
        pairs = ((frozenset(ends), _SIGNS.get(name, Sign.ASSOCIATED)) for name, *ends in self.relations)
        return {pair: sign for pair, sign in pairs if len(pair) == 2 and pair <= known}


def bare(identifier: str) -> str:
    return identifier.rpartition(":")[2]


def pair_labels(corpus: Sequence[MarkedArticle], reading: Reading, pairs: EntityPairs) -> ClassLabels:
    """Label each pair. One with an id of a kind that the corpora never use, such as a MeSH protein, has no weight."""
    entities, marked = reading.entities, [one.signs for one in corpus]
    ids = [""] * len(entities)
    for number, mention in zip(entities.of_mentions, entities.mentions, strict=True):
        ids[number] = corpus_id(mention)
    articles = entities.articles[pairs.first]
    ends = [frozenset((ids[first], ids[second])) for first, second in zip(pairs.first, pairs.second, strict=True)]
    signs = np.array([marked[article].get(pair, Sign.NONE) for article, pair in zip(articles, ends, strict=True)])
    allowed = np.eye(len(Sign), dtype=bool)[signs]
    only_causes = np.array([one.marks_only_causes for one in corpus])[articles]
    allowed[only_causes & (signs != Sign.UP), : Sign.UP] = True
    may_cause = (entities.roles[pairs.first] == Cue.COMPOUND) & (entities.roles[pairs.second] == Cue.DISEASE)
    is_known = np.array(["" not in pair for pair in ends]) & (may_cause | ~only_causes)
    return ClassLabels(allowed, np.ones_like(allowed), is_known.astype(np.float32))


def list_labels(reading: Reading, pairs: EntityPairs, labels: ClassLabels) -> tuple[Array, ClassLabels]:
    """Give each pair of mentions its entities' label. Return its pair of lists too, whose features it has."""
    groups = pairs.of_statements
    shares = np.sqrt(np.bincount(groups)[groups] * np.bincount(reading.of_lists)[reading.of_lists])
    weights = (labels.weights[groups] / shares).astype(np.float32)
    return reading.of_lists, ClassLabels(labels.allowed[groups], labels.possible[groups], weights)


def mention_labels(
    corpus: Sequence[MarkedArticle], reading: Reading, pairs: EntityPairs, labels: ClassLabels
) -> ClassLabels:
    """Allow each mention the signs of its entity's relations."""
    entities = reading.entities
    allowed, is_known = np.zeros((len(entities), len(Sign)), bool), np.zeros(len(entities), bool)
    is_related = (labels.weights > 0) & ~labels.allowed[:, Sign.NONE]
    for ends in (pairs.first, pairs.second):
        np.logical_or.at(allowed, ends[is_related], labels.allowed[is_related])
        is_known[ends[labels.weights > 0]] = True
    is_unrelated = ~allowed.any(axis=1)
    allowed[is_unrelated, Sign.NONE] = True
    allowed[is_unrelated & np.array([one.marks_only_causes for one in corpus])[entities.articles], : Sign.UP] = True
    own = entities.of_mentions
    weights = (is_known / np.sqrt(np.bincount(own)))[own].astype(np.float32)
    return ClassLabels(allowed[own], np.ones_like(allowed[own]), weights)


def link_labels(corpus: Sequence[MarkedArticle], entities: Entities) -> ClassLabels:
    """Label each mention's link as wrong or right: right if the annotators found that entity in the article too."""
    marked = [{bare(mention.id) for mention in one.mentions} for one in corpus]
    own = entities.of_mentions
    articles, ids = entities.articles[own], list(map(corpus_id, entities.mentions))
    is_right = np.array([one in marked[article] for one, article in zip(ids, articles, strict=True)])
    is_unmarked = np.array([one.marks_only_causes for one in corpus])[articles] & (entities.roles[own] == Cue.GENE)
    weights = ((np.array(ids) != "") & ~is_unmarked) / np.sqrt(np.bincount(own)[own])
    return ClassLabels(np.c_[~is_right, is_right], np.ones((len(own), 2), bool), weights.astype(np.float32))
