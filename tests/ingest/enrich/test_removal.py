"""`majr enrich --remove`."""

from tests.support.foreign import ASTHMA, BULK, GOUT, NUMBERS, counts, titled
from tests.support.proxy import Proxy

LOOSE = {"dynamic": False, "properties": {"title": {"type": "text"}}}


def test_each_document_is_left_as_it_was_before_it_was_enriched(either_cluster, enrich, majr):
    cluster = either_cluster
    documents = {
        "odd?routing=a": f'{{"title":"Gout.",{NUMBERS}}}',
        "plain?routing=b": '{"z":[1,{"y":null,"b":{}}],"title":"Gout é.","a.b":0.5,"big":12345678901234567890123456}',
        "external?routing=c&version=70&version_type=external": '{"title":"Asthma \\ud800."}',
        "blank?routing=d": '{"n":1}',
    }
    name = cluster.create(documents, LOOSE | {"_routing": {"required": True}}, {"number_of_shards": 2})
    enrich(name)
    enriched = cluster.hits()
    assert counts(enrich(name, "--remove", "--dry-run")) == {"read": 4, "removed": 3, "unchanged": 1}
    assert cluster.hits() == enriched
    assert majr("enrich", name, "--remove").stdout == (
        "Documents read: 4. majr's fields removed from: 3. With none of them: 1. "
        f"The mapping of 'majr' stays in {name}, since an engine cannot drop a field from a mapping.\n"
    )
    for key, text in documents.items():
        assert cluster.raw("GET", f"/{name}/_source/{key.partition('&')[0]}") == text
    assert {hit["_id"]: hit["_version"] for hit in cluster.hits()} == {"odd": 3, "plain": 3, "external": 70, "blank": 1}
    assert counts(enrich(name, "--remove")) == {"read": 4, "unchanged": 4}


def test_only_the_named_key_goes_and_only_where_the_query_matches(cluster, enrich):
    name = cluster.create(titled("Gout.", "Asthma."))
    for key in ("majr", "other"):
        enrich(name, "--key", key)
    versions = {hit["_id"]: hit["_version"] for hit in cluster.hits()}
    report = enrich(name, "--remove", "--key", "other", "--query", f"other.diseases:{GOUT}", "--keep-versions")
    assert report["removed"] == 1
    assert {key: "other" in source for key, source in cluster.sources().items()} == {"1": False, "2": True}
    assert {hit["_id"]: hit["_version"] for hit in cluster.hits()} == versions
    assert cluster.diseases() == {"1": [GOUT], "2": [ASTHMA]}


def test_a_field_that_is_not_majrs_is_never_removed(cluster, enrich):
    stamp = "0123456789abcdef" * 2
    own = {"text": "mine", "lookalike": {"stamp": "2020"}, "mixed": {"stamp": stamp, "note": "mine"}}
    documents = {key: {"majr": value} for key, value in own.items()}
    name = cluster.create(documents | {"piped": {"majr": {"genes": [], "stamp": stamp}}}, LOOSE)
    report = enrich(name, "--remove", exit_code=1)
    assert (counts(report), report["mapping_stays_in"]) == ({"read": 4, "removed": 1, "failed": 3}, [])
    assert cluster.sources() == documents | {"piped": {}}
    assert "'title' of its own, which majr does not remove" in enrich(name, "--remove", "--key", "title", exit_code=1)


def test_a_concurrent_edit_is_kept_and_a_blocked_index_stops_the_removal_before_it_starts(cluster, enrich):
    name = cluster.create(titled("Gout.", "Gout."), short="a")
    blocked = cluster.create(titled("Gout."), short="b")
    enrich(cluster.name("*"))
    cluster.send("PUT", f"/{blocked}/_settings", {"index.blocks.write": True})
    assert "Nothing was written to any index" in enrich(cluster.name("*"), "--remove", exit_code=1)
    edits = [("POST", f"/{name}/_update/1", {"doc": {"n": 9}}), ("DELETE", f"/{name}/_doc/2")]

    def edit_first(method, path, body):
        while path == BULK and edits:
            cluster.send(*edits.pop())

    with Proxy(cluster.url, interfere=edit_first) as proxy:
        assert counts(enrich(name, "--remove", "--url", proxy.url)) == {"read": 2, "removed": 1, "gone": 1}
    assert cluster.sources("a") == {"1": {"title": "Gout.", "n": 9}}
