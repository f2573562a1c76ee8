"""A stand-in on loopback for NCBI's E-utilities and for NLM's folders of PubMed files.

It follows NCBI's documentation, and the form of saved replies. It shares no code with majr's query language.
"""

import gzip
import hashlib
import json
import re
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest

from tests.support.records import pubmed_xml, record

KEY = "0123456789abcdef0123456789abcdef0123"
CAP = 9999
# Faults that take a reply's place, as a status, a body and headers.
THROTTLED = (429, '{"error":"API rate limit exceeded","api-key":"127.0.0.1","count":"4","limit":"3"}', {})
BACKEND_FAILED = (200, "<eSearchResult><ERROR>Search Backend failed: Exception</ERROR></eSearchResult>", {})
FETCH_FAILED = (200, "<eFetchResult>\n\t<ERROR>Error occurred: cannot get records</ERROR>\n</eFetchResult>", {})
WEB_PAGE = (200, "<!DOCTYPE html><html><body>Maintenance</body></html>", {})
NO_BODY = (200, "", {})
BAD_GATEWAY = (502, "Bad Gateway", {})
# Faults that spoil the right reply: no records, half of them, no reply, and half of the bytes with or without a length.
EMPTY, SHORT, DROPPED, CUT, CUT_UNSEEN = "empty", "short", "dropped", "cut", "cut unseen"
# Faults that keep the connection open until the stand-in stops: before the reply, and after half of it.
HANGS, STALLS = "hangs", "stalls"


@dataclass
class Entry:
    """Dates are written as NCBI takes them. `body` is in PMC; with a `pmcid` and no body, it is withheld."""

    title: str
    entered: str | None = "2020/01/01"
    revised: str = "2020/01/01"
    pmcid: int | None = None
    body: str = ""


class Clock:
    """Stands in for the module `time`, so that waiting takes none."""

    def __init__(self):
        self.now = 1e9
        self.waits = []

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.waits.append(seconds)


