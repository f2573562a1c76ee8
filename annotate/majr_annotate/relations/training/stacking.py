"""Trains the model: first what sentences say, and then on that what articles report."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple
from itertools import product

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.training import count_meanings
from majr_annotate.entities.usage import starter_usage
from majr_annotate.relations.choice import ChosenRelation, choose
from majr_annotate.relations.entities import Entities, gather_entities
from majr_annotate.relations.evidence import EntityPairs, pair_entities, weigh
from majr_annotate.relations.features import Features, mention_features, pair_features
from majr_annotate.relations.model import SIGNS, Linear, PairNetwork, RelationModel, Sign, rounded, softmax
from majr_annotate.relations.statements import Reading, judge, read_batch
from majr_annotate.relations.training.corpora import (
    MarkedArticle,
    link_labels,
    list_labels,
    mention_labels,
    pair_labels,
)
from majr_annotate.relations.training.fitting import (
    ClassLabels,
    as_matrix,
    calibrate,
    fit_linear,
    fit_network,
    side_by_side,
)
from majr_annotate.relations.training.labels import LabelledText, sentence_labels
from majr_annotate.relations.training.scores import Predicted, Scores, scorable, score
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.record.annotation import Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.spelling import word_code

FOLDS = 4
_EFFECT_PENALTY, _STANCE_PENALTY, _SIGN_PENALTY, _MENTION_PENALTY = 4.0, 4.0, 30.0, 12.0
_LINK_PENALTY = 6.0
_ANNOTATORS_WEIGHT = 0.7
# Of a feature. Most come twice, with majr's mentions and with the annotators'.
_MIN_COUNT = 5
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
    """Learn from majr's own mentions, so that the chances allow for wrong links, and from the annotators' too.

    Theirs show the many relations that majr cannot link. The network learns from the logits of linear models that did
    not see the article, as they will be in use. The scores are those of cross-validation, on majr's own mentions.
    """
    passages = read_passages([one.article for one in corpus], vocabulary)
    # An article that is in two corpora falls in one fold.
    of_articles = [word_code(one.article.source_id) % FOLDS for one in corpus]
    mentions = [*_linked_unseen(corpus, passages, of_articles, vocabulary), *(one.mentions for one in corpus)]
    twice, entities = [*corpus] * 2, gather_entities(passages * 2, mentions, vocabulary)
    reading = read_batch(passages * 2, entities)
    pairs = pair_entities(reading)
    folds, is_own = np.array(of_articles * 2)[entities.articles], entities.articles < len(corpus)
    weights = np.where(is_own, 1, _ANNOTATORS_WEIGHT)
    labels = pair_labels(twice, reading, pairs).weighted(weights[pairs.first])

    features = pair_features(reading.text, reading.lists, entities)
    signs, sign_logits = _fit_signs(reading, pairs, features, folds, labels)
    around, owners = mention_features(reading.text, entities), entities.of_mentions
    wanted, rows = mention_labels(twice, reading, pairs, labels).weighted(weights[owners]), np.arange(len(owners))
    roles, role_logits = _stacked(around, folds[owners], rows, wanted, _MENTION_PENALTY)
    wanted = link_labels(twice, entities).weighted(is_own[owners])
    links, link_logits = _stacked(around, folds[owners], rows, wanted, _LINK_PENALTY)

    statements = judge(reading, np.hstack([sentences.logits(features), sign_logits]))
    evidence = weigh(reading, pairs, statements, np.hstack([role_logits, link_logits]))
    network, chances = _fit_pairs(evidence, is_own[pairs.first], folds[pairs.first], labels)
    found = choose(reading, statements, pairs, chances, np.array(_THRESHOLDS[0]))
    thresholds, scores = _best_thresholds(corpus, entities, (one for one in found if is_own[owners[one.subject]]))
    return RelationModel(side_by_side([sentences, signs]), side_by_side([roles, links]), network, thresholds), scores


def _fit_signs(
    reading: Reading, pairs: EntityPairs, features: Features, folds: Array, labels: ClassLabels
) -> tuple[Linear, Array]:
    """Fit twice. Not every sentence of a related pair says so, and the first fit tells which ones to learn from."""
    of_lists = folds[reading.entities.of_mentions[reading.text.members[reading.lists.first]]]
    rows, wanted = list_labels(reading, pairs, labels)
    fits = (softmax(_stacked(features, of_lists, rows, wanted, _SIGN_PENALTY)[1])[rows] * wanted.allowed).sum(axis=1)
    groups = pairs.of_statements
    shares = fits * np.bincount(groups)[groups] / np.bincount(groups, fits)[groups]
    wanted = wanted.weighted(np.where(wanted.allowed[:, Sign.NONE], 1, shares))
    return _stacked(features, of_lists, rows, wanted, _SIGN_PENALTY)


def _fit_pairs(evidence: Array, is_own: Array, folds: Array, labels: ClassLabels) -> tuple[PairNetwork, Array]:
    """Return a calibrated network, and each pair's chances by one that lacked its fold.

    In training, a last input says that the annotators made the links. In use it would be 0, so its weights go.
    """
    inputs, logits = np.c_[evidence, ~is_own], np.zeros(labels.allowed.shape)
    for fold in range(FOLDS):
        inside = folds == fold
        logits[inside] = fit_network(inputs[~inside], labels.take(~inside)).logits(inputs[inside])
    factor, shifts = calibrate(logits[is_own], labels.take(is_own))
    whole = fit_network(inputs, labels)
    output = np.vstack([whole.output[:-1] * factor, whole.output[-1] * factor + shifts])
    return PairNetwork(np.delete(whole.hidden, -2, axis=0), rounded(output)), softmax(logits * factor + shifts)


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


def _stacked(
    features: Features, folds: Array, rows: Array, labels: ClassLabels, penalty: float
) -> tuple[Linear, Array]:
    """Fit a model to the labels of these `rows`. Also return each row's logits by a model that lacked its fold."""
    matrix, logits = as_matrix(features)[rows], np.zeros((features.size, labels.allowed.shape[1]), np.float32)
    for fold in range(FOLDS):
        others = folds[rows] != fold
        model = fit_linear(matrix[others], labels.take(others), penalty, _MIN_COUNT)
        logits[folds == fold] = model.logits(features)[folds == fold]
    return fit_linear(matrix, labels, penalty, _MIN_COUNT), logits


def _best_thresholds(
    corpus: Sequence[MarkedArticle], entities: Entities, choices: Iterable[ChosenRelation]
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
