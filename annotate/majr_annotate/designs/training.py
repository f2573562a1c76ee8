"""Fits the model of study designs. Its chances and thresholds come from cross-validation on NLM's own types."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve, precision_recall_fscore_support

from majr_annotate.arrays import Array
from majr_annotate.designs.cues import CUES, find_cues, lower_text
from majr_annotate.designs.examples import TypedArticle, TypeSource
from majr_annotate.designs.model import Classifier, DesignModel
from majr_annotate.designs.terms import TERM_BITS, has_abstract, read_terms, words_of
from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.record.designs import DESIGNS, TRIAL

FOLDS = 5
_MOST_TERMS = 50_000
_FEWEST_USES = 4
_INVERSE_PENALTY = 20
# The value of a cue, beside an article's terms, whose length is 1.
_CUE_VALUE = 0.4
# How many times recall matters more than precision. A reviewer would rather read a false trial than lose a true one.
_TRIAL_BETA = 2.0
# A title says so little that a design must be likelier than not.
_TITLE_THRESHOLD = 0.5

Report = Callable[[str], None]


def train_model(examples: Sequence[TypedArticle], report: Report) -> DesignModel:
    """Return the model, and report each design's cross-validated figures, which are those before the rules."""
    whole = [one for one in examples if has_abstract(one.article)]
    titles = [replace(one, article=replace(one.article, abstract=())) for one in examples]
    return DesignModel(
        _classifier(whole, 0, lambda line: report(f"With an abstract, {line}")),
        _classifier(titles, _TITLE_THRESHOLD, lambda line: report(f"By the title, {line}")),
    )


def _classifier(examples: Sequence[TypedArticle], lowest_threshold: float, report: Report) -> Classifier:
    terms, features = _features(examples)
    counts_for = np.array([one.source.value for one in examples])
    is_standard = np.array([one.source is TypeSource.NLM for one in examples])
    folds = np.where(is_standard, is_standard.cumsum() % FOLDS, -1)
    columns, thresholds = [], []
    for design in DESIGNS:
        known = np.array([design in one.designs for one in examples])
        has = np.array([one.designs.get(design, False) for one in examples])
        if min(has[known & is_standard].sum(), (~has)[known & is_standard].sum()) < FOLDS:
            raise InputError(f"Training needs at least {FOLDS} records that NLM typed as {design}, and {FOLDS} others.")
        scores = np.zeros(len(examples))
        for fold in range(FOLDS):
            rows = known & (folds != fold)
            scores[folds == fold] = features[folds == fold] @ _fitted(
                features[rows], has[rows], counts_for[rows], terms
            )
        scores, truth = scores[known & is_standard], has[known & is_standard]
        scaling = LogisticRegression().fit(scores[:, None], truth)
        slope, shift = scaling.coef_.item(), scaling.intercept_.item()
        chances = expit(slope * scores + shift)
        thresholds.append(max(best_threshold(chances, truth, _TRIAL_BETA if design == TRIAL else 1), lowest_threshold))
        precision, recall, f1, _ = precision_recall_fscore_support(
            truth, chances >= thresholds[-1], average="binary", zero_division=0
        )
        report(f"{design} from {thresholds[-1]:.2f}: recall {recall:.3f}, precision {precision:.3f}, F1 {f1:.3f}")
        columns.append(slope * _fitted(features[known], has[known], counts_for[known], terms))
        columns[-1][-1] += shift
    weights = np.column_stack(columns)
    cue_weights = _CUE_VALUE * weights[len(terms) : len(terms) + len(CUES)]
    return Classifier(terms, weights[: len(terms)].astype(np.float16), cue_weights, weights[-1], np.array(thresholds))


def best_threshold(chances: Array, truth: Array, beta: float) -> float:
    """Return the chance from which a prediction raises the expected F-beta: the best F-beta over `1 + beta**2`.

    With few examples this is steadier than the very place of the best F-beta.
    """
    precision, recall, _ = precision_recall_curve(truth, chances)
    return float((precision * recall / np.maximum(beta**2 * precision + recall, 1e-9)).max())


def _features(examples: Sequence[TypedArticle]) -> tuple[Array, sparse.csr_array]:
    """Return the commonest terms, and a matrix whose columns are those, the cues, the helping sources and a constant.

    A source's column takes up how much more or less often it has a design than NLM's records do.
    """
    parts = []
    for batch in batches((one.article for one in examples), 256):
        terms = read_terms(batch, [words_of(article) for article in batch])
        cells = (
            terms.scales.repeat(np.diff(terms.bounds)),
            terms.numbers.astype(np.int32),
            terms.bounds.astype(np.int32),
        )
        parts.append(sparse.csr_array(cells, shape=(len(batch), 1 << TERM_BITS)))
    matrix = sparse.vstack(parts, format="csr")
    uses = np.bincount(matrix.indices)
    common = (-uses).argsort(kind="stable")[:_MOST_TERMS]
    kept = np.sort(common[uses[common] >= _FEWEST_USES]).astype(np.int32)
    found = (find_cues(lower_text(one.article)) for one in examples)
    cues = _CUE_VALUE * np.array([[name in cues for name in CUES] for cues in found])
    sources = np.array(
        [[one.source is TypeSource.PUBLISHER, one.source is TypeSource.EARLY_NLM, True] for one in examples]
    )
    return kept, sparse.hstack([matrix[:, kept], sparse.csr_array(np.hstack([cues, sources]))], format="csr")


def _fitted(features: sparse.csr_array, has: Array, counts_for: Array, terms: Array) -> Array:
    """Return the weights of a logistic regression, in which a term is penalised less the more it favours one side."""
    uses = [1 + np.bincount(features[side].indices, minlength=features.shape[1]) for side in (has, ~has)]
    scales = np.sqrt(np.abs(np.log(uses[0] / uses[0].sum()) - np.log(uses[1] / uses[1].sum())))
    scales[len(terms) :] = 1
    scaled = sparse.csr_array(
        (features.data * scales[features.indices], features.indices, features.indptr), features.shape
    )
    regression = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=0
    )
    weights: Array = regression.fit(scaled, has, counts_for).coef_[0] * scales
    return weights
