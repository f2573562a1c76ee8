import pytest

from majr_catalog.home.settings import load_settings
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label


@pytest.fixture
def original(tmp_path):
    """The settings of a home with two articles and a label. It is not the home that commands use."""
    settings = load_settings(home=tmp_path / "original")
    with Library(settings.home) as library, State(settings.home) as state:
        library.store([Article(pmid="1", title="Asthma."), Article(pmid="2", title="Gout.")], "first", "")
        give_labels(state, create_topic(state, "lungs"), [Label("1", "relevant", "one")])
    return settings
