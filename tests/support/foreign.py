"""An index of the user's own, made and read with no code of majr's."""

import json
import re
from pathlib import Path

import urllib3

STRICT = {"dynamic": "strict", "properties": {"title": {"type": "text"}, "n": {"type": "integer"}}}
ASTHMA, GOUT = "D001249", "D006073"
BULK = "/_bulk?pipeline=_none"
NUMBERS = '"big":123456789012345678901234567890,"pi":3.14159265358979323846264,"code":1.10,"tiny":1e-7,"nil":-0,"é":"é"'


def counts(report):
    return {name: count for name, count in report.items() if count and isinstance(count, int)}


def titled(*titles):
    return {str(number): {"title": title, "n": number} for number, title in enumerate(titles, 1)}


class Cluster:
    """Names are short for ones that start with `prefix`, which the `engine` fixture drops."""

    def __init__(self, url, prefix):
        self.url, self.prefix = url, prefix
        auth = urllib3.util.parse_url(url).auth
        self._headers = {"content-type": "application/json", **(urllib3.make_headers(basic_auth=auth) if auth else {})}

    def name(self, short="own"):
        return f"{self.prefix}-{short}"

    def raw(self, method, path, body=None):
        content = body if body is None or isinstance(body, str) else json.dumps(body)
        reply = urllib3.request(
            method, self.url + path, body=content and content.encode(), headers=self._headers, timeout=120
        )
        assert reply.status < 300, reply.data
        return reply.data.decode()

    def send(self, method, path, body=None):
        return json.loads(self.raw(method, path, body))

    def create(self, documents, mappings=STRICT, settings=None, short="own", **more):
        """`documents` are by id, which may have parameters after it. A string is sent as it is."""
        name = self.name(short)
        settings = {"number_of_replicas": 0, **(settings or {})}
        self.send("PUT", f"/{name}", {"settings": settings, "mappings": mappings, **more})
        for key, document in documents.items():
            self.put(key, document, short)
        self.send("POST", f"/{name}/_refresh")
        return name

    def put(self, key, document, short="own"):
        return self.send("PUT", f"/{self.name(short)}/_doc/{key}", document)

    def hits(self, short="own"):
        request = {"size": 1000, "version": True, "seq_no_primary_term": True}
        return self.send("POST", f"/{self.name(short)}/_search", request)["hits"]["hits"]

    def sources(self, short="own"):
        return {hit["_id"]: hit["_source"] for hit in self.hits(short)}

    def diseases(self, short="own"):
        return {key: source.get("majr", {}).get("diseases") for key, source in self.sources(short).items()}

    def mapping(self, short="own"):
        return self.send("GET", f"/{self.name(short)}/_mapping")


def queries_in(page):
    """The JSON examples of a page of the manual, by the heading above each."""
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(r"^### ([^\n]+)\n(?:(?!^#).)*?```json\n(.*?)```", text, re.MULTILINE | re.DOTALL)
    assert len(found) == text.count("```json")
    return {heading: json.loads(query) for heading, query in found}
