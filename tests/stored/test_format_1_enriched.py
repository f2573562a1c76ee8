"""An index that the first release enriched. `format-1-enriched.json` has its real mapping and one document."""

import json
from pathlib import Path

import pytest

from majr_webui.app import create_app
from tests.support.following import follow
from tests.support.foreign import Cluster

RELEASED = json.loads(Path(__file__).with_name("format-1-enriched.json").read_text(encoding="utf-8"))
# Breast Neoplasms, with the weight 1000, is a narrower term of Neoplasms.
BY_NEOPLASMS = {"query": {"rank_feature": {"field": "majr.tree_weights.D009369", "linear": {}}}}


@pytest.fixture
def cluster(engine):
    return Cluster(engine.url, engine.index)


@pytest.fixture
def enrich(majr):
    def run(name, *options):
        return json.loads(majr("enrich", name, "--title", "title", "--method", "frequency", "--json", *options).stdout)

    return run


def released(cluster, short="own", **settings):
    return cluster.create({"1": RELEASED["document"]}, RELEASED["mappings"], settings, short)


def ranked(cluster):
    return [hit["_id"] for hit in cluster.send("POST", f"/{cluster.name()}/_search", BY_NEOPLASMS)["hits"]["hits"]]


def test_the_next_run_brings_it_up_with_room_for_seven_more_fields_and_keeps_every_other(cluster, enrich):
    name = released(cluster, **{"mapping.total_fields.limit": 32, "mapping.nested_fields.limit": 1})
    assert enrich(name, "--dry-run")["enriched"] == enrich(name)["enriched"] == enrich(name)["unchanged"] == 1
    assert ranked(cluster) == ["1"]
    earlier, now = RELEASED["document"]["majr"], cluster.sources()["1"]["majr"]
    del now["names"]["relations"]
    assert {name: now[name] for name in earlier} == earlier | {"stamp": now["stamp"]}
    assert now["tree_weights"] == dict.fromkeys(earlier["headings"]["tree"], 1000)


def test_a_read_only_one_keeps_its_fields_and_stops_no_other_unless_it_lacks_some(cluster, enrich, engine):
    released(cluster)
    frozen = released(cluster, "frozen")
    cluster.send("PUT", f"/{frozen}/_settings", {"index.blocks.write": True})
    assert follow(engine, iter([None]), cluster.name("*")).enriched == 1
    report = enrich(cluster.name("*"))
    assert (report["unchanged"], "keeps the fields of an earlier majr" in report["warnings"][0]) == (1, True)
    assert (ranked(cluster), cluster.sources("frozen")) == (["1"], {"1": RELEASED["document"]})
    cluster.send("PUT", f"/{frozen}/_settings", {"index.blocks.write": False})
    cluster.put("2", {"title": "Gout."}, "frozen")
    cluster.send("PUT", f"/{frozen}/_settings", {"index.blocks.write": True})
    assert "Nothing was written" in enrich(cluster.name("*"))["error"]


def test_a_pipeline_that_was_written_for_it_still_indexes_the_apis_reply(cluster, enrich, engine):
    name = released(cluster)
    document = {"title": "Breast cancer."}
    reply = (
        create_app(engine).test_client().post("/api/annotate", json={"documents": [document], "method": "frequency"})
    )
    cluster.put("2", document | {"majr": reply.json["documents"][0]})
    assert enrich(name)["enriched"] == 2
    assert sorted(ranked(cluster)) == ["1", "2"]


def test_its_fields_can_be_removed(cluster, enrich):
    assert enrich(released(cluster), "--remove")["removed"] == 1
    assert cluster.sources() == {"1": {"title": "Tamoxifen in breast cancer."}}
