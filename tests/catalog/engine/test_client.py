import json
import socket
from dataclasses import replace

import pytest

from majr_catalog.engine.client import Engine, RefusedError
from majr_catalog.engine.embedded import connect
from majr_catalog.errors import EngineError
from majr_catalog.index.clause_limit import TooManyClausesError
from majr_catalog.index.store import Index, Recipe, Stamp, create_index, find_index, put
from tests.support.proxy import Proxy, error_body

RECIPE = Recipe("starter", "window")


@pytest.mark.parametrize(("as_elastic", "client"), [(True, "elasticsearch-py"), (False, "opensearch-py")])
def test_each_server_gets_its_own_client_with_the_api_key(settings, cluster_url, as_elastic, client):
    with Proxy(cluster_url, as_elastic) as proxy:
        Engine(proxy.url, replace(settings, api_key="abc")).request("GET", "/_cluster/health")
    _, path, headers = proxy.seen[-1]
    assert (path, headers["authorization"]) == ("/_cluster/health", "ApiKey abc")
    assert headers["user-agent"].startswith(client)


@pytest.mark.parametrize("as_elastic", [True, False])
def test_a_password_in_the_address_is_sent_and_never_shown(settings, cluster_url, as_elastic):
    with Proxy(cluster_url, as_elastic) as proxy:
        engine = Engine(proxy.url.replace("//", "//user:p%40ss@"), settings)
        engine.request("GET", "/_cluster/health")
    assert proxy.seen[-1][2]["authorization"] == "Basic dXNlcjpwQHNz"
    assert engine.url == proxy.url


def test_an_unreachable_engine_is_a_message(majr):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        result = majr("search", "asthma", "--url", f"http://user:secret@{address}")
    assert result.exit_code == 1
    assert f"http://{address} cannot be reached: Connection refused" in result.stderr
    assert "secret" not in result.output


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((401, b"Unauthorized"), "MAJR_API_KEY"),
        ((200, b"<html>"), "neither Elasticsearch nor OpenSearch"),
        ((503, error_body("no_shard_available_action_exception", "")), "cannot read part of the index.*majr reindex"),
    ],
)
def test_a_server_that_is_no_help_is_explained(settings, cluster_url, answer, message):
    with Proxy(cluster_url, interfere=lambda *request: answer) as proxy, pytest.raises(EngineError, match=message):
        Engine(proxy.url, settings).request("GET", "/_cluster/health")


def test_mappings_are_strict_and_a_refused_document_costs_no_other(either_engine):
    index = create_index(connect(either_engine), either_engine.index, "library", RECIPE)
    failures = index.write([put({"id": "1", "unheard_of": 1}), put({"id": "2", "title": "Kept"})])
    assert [failure.id for failure in failures] == ["1"]
    assert index.get(["1", "2"]) == [{"id": "2", "title": "Kept"}]


def test_the_alias_finds_the_index_with_what_it_recorded(either_engine):
    engine = connect(either_engine)
    assert find_index(engine, either_engine.index) is None
    index = create_index(engine, either_engine.index, "library", RECIPE, known_as=either_engine.index)
    index.mark_applied(7)
    found = find_index(engine, either_engine.index)
    assert (found.name, found.stamp.applied, found.stamp.recipe) == (index.name, 7, RECIPE)
    assert found.name != either_engine.index


def test_an_index_of_the_users_own_is_left_alone(engine):
    connect(engine).request("PUT", f"/{engine.index}")
    with pytest.raises(EngineError, match="not an index of majr's"):
        find_index(connect(engine), engine.index)


def test_a_busy_engine_is_asked_again(engine):
    refusals = [(429, error_body("rejected_execution_exception", "busy"))]

    def refuse_once(method, path, body):
        return refusals.pop() if "_bulk" in path and refusals else None

    with Proxy(engine.url, interfere=refuse_once) as proxy:
        index = create_index(Engine(proxy.url, engine), engine.index, "library", RECIPE)
        assert index.write([put({"id": "1"})]) == []
        assert index.get(["1"]) == [{"id": "1"}]
    assert refusals == []


