"""The HTTP client, against servers on loopback. One of them stands in for a proxy."""

import base64
import gzip
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from majr_ingest.transfer import ReplyError, ServiceError, download, read_reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def reply(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers.get("Proxy-Authorization"), self.client_address))
        status, body, headers = self.server.replies.get(self.path, (200, b"content", {}))
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_CONNECT = reply

    def log_message(self, *arguments):
        pass


def _serve():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.seen, server.replies, server.host = [], {}, f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def origin(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    yield from _serve()


@pytest.fixture
def proxy():
    yield from _serve()


def test_requests_share_a_connection_and_a_packed_file_stays_packed(origin, tmp_path):
    origin.replies["/a.gz"] = (200, packed := gzip.compress(b"text"), {"Content-Encoding": "gzip"})
    download(f"http://{origin.host}/a.gz", tmp_path / "a.gz", 1000)
    assert ((tmp_path / "a.gz").read_bytes(), read_reply(f"http://{origin.host}/a.gz", 1000)) == (packed, packed)
    assert len({client for _, _, client in origin.seen}) == 1


def test_a_reply_past_the_limit_is_refused(origin):
    assert read_reply(f"http://{origin.host}/", 7) == b"content"
    with pytest.raises(ServiceError, match="larger than the limit"):
        read_reply(f"http://{origin.host}/", 6)


def test_the_proxy_of_the_environment_is_used_with_its_account(origin, proxy, monkeypatch):
    account = f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    monkeypatch.setenv("http_proxy", f"ann:p%40ss@{proxy.host}")
    monkeypatch.setenv("https_proxy", f"http://ann:p%40ss@{proxy.host}")
    proxy.replies[origin.host] = (403, b"", {})
    assert read_reply(f"http://{origin.host}/a", 100) == b"content"
    with pytest.raises(ReplyError, match=r"^the proxy could not pass it on: .*403"):
        read_reply(f"https://{origin.host}/a", 100)
    assert [one[:2] for one in proxy.seen] == [(f"http://{origin.host}/a", account), (origin.host, account)]
    assert origin.seen == []


def test_a_host_in_no_proxy_is_asked_directly_and_its_redirect_is_not(origin, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{proxy.host}")
    monkeypatch.setenv("no_proxy", origin.host)
    origin.replies["/a"] = (302, b"", {"Location": f"http://{proxy.host}/b"})
    assert read_reply(f"http://{origin.host}/a", 100) == b"content"
    assert (origin.seen[0][0], proxy.seen[0][0]) == ("/a", f"http://{proxy.host}/b")


def test_a_proxy_that_is_no_address_is_named_without_its_password(origin, monkeypatch):
    monkeypatch.setenv("http_proxy", "http://ann:hush@127.0.0.1:port")
    with pytest.raises(ServiceError, match="http_proxy") as raised:
        read_reply(f"http://{origin.host}/", 100)
    assert "hush" not in str(raised.value)


@pytest.mark.parametrize(("form", "requests", "cause"), [(None, 10, "without end"), (b"api_key=1", 1, "answered 307")])
def test_redirects_end_and_a_form_is_not_sent_on(origin, form, requests, cause):
    origin.replies["/a"] = (307, b"", {"Location": "/a"})
    with pytest.raises(ReplyError, match=cause):
        read_reply(f"http://{origin.host}/a", 100, form)
    assert len(origin.seen) == requests


def test_a_refused_connection_is_told_in_plain_words(origin):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(ReplyError, match=r"^\[Errno \d+\] Connection refused$"):
            read_reply(f"http://127.0.0.1:{closed.getsockname()[1]}/", 100)
