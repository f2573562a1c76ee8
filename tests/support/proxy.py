"""A proxy on loopback in front of the tests' engine."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3

_PLAIN_TYPES = {
    "application/vnd.elasticsearch+json": "application/json",
    "application/vnd.elasticsearch+x-ndjson": "application/x-ndjson",
}


class Proxy:
    """With `as_elastic`, OpenSearch passes for Elasticsearch.

    `seen` collects each request's method, path and headers. `interfere(method, path, body)` may answer a request
    in the engine's place, with a status and a body. `tls` is a server's SSL context.
    """

    def __init__(self, target, as_elastic=False, interfere=lambda method, path, body: None, tls=None):
        self.seen = seen = []
        pool = urllib3.PoolManager(maxsize=8, retries=False, ca_certs=None)
        parts = urllib3.util.parse_url(target)
        account = urllib3.make_headers(basic_auth=parts.auth) if parts.auth else {}

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def relay(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                seen.append((self.command, self.path, {name.lower(): text for name, text in self.headers.items()}))
                kind = self.headers.get("content-type", "application/json").split(";")[0]
                headers = {"content-type": _PLAIN_TYPES.get(kind, kind), **account}
                answer = interfere(self.command, self.path, body)
                if answer is None:
                    reply = pool.request(self.command, target + self.path, body=body or None, headers=headers)
                    answer = reply.status, reply.data
                self.send_response(answer[0])
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(answer[1])))
                if as_elastic:
                    self.send_header("X-Elastic-Product", "Elasticsearch")
                self.end_headers()
                self.wfile.write(answer[1])

            do_GET = do_POST = do_PUT = do_DELETE = relay

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def error_body(kind, reason):
    return json.dumps({"error": {"root_cause": [{"type": kind, "reason": reason}]}}).encode()
