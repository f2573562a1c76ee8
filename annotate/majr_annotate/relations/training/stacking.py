"""Trains the model: first what sentences say, and then on that what articles report."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import product

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.training import count_meanings
from majr_annotate.entities.usage import starter_usage
from majr_annotate.relations.choice import Choice, choose
from majr_annotate.relations.entities import Entities, gather_entities
from majr_annotate.relations.evidence import pair_entities, weigh
from majr_annotate.relations.features import Features, mention_features, pair_features
from majr_annotate.relations.model import SIGNS, Linear, RelationModel, softmax
from majr_annotate.relations.statements import judge, read_batch
from majr_annotate.relations.training.corpora import (
    MarkedArticle,
    link_labels,
    list_labels,
    mention_labels,
    pair_labels,
)
from majr_annotate.relations.training.fitting import Labels, as_matrix, fit_linear, fit_network, side_by_side
from majr_annotate.relations.training.labels import LabelledText, sentence_labels
from majr_annotate.relations.training.scores import Predicted, Scores, scorable, score
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.record.annotation import Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.spelling import word_code

FOLDS = 4
_EFFECT_PENALTY, _STANCE_PENALTY, _SIGN_PENALTY, _MENTION_PENALTY = 4.0, 4.0, 30.0, 8.0
_LINK_PENALTY = 5.0
_TIE = 0.002
_THRESHOLDS = [percent / 100 for percent in range(10, 32, 2)]


def fit_sentences(texts: Sequence[LabelledText], vocabulary: Vocabulary) -> Linear:
    """Return a model of each `Effect` and each `Stance`."""
    passages = read_passages([one.article for one in texts], vocabulary)
    reading = read_batch(passages, gather_entities(passages, [one.mentions for one in texts], vocabulary))
    matrix = as_matrix(pair_features(reading.text, reading.lists, reading.entities))
    effects, stances = sentence_labels(texts, reading)
    return side_by_side([fit_linear(matrix, effects, _EFFECT_PENALTY), fit_linear(matrix, stances, _STANCE_PENALTY)])


def fit_articles(
    corpus: Sequence[MarkedArticle], sentences: Linear, vocabulary: Vocabulary
) -> tuple[RelationModel, Scores]:
    """Learn from majr's own mentions, so that the chances allow for wrong links.

    The network learns from the logits of linear models that did not see the article, as they will be in use.
    The scores are those of cross-validation.
    """
    passages = read_passages([one.article for one in corpus], vocabulary)
    # An article that is in two corpora falls in one fold.
    of_articles = [word_code(one.article.source_id) % FOLDS for one in corpus]
    entities = gather_entities(passages, _linked_unseen(corpus, passages, of_articles, vocabulary), vocabulary)
    reading = read_batch(passages, entities)
    pairs = pair_entities(reading)
    labels = pair_labels(corpus, reading, pairs)
    folds = np.array(of_articles)[entities.articles]
    of_mentions = folds[entities.of_mentions]
    of_lists = of_mentions[reading.text.members[reading.lists.first]]

    features = pair_features(reading.text, reading.lists, entities)
    rows, wanted = list_labels(reading, pairs, labels)
    signs, sign_logits = _stacked(features, of_lists, rows, wanted, _SIGN_PENALTY)
    wanted, rows = mention_labels(corpus, reading, pairs, labels), np.arange(len(of_mentions))
    around = mention_features(reading.text, entities)
    roles, role_logits = _stacked(around, of_mentions, rows, wanted, _MENTION_PENALTY)
    links, link_logits = _stacked(around, of_mentions, rows, link_labels(corpus, entities), _LINK_PENALTY)

    statements = judge(reading, np.hstack([sentences.logits(features), sign_logits]))
    evidence = weigh(reading, pairs, statements, np.hstack([role_logits, link_logits]))
    logits = np.zeros(labels.allowed.shape)
    for fold in range(FOLDS):
        inside = folds[pairs.first] == fold
        logits[inside] = fit_network(evidence[~inside], labels.take(~inside)).logits(evidence[inside])
    chances = softmax(logits)
    found = choose(reading, statements, pairs, chances, np.array(_THRESHOLDS[0]))
    thresholds, scores = _best_thresholds(corpus, entities, found)
    model = RelationModel(
        side_by_side([sentences, signs]), side_by_side([roles, links]), fit_network(evidence, labels), thresholds
    )
    return model, scores


def _linked_unseen(
    corpus: Sequence[MarkedArticle], passages: Sequence[Passage], folds: Sequence[int], vocabulary: Vocabulary
) -> list[tuple[Mention, ...]]:
    """Link each article as if it were new. The shipped linker has learned these, and makes too few mistakes on them."""
    linked: dict[int, tuple[Mention, ...]] = {}
    for fold in range(FOLDS):
        others = [one.example for one, own in zip(corpus, folds, strict=True) if own != fold]
        usage = count_meanings(others, vocabulary, starter_usage())
        inside = [at for at, own in enumerate(folds) if own == fold]
        linked.update(zip(inside, link_entities([passages[at] for at in inside], vocabulary, usage), strict=True))
    return [linked[at] for at in range(len(corpus))]


def _stacked(features: Features, folds: Array, rows: Array, labels: Labels, penalty: float) -> tuple[Linear, Array]:
    """Fit a model to the labels of these `rows`. Also return each row's logits by a model that lacked its fold."""
    matrix, logits = as_matrix(features)[rows], np.zeros((features.size, labels.allowed.shape[1]), np.float32)
    for fold in range(FOLDS):
        others = folds[rows] != fold
        logits[folds == fold] = fit_linear(matrix[others], labels.take(others), penalty).logits(features)[folds == fold]
    return fit_linear(matrix, labels, penalty), logits


def _best_thresholds(
    corpus: Sequence[MarkedArticle], entities: Entities, choices: Iterable[Choice]
) -> tuple[Array, Scores]:
    """Return the thresholds with the best sum of the three F1s. Of several that are as good, the highest win.

    An association has its own, since it names the right pair even where the corpus gives that a sign.
    """
    articles, mentions = entities.articles[entities.of_mentions].tolist(), entities.mentions
    predicted = (
        Predicted(articles[one.subject], mentions[one.subject], mentions[one.object], SIGNS[one.effect], one.chance)
        for one in choices
        if not one.denied
    )
    found = scorable(corpus, predicted)
    tried = [np.array([1, unsigned, signed, signed]) for signed, unsigned in product(_THRESHOLDS, repeat=2)]
    scores = [score(corpus, [pair for pair, chance in found.items() if chance >= own[pair[2]]]) for own in tried]
    totals = np.array([sum(astuple(one)) for one in scores])
    best = np.flatnonzero(totals >= totals.max() - _TIE)[-1]
    return tried[best], scores[best]
