"""`majr enrich --follow`. Its restart of a real engine is in `tests/catalog/engine/test_embedded.py`."""

import signal
import subprocess
import sys
from dataclasses import asdict, replace

import pytest

from majr_catalog.errors import CancelledError, InputError
from majr_catalog.state.job_outcomes import failed_jobs
from majr_catalog.state.jobs import cancel_job, find_job, latest_job
from majr_catalog.state.store import State
from tests.support.following import follow
from tests.support.foreign import ASTHMA, BULK, GOUT, STRICT, counts, titled
from tests.support.proxy import Proxy, error_body

NEVER_REFRESHED = {"number_of_shards": 3, "refresh_interval": -1}


def test_each_write_is_read_once_on_any_shard_and_a_quiet_round_is_one_request(cluster, engine, monkeypatch):
    monkeypatch.setattr("majr_ingest.enrich.fields.MAX_CHARACTERS", 20)
    name = cluster.create(titled(*["Gout."] * 6, None, "Gout. " * 4), settings=NEVER_REFRESHED)

    def script():
        yield
        assert cluster.diseases() == {key: [GOUT] for key in "123456"} | {"7": None, "8": None}
        proxy.seen.clear()
        yield
        assert [path for _, path, _ in proxy.seen] == [f"/{name}/_stats/docs?level=shards"]
        for key in "abcd":
            cluster.put(key, {"title": "Asthma."})
        cluster.send("POST", f"/{name}/_update/1", {"doc": {"title": "Asthma."}})
        cluster.send("POST", f"/{name}/_update/2", {"doc": {"n": 0}})
        cluster.send("DELETE", f"/{name}/_doc/3")
        yield
        assert sorted(key for key, ids in cluster.diseases().items() if ids == [ASTHMA]) == list("1abcd")
        yield

    with Proxy(engine.url) as proxy:
        report = follow(replace(engine, url=proxy.url), script(), name)
    assert counts(asdict(report)) == {"read": 14, "enriched": 11, "unchanged": 1, "no_text": 1, "failed": 1}


@pytest.mark.parametrize("durability", ["request", "async"])
def test_writes_that_come_between_the_followers_own_are_not_missed(cluster, engine, durability):
    name = cluster.create(titled("Gout.", "Gout."), settings={"translog.durability": durability})
    edits = [("1", {"title": "Asthma."}), ("3", {"title": "Asthma."})]

    def edit_first(method, path, body):
        while path == BULK and edits:
            cluster.put(*edits.pop())

    def script():
        for _ in range(3):
            cluster.send("POST", f"/{name}/_flush")
            yield

    with Proxy(engine.url, interfere=edit_first) as proxy:
        report = follow(replace(engine, url=proxy.url), script(), name)
    assert cluster.diseases() == {"1": [ASTHMA], "2": [GOUT], "3": [ASTHMA]}
    assert (report.enriched, report.failed, report.unchanged > 0) == (3, 0, durability == "async")


def test_new_indexes_behind_an_alias_are_taken_up_and_an_unfit_one_stops_no_other(cluster, engine):
    name = cluster.name("alias")
    alias = {name: {"filter": {"range": {"n": {"lte": 1}}}}}
    cluster.create(titled("Gout."), short="a", aliases=alias)

    def script():
        yield
        cluster.create(titled("Gout."), STRICT | {"_source": {"excludes": ["n"]}}, short="pruned", aliases=alias)
        cluster.create(titled("Gout."), short="blocked", aliases=alias)
        cluster.send("PUT", f"/{cluster.name('blocked')}/_settings", {"index.blocks.write": True})
        cluster.create(titled("Asthma.", "Asthma."), short="z", aliases=alias)
        yield
        assert cluster.diseases("z") == {"1": [ASTHMA], "2": None}
        cluster.send("PUT", f"/{cluster.name('blocked')}/_settings", {"index.blocks.write": False})
        cluster.send("DELETE", f"/{cluster.name('a')}")
        cluster.create(titled("Asthma."), short="a", aliases=alias)
        yield
        found = [cluster.diseases(short)["1"] for short in ("a", "blocked", "pruned")]
        assert found == [[ASTHMA], [GOUT], None]

    held = [one for one in follow(engine, script(), name).warnings if "is not being enriched" in one]
    assert ["blocks.write" in held[0], "pruned, so" in held[1], len(held)] == [True, True, 2]


def test_a_data_stream_is_followed_from_empty_and_over_a_rollover(cluster, engine):
    name = cluster.name()
    template = {"index_patterns": [name], "data_stream": {}, "template": {"settings": {"number_of_replicas": 0}}}
    cluster.send("PUT", f"/_index_template/{name}", template)

    def script():
        yield
        cluster.put("1?op_type=create", {"@timestamp": "2020-01-01", "title": "Gout."})
        cluster.send("POST", f"/{name}/_rollover")
        cluster.put("2?op_type=create", {"@timestamp": "2020-01-02", "title": "Asthma."})
        yield

    try:
        cluster.send("PUT", f"/_data_stream/{name}")
        follow(engine, script(), name)
        assert cluster.diseases() == {"1": [GOUT], "2": [ASTHMA]}
    finally:
        cluster.send("DELETE", f"/_data_stream/{name}")
        cluster.send("DELETE", f"/_index_template/{name}")


def test_it_keeps_no_job_waiting_but_bars_a_removal_and_a_second_follower(cluster, engine, enrich, majr):
    name = cluster.create(titled("Gout."))

    def script():
        yield
        assert enrich(name)["unchanged"] == 1
        for option in ("--remove", "--follow"):
            assert "Stop it first: majr jobs cancel 1" in enrich(cluster.name("*"), option, exit_code=1)
        with State(engine.home) as state:
            assert latest_job(state, engine.index).id != 1
            cancel_job(state, 1)
        yield

    with pytest.raises(CancelledError):
        follow(engine, script(), name)
    assert enrich(name, "--remove")["removed"] == 1
    for options in (("--follow", "--remove"), ("--follow", "--dry-run"), ("--interval", 1)):
        assert majr("enrich", name, "--title", "title", *options).exit_code == 2


def test_a_missing_right_is_named_and_the_failure_stands_only_until_the_next_start(cluster, engine):
    name = cluster.create({})

    def script():
        yield
        with State(engine.home) as state:
            assert (find_job(state, 1).status, failed_jobs(state, engine.index)) == ("failed", [])

    def deny(method, path, body):
        return (403, error_body("security_exception", "no permissions")) if "/_stats" in path else None

    with Proxy(engine.url, interfere=deny) as proxy, pytest.raises(InputError, match="`monitor` on the index"):
        follow(replace(engine, url=proxy.url), iter([None]), name)
    follow(engine, script(), name)


def test_sigterm_ends_it_with_its_report_as_a_job_that_is_done(cluster, engine):
    name = cluster.create(titled("Gout."))
    command = [sys.executable, "-m", "majr", "enrich", name, "--title", "title", "--method", "frequency", "--follow"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert any("Enriched 1 document." in line for line in process.stderr)
        process.send_signal(signal.SIGTERM)
        assert (process.stdout.read(), process.wait()) == ("Documents read: 1. Enriched: 1.\n", 0)
    with State(engine.home) as state:
        assert find_job(state, 1).status == "done"
