"""The command `majr topic evaluate`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from majr.cli.opening import healed_corpus, opened_topic
from majr.cli.options import FILE, json_option, plot_option, print_json, setting_options, settings
from majr.cli.topic.labels import column_option
from majr.cli.topic.models import chosen_learning, learning_options, shown

if TYPE_CHECKING:
    from majr_catalog.vocabulary.compiled import Vocabulary
    from majr_ingest.jobs.runner import Watcher
    from majr_topics.evaluation.cross_validation import Evaluation, LabelledArticles

_MEASURES = {
    "accuracy": "Accuracy",
    "recall": "Recall",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "f05": "F0.5",
    "f1": "F1",
    "f2": "F2",
    "kappa": "Kappa",
    "odds_ratio": "Diagnostic odds ratio",
    "average_precision": "Average precision",
    "auc": "Area under the ROC curve",
    "false_positives": "False positives",
    "false_negatives": "False negatives",
    "undecided": "Undecided",
}


@click.command()
@click.argument("source", metavar="TOPIC_OR_FILE")
@column_option
@click.option("--test", type=FILE, help="Score this table, in place of cross-validation.")
@learning_options
@click.option("--folds", type=click.IntRange(2, 100), default=10, show_default=True)
@click.option(
    "--threshold", type=click.FloatRange(0, 1), default=0.5, show_default=True, help="Relevant from this score."
)
@plot_option("the predictive values against prevalence")
@json_option
@setting_options
def evaluate(
    source: str,
    label_column: str | None,
    test: Path | None,
    folds: int,
    threshold: float,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Cross-validate on a topic's labels, or on a table with titles, abstracts and labels.

    With no choice of model it compares eirn+ with eirn on entities and on words.
    """
    from majr.cli.progress import progress_bar
    from majr_catalog.state.job_progress import JobProgress
    from majr_topics.evaluation import cross_validation as evaluation

    learning = chosen_learning(options)
    with progress_bar() as watcher:
        is_file = bool(label_column) or Path(source).is_file() or "." in source
        examples, vocabulary = _in_file(Path(source), label_column, watcher) if is_file else _of_topic(source)
        result = evaluation.evaluate(
            examples,
            [learning] if learning else evaluation.usual_systems(examples),
            vocabulary,
            test=_in_file(test, label_column, watcher)[0] if test else None,
            folds=folds,
            threshold=threshold,
            on_step=lambda name: watcher(JobProgress(f"Evaluating {name}")),
        )
    if plot:
        from majr_topics.evaluation.plots import draw_prevalence, save_figure

        save_figure(draw_prevalence(result), plot)
    if as_json:
        print_json(result)
    else:
        _print_evaluation(result)


def _in_file(path: Path, label_column: str | None, watcher: Watcher) -> tuple[LabelledArticles, Vocabulary]:
    from majr_topics.evaluation.cross_validation import LabelledArticles
    from majr_topics.evaluation.reviews import annotate_all, read_review

    review = read_review(path, label_column)
    annotated, vocabulary = annotate_all(review.articles, settings(), watcher)
    return LabelledArticles(annotated, review.relevant), vocabulary


def _of_topic(name: str) -> tuple[LabelledArticles, Vocabulary]:
    """Return a topic's labelled articles, except the disputed ones, which have no class to be measured against."""
    from majr_catalog.state.topics import Learning
    from majr_topics.evaluation.cross_validation import LabelledArticles
    from majr_topics.labels.decisions import JUDGED
    from majr_topics.labels.snapshots import read_decisions
    from majr_topics.screening.pool import read_annotated

    decisions = read_decisions(*opened_topic(name))
    corpus = healed_corpus()
    clear = sorted(article for article, decision in decisions.items() if decision.leaning in JUDGED)
    annotated = list(read_annotated(clear, corpus, Learning(text="full")))
    return LabelledArticles(annotated, [decisions[one.article.id].is_included for one in annotated]), corpus.vocabulary


def _print_evaluation(result: Evaluation) -> None:
    method = f"stratified {result.folds}-fold cross-validation" if result.folds else "the test set"
    click.echo(f"{result.relevant:,} relevant and {result.irrelevant:,} irrelevant articles, by {method}\n")
    rows = [("", list(result.systems))]
    rows += [(title, [shown(getattr(one, key)) for one in result.systems.values()]) for key, title in _MEASURES.items()]
    for title, cells in rows:
        columns = (cell.rjust(max(len(name), 7) + 3) for cell, name in zip(cells, result.systems, strict=True))
        click.echo(f"{title:25}{''.join(columns)}")
    click.echo("\nKappa of eirn on one class of entity")
    for name, kappa in result.kappa_by_class.items():
        click.echo(f"{name.capitalize():25}{shown(kappa):>10}")
