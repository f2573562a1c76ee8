import pytest

from majr_annotate.text.passage import read_passages
from majr_catalog.record.article import Article, Section


@pytest.fixture
def passage_of(vocabulary):
    def read(title, abstract=""):
        return read_passages([Article(title=title, abstract=(Section(abstract),) if abstract else ())], vocabulary)[0]

    return read
