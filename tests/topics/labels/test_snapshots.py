"""The decisions that a process keeps are right, whatever has happened since it last read them."""

import subprocess
import sys

import pytest

from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, create_topic
from majr_topics.labels.judging import give_labels
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label

OTHER_PROCESS = """
import pathlib, sys
from majr_catalog.library.decisions import merge
from majr_catalog.library.store import Library
from majr_catalog.state.store import State
from majr_catalog.state.topics import list_topics
from majr_topics.labels.judging import give_labels, undo_label
from majr_topics.labels.store import Label
state = State(pathlib.Path(sys.argv[1]))
topic = list_topics(state)[0]
undo_label(state, topic, 1, "Ann")
give_labels(state, topic, [Label("3", "maybe", "ANN"), Label(sys.argv[2], "relevant", "Bo")])
merge(Library(state.home), "2", sys.argv[2])
"""


@pytest.fixture
def state(tmp_path):
    with State(tmp_path) as state, Library(tmp_path) as library:
        library.store([Article(pmid=str(pmid), title=f"Study {pmid}") for pmid in (1, 2, 3)], "pool", "")
        yield state


@pytest.fixture
def topic(state):
    topic = create_topic(state, "T")
    give_labels(state, topic, [Label("1", "relevant", "Ann"), Label("2", "irrelevant", "Ann")])
    assert outcomes(state, topic) == {"1": "relevant", "2": "irrelevant"}
    return topic


def outcomes(state, topic):
    return {article: decision.outcome for article, decision in read_decisions(state, topic).items()}


def test_a_new_label_leaves_the_other_decisions_as_they_are(state, topic):
    before = read_decisions(state, topic)
    give_labels(state, topic, [Label("2", "maybe", "Ann")])
    after = read_decisions(state, topic)
    assert after["1"] is before["1"]
    assert (before["2"].outcome, after["2"].outcome) == ("irrelevant", "maybe")


def test_what_another_process_labels_undoes_and_merges_is_seen(state, topic):
    poster = Article(title="A poster about something else")
    with Library(state.home) as library:
        library.store([poster], "pool", "posters")
        subprocess.run([sys.executable, "-c", OTHER_PROCESS, state.home, library.find(poster)], check=True)
    assert outcomes(state, topic) == {"1": "open", "2": "disputed", "3": "maybe"}
    assert read_decisions(state, topic)["3"].standing[0].reviewer == "Ann"


def test_labels_that_were_rolled_back_are_forgotten(state, topic):
    last = Label("3", "maybe", "Ann", created="2025-01-01T00:00:00+00:00")
    state.sql.execute("BEGIN")
    give_labels(state, topic, [Label("1", "irrelevant", "Ann"), last])
    assert outcomes(state, topic)["1"] == "irrelevant"
    state.sql.execute("ROLLBACK")
    with state.transaction():
        give_labels(state, topic, [Label("2", "relevant", "Ann"), last])
    assert outcomes(state, topic) == {"1": "relevant", "2": "relevant", "3": "maybe"}


def test_an_older_copy_of_the_labels_is_read_afresh(state, topic):
    state.sql.execute("DELETE FROM labels WHERE number = 2")
    with state.transaction():
        give_labels(state, topic, [Label("3", "maybe", "Bo")])
    assert outcomes(state, topic) == {"1": "relevant", "3": "maybe"}


def test_a_change_to_two_reviewers_reopens_the_outcomes(state, topic):
    assert outcomes(state, change_topic(state, topic, reviews=2)) == {"1": "waiting", "2": "waiting"}
