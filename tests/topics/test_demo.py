import pytest

from majr_catalog.state.store import State
from majr_catalog.state.topics import list_topics
from majr_ingest.jobs.runner import run_job
from majr_topics import demo as sample
from majr_topics.labels.snapshots import read_decisions
from tests.support.engine import documents
from tests.support.records import record, write_xml


@pytest.fixture
def demo(engine, tmp_path, monkeypatch):
    """Runs the demo's job on three records in place of the downloaded sample."""
    file = write_xml(
        tmp_path / "sample.xml",
        record(1, "Malaria in travellers.", headings=["*Malaria"]),
        record(2, "Stroke and aspirin.", headings=["*Stroke"]),
        record(3, "Malaria again."),
    )
    monkeypatch.setattr(sample, "fetch_sample", lambda name, cache: file)

    def run():
        with run_job(engine, "demo", {}) as job:
            return sample.index_sample(job)

    return run


def test_the_sample_topic_learns_from_nlms_headings_and_says_so(demo, engine):
    assert demo() == 3
    with State(engine.home) as state:
        (topic,) = list_topics(state)
        labels = read_decisions(state, topic)
    assert {article: label.is_included for article, label in labels.items()} == {"1": True, "2": False}
    assert all("derived from NLM's headings" in text for text in (topic.criteria, labels["1"].first.reviewer))
    assert documents(engine)["3"]["topics"][0]["score"] > 0.5


def test_a_second_start_does_not_read_the_sample_again(demo, tmp_path):
    demo()
    (tmp_path / "sample.xml").unlink()
    assert demo() == 3
