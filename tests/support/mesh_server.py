"""A stand-in on loopback for the folders that `vocab update` downloads from."""

import gzip
import threading
from contextlib import contextmanager
from datetime import date
from http.server import BaseHTTPRequestHandler, HTTPServer

from majr_ingest.vocabularies.downloads import ADDRESSES
from tests.support import lexicons as make

YEAR = date.today().year
PAGE = b"<!DOCTYPE html><html>We are sorry</html>"
SUPP = make.mesh(make.supplement("C000002", "tin salt", ["D000005"]))

_DESCRIPTORS = (
    make.descriptor("D000009", "Tin", ["D01.300"]),
    make.descriptor("D000098342", "Large Language Models", ["L01.224.050.375.990"]),
    make.descriptor("D000098765", "Scoping Review", ["V02.600.500.990"]),
)


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


class _StandIn(BaseHTTPRequestHandler):
    """A reply is a body, or a status with a body and the length that is claimed for it. A list has one for each try."""

    def do_GET(self):
        absent = PAGE if str(YEAR + 1) in self.path else (404, b"", 0)
        reply = self.server.replies.get(self.path, absent)
        reply = reply.pop(0) if isinstance(reply, list) else reply
        status, body, length = (200, reply, len(reply)) if isinstance(reply, bytes) else reply
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def mesh_server(monkeypatch):
    """The replies by path, which begin with this year's MeSH."""
    with HTTPServer(("127.0.0.1", 0), _StandIn) as server:
        server.replies = {
            f"/desc{YEAR}.gz": packed(make.mesh(*_DESCRIPTORS)),
            f"/supp{YEAR}.gz": packed(SUPP),
            f"/qual{YEAR}.xml": make.mesh(make.qualifier("Q000628", "therapy", "TH", ["Y11"])).encode(),
        }
        for variable in ADDRESSES:
            monkeypatch.setenv(variable, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.replies
        finally:
            server.shutdown()
