import pytest

from tests.support.indexed import tiny_vocabulary


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return tiny_vocabulary(tmp_path_factory.mktemp("tiny"))
