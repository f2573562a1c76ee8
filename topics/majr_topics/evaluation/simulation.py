"""Replays a finished review: the model picks a row, and only then is that row's label looked at."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from majr_annotate.relevance.rankers import Ranker
from majr_catalog.errors import InputError
from majr_topics.screening.offers import best_rows
from majr_topics.screening.stopping import LEVEL, chance_of_missing


@dataclass(frozen=True)
class Stop:
    """Where the stopping rule ends screening for the `target`, the `recall` there, and the share of rows unread."""

    target: float
    screened: int
    recall: float | None
    saved: float


@dataclass(frozen=True)
class Simulation:
    """The outcome of a replay. `order` has every row's number, from 0, with the priors first.

    `loss` is the area between the recall curve and the best possible: 0 is perfect, and 0.5 is chance. `wss95` is the
    work saved over random order at 95% recall. Both leave out the priors, and are None unless both classes remain.
    """

    rows: int
    relevant: int
    priors: int
    loss: float | None
    wss95: float | None
    stop: Stop
    order: list[int]


def check_priors(priors: Sequence[int], rows: int) -> None:
    if outside := [row for row in priors if not 0 <= row < rows]:
        raise InputError(f"There is no row {outside[0]} to take as a prior. The rows are numbered 0 to {rows - 1:,}.")


def replay(ranker: Ranker, reveal: Callable[[int], bool], priors: Sequence[int] = ()) -> Iterator[tuple[int, bool]]:
    """Yield each row and its label, in the order of screening. `reveal` is the only way to a label."""
    labels: dict[int, bool] = {}
    for row in dict.fromkeys(priors):
        labels[row] = reveal(row)
        yield row, labels[row]
    fit = None
    while len(labels) < ranker.size:
        fit = ranker.rank(labels, fit)
        row = next(best_rows(fit.scores, labels))
        labels[row] = reveal(row)
        yield row, labels[row]


def measure(screened: Sequence[tuple[int, bool]], priors: int, target: float) -> Simulation:
    labels = [label for _, label in screened]
    found = np.cumsum(labels[priors:], dtype=int)
    total, relevant = len(found), sum(labels[priors:])
    loss = saved = None
    if 0 < relevant < total:
        best = np.minimum(np.arange(1, total + 1), relevant)
        loss = float((best - found).sum() / (relevant * (total - relevant)))
        needed = int(found.searchsorted(math.ceil(Fraction(95, 100) * relevant))) + 1
        saved = (total - needed) / total - 0.05
    order = [row for row, _ in screened]
    return Simulation(len(labels), sum(labels), priors, loss, saved, first_stop(labels, priors, target), order)


def first_stop(labels: Sequence[bool], priors: int, target: float) -> Stop:
    """Return where the stopping rule is first met. It is asked after every label, as the site asks it."""
    drawn, found = np.array(labels, bool), np.cumsum([0, *labels]).tolist()
    screened = next(
        count
        for count in range(priors, len(labels) + 1)
        if chance_of_missing(drawn[priors:count], found[count], len(labels) - count, target) < LEVEL
    )
    return Stop(target, screened, found[screened] / found[-1] if found[-1] else None, 1 - screened / len(labels))


def text_curve(labels: Sequence[bool]) -> Iterator[str]:
    """Yield the lines of a recall curve for a terminal: a bar after each tenth of the rows."""
    yield "Screened  Relevant found"
    for count in sorted({math.ceil(len(labels) * tenth / 10) for tenth in range(1, 11)}):
        found = sum(labels[:count])
        yield f"{count:>8,}  {'#' * round(50 * found / max(sum(labels), 1))} {found:,}"
