"""What `majr enrich` finds out before it writes: obstacles, and changes to the owner's searches."""

import json

import pytest

from majr_ingest.enrich.fields import mapping
from tests.support.proxy import Proxy, error_body

GOUT = {"1": {"title": "Podagra."}}
TITLE = {"title": {"type": "text", "fields": {"exact": {"type": "keyword"}}}}
# `title`, `title.exact`, and the 31 fields and objects in the manual's table.
FIELDS_NEEDED = 33


@pytest.fixture
def pair(cluster):
    """Makes an alias over a plain index and one with the given settings and mapping."""

    def make(settings=None, mappings=None):
        alias = {cluster.name("both"): {}}
        cluster.create(GOUT, {"properties": TITLE}, short="a", aliases=alias)
        cluster.create(GOUT, {"properties": TITLE, **(mappings or {})}, short="b", aliases=alias)
        if settings:
            cluster.send("PUT", f"/{cluster.name('b')}/_settings", settings)
        return cluster.name("both")

    return make


@pytest.fixture
def refused(cluster, majr):
    """Gives the error, which a dry run and a run must share, with the first index left as it was."""

    def run(name, *options):
        before = cluster.mapping("a"), cluster.hits("a")
        command = ("enrich", name, "--title", "title", "--method", "frequency", *options)
        dry, real = majr(*command, "--dry-run"), majr(*command)
        assert (dry.exit_code, real.exit_code, dry.stderr.splitlines()[-1]) == (1, 1, real.stderr.splitlines()[-1])
        assert (cluster.mapping("a"), cluster.hits("a")) == before
        return real.stderr

    return run


def test_a_block_or_a_limit_on_one_index_keeps_all_from_being_changed(cluster, pair, refused, enrich):
    name, settings = pair(), f"/{cluster.name('b')}/_settings"
    for setting, value in {
        **{f"blocks.{kind}": True for kind in ("write", "read_only", "read_only_allow_delete", "read", "metadata")},
        "mapping.total_fields.limit": FIELDS_NEEDED - 1,
        "mapping.depth.limit": 2,
        "mapping.nested_fields.limit": 0,
    }.items():
        cluster.send("PUT", settings, {f"index.{setting}": value})
        try:
            message = refused(name)
        finally:
            cluster.send("PUT", settings, {f"index.{setting}": None if value is not True else False})
        assert cluster.name("b") in message
        assert setting in message or "cluster_block" in message
    cluster.send("PUT", settings, {"index.mapping.total_fields.limit": FIELDS_NEEDED, "index.max_result_window": 1})
    assert enrich(name)["enriched"] == 2


def test_a_write_that_would_wait_for_an_absent_replica_is_refused(pair, refused):
    name = pair({"index.number_of_replicas": 40, "index.write.wait_for_active_shards": "all"})
    assert "fewer copies" in refused(name)


def test_a_closed_index_is_refused_behind_an_alias_and_named_under_a_pattern(cluster, pair, refused, enrich):
    name = pair()
    cluster.send("POST", f"/{cluster.name('b')}/_close")
    try:
        assert f"{cluster.name('b')!r} is closed" in refused(name)
        assert (
            f"left out: {cluster.name('b')}."
            in enrich(cluster.name("a") + "," + cluster.name("b")[:-1] + "*")["warnings"][0]
        )
    finally:
        cluster.send("DELETE", f"/{cluster.name('b')}")


def test_a_blocked_index_with_nothing_to_write_stops_nothing(cluster, pair, enrich):
    name = pair()
    enrich(name)
    cluster.create({"1": {"title": " "}}, short="c", aliases={name: {}})
    cluster.send("PUT", f"/{cluster.name('b')},{cluster.name('c')}/_settings", {"index.blocks.write": True})
    cluster.put("2", {"title": "Asthma."}, "a")
    report = enrich(name)
    assert (report["enriched"], report["unchanged"], "left as it is" in report["warnings"][0]) == (1, 2, True)
    assert "majr" not in cluster.mapping("c")[cluster.name("c")]["mappings"]["properties"]


