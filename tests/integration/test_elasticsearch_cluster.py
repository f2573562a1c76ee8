"""What majr asks of Elasticsearch. It makes one small index whose name begins with `majr-test-`, and drops it."""

import json
import os

import pytest

from majr_catalog.engine.embedded import connect
from tests.support.engine import own_index
from tests.support.records import deletion, record, write_xml
from tests.support.services import STAND_IN_OR_NAMED, named_address

RECORDS = (
    record(1, "Salbutamol for asthma.", "Wheezing children took salbutamol.", year=2019, headings=["*Asthma"]),
    record(2, "Allopurinol for gout.", "Adults with gout took allopurinol.", year=2020, headings=["*Gout"]),
    record(3, "Asthma and gout.", "Neither made the other worse.", year=2020, headings=["Asthma", "Gout"]),
)
HITS = {
    "asthma[mh] NOT gout[mh]": ["1"],
    "wheez*[tiab] OR allopurinol[ti]": ["1", "2"],
    '"children took salb*"[tiab]': ["1"],
    '"gout allopurinol"[tiab:~1]': ["2"],
    "2020[dp]": ["2", "3"],
}


@pytest.fixture(params=STAND_IN_OR_NAMED)
def cluster(request, settings, monkeypatch, no_model):
    if request.param == "named":
        url = named_address("MAJR_TEST_ELASTICSEARCH_URL")
        for name in ("API_KEY", "USER", "PASSWORD", "CA_FILE", "CA_FINGERPRINT"):
            monkeypatch.setenv(f"MAJR_{name}", os.environ.get(f"MAJR_TEST_ELASTICSEARCH_{name}", ""))
    else:
        url = request.getfixturevalue("elastic_url")
    with own_index(settings.home, url) as own:
        monkeypatch.setenv("MAJR_URL", own.url)
        monkeypatch.setenv("MAJR_INDEX", own.index)
        yield own


def test_articles_are_indexed_searched_exported_reindexed_and_deleted(cluster, majr, tmp_path):
    def run(*arguments):
        result = majr(*arguments)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def found(query):
        return sorted(hit["id"] for hit in json.loads(run("search", query, "--json"))["hits"])

    run("ingest", write_xml(tmp_path / "a.xml", *RECORDS))
    engine = connect(cluster)
    engine.request("GET", f"/{cluster.index}/_count")
    assert engine.server.startswith("Elasticsearch")
    assert {query: found(query) for query in HITS} == HITS
    assert run("export", "gout[mh]", "--format", "ris").count("TY  - ") == 2

    # Whatever the cluster's limit on clauses, such a query is answered or refused as too large.
    large = majr("search", " OR ".join([*(f'"gut w{number}*"[tiab]' for number in range(1100)), "gout[ti]"]), "--json")
    reply = json.loads(large.stdout)
    assert reply.get("total") == 2 or "too large for this engine" in reply["error"]

    run("reindex")
    run("ingest", write_xml(tmp_path / "b.xml", deletion(3)))
    run("reindex", "--rollback")
    assert found("2020[dp]") == ["2"]
