"""Limits a request's body by its sender and its route, before waitress stores it.

Waitress stores a whole body before the site sees the request, and none of its options can tell requests apart. One
limit for all would let a stranger put as much on the disk as a member may upload. So this extends its parser. A server
that streams bodies would need no such thing, but gives each slow client a thread, and a few of those stop the site.
"""

import copy
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Flask
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import RequestEntityTooLarge

from majr_catalog.errors import EXPECTED
from majr_webui.context import is_read_only
from majr_webui.guard.access import identify
from majr_webui.guard.uploads import MAX_UPLOAD_BYTES, TOO_LARGE
from majr_webui.routes import MAX_REQUEST_BYTES, current_route

# Room for the longest text that /suggest takes. A body of this size stays in memory.
MAX_STRANGER_BYTES = 2 << 20


class _LimitedParser(HTTPRequestParser):
    path: str
    _too_large = ""

    def __init__(self, app: Flask, adj: Adjustments) -> None:
        super().__init__(adj)
        self._app = app

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.chunked or self.content_length >= MAX_STRANGER_BYTES:
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size, self._too_large = self._limit()

    def _limit(self) -> tuple[int, str]:
        """Return the most bytes that this request may have, and the message for more, if it has its own."""
        headers = {name: self.headers[name] for name in ("COOKIE", "AUTHORIZATION") if name in self.headers}
        prefix = self.adj.url_prefix
        path = self.path.removeprefix(prefix) if self.path.startswith(f"{prefix}/") else self.path
        # The address counts only on a site with no accounts, and that listens on loopback.
        environ = {"REMOTE_ADDR": "127.0.0.1", "PATH_INFO": path, "REQUEST_METHOD": "POST"}
        asking = self._app.test_request_context(headers=headers, environ_overrides=environ)
        with suppress(*EXPECTED), asking:
            visitor = identify()
            if visitor.is_admitted and not is_read_only():
                limit = route.max_body if (route := current_route()) else MAX_REQUEST_BYTES
                return limit, TOO_LARGE if limit == MAX_UPLOAD_BYTES else ""
            if visitor.account:
                return MAX_REQUEST_BYTES, ""
        return MAX_STRANGER_BYTES, f"Without a sign-in or an API token, a request takes {MAX_STRANGER_BYTES >> 20} MB."

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if isinstance(self.error, RequestEntityTooLarge):
            # Waitress would otherwise invite the body that it has just refused.
            self.expect_continue = False
            if self._too_large:
                self.error = RequestEntityTooLarge(self._too_large)
        return consumed


class LimitedChannel(HTTPChannel):
    def __init__(self, app: Flask, *arguments: Any, **options: Any) -> None:
        self.parser_class = partial(_LimitedParser, app)  # type: ignore[assignment]
        super().__init__(*arguments, **options)
