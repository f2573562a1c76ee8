"""Labels of format 1 named only their article. Each must keep its outcome, and still follow what was read."""

from dataclasses import replace

import pytest

from majr_catalog.library.decisions import merge, undo
from majr_catalog.library.store import Library
from majr_catalog.record.article import Section
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.merges import change_merges
from tests.support.merged import PILOT, RIVAL, TRIAL, add, labelled


class OldHome:
    def __init__(self, state, library):
        self.state, self.library, self.topic = state, library, create_topic(state, "T")
        self.pilot = add(library, PILOT)

    def give(self, verdict, article=None, undoes=None):
        """Write the columns that format 1 had, and no other."""
        self.state.sql.execute(
            "INSERT INTO labels (topic, article, verdict, reviewer, note, source, created, arrivals, covers, undoes) "
            "VALUES ('t', ?, ?, 'A', '', 'screening', '2025-01-01T00:00:00+00:00', ?, '', ?)",
            (article or self.pilot, verdict, 0 if undoes else self.library.last_record(), undoes),
        )

    def labelled(self):
        return labelled(self.state, self.topic)

    def part(self):
        change_merges(self.state, lambda library: undo(library, self.pilot))
        return self.labelled()


@pytest.fixture
def old(tmp_path):
    with State(tmp_path) as state, Library(tmp_path) as library:
        yield OldHome(state, library)


def test_labels_from_before_and_during_a_merge_part_with_it(old):
    old.give("irrelevant")
    add(old.library, TRIAL)
    old.give("relevant")
    old.give("irrelevant")
    old.give("none", undoes=3)
    assert old.labelled() == {"Trials": "relevant"}
    assert old.part() == {"Posters": "irrelevant", "Trials": "relevant"}


def test_an_undo_that_is_the_first_thing_done_after_the_upgrade_moves_the_label(old):
    add(old.library, TRIAL)
    old.give("relevant")
    assert old.part() == {"Trials": "relevant"}


@pytest.mark.parametrize("split", [lambda old: undo(old.library, old.pilot), lambda old: add(old.library, RIVAL)])
def test_a_label_whose_merge_ended_before_the_upgrade_stays_and_is_asked_about(old, split):
    add(old.library, TRIAL)
    old.give("relevant")
    split(old)
    assert old.labelled() == {"Posters": "relevant?"}


def test_a_record_with_markup_may_have_been_the_one_shown(old):
    add(old.library, replace(TRIAL, abstract=(Section(text="<h4>Methods</h4>In 900 adults."),)))
    old.give("relevant")
    assert old.part() == {"Posters": "relevant?"}


def test_a_users_merge_has_no_date_so_its_labels_stay_and_the_doubtful_one_is_asked_about(old):
    trial = add(old.library, replace(TRIAL, title="Sleep among night workers"))
    old.give("relevant", trial)
    old.give("irrelevant")
    merge(old.library, old.pilot, trial)
    assert old.labelled() == {"Trials": "disputed"}
    assert old.part() == {"Posters": "irrelevant?", "Trials": "relevant"}
