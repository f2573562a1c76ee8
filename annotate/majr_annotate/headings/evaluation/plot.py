"""Major precision at each rank against its ceiling, as in Figure 5 of the MEDRank paper."""

from itertools import cycle
from pathlib import Path

from matplotlib.figure import Figure

from majr_annotate.headings.evaluation.comparison import Comparison
from majr_annotate.headings.evaluation.measures import RANKS
from majr_catalog.home.files import atomically


def draw_precision(comparison: Comparison) -> Figure:
    figure = Figure(figsize=(7, 4.5), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.plot(RANKS, [comparison.ceilings[rank] for rank in RANKS], "--", color="0.35", label="Ceiling")
    for (name, measures), marker in zip(comparison.systems.items(), cycle("os^Dv<>")):
        points = [measures[f"major_precision_at_{rank}"] for rank in RANKS]
        (line,) = axes.plot(RANKS, [point.value for point in points], marker=marker, label=name.replace("$", r"\$"))
        lows, highs = [point.low for point in points], [point.high for point in points]
        axes.fill_between(RANKS, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="Rank", ylabel="Precision of major headings", xticks=RANKS, ylim=(0, None))
    axes.set_title(f"{comparison.records:,} records, with 95% intervals", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9")
    axes.legend(frameon=False)
    return figure


def save_plot(comparison: Comparison, path: Path) -> None:
    """Save the plot, in the format that the file's ending names."""
    with atomically(path) as draft:
        draw_precision(comparison).savefig(draft)
