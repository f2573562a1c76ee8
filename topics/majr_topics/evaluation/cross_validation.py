"""The evaluation of the BioDR paper: stratified cross-validation, its measures, and kappa for each class of entity."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from majr_annotate.arrays import Array
from majr_annotate.relevance.trainers import prepare_trainer
from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Annotated, Kind
from majr_catalog.state.topics import RELEVANT_FROM, Learning
from majr_catalog.vocabulary.compiled import Vocabulary

FOLDS = 10


@dataclass(frozen=True)
class LabelledArticles:
    articles: Sequence[Annotated]
    relevant: Sequence[bool]


@dataclass(frozen=True)
class Measures:
    """The paper's measures, over all folds together.

    An undecided article counts as judged irrelevant. None stands for a division by 0.
    """

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int
    undecided: int
    accuracy: float | None
    recall: float | None
    specificity: float | None
    ppv: float | None
    npv: float | None
    f05: float | None
    f1: float | None
    f2: float | None
    kappa: float | None
    odds_ratio: float | None
    average_precision: float
    auc: float


@dataclass(frozen=True)
class Evaluation:
    """The measures of each system.

    `folds` is 0 where a test set stood in their place. `kappa_by_class` is `eirn`'s, on one class at a time.
    """

    relevant: int
    irrelevant: int
    folds: int
    threshold: float
    systems: dict[str, Measures]
    kappa_by_class: dict[str, float | None]


def system_name(learning: Learning) -> str:
    parts: list[str] = [learning.model]
    if learning.model == "eirn":
        parts.append(learning.terms)
        if learning.fixed:
            parts.append(f"{learning.fixed} terms")
        elif learning.alpha < 1:
            parts.append(f"alpha {learning.alpha:g}")
    if learning.text == "full":
        parts.append("full text")
    return ", ".join(parts)


def usual_systems(examples: LabelledArticles) -> list[Learning]:
    """Return the default model and the paper's scenarios, also on full text if the examples have some."""
    systems = [Learning(), Learning("eirn"), Learning("eirn", terms="words")]
    has_body = any(one.article.body for one in examples.articles)
    return [*systems, *(replace(one, text="full") for one in systems if has_body)]


def evaluate(
    examples: LabelledArticles,
    systems: Sequence[Learning],
    vocabulary: Vocabulary,
    *,
    test: LabelledArticles | None = None,
    folds: int = FOLDS,
    threshold: float = RELEVANT_FROM,
    on_step: Callable[[str], None] = lambda name: None,
) -> Evaluation:
    """Cross-validate each system, or with a `test` set, train it on all the examples and score that set."""
    truth = np.array((test or examples).relevant, bool)
    fewest = min(one.relevant.count(side) for one in (examples, test or examples) for side in (True, False))
    if fewest < (1 if test else 2):
        raise InputError(f"An evaluation needs at least {'one article' if test else 'two articles'} of each class.")
    folds = 0 if test else min(folds, fewest)

    def measured(learning: Learning, change: Callable[[Annotated], Annotated] = lambda one: one) -> Measures:
        trainer = prepare_trainer(map(change, examples.articles), learning, vocabulary)
        if test:
            model = trainer.train(dict(enumerate(examples.relevant))).model
            scores = np.concatenate([model.scores(batch, vocabulary) for batch in batches(map(change, test.articles))])
        else:
            scores = np.empty(len(truth))
            for seen, held in StratifiedKFold(folds, shuffle=True, random_state=0).split(truth, truth):
                scores[held] = trainer.train({row: examples.relevant[row] for row in seen.tolist()}).scores[held]
        return measures_of(scores, truth, threshold)

    results, kappas = {}, {}
    for learning in systems:
        on_step(system_name(learning))
        results[system_name(learning)] = measured(learning)
    network = replace(systems[0], model="eirn", terms="entities")
    for kind in Kind:
        on_step(kind.plural)
        kappas[kind.plural] = measured(network, _only(kind)).kappa
    return Evaluation(int(truth.sum()), int((~truth).sum()), folds, threshold, results, kappas)


def _only(kind: Kind) -> Callable[[Annotated], Annotated]:
    return lambda one: replace(one, mentions=tuple(mention for mention in one.mentions if mention.kind == kind))


def measures_of(scores: Array, truth: Array, threshold: float) -> Measures:
    """Return the measures of some scores against the truth. Equations have the paper's numbers."""
    said = scores >= threshold
    tp, fp, fn, tn = (int(np.sum((said == one) & (truth == other))) for one in (1, 0) for other in (1, 0))
    total, ranked = len(truth), np.nan_to_num(scores, nan=-1)
    expected = (tn + fn) * (tn + fp) + (fp + tp) * (fn + tp)

    def f(beta: float) -> float | None:
        """Return the F-score (Eq. 13), worked out from the counts."""
        return _ratio((beta**2 + 1) * tp, (beta**2 + 1) * tp + beta**2 * fn + fp)

    return Measures(
        *(tp, fp, fn, tn),
        undecided=int(np.isnan(scores).sum()),
        accuracy=_ratio(tp + tn, total),
        recall=_ratio(tp, tp + fn),
        specificity=_ratio(tn, tn + fp),
        ppv=_ratio(tp, tp + fp),
        npv=_ratio(tn, tn + fn),
        f05=f(0.5),
        f1=f(1),
        f2=f(2),
        kappa=_ratio(total * (tp + tn) - expected, total**2 - expected),  # Eq. 14
        odds_ratio=_ratio(tp * tn, fn * fp),  # Eq. 15
        average_precision=float(average_precision_score(truth, ranked)),
        auc=float(roc_auc_score(truth, ranked)),
    )


def predictive_values(measures: Measures, prevalence: Array) -> Mapping[str, Array]:
    """Return the PPV (Eq. 16) and the NPV that there would be if that share of the articles were relevant."""
    recall, specificity = measures.recall or 0, measures.specificity or 0
    hit, rejected = recall * prevalence, specificity * (1 - prevalence)
    with np.errstate(invalid="ignore"):
        return {
            "Positive predictive value": hit / (hit + (1 - specificity) * (1 - prevalence)),
            "Negative predictive value": rejected / (rejected + (1 - recall) * prevalence),
        }


def _ratio(above: float, below: float) -> float | None:
    return above / below if below else None
