"""Trains the model: first what sentences say, and then on that what articles report."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.pubtator import corpus_id
from majr_annotate.relations.entities import Entities, gather_entities
from majr_annotate.relations.evidence import pair_entities, weigh
from majr_annotate.relations.features import Features, mention_features, pair_features
from majr_annotate.relations.finder import Choice, choose
from majr_annotate.relations.model import Linear, RelationModel, Sign, softmax
from majr_annotate.relations.statements import judge, read_batch
from majr_annotate.relations.training.corpora import MarkedArticle, list_labels, mention_labels, pair_labels
from majr_annotate.relations.training.fitting import Labels, as_matrix, fit_linear, fit_network, side_by_side
from majr_annotate.relations.training.labels import LabelledText, sentence_labels
from majr_annotate.text.passage import read_passages
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.spelling import word_code

FOLDS = 4
_EFFECT_PENALTY, _STANCE_PENALTY, _SIGN_PENALTY, _MENTION_PENALTY = 3.0, 3.0, 30.0, 15.0
_THRESHOLDS = np.arange(0.15, 0.5, 0.01)


@dataclass(frozen=True)
class Validation:
    """The F1 at the model's threshold in cross-validation: of pairs, of signed pairs, and of causes."""

    pair: float
    signed: float
    causes: float


def fit_sentences(texts: Sequence[LabelledText], vocabulary: Vocabulary) -> Linear:
    """Return a model of each `Effect` and each `Stance`."""
    passages = read_passages([one.article for one in texts], vocabulary)
    reading = read_batch(passages, gather_entities(passages, [one.mentions for one in texts], vocabulary))
    matrix = as_matrix(pair_features(reading.text, reading.lists, reading.entities))
    effects, stances = sentence_labels(texts, reading)
    return side_by_side([fit_linear(matrix, effects, _EFFECT_PENALTY), fit_linear(matrix, stances, _STANCE_PENALTY)])


def fit_articles(
    corpus: Sequence[MarkedArticle], sentences: Linear, vocabulary: Vocabulary
) -> tuple[RelationModel, Validation]:
    """Learn from majr's own mentions, so that the chances allow for wrong links.

    The network learns from the logits of linear models that did not see the article, as they will be in use.
    """
    passages = read_passages([one.article for one in corpus], vocabulary)
    entities = gather_entities(passages, link_entities(passages, vocabulary), vocabulary)
    reading = read_batch(passages, entities)
    pairs = pair_entities(reading)
    labels = pair_labels(corpus, reading, pairs)
    # An article that is in two corpora falls in one fold.
    folds = np.array([word_code(one.article.source_id) % FOLDS for one in corpus])[entities.articles]
    of_mentions = folds[entities.of_mentions]
    of_lists = of_mentions[reading.text.members[reading.lists.first]]

    features = pair_features(reading.text, reading.lists, entities)
    rows, wanted = list_labels(reading, pairs, labels)
    signs, sign_logits = _stacked(features, of_lists, rows, wanted, _SIGN_PENALTY)
    wanted, rows = mention_labels(corpus, reading, pairs, labels), np.arange(len(of_mentions))
    mention, logits = _stacked(mention_features(reading.text, entities), of_mentions, rows, wanted, _MENTION_PENALTY)

    statements = judge(reading, np.hstack([sentences.logits(features), sign_logits]))
    evidence = weigh(reading, pairs, statements, softmax(logits))
    logits = np.zeros(labels.allowed.shape)
    for fold in range(FOLDS):
        inside = folds[pairs.first] == fold
        logits[inside] = fit_network(evidence[~inside], labels.take(~inside)).logits(evidence[inside])
    chances = softmax(np.where(labels.possible, logits, -np.inf))
    found = list(choose(reading, statements, pairs, chances, _THRESHOLDS[0]))
    threshold, validation = _best_threshold(corpus, entities, found)
    model = RelationModel(side_by_side([sentences, signs]), mention, fit_network(evidence, labels), threshold)
    return model, validation


def _stacked(features: Features, folds: Array, rows: Array, labels: Labels, penalty: float) -> tuple[Linear, Array]:
    """Fit a model to the labels of these `rows`. Also return each row's logits by a model that lacked its fold."""
    matrix, logits = as_matrix(features)[rows], np.zeros((features.size, len(Sign)), np.float32)
    for fold in range(FOLDS):
        others = folds[rows] != fold
        logits[folds == fold] = fit_linear(matrix[others], labels.take(others), penalty).logits(features)[folds == fold]
    return fit_linear(matrix, labels, penalty), logits


def _best_threshold(
    corpus: Sequence[MarkedArticle], entities: Entities, found: Sequence[Choice]
) -> tuple[float, Validation]:
    """Return the threshold with the best sum of the three F1s."""
    rows = [
        (int(entities.articles[entities.of_mentions[one.subject]]), ends, Sign(one.sign), one.chance)
        for one in found
        if not one.denied and (ends := (entities.mentions[one.subject], entities.mentions[one.object]))
    ]
    scores = {
        round(threshold, 2): score(corpus, [row[:3] for row in rows if row[3] >= threshold])
        for threshold in _THRESHOLDS.tolist()
    }
    return max(scores.items(), key=lambda item: sum(astuple(item[1])))


def score(corpus: Sequence[MarkedArticle], found: Iterable[tuple[int, tuple[Mention, Mention], Sign]]) -> Validation:
    """Score relations, each with its article's number. `BINDS` counts as `ASSOCIATED`."""
    unsigned = {Sign.BINDS: Sign.ASSOCIATED}
    wanted = {(at, pair, unsigned.get(sign, sign)) for at, one in enumerate(corpus) for pair, sign in one.signs.items()}
    got = {
        (at, pair, unsigned.get(sign, sign))
        for at, ends, sign in found
        if "" not in (pair := frozenset(map(corpus_id, ends))) and len(pair) == 2
        if not corpus[at].marks_only_causes or (sign == Sign.UP and ends[1].kind == Kind.DISEASE)
    }

    def f1(only_causes: bool, width: int) -> float:
        gold, own = (
            {row[:width] for row in rows if corpus[row[0]].marks_only_causes == only_causes} for rows in (wanted, got)
        )
        return 2 * len(gold & own) / max(len(gold) + len(own), 1)

    return Validation(f1(False, 2), f1(False, 3), f1(True, 3))
