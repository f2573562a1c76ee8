"""A topic's decisions as one reviewer may see them, in a table with a row for each article.

The progress and the next article are worked out from its columns. A new label changes one row, so neither of them
slows down as labels accumulate.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, get_args
from zlib import crc32

import numpy as np

from majr_annotate.arrays import Array
from majr_topics.labels.blinding import blinded
from majr_topics.labels.decisions import Decision, Outcome
from majr_topics.labels.judging import undoable
from majr_topics.labels.store import Label

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
# The arrival of an article that is no member of the pool.
OUTSIDE = -1


class _Cells(NamedTuple):
    """One article's row. A column that ends in `_at` has a label's number, or 0 if there is no such label.

    `judged_at`, `is_screened` and `arrivals` tell of the label that first judged the article. The last four columns
    tell of the reviewer's own labels.
    """

    outcome: int = OUTCOMES.index("open")
    is_included: bool = False
    is_skipped: bool = False
    is_unsure: bool = False
    is_hidden: bool = False
    checksum: int = 0
    judged_at: int = 0
    is_screened: bool = False
    arrivals: int = 0
    has_vote: bool = False
    skipped_at: int = 0
    unsure_at: int = 0
    undoable_at: int = 0


_EMPTY_ROW = np.array([_Cells()], list(_Cells.__annotations__.items()))


@dataclass(frozen=True)
class Worklist:
    """The table. `ids` has each row's article, and `arrivals` the number of its first record in the library.

    `decisions` are those that `cells` were made from, with nothing hidden. Only `seen` is for the reviewer's eyes.
    """

    reviewer: str
    ids: list[str]
    rows: Mapping[str, int]
    arrivals: Array
    cells: Array
    decisions: Mapping[str, Decision]

    @classmethod
    def empty(cls, reviewer: str, members: Mapping[str, int], rows: Mapping[str, int] | None = None) -> Self:
        """Return the table before any label. Its rows are a ranker's `rows`, or else just the pool's members."""
        rows = rows or {article: row for row, article in enumerate(members)}
        arrivals = np.array([members.get(article, OUTSIDE) for article in rows], int)
        return cls(reviewer, list(rows), rows, arrivals, _EMPTY_ROW.repeat(len(rows)), {})

    def updated(self, decisions: Mapping[str, Decision]) -> Self:
        """Return the table for these decisions. Only those that are other objects than before are read."""
        before = self.decisions
        if decisions is before:
            return self
        changed = [article for article, decision in decisions.items() if before.get(article) is not decision]
        changed += before.keys() - decisions.keys()
        table = replace(self._with_rows(changed), decisions=decisions)
        for article in changed:
            table.cells[table.rows[article]] = table._cells_of(article)
        return table

    def seen(self, article: str) -> Decision:
        """Return an article's decision as far as the reviewer may see it."""
        return blinded(self.decisions.get(article) or Decision(), self.reviewer)

    def known_labels(self, size: int) -> dict[int, bool]:
        """Return whether each judged article counts as relevant, for the first `size` rows."""
        rows = np.flatnonzero(self.cells["judged_at"][:size])
        return dict(zip(rows.tolist(), self.cells["is_included"][rows].tolist(), strict=True))

    def rows_by(self, column: str) -> Array:
        """Return the rows that have a label's number in this column, the oldest label first."""
        rows = np.flatnonzero(self.cells[column])
        return rows[self.cells[column][rows].argsort()]

    def last_label(self) -> Label | None:
        """Return the reviewer's label that an undo would take back."""
        if not self.ids:
            return None
        return undoable([self.seen(self.ids[self.cells["undoable_at"].argmax()])], self.reviewer)

    def _with_rows(self, articles: list[str]) -> Self:
        """Return a copy that has a row for each of the articles."""
        new = [article for article in articles if article not in self.rows]
        if not new:
            return replace(self, cells=self.cells.copy())
        rows = {**self.rows, **{article: row for row, article in enumerate(new, len(self.ids))}}
        arrivals, cells = np.append(self.arrivals, [OUTSIDE] * len(new)), _EMPTY_ROW.repeat(len(new))
        return replace(self, ids=list(rows), rows=rows, arrivals=arrivals, cells=np.append(self.cells, cells))

    def _cells_of(self, article: str) -> _Cells:
        decision = self.seen(article)
        first, own, last = decision.first, decision.of(self.reviewer), undoable([decision], self.reviewer)
        return _Cells(
            outcome=OUTCOMES.index(decision.outcome),
            is_included=decision.is_included,
            is_skipped=decision.is_skipped,
            is_unsure=bool(decision.unsure),
            is_hidden=decision.is_hidden,
            checksum=crc32(article.encode()) if decision.is_hidden else 0,
            judged_at=first.number if first else 0,
            is_screened=first is not None and first.source == "screening",
            arrivals=first.arrivals if first else 0,
            has_vote=decision.has_vote(self.reviewer),
            skipped_at=own.number if own and own.verdict == "skip" and decision.outcome in ("open", "waiting") else 0,
            unsure_at=own.number if own and own in decision.unsure else 0,
            undoable_at=last.number if last else 0,
        )