def test_a_sorted_index_is_enriched_or_refused_whole(cluster, majr):
    cluster.create(GOUT, short="a")
    cluster.create(GOUT, settings={"index.sort.field": "n"}, short="b")
    result = majr("enrich", cluster.name("*"), "--title", "title", "--method", "frequency")
    mapped = ["majr" in index["mappings"]["properties"] for index in cluster.mapping("*").values()]
    assert (mapped, "is sorted" in result.stderr) == ([result.exit_code == 0] * 2, result.exit_code == 1)


ALTERED = mapping("majr")["properties"]
ALTERED["majr"]["properties"]["genes"] = {"type": "long"}
COPYING = {"match": "note*", "mapping": {"type": "text", "copy_to": "majr.all"}}


@pytest.mark.parametrize(
    ("mappings", "message"),
    [
        ({"properties": TITLE | ALTERED}, "does not map 'majr.genes' as majr does"),
        ({"dynamic_templates": [{"notes": COPYING}]}, "by `copy_to`"),
    ],
)
def test_a_mapping_that_conflicts_is_refused(pair, refused, mappings, message):
    assert message in refused(pair(mappings=mappings))


def test_rights_scripts_and_the_clusters_own_blocks_are_asked_about(cluster, pair, refused, enrich):
    name, answers = pair(), {}
    denied = (403, error_body("security_exception", "no permissions"))
    account = {("GET", "/_plugins/_security/authinfo"): (200, b'{"user_name": "ann"}')}
    block = {"blocks": {"global": {"6": {"description": "cluster read-only (api)", "levels": ["write"]}}}}

    def answer(method, path, body):
        return answers.get("script" if b"script_fields" in body else (method, path))

    with Proxy(cluster.url, interfere=answer) as proxy:
        for answers, message in [
            (account | {("POST", "/_bulk"): (200, b'{"items": [{"update": {"status": 403}}]}')}, "may not update"),
            (account | {("PUT", f"/{cluster.name('b')}/_mapping"): denied}, "may not add to"),
            ({("GET", "/_cluster/state/blocks"): (200, json.dumps(block).encode())}, "cluster read-only"),
        ]:
            assert message in refused(name, "--url", proxy.url), answers
        answers = account | {("GET", "/_cluster/state/blocks"): denied}
        before = cluster.mapping("both"), cluster.hits("both")
        assert enrich(name, "--url", proxy.url, "--dry-run")["enriched"] == 2
        assert (cluster.mapping("both"), cluster.hits("both")) == before
        enrich(name)
        answers = {"script": (400, error_body("illegal_argument_exception", "cannot execute [inline] scripts"))}
        assert enrich(name, "--url", proxy.url)["unchanged"] == 2
        assert "no inline script" in refused(name, "--url", proxy.url, "--method", "window")


@pytest.mark.parametrize(
    ("default_field", "changes"), [(None, True), (["title^2", "*.diseases"], True), (["title", "all"], False)]
)
def test_there_is_a_warning_just_where_a_query_with_no_fields_finds_more(cluster, enrich, default_field, changes):
    everything = {"match_mapping_type": "string", "mapping": {"type": "text", "copy_to": "all"}}
    settings = {"index.query.default_field": default_field} if default_field else {}
    name = cluster.create({"1": {"title": "Gouts."}}, {"dynamic_templates": [{"everything": everything}]}, settings)

    def counts():
        queries = ({kind: {"query": "Gout"}} for kind in ("simple_query_string", "query_string", "multi_match"))
        return [cluster.send("POST", f"/{name}/_count", {"query": query})["count"] for query in queries]

    assert counts() == [0] * 3
    warnings = enrich(name, "--dry-run")["warnings"]
    assert enrich(name)["warnings"] == warnings
    assert (counts(), ["default_field" in one for one in warnings]) == ([int(changes)] * 3, [True] * changes)


def test_pipelines_that_are_missing_or_would_fail_stop_nothing(cluster, pair, enrich, request):
    pipeline = cluster.name("failing")
    cluster.send("PUT", f"/_ingest/pipeline/{pipeline}", {"processors": [{"fail": {"message": "It ran."}}]})
    request.addfinalizer(lambda: cluster.send("DELETE", f"/_ingest/pipeline/{pipeline}"))
    name = pair({"index.default_pipeline": cluster.name("absent"), "index.final_pipeline": pipeline})
    assert [enrich(name, "--method", method)["enriched"] for method in ("frequency", "window")] == [2, 2]
