"""The recall curve of a simulation, and the prevalence plot of an evaluation (Figure 4 of the BioDR paper)."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from majr_catalog.home.files import atomically
from majr_topics.evaluation.cross_validation import Evaluation, predictive_values
from majr_topics.evaluation.simulation import Simulation


def draw_recall(simulation: Simulation, relevant: Sequence[bool], name: str) -> Figure:
    """Draw a simulation's recall curve. `relevant` has each row's label."""
    figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
    axes, stop = figure.subplots(), simulation.stop
    found = np.cumsum([0, *(relevant[row] for row in simulation.order)])
    axes.plot(found, drawstyle="steps-post", label=name)
    axes.plot([0, found[-1], simulation.rows], [0, found[-1], found[-1]], ":", color="0.35", label="Best possible")
    axes.plot([0, simulation.rows], [0, found[-1]], "--", color="0.35", label="Random order")
    axes.plot(stop.screened, found[stop.screened], "ko", label=f"Stop for {stop.target:.0%} recall")
    axes.set(xlabel="Articles screened", ylabel="Relevant articles found", xlim=(0, None), ylim=(0, None))
    axes.set_title(f"{simulation.rows:,} articles, {simulation.relevant:,} relevant", loc="left")
    _finish(axes)
    axes.legend(frameon=False, loc="lower right")
    return figure


def draw_prevalence(evaluation: Evaluation) -> Figure:
    figure = Figure(figsize=(9, 4.5), dpi=150, layout="constrained")
    panels, prevalence = figure.subplots(1, 2, sharey=True), np.linspace(0.001, 0.999, 200)
    for (name, measures), style in zip(evaluation.systems.items(), cycle(("-", "--", "-."))):
        for axes, (title, values) in zip(panels, predictive_values(measures, prevalence).items(), strict=True):
            axes.plot(prevalence, values, style, label=name)
            axes.set_title(title, loc="left")
    for axes in panels:
        observed = evaluation.relevant / (evaluation.relevant + evaluation.irrelevant)
        axes.axvline(observed, color="0.35", linestyle=":", label="These articles")
        axes.set(xlabel="Share of articles that are relevant", xlim=(0, 1), ylim=(0, 1.02))
        _finish(axes)
    panels[0].legend(frameon=False, loc="lower right")
    return figure


def _finish(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")


def save_figure(figure: Figure, path: Path) -> None:
    """Save the figure in the format that the file's ending names."""
    with atomically(path) as draft:
        figure.savefig(draft)
