"""Runs `majr sync` against the stand-in for NLM's folders."""

import json

import pytest


@pytest.fixture
def sync(ncbi, engine, majr):
    """Gives the command's JSON, with what it said and the files that it downloaded."""

    def run(*arguments, exit_code=0):
        ncbi.requests.clear()
        result = majr("sync", *arguments, "--json", "--method", "frequency")
        assert result.exit_code == exit_code, result.stderr
        assert list(engine.home.rglob("*.xml.gz")) == []
        downloads = [name[6:13] for name, parameters in ncbi.requests if name.endswith(".gz")]
        return json.loads(result.stdout or "{}") | {"stderr": result.stderr, "downloads": downloads}

    return run
