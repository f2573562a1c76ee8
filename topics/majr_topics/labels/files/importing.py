"""Imports a file's labels in two steps: a plan, which stores nothing, and carrying it out."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from majr_catalog.errors import InputError
from majr_catalog.library.store import Library
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_topics.labels.blinding import seen_by
from majr_topics.labels.decisions import Decision
from majr_topics.labels.files.changes import LabelChange, compare, decisions_after, fingerprint
from majr_topics.labels.files.imports import give_import
from majr_topics.labels.files.matching import Matches, match_labels
from majr_topics.labels.files.reading import LabelFile
from majr_topics.labels.files.report import LabelReport, make_report
from majr_topics.labels.files.tables import listed_names
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label, reviewer_key


@dataclass(frozen=True)
class ImportChoices:
    """What the user has said about an import.

    `reviewer` imports the file, in which the names `own_names` are theirs too. The labels of the names `left_out` are
    not imported. With a `viewer`, the report shows only what that reviewer may see.
    """

    reviewer: str
    own_names: Collection[str] = ()
    left_out: Collection[str] = ()
    keeps_site_labels: bool = False
    pool_only: bool = False
    viewer: str | None = None


class StalePreviewError(InputError):
    def __init__(self) -> None:
        super().__init__(
            "Nothing has been imported, because the topic or your choices have changed since the preview. "
            "This is what the import would do now."
        )


class ImportPlan:
    """A file's labels, matched with their articles. Each method compares them with the topic's labels afresh."""

    def __init__(
        self, state: State, topic: Topic, file: LabelFile, choices: ImportChoices, corpus: Callable[[], Corpus]
    ) -> None:
        self._state, self._topic, self._file, self._choices = state, topic, file, choices
        with Library(state.home) as library:
            self._matches: Matches = match_labels(library, topic, file.judgements, self._names(), corpus)
        if choices.pool_only and self._matches.outside is None:
            raise InputError(f"Nothing was imported, because the pool cannot be searched. {self._matches.pool_error}")

    def preview(self) -> LabelReport:
        """Return what the import would do. Nothing is stored."""
        decisions = read_decisions(self._state, self._topic)
        changes = self._changes(decisions)
        given = self._to_give([one for one in changes if not one.is_hidden])
        return self._report(changes, decisions_after(self._seen(decisions), given, self._topic.reviews), True)

    def carry_out(self, previewed: str | None = None, token: str | None = None) -> LabelReport:
        """Store the labels as one import.

        Given the fingerprint of a preview, it raises `StalePreviewError` unless it would do just what that showed.
        Of several calls with one `token`, only the first stores anything.
        """
        with self._state.transaction():
            changes = self._changes(read_decisions(self._state, self._topic))
            if previewed is not None and previewed != fingerprint(changes):
                raise StalePreviewError
            name, reviewer = self._file.name, self._choices.reviewer
            made = give_import(self._state, self._topic, self._to_give(changes), name, reviewer, token)
        report = self._report(changes, self._seen(read_decisions(self._state, self._topic)), False)
        return replace(report, number=made.number if made else None)

    def _names(self) -> dict[str, str]:
        """Return by `reviewer_key` the name under which a reviewer's labels are given, or "" if they are left out."""
        choices, known = self._choices, self._file.reviewers()
        names = dict.fromkeys(choices.left_out, "") | dict.fromkeys(choices.own_names, choices.reviewer)
        keys = set(map(reviewer_key, known))
        if unknown := [name for name in names if reviewer_key(name) not in keys]:
            found = f"Its reviewers are {listed_names(known)}." if known else "It has no labels."
            raise InputError(f"{self._file.name} names no reviewer {unknown[0][:60]!r}. {found}")
        return {reviewer_key(name): chosen for name, chosen in names.items()}

    def _seen(self, decisions: Mapping[str, Decision]) -> Mapping[str, Decision]:
        return decisions if self._choices.viewer is None else seen_by(decisions, self._choices.viewer)

    def _changes(self, decisions: Mapping[str, Decision]) -> list[LabelChange]:
        seen, outside = self._seen(decisions), self._matches.outside or ()

        def is_hidden(label: Label) -> bool:
            is_blinded = seen.get(label.article) is not decisions.get(label.article)
            return is_blinded and not label.is_by(self._choices.viewer or "")

        return [
            replace(one, is_outside=one.label.article in outside, is_hidden=is_hidden(one.label))
            for one in compare(self._matches.labels, decisions)
        ]

    def _is_given(self, change: LabelChange) -> bool:
        if change.is_outside and self._choices.pool_only:
            return False
        if change.effect == "overturns":
            # Nobody can be asked about a label that they may not see, so it stays.
            return not (self._choices.keeps_site_labels or change.is_hidden)
        return change.effect in ("new", "changed")

    def _to_give(self, changes: Collection[LabelChange]) -> list[Label]:
        """Return the labels to store. A settlement that stands is among them, lest the others open its question."""
        given = [one.label for one in changes if self._is_given(one)]
        touched = {label.article for label in given}
        standing = (one.label for one in changes if one.effect == "same" and one.label.source == "settlement")
        return given + [label for label in standing if label.article in touched]

    def _report(
        self, changes: Collection[LabelChange], decisions: Mapping[str, Decision], is_preview: bool
    ) -> LabelReport:
        outcomes = [(one, self._is_given(one)) for one in changes]
        report = make_report(self._topic, self._file, self._matches, outcomes, decisions)
        return replace(report, dry_run=is_preview, fingerprint=fingerprint(changes))
