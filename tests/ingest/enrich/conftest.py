import json

import pytest

from tests.support.foreign import Cluster


@pytest.fixture
def cluster(engine):
    return Cluster(engine.url, engine.index)


@pytest.fixture
def either_cluster(either_engine, cluster_url):
    """Commands go through each client in turn."""
    return Cluster(cluster_url, either_engine.index)


@pytest.fixture
def enrich(majr):
    """Runs the command with the quickest method, and gives its report, or else its error."""

    def run(index, *options, exit_code=0):
        result = majr("enrich", index, "--title", "title", "--method", "frequency", "--json", *options)
        assert result.exit_code == exit_code, result.output
        report = json.loads(result.stdout or "{}")
        return report if "read" in report else result.stderr

    return run