class Ncbi:
    """`faults[name]` has what happens to the next requests for that utility or file, with None for nothing.

    `lost` are PMIDs that searches find and EFetch lacks. `requests` has each request's name and parameters.
    `hanging` is set once a request hangs. `listed` has the time and size that a folder shows beside a path, if any.
    """

    def __init__(self, clock=time):
        self.entries = {}
        self.lost = set()
        self.files = {}
        self.listed = {}
        self.faults = defaultdict(list)
        self.requests = []
        self.throttled = 0
        self.clock = clock
        self.hanging = threading.Event()
        self.stopping = threading.Event()
        self._arrivals = deque(maxlen=10)

    def publish(self, folder, name, *records):
        packed = gzip.compress(pubmed_xml(*records).encode(), mtime=0)
        self.files[f"/{folder}/{name}"] = packed
        self.files[f"/{folder}/{name}.md5"] = f"MD5({name})= {hashlib.md5(packed).hexdigest()}\n".encode()

    def asked(self, name):
        return [parameters for asked, parameters in self.requests if asked == name]

    def answer(self, path, parameters):
        """The fault, if any, and the reply."""
        name = path.rpartition("/")[2].removesuffix(".fcgi")
        self.requests.append((name, parameters))
        if path.endswith(".fcgi") and (refusal := self._refusal(parameters.get("api_key"))):
            return None, refusal
        fault = self.faults[name].pop(0) if self.faults[name] else None
        if isinstance(fault, tuple):
            return None, fault
        if name in ("esearch", "efetch"):
            share = {EMPTY: 0, SHORT: 0.5}.get(fault, 1)
            return fault, (200, getattr(self, f"_{name}")(parameters, share), {})
        if path in ("/baseline/", "/updatefiles/"):
            names = (one.removeprefix(path) for one in self.files if one.startswith(path))
            rows = "".join(f"<a href={one!r}>{one}</a> {self.listed.get(path + one, '')}\n" for one in names)
            return fault, (200, f"<html><pre>{rows}</pre></html>", {})
        return fault, (200, self.files[path], {}) if path in self.files else (404, "Not Found", {})

    def _refusal(self, key):
        if key not in (None, KEY):
            return 400, json.dumps({"error": "API key invalid", "api-key": key, "type": "invalid"}), {}
        now = self.clock.time()
        is_over = sum(now - at < 1 for at in self._arrivals) >= (10 if key else 3)
        self._arrivals.append(now)
        self.throttled += is_over
        return THROTTLED if is_over else None

    def _esearch(self, parameters, share):
        start, most = int(parameters.get("retstart", 0)), int(parameters.get("retmax", 20))
        if start >= CAP:
            return "<eSearchResult><ERROR>Search Backend failed: 'retstart' is over 9998</ERROR></eSearchResult>"
        absent = []
        hits = self._chain(iter(re.findall(r'[()]|"[^"]*"[^\s()]*|[^\s()]+', parameters["term"])), absent)
        if "mindate" in parameters:
            first, last = parameters["mindate"], parameters["maxdate"]
            field = {"edat": "entered", "mdat": "revised"}[parameters["datetype"]]
            hits = {pmid for pmid in hits if first <= (getattr(self.entries[pmid], field) or "") <= last}
        page = sorted(hits, reverse=True)[start : min(start + most, CAP)]
        page = page[: int(len(page) * share)]
        errors = "".join(f"<PhraseNotFound>{escape(word)}</PhraseNotFound>" for word in absent)
        return (
            f'<?xml version="1.0" encoding="UTF-8" ?>\n<eSearchResult><Count>{len(hits)}</Count>'
            f"<RetMax>{len(page)}</RetMax><RetStart>{start}</RetStart>"
            f"<IdList>{''.join(f'<Id>{pmid}</Id>' for pmid in page)}</IdList><TranslationSet/>"
            f"<QueryTranslation>{escape(parameters['term'].upper())}</QueryTranslation>"
            f"<ErrorList>{errors}</ErrorList><WarningList>"
            f"{'' if hits else '<OutputMessage>No items found.</OutputMessage>'}</WarningList></eSearchResult>\n"
        )

    def _chain(self, tokens, absent):
        """Left to right. A word is looked for in titles, whatever its tag."""
        hits, operator = None, "AND"
        for token in tokens:
            if token == ")":
                break
            if token in ("AND", "OR", "NOT"):
                operator = token
                continue
            if token == "(":
                found = self._chain(tokens, absent)
            elif span := re.fullmatch(r"(\d+):(\d+)\[uid\]", token):
                low, high = map(int, span.groups())
                found = {pmid for pmid in self.entries if low <= pmid <= high}
            else:
                word = token.partition("[")[0].strip('"').lower()
                found = {pmid for pmid, entry in self.entries.items() if word in entry.title.lower()}
                absent += [] if found else [word]
            combine = {"AND": set.intersection, "OR": set.union, "NOT": set.difference}[operator]
            hits, operator = found if hits is None else combine(hits, found), "AND"
        return hits or set()

    def _efetch(self, parameters, share):
        ids = [int(one) for one in parameters["id"].split(",")]
        ids = ids[: int(len(ids) * share)]
        if parameters["db"] == "pmc":
            return f'<?xml version="1.0"  ?><pmc-articleset>{"".join(map(self._jats, ids))}</pmc-articleset>'
        return pubmed_xml(*(self._record(pmid) for pmid in ids if pmid in self.entries and pmid not in self.lost))

    def _record(self, pmid):
        entry = self.entries[pmid]
        xml = record(pmid, entry.title, "An abstract.", revised=entry.revised.replace("/", "-"))
        pmcid = f'<ArticleId IdType="pmc">PMC{entry.pmcid}</ArticleId>' if entry.pmcid else ""
        return xml.replace("</ArticleIdList>", f"{pmcid}</ArticleIdList>")

    def _jats(self, pmcid):
        entry = next((entry for entry in self.entries.values() if entry.pmcid == pmcid), None)
        if entry is None or entry.body is None:
            return f'<error id="{pmcid}">The following PMCID is not available: {pmcid}</error>'
        withheld = "<!--The publisher of this article does not allow downloading of the full text in XML form.-->"
        body = f"<body><sec><title>Methods</title><p>{escape(entry.body)}</p></sec></body>" if entry.body else withheld
        return (
            f'<article><front><article-meta><article-id pub-id-type="pmcid">PMC{pmcid}</article-id><title-group>'
            f"<article-title>{escape(entry.title)}</article-title></title-group></article-meta></front>{body}</article>"
        )


class _Handler(BaseHTTPRequestHandler):
    def reply(self):
        address = urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fault, (status, body, headers) = self.server.ncbi.answer(address.path, dict(parse_qsl(form or address.query)))
        if fault == HANGS:
            self._hang()
        if fault in (DROPPED, HANGS):
            return
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (headers if fault == CUT_UNSEEN else {"Content-Length": len(body), **headers}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault in (CUT, CUT_UNSEEN, STALLS) else body)
        if fault == STALLS:
            self._hang()

    def _hang(self):
        self.server.ncbi.hanging.set()
        self.server.ncbi.stopping.wait()

    do_GET = do_POST = reply

    def log_message(self, *arguments):
        pass


@contextmanager
def standing_in(ncbi):
    """Its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.ncbi = ncbi
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            ncbi.stopping.set()
            server.shutdown()


@pytest.fixture
def ncbi(monkeypatch):
    """Settings that are loaded after this lead to it. It shares a clock with this process, on which no wait is real."""
    stand_in = Ncbi(Clock())
    monkeypatch.setattr("majr_ingest.transfer.time", stand_in.clock)
    with standing_in(stand_in) as address:
        monkeypatch.setenv("MAJR_EUTILS_URL", address)
        monkeypatch.setenv("MAJR_PUBMED_FILES_URL", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield stand_in
