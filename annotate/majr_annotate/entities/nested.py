"""The entities inside a longer name that an article is about too: a receptor's ligand, and a drug's target."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from majr_annotate.entities.spans import Sense, Span, SpanSenses
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import is_mesh_id

_BINDS = re.compile("receptor|channel|transporter|ATPase|oxide synthase|converting.*inhibitor", re.IGNORECASE)


class Nested:
    """A passage's candidates, looked up by the span that they lie in."""

    def __init__(self, candidates: SpanSenses) -> None:
        self._candidates = candidates

    @cached_property
    def _spans(self) -> list[Span]:
        return sorted(self._candidates, key=lambda span: (span[0], -span[1]))

    def within(self, start: int, end: int) -> Iterator[tuple[Span, Sense]]:
        """Yield the candidates between two offsets from left to right, the longest first."""
        first, after = (bisect_left(self._spans, at, key=lambda span: span[0]) for at in (start, end))
        return ((span, self._candidates[span]) for span in self._spans[first:after] if span[1] <= end)

    def ligands(self, text: str, start: int, end: int) -> Iterator[tuple[Span, Sense]]:
        """Yield the compounds in a name such as "dopamine receptors" or "calcium channel blockers"."""
        reached = start
        for span, sense in self.within(start, end - 1) if _BINDS.search(text, start, end) else ():
            if span[0] >= reached and sense.kind == Kind.COMPOUND and is_mesh_id(sense.concept):
                yield span, sense
                reached = span[1]

    def target(self, start: int, end: int) -> list[tuple[Span, Sense]]:
        """Return what a class of drugs is named after: the TNF of "TNF inhibitors", or nothing."""
        inside = [
            (span, sense)
            for span, sense in self.within(start, end - 1)
            if not sense.is_class and (sense.genes or sense.kind in (Kind.COMPOUND, Kind.PROTEIN))
        ]
        return sorted(inside, key=lambda one: one[0][0] - one[0][1])[:1]
