"""The site on a production WSGI server."""

import copy
import errno
import ipaddress
import logging
import re
import socket
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

from flask import Flask
from waitress import wasyncore
from waitress.adjustments import Adjustments
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from majr_catalog.errors import EXPECTED, InputError, SetupError
from majr_catalog.home.settings import Settings
from majr_webui.app import create_app
from majr_webui.context import is_read_only
from majr_webui.guard.access import identify
from majr_webui.guard.addresses import is_loopback, parsed_address
from majr_webui.guard.uploads import MAX_UPLOAD_BYTES, TOO_LARGE
from majr_webui.healer import healer_of
from majr_webui.routes import MAX_REQUEST_BYTES, current_route

log = logging.getLogger("majr")

# Room for the longest text that /suggest takes. A body of this size stays in memory.
MAX_STRANGER_BYTES = 2 << 20


class Site:
    """It holds its port from the start, so that a taken one is reported before any slow work."""

    def __init__(
        self,
        settings: Settings,
        host: str,
        port: int,
        prefix: str = "",
        names: Sequence[str] = (),
        *,
        read_only: bool = False,
        proxy: str | None = None,
    ) -> None:
        prefix = f"/{prefix.strip('/')}".rstrip("/")
        if not re.fullmatch(r"(/[\w.~-]+)*", prefix, re.ASCII):
            raise InputError(f"{prefix!r} cannot be a prefix. Give a plain path, such as /majr.")
        trust = _trust(proxy)
        with ExitStack() as on_failure:
            listener = on_failure.enter_context(_listen(host, port))
            address, port = listener.getsockname()[:2]
            is_local = is_loopback(address)
            known = (host, *names) if is_local else (host, *names, socket.gethostname())
            app = create_app(settings, known, read_only=read_only, shared=bool(proxy) or not is_local)
            on_failure.pop_all()
        if not (is_local or proxy or read_only):
            log.warning("Passwords cross the network unencrypted. Put a TLS proxy in front, and name it with --proxy.")
        # Waitress warns whenever a request has to wait for a thread.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._healer, self._ended = healer_of(app), threading.Event()
        self._channels: dict[int, Any] = {}
        self._server = create_server(
            app,
            map=self._channels,
            sockets=[listener],
            url_prefix=prefix,
            threads=8,
            # The default, select(), fails once the process has more than 1,024 files open.
            asyncore_use_poll=True,
            ident="majr",
            max_request_body_size=MAX_REQUEST_BYTES,
            # A search is all in its URL, and may list 10,000 PMIDs.
            max_request_header_size=1 << 20,
            recv_bytes=1 << 18,
            inbuf_overflow=MAX_STRANGER_BYTES + (1 << 18),
            **trust,
        )
        self._server.channel_class = partial(_Channel, app)  # type: ignore[union-attr]
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else host
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}{prefix}/"

    def run(self) -> None:
        threading.Thread(target=self._healer.watch, args=(self._ended,), daemon=True).start()
        try:
            self._server.run()
        finally:
            self._ended.set()

    def stop(self) -> None:
        """From another thread."""
        self._server.task_dispatcher.shutdown()
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))  # type: ignore[union-attr]


class _Parser(HTTPRequestParser):
    """Waitress takes in a whole body, on disk, before the site sees it, and has one limit for every request."""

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
        """With the message for a body that is larger."""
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


class _Channel(HTTPChannel):
    def __init__(self, app: Flask, *arguments: Any, **options: Any) -> None:
        self.parser_class = partial(_Parser, app)  # type: ignore[assignment]
        super().__init__(*arguments, **options)


def _trust(proxy: str | None) -> dict[str, Any]:
    """Waitress's options for a proxy. From anyone else, it drops these headers."""
    if not proxy:
        return {}
    address = proxy if proxy == "*" else parsed_address(proxy)
    if address is None:
        raise InputError(f"{proxy!r} cannot name a proxy. Give the address that it connects from, such as 127.0.0.1.")
    return {"trusted_proxy": str(address), "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is taken. Stop what uses it, or choose another with --port.") from error
        cause = str(error.strerror).partition(" (")[0]
        raise SetupError(f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port.") from error
