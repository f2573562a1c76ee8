from dataclasses import replace

import pytest

from majr_catalog.library.collections import remove
from majr_catalog.library.decisions import merge, undo
from majr_catalog.library.store import Library
from majr_catalog.record.article import Section
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.judging import give_labels
from majr_topics.labels.merges import change_merges
from majr_topics.labels.records_read import records_named, records_shown
from majr_topics.labels.store import Label
from tests.support.merged import PILOT, RIVAL, TRIAL, add, labelled


class Review:
    def __init__(self, state, library):
        self.state, self.library, self.topic = state, library, create_topic(state, "T")
        self.pilot = add(library, PILOT)

    def give(self, verdict, reviewer="A", **fields):
        give_labels(self.state, self.topic, [Label(self.pilot, verdict, reviewer, **fields)])

    def labelled(self):
        return labelled(self.state, self.topic)

    def part(self):
        return change_merges(self.state, lambda library: undo(library, self.pilot))


@pytest.fixture
def review(tmp_path):
    with State(tmp_path) as state, Library(tmp_path) as library:
        yield Review(state, library)


def test_a_label_stays_with_the_record_that_the_merged_article_showed(review):
    add(review.library, TRIAL)
    review.give("relevant")
    _, (sentence,) = review.part()
    assert (review.labelled(), "stays with the record that was read" in sentence) == ({"Trials": "relevant"}, True)


@pytest.mark.parametrize("earlier", ["relevant", "irrelevant"])
def test_labels_from_before_and_during_a_merge_part_with_it_and_meet_again(review, earlier):
    review.give(earlier)
    add(review.library, TRIAL)
    review.give("relevant")
    ids, _ = review.part()
    assert review.labelled() == {"Posters": earlier, "Trials": "relevant"}
    merge(review.library, *ids)
    assert review.labelled() == {"Trials": "relevant"}


def test_a_label_given_after_the_split_is_not_replaced_when_the_records_meet_again(review):
    add(review.library, TRIAL)
    review.give("relevant")
    ids, _ = review.part()
    review.give("irrelevant")
    _, (sentence,) = change_merges(review.state, lambda library: merge(library, *ids))
    assert (review.labelled(), "the labels differ" in sentence) == ({"Trials": "disputed"}, True)


def test_labels_and_their_settlement_follow_a_split_that_a_later_record_causes(review):
    add(review.library, TRIAL)
    review.give("relevant")
    review.give("irrelevant", "B")
    review.give("relevant", source="settlement")
    add(review.library, RIVAL)
    assert (review.library.count(), review.labelled()) == (3, {"Trials": "relevant"})


def test_a_removed_record_is_not_what_was_read(review):
    add(review.library, TRIAL)
    remove(review.library, "trial")
    review.give("irrelevant")
    add(review.library, TRIAL)
    review.part()
    assert review.labelled() == {"Posters": "irrelevant"}


def test_the_reviewer_is_asked_when_a_merge_or_a_removal_shows_an_abstract_that_she_has_not_read(review):
    review.give("irrelevant")
    add(review.library, TRIAL)
    assert review.labelled() == {"Trials": "irrelevant?"}
    review.give("relevant")
    assert review.labelled() == {"Trials": "relevant"}
    remove(review.library, "trial")
    assert review.labelled() == {"Posters": "relevant?"}


def test_another_databases_copy_of_the_abstract_needs_no_check(review):
    review.give("irrelevant")
    add(review.library, replace(TRIAL, abstract=(Section(text="METHODS: in 8 mice. RESULTS: none."),)))
    assert review.labelled() == {"Trials": "irrelevant"}


def test_the_reviewer_is_asked_when_she_read_one_records_abstract_under_anothers_citation(review):
    add(review.library, replace(TRIAL, abstract=()))
    review.give("irrelevant")
    assert review.labelled() == {"Trials": "irrelevant"}
    _, (sentence,) = review.part()
    assert (review.labelled(), "Check its label" in sentence) == ({"Posters": "irrelevant?"}, True)
    review.give("irrelevant")
    assert review.labelled() == {"Posters": "irrelevant"}


def test_an_index_that_still_shows_the_merge_leads_to_the_record_that_it_shows(review):
    add(review.library, TRIAL)
    shown = review.library.last_known(review.pilot)
    review.part()
    review.give("relevant", records=records_shown(review.library, review.pilot, shown))
    assert review.labelled() == {"Trials": "relevant"}


def test_a_record_of_another_article_is_not_taken_for_what_was_read(review):
    review.give("relevant", records=add(review.library, replace(RIVAL, title="Sleep among night workers")))
    assert review.labelled() == {"Posters": "relevant"}


def test_a_row_of_a_file_names_the_one_record_that_it_fits(review):
    add(review.library, TRIAL)
    rows = (PILOT, replace(PILOT, journal="", abstract=()))
    assert [records_named(review.library, review.pilot, row) for row in rows] == [review.pilot, ""]
