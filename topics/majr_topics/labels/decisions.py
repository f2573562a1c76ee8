"""What a topic's labels add up to for each article, after undoing, merging and settling."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from majr_catalog.library.store import Library
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_topics.labels.old_labels import complete_old_labels
from majr_topics.labels.records_read import replaced_records
from majr_topics.labels.store import Label, read_labels, reviewer_key

# An article is `waiting` while a topic with two reviewers has the opinion of only one.
Outcome = Literal["relevant", "maybe", "irrelevant", "disputed", "waiting", "open"]

JUDGED = ("relevant", "maybe", "irrelevant")


@dataclass(slots=True)
class Decision:
    """The labels of one article, in a topic that wants the opinions of `reviews` reviewers.

    `standing` has each reviewer's latest label or skip, and `history` every row. `leaning` is what the labels so far
    add up to, and `first` the label that first judged the article. `unsure` are the labels that count although their
    reviewer may have read another text than the article now has. `hidden` counts the opinions that `blinding` has
    taken out.
    """

    reviews: int = 1
    standing: list[Label] = field(default_factory=list)
    settlement: Label | None = None
    first: Label | None = None
    history: list[Label] = field(default_factory=list)
    leaning: Outcome = "open"
    unsure: tuple[Label, ...] = ()
    hidden: int = 0
    # A merged article may have a settlement for each of its records.
    settlements: tuple[Label, ...] = ()

    @property
    def outcome(self) -> Outcome:
        return "waiting" if self.is_hidden or self._awaits_second() else self.leaning

    @property
    def votes(self) -> list[Label]:
        return [label for label in self.standing if label.verdict != "skip"]

    @property
    def kept(self) -> list[Label]:
        """Return the history without the labels that were undone, and without the rows that undid them."""
        undone = {label.undoes for label in self.history}
        return [label for label in self.history if label.undoes is None and label.number not in undone]

    @property
    def without_undone_imports(self) -> list[Label]:
        """Return the history as if the imports that were undone had never been made."""
        kept = self.kept
        return [label for label in self.history if label.import_number is None or label in kept]

    @property
    def is_hidden(self) -> bool:
        return bool(self.hidden)

    @property
    def is_judged(self) -> bool:
        return self.leaning != "open"

    @property
    def is_included(self) -> bool:
        """Return whether it counts as relevant. Any doubt does, since losing a study is the worse mistake."""
        return self.leaning in ("relevant", "maybe", "disputed")

    def of(self, reviewer: str) -> Label | None:
        return next((label for label in reversed(self.standing) if label.is_by(reviewer)), None)

    def has_vote(self, reviewer: str) -> bool:
        return any(label.is_by(reviewer) for label in self.votes)

    def take(self, label: Label) -> None:
        """Apply the next label."""
        if label.source == "settlement":
            others = tuple(one for one in self.settlements if not label.reaches(one))
            self.settlements = (*others, label) if label.verdict in JUDGED else others
        else:
            self.standing = [one for one in self.standing if not (one.is_by(label.reviewer) and label.reaches(one))]
            if label.verdict != "none":
                self.standing.append(label)
            if self.settlements and label.verdict in JUDGED:
                # Whoever labels against a settlement opens the question again.
                self.settlements = tuple(
                    one for one in self.settlements if not label.reaches(one) or _add_up([one, label]) != "disputed"
                )
        self.leaning = self._weigh()
        self.settlement = self.settlements[-1] if self.settlements and self.leaning != "disputed" else None
        self.first = (self.first or label) if self.is_judged else None

    def doubt(self, doubtful: Container[Label]) -> None:
        """Note which of these labels need a check: those that stand, with no sure label to take their place."""
        counting = (*self.votes, *self.settlements)
        sure = [label for label in counting if label not in doubtful]
        if not (self.settlement in sure or (sure and self.reviews < 2)):
            names = {reviewer_key(label.reviewer) for label in sure}
            self.unsure = tuple(one for one in counting if one in doubtful and reviewer_key(one.reviewer) not in names)

    def _weigh(self) -> Outcome:
        """Add the labels up. A settlement overrules only those that its author had before them."""
        if not self.settlements:
            return _add_up(self.votes)
        unseen = [
            vote
            for vote in self.votes
            if not any(one.reaches(vote) and one.number >= vote.number for one in self.settlements)
        ]
        return "disputed" if _add_up([*self.settlements, *unseen]) == "disputed" else _add_up(self.settlements)

    def _awaits_second(self) -> bool:
        """Return whether one opinion is missing. A seed is known to be relevant, and so needs no second."""
        if self.reviews < 2 or self.settlement or any(label.source == "seed" for label in self.standing):
            return False
        return len({reviewer_key(label.reviewer) for label in self.votes}) == 1


def _add_up(labels: Iterable[Label]) -> Outcome:
    """Return the outcome of some verdicts. Relevant and maybe both keep an article, and so are no disagreement."""
    said = {label.verdict for label in labels}
    if "irrelevant" in said:
        return "disputed" if len(said) > 1 else "irrelevant"
    if "maybe" in said:
        return "maybe"
    return "relevant" if said else "open"


def decide(
    labels: Sequence[Label], current_ids: Mapping[str, str], reviews: int = 1, replaced: Container[str] = ()
) -> dict[str, Decision]:
    """Return the decisions by the id that each article has now.

    `current_ids` has that id for each record, and `replaced` are the records whose article shows another abstract.
    """
    undone = {label.undoes for label in labels}
    decisions: dict[str, Decision] = {}
    doubtful = defaultdict(set)
    for label in labels:
        record, *others = label.records.split() or [label.article]
        article = current_ids.get(record, record)
        decision = decisions.get(article) or decisions.setdefault(article, Decision(reviews))
        decision.history.append(label)
        if label.undoes is None and label.number not in undone:
            decision.take(label)
            is_parted = any(current_ids.get(one, one) != article for one in others)
            # A seed was named by its identifier, whatever its text.
            if (is_parted or record in replaced) and label.source != "seed":
                doubtful[article].add(label)
    for article, some in doubtful.items():
        decisions[article].doubt(some)
    return decisions


def read_decisions(state: State, topic: Topic, article: str | None = None) -> dict[str, Decision]:
    """Return the decision on every labelled article, or on one."""
    with Library(state.home) as library:
        return decisions_in(library, state, topic, article)


def decisions_in(library: Library, state: State, topic: Topic, article: str | None = None) -> dict[str, Decision]:
    """Return the same as `read_decisions`, for a caller that has the library open."""
    complete_old_labels(state, library)
    labels = read_labels(state, topic, None if article is None else library.ids_of(article))
    current_ids = library.current_ids(one for label in labels for one in label.records.split())
    return decide(labels, current_ids, topic.reviews, replaced_records(library, current_ids))


def count_outcomes(decisions: Mapping[str, Decision]) -> Counter[Outcome]:
    return Counter(decision.outcome for decision in decisions.values())


def last_label(decisions: Mapping[str, Decision]) -> int:
    return max((label.number for decision in decisions.values() for label in decision.history[-1:]), default=0)


def agreement(decisions: Iterable[Decision]) -> tuple[int, int]:
    """Return how many articles two reviewers or more have judged, and on how many of those they agree."""
    shared = [one.votes for one in decisions if len({reviewer_key(label.reviewer) for label in one.votes}) > 1]
    return len(shared), sum(_add_up(votes) != "disputed" for votes in shared)
