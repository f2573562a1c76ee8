"""Articles by year, as bars that filter."""

from collections.abc import Sequence
from dataclasses import dataclass

from majr_catalog.search.facet_kinds import FacetValue

# More would be too thin to click in the facet column.
_MOST_BARS = 10
_YEARS_A_BAR = (1, 2, 5, 10, 20, 50, 100, 500)


@dataclass(frozen=True)
class Bar:
    """The articles of the years from `first` to `last`. `share` is the bar's height against the tallest."""

    first: int
    last: int
    count: int
    share: float

    @property
    def filter(self) -> str:
        """Return the value of the `year` filter that keeps these articles."""
        return str(self.first) if self.first == self.last else f"{self.first}:{self.last}"


def year_bars(years: Sequence[FacetValue], most: int = _MOST_BARS) -> list[Bar]:
    """Return bars of equal spans, empty ones too. The outer ones are cut to the years that occur."""
    counts = {int(year.id): year.count for year in years}
    if not counts:
        return []
    low, high = min(counts), max(counts)
    width = next((width for width in _YEARS_A_BAR if high // width - low // width < most), high)
    spans = [(max(start, low), min(start + width - 1, high)) for start in range(low - low % width, high + 1, width)]
    totals = [sum(count for year, count in counts.items() if first <= year <= last) for first, last in spans]
    return [Bar(*span, total, total / max(totals)) for span, total in zip(spans, totals, strict=True)]
