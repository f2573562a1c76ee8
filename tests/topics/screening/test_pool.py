"""A pool stays as its reviewer knows it, and a topic's scores depend on the topic alone."""

import json

import pytest

from majr_catalog.errors import InputError
from majr_catalog.pool.members import pool_members
from majr_catalog.query.topic_names import after_renaming, draws_on
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic, change_topic, find_topic, list_topics
from majr_topics.screening import training
from majr_topics.screening.screen import Screening
from majr_topics.screening.topic_settings import change_settings
from tests.support.engine import corpus_of, documents
from tests.support.records import deletion, record, write_xml

TITLES = ["Metformin in obesity.", "Metformin and glucose.", "Aspirin in stroke.", "Aspirin and warfarin."]


def named(settings, name):
    with State(settings.home) as state:
        return find_topic(list_topics(state, archived=True), name)


def members(settings, name):
    return sorted(map(int, pool_members(named(settings, name), corpus_of(settings))))


def size_on_screen(site, settings, name):
    with State(settings.home) as state:
        return site.screen(state, named(settings, name), corpus_of(settings), "Ann").progress.pool


def scored(settings, name):
    found = documents(settings).items()
    return sorted(int(key) for key, one in found if any(score["id"] == name for score in one.get("topics", ())))


def train(majr, name, *options):
    assert majr("topic", "create", name, *options).exit_code == 0
    assert majr("topic", "label", name, "--relevant", "1,2", "--irrelevant", "3,4").exit_code == 0
    assert majr("topic", "train", name).exit_code == 0


@pytest.fixture
def home(majr, engine, no_model, tmp_path):
    first = write_xml(tmp_path / "first.xml", *(record(n, title) for n, title in enumerate(TITLES, 1)))
    majr("ingest", first, write_xml(tmp_path / "other.xml", record(5, "Metformin again."), record(6, "Zorbex.")))
    return engine


def test_the_same_articles_have_scores_after_an_ingest_a_reindex_and_a_restore(majr, home, tmp_path, monkeypatch):
    train(majr, "drugs", "--collection", "first")
    revised = [record(n, "Metformin, revised.", revised="2022-01-01") for n in (1, 5)]
    majr("ingest", write_xml(tmp_path / "later.xml", record(7, "Metformin today."), *revised))

    def found():
        hits = json.loads(majr("search", "drugs[topic]", "--json").stdout)["hits"]
        return scored(home, "drugs"), sorted(hit["id"] for hit in hits)

    assert found() == ([1, 2, 3, 4, 7], ["1", "2", "7"])
    assert majr("reindex").exit_code == 0
    assert found() == ([1, 2, 3, 4, 7], ["1", "2", "7"])
    majr("backup", tmp_path / "saved.zip")
    monkeypatch.setenv("MAJR_HOME", str(tmp_path / "restored"))
    monkeypatch.setenv("MAJR_INDEX", f"{home.index}-restored")
    assert majr("restore", tmp_path / "saved.zip").exit_code == 0
    assert sorted(hit["id"] for hit in json.loads(majr("search", "drugs[topic]", "--json").stdout)["hits"]) == [*"127"]


def test_a_pool_that_names_an_archived_topic_stays_whole(majr, home):
    train(majr, "wide", "--collection", "first")
    train(majr, "narrow", "--query", "wide[topic]")
    with State(home.home) as state:
        change_topic(state, named(home, "wide"), archived=True)
    assert members(home, "narrow") == [1, 2]
    assert majr("reindex").exit_code == 0
    assert members(home, "narrow") == scored(home, "narrow") == [1, 2]
    assert "no topic 'absent'" in majr("topic", "create", "x", "--query", "absent[topic]").stderr


def test_a_pool_follows_a_renamed_collection_that_its_query_names(majr, home):
    majr("topic", "create", "drugs", "--query", "metformin[ti] NOT other[collection]")
    assert majr("collection", "rename", "other", "Embase (May)").exit_code == 0
    assert members(home, "drugs") == [1, 2]


@pytest.mark.parametrize(
    ("query", "after"),
    [
        ("ovid may[collection]", '"new"[collection]'),
        ('a AND "ovid may" [Collection] OR ovid may[ti]', 'a AND "new" [Collection] OR ovid may[ti]'),
        ("1. ovid may[collection]\n2. asthma\n3. #1 AND #2", '1. "new"[collection]\n2. asthma\n3. #1 AND #2'),
        ("last ovid may[collection]", None),
        ("covid may[collection]", None),
    ],
)
def test_renaming_rewrites_just_the_terms_that_name_the_collection(query, after):
    topic = Topic("t", "T", query=query)
    assert after_renaming([topic], "ovid may", "new")[0].query == (after or query)
    assert draws_on(topic, "ovid may") == bool(after)


@pytest.mark.parametrize(("query", "new"), [("ovid*[collection]", "embase"), ("ovid[collection]", 'a "b"')])
def test_a_name_that_a_query_cannot_follow_is_refused(query, new):
    with pytest.raises(InputError, match="would change the pool of the topic 'T'"):
        after_renaming([Topic("t", "T", query=query)], "ovid", new)


def test_another_vocabulary_shifts_a_pool_only_once_that_is_accepted(majr, home, tmp_path):
    majr("topic", "create", "drugs", "--query", "aspirin[compound] OR zorbex[compound]")
    majr("topic", "create", "untouched", "--query", "metformin[ti]")
    assert (members(home, "drugs"), members(home, "untouched")) == ([3, 4], [1, 2, 5])
    # What happens to the articles themselves is no shift.
    majr("ingest", write_xml(tmp_path / "update.xml", record(7, "Metformin today."), deletion(5)))
    (tmp_path / "terms.csv").write_text("term,kind\nzorbex,compound\n")
    majr("vocab", "add", tmp_path / "terms.csv")
    assert majr("reindex").exit_code == 0
    majr("ingest", write_xml(tmp_path / "later.xml", record(8, "Zorbex today.")))
    assert (members(home, "drugs"), members(home, "untouched")) == ([3, 4, 8], [1, 2, 7])
    assert "just what its search finds" in majr("topic", "pool", "untouched").stdout
    change = json.loads(majr("topic", "pool", "drugs", "--json").stdout)
    assert (change["size"], change["size_after"], change["leaving"]["total"]) == (3, 4, 0)
    assert [hit["id"] for hit in change["joining"]["hits"]] == ["6"]
    # A site that is running has the pool in memory, and another process accepts the change.
    site = Screening(home)
    assert size_on_screen(site, home, "drugs") == 3
    assert "1 joined and 0 left" in majr("topic", "pool", "drugs", "--accept").stdout
    assert members(home, "drugs") == [3, 4, 6, 8]
    assert size_on_screen(site, home, "drugs") == 4


def test_a_model_that_is_chosen_during_a_training_is_still_due_to_be_trained(majr, home, monkeypatch):
    score = training.catch_up_topics

    def choose_and_score(job, index):
        change_settings(home, job.state, named(home, "drugs"), "eirn-words", full_text=False)
        score(job, index)

    monkeypatch.setattr(training, "catch_up_topics", choose_and_score)
    train(majr, "drugs")
    topic = named(home, "drugs")
    assert (topic.model.partition("-")[0], topic.learning.model, topic.trained_to) == ("eirn+", "eirn", 0)
