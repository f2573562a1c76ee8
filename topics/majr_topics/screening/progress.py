"""How far a topic's screening has come, and whether it may stop."""

from dataclasses import dataclass

import numpy as np

from majr_catalog.state.topics import Topic
from majr_catalog.wording import counted
from majr_topics.screening.stopping import LEVEL, chance_of_missing, irrelevant_needed
from majr_topics.screening.worklist import OUTCOMES, OUTSIDE, Worklist


@dataclass(frozen=True)
class Progress:
    """The counts of a pool's articles. Only `elsewhere` counts others: those judged outside the pool.

    Each article is `relevant`, `maybe`, `irrelevant`, `disputed`, `awaiting_second` or `unscreened`. The `skipped` are
    among the unscreened, as are the `newcomers`, which arrived after screening began. `unsure` have a label that needs
    a check, as their text changed. `found` has the number that count as relevant after each article judged. `chance`
    is the p-value of the stopping rule, and `needed` the irrelevant articles in a row that would pass it. These three
    treat as unread the `hidden` articles, which await the second opinion of whoever asks.
    """

    pool: int
    relevant: int
    irrelevant: int
    disputed: int
    skipped: int
    unscreened: int
    awaiting_second: int
    elsewhere: int
    newcomers: int
    recall: float
    model: str
    chance: float
    needed: int | None
    can_stop: bool
    found: list[int]
    maybe: int
    unsure: int
    hidden: int

    @property
    def decided(self) -> int:
        return self.relevant + self.maybe + self.irrelevant

    @property
    def is_nearly_done(self) -> bool:
        """Return whether only skips, second opinions, disagreements and checks stand in the way of stopping."""
        return self.chance < LEVEL and bool(self.pool) and not self.can_stop


def progress_of(topic: Topic, worklist: Worklist, *, forecast: bool = True) -> Progress:
    """Count the pool's articles and apply the stopping rule. Without `forecast`, `needed` is not worked out."""
    cells, arrivals, inside = worklist.cells, worklist.arrivals, worklist.arrivals != OUTSIDE
    judged = worklist.rows_by("judged_at")
    judged = judged[inside[judged]]
    screened = judged[cells["is_screened"][judged]]
    unread = inside & (cells["judged_at"] == 0)
    # A label says nothing of articles that were not yet in the pool to be drawn.
    is_fair = (cells["arrivals"] >= arrivals[unread].max(initial=0)) & (cells["judged_at"] > topic.widened_at)
    drawn = cells["is_included"][screened[is_fair[screened]]]
    found = cells["is_included"][judged].cumsum()
    test = (drawn, int(found.max(initial=0)), int(unread.sum()), topic.recall)
    chance = chance_of_missing(*test)
    counts = np.bincount(cells["outcome"][inside], minlength=len(OUTCOMES))
    outcomes = dict(zip(OUTCOMES, counts.tolist(), strict=True))
    unscreened = arrivals[unread & ~cells["is_hidden"]]
    skipped, unsure = (int(cells[column][inside].sum()) for column in ("is_skipped", "is_unsure"))
    # A skipped article is no random one: it ranked high, and was hard to judge.
    is_held_up = bool(skipped or unsure or outcomes["waiting"] or outcomes["disputed"])
    return Progress(
        pool=int(inside.sum()),
        relevant=outcomes["relevant"],
        irrelevant=outcomes["irrelevant"],
        disputed=outcomes["disputed"],
        skipped=skipped,
        unscreened=len(unscreened),
        awaiting_second=outcomes["waiting"],
        elsewhere=int((cells["outcome"][~inside] != OUTCOMES.index("open")).sum()),
        newcomers=int((unscreened > cells["arrivals"][screened[0]]).sum()) if len(screened) else 0,
        recall=topic.recall,
        model=topic.learning.model,
        chance=chance,
        needed=irrelevant_needed(*test) if forecast else None,
        can_stop=bool(inside.any()) and chance < LEVEL and not is_held_up,
        found=found.tolist(),
        maybe=outcomes["maybe"],
        unsure=unsure,
        hidden=int(unread.sum()) - len(unscreened),
    )


def stopping_advice(progress: Progress) -> str:
    """Return the stopping rule's answer in plain words, with whatever is still waiting."""
    target, found = f"{progress.recall:.0%}", progress.found[-1] if progress.found else 0
    tasks = _tasks(progress)
    if not progress.pool:
        return "The pool is empty. Add articles that the topic's search finds."
    if progress.is_nearly_done:
        return f"Nearly done. Before you stop, {tasks}."
    if not progress.unscreened:
        return f"Not done yet. Before you stop, {tasks}." if tasks else "Every article of the pool has been judged."
    if progress.can_stop and progress.model == "eirn":
        return (
            f"The stopping rule is met for {target}, with {counted(progress.unscreened, 'article')} unread. With the "
            "model eirn it is often met too early. If you must be sure, choose eirn+ under Settings and screen on."
        )
    if progress.can_stop:
        return (
            f"You can stop. With 95% confidence, the {found:,} that you have found {'is' if found == 1 else 'are'} at "
            f"least {target} of the relevant articles in the pool. {progress.unscreened:,} can stay unread."
        )
    words = f"Keep going. It is too early to be sure that you have found {target} of the relevant articles."
    if found and progress.needed and progress.needed < progress.unscreened:
        words += f" That would take {counted(progress.needed, 'more irrelevant one')} in a row."
    if progress.newcomers:
        words += (
            f" {counted(progress.newcomers, 'article')} came after screening began. Until you have judged what came, "
            "only the labels given since count towards stopping."
        )
    return f"{words} Before you stop, also {tasks}." if tasks else words


def _tasks(progress: Progress) -> str:
    """Return what must be done before stopping, whatever the stopping rule says, or "" if nothing must."""
    possible = (
        (progress.skipped, f"judge the {progress.skipped:,} skipped"),
        (progress.awaiting_second, f"get an opinion on the {progress.awaiting_second:,} awaiting a second reviewer"),
        (progress.disputed, f"settle {counted(progress.disputed, 'disagreement')}"),
        (progress.unsure, f"check the labels of {counted(progress.unsure, 'article')} whose text has changed"),
    )
    return ", and ".join(words for count, words in possible if count)