def test_only_the_items_that_were_turned_away_are_sent_again_after_longer_and_longer_waits(engine, monkeypatch):
    busy = {"status": 429, "error": {"type": "rejected_execution_exception", "reason": "busy"}}
    replies = [[{"_id": "1", "status": 201}, busy], *[[busy]] * 4]
    sent, waits = [], []

    def answer(method, path, body):
        if "_bulk" in path:
            sent.append(body)
            return (
                (200, json.dumps({"items": [{"index": one} for one in replies.pop(0)]}).encode()) if replies else None
            )
        return None

    monkeypatch.setattr(Engine, "pause", lambda self, seconds: waits.append(seconds))
    first, second = put({"id": "1"}), put({"id": "2"})
    with Proxy(engine.url, interfere=answer) as proxy:
        index = create_index(Engine(proxy.url, engine), engine.index, "library", RECIPE)
        assert index.write([first, second]) == []
        assert (sent, waits) == ([first + second, *[second] * 5], [0.5, 0.5, 1, 2, 4])
        assert index.get(["2"]) == [{"id": "2"}]
        replies += [[busy]] * 100
        with pytest.raises(EngineError, match="stayed too busy"):
            index.write([first])


def test_a_request_that_is_too_large_is_split_down_to_the_document_that_is(engine):
    with Proxy(engine.url, interfere=lambda method, path, body: (413, b"") if b"Long" in body else None) as proxy:
        index = create_index(Engine(proxy.url, engine), engine.index, "library", RECIPE)
        (failure,) = index.write([put({"id": "1"}), put({"id": "2", "title": "Long"}), put({"id": "3"})])
        assert (failure.id, index.get(["1", "2", "3"])) == ("2", [{"id": "1"}, {"id": "3"}])


def test_a_bulk_is_cut_into_requests_of_a_bounded_size(engine, monkeypatch):
    actions, sent = [put({"id": str(number)}) for number in range(5)], []
    monkeypatch.setattr("majr_catalog.engine.bulk._REQUEST_BYTES", 2 * len(actions[0]))
    with Proxy(engine.url, interfere=lambda method, path, body: sent.append(body)) as proxy:
        assert create_index(Engine(proxy.url, engine), engine.index, "library", RECIPE).write(actions) == []
    assert sent[-3:] == [b"".join(actions[start : start + 2]) for start in (0, 2, 4)]


def test_an_engine_whose_disk_is_full_says_so(either_engine):
    index = create_index(connect(either_engine), either_engine.index, "library", RECIPE)
    index.engine.request("PUT", f"/{index.name}/_settings", {"index.blocks.read_only_allow_delete": True})
    with pytest.raises(RefusedError, match="disk is full"):
        index.write([put({"id": "1"})])


@pytest.mark.parametrize(("as_elastic", "remedy"), [(True, "more heap"), (False, "max_clause_count")])
@pytest.mark.parametrize(
    "error",
    [
        {"root_cause": [{"type": "illegal_argument_exception", "reason": "Query rewrite failed: too many clauses"}]},
        {"type": "a", "reason": "b", "failed_shards": [{"reason": {"caused_by": {"type": "too_many_nested_clauses"}}}]},
    ],
)
def test_too_many_clauses_is_the_querys_fault_however_it_is_worded(settings, cluster_url, as_elastic, remedy, error):
    refusal = (400, json.dumps({"error": error}).encode())
    with Proxy(cluster_url, as_elastic, lambda method, path, body: refusal if body else None) as proxy:
        index = Index(Engine(proxy.url, settings), "any", Stamp(1, "library", RECIPE))
        for ask in (index.search, index.count):
            with pytest.raises(TooManyClausesError, match=remedy):
                ask({"size": 0})
