import pytest

from majr_catalog.library.store import Library


@pytest.fixture
def library(tmp_path):
    with Library(tmp_path) as library:
        library.sql.execute("PRAGMA synchronous = OFF")
        yield library
