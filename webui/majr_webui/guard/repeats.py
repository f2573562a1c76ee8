"""Makes every form safe to send twice: a form that repeats its browser's last one gets a copy of the first reply.

A form's token is its page's own, so the same form from a fresh page is no repeat. Nor is one that follows another form,
as after the browser's Back. Replies stay in memory only, since one may show a new API token.
"""

import hashlib
import threading
import time
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass

from flask import Flask, Response, current_app, g, request, session

from majr_webui.context import wants_json

KEPT_SECONDS = 600
# A script may send a form's token in one of these.
TOKEN_HEADERS = ("X-CSRFToken", "X-CSRF-Token")

_MAX_REPLIES = 1000
_MAX_BYTES = 32 << 20
_BLOCK = 1 << 20
# A boundary between the parts of a form has at most 70 characters.
_LINE = 1 << 10


@dataclass(frozen=True)
class _Reply:
    """The reply that a form got.

    `browsers` has the sender as it was known before the form and after it, which differ if it signed in or out.
    The form gave the session the values in `put`, and took those in `taken` out of it.
    """

    browsers: frozenset[str]
    status: int
    headers: list[tuple[str, str]]
    body: bytes
    put: dict[str, object]
    taken: frozenset[str]
    expires: float

    def is_for(self, browser: str) -> bool:
        """Say whether this browser sent the form. One that signed out by it has nothing left to be known by."""
        return browser in self.browsers or ("" in self.browsers and "session" not in session)


class _Replies:
    """Each browser's last reply, by the digest of its form, and the forms that are being answered."""

    def __init__(self) -> None:
        self._kept: dict[bytes, _Reply] = {}
        self._answering: set[bytes] = set()
        self._changed = threading.Condition()

    def claim(self, form: bytes) -> _Reply | None:
        """Wait until no other thread answers this form, and return the reply that it has had, if any."""
        with self._changed:
            self._changed.wait_for(lambda: form not in self._answering)
            self._answering.add(form)
            self._kept = {one: reply for one, reply in self._kept.items() if reply.expires > time.monotonic()}
            return self._kept.get(form)

    def release(self, form: bytes) -> None:
        with self._changed:
            self._answering.remove(form)
            self._changed.notify_all()

    def keep(self, form: bytes, browser: str, reply: _Reply) -> None:
        with self._changed:
            kept = {one: other for one, other in self._kept.items() if browser not in other.browsers} | {form: reply}
            while len(kept) > _MAX_REPLIES or sum(len(one.body) for one in kept.values()) > _MAX_BYTES:
                del kept[next(iter(kept))]
            self._kept = kept


def answer_repeats(app: Flask) -> None:
    """Answer a repeated form with a copy of its first reply.

    Call this before access is checked, since the first of two forms may have ended the session that both carry.
    """
    app.extensions["replies"] = _Replies()
    app.before_request(_repeat_reply)
    app.after_request(_keep_reply)
    app.teardown_request(_release)


def _repeat_reply() -> Response | None:
    is_program = request.authorization is not None and request.authorization.type == "bearer"
    if request.method != "POST" or is_program or wants_json() or not session or not (form := _form_digest()):
        return None
    reply = _replies().claim(form)
    g.claimed_form = form
    if reply is None or not reply.is_for(_browser(session)):
        g.session_before = deepcopy(dict(session))
        return None
    # A browser drops the first reply of a double click, and with it the cookie.
    session.update(deepcopy(reply.put))
    for name in reply.taken:
        session.pop(name, None)
    return Response(reply.body, reply.status, reply.headers)


def _keep_reply(response: Response) -> Response:
    """Remember the reply, unless the form was refused: then nothing changed, and it may be tried again."""
    before = g.pop("session_before", None)
    if before is not None and response.status_code < 400 and not response.is_streamed:
        reply = _Reply(
            frozenset((_browser(before), _browser(session))),
            response.status_code,
            list(response.headers),
            response.get_data(),
            {name: deepcopy(value) for name, value in session.items() if before.get(name) != value},
            frozenset(before.keys() - session.keys()),
            time.monotonic() + KEPT_SECONDS,
        )
        _replies().keep(g.claimed_form, _browser(before), reply)
    return response


def _release(error: BaseException | None) -> None:
    if "claimed_form" in g:
        _replies().release(g.pop("claimed_form"))


def _replies() -> _Replies:
    found: _Replies = current_app.extensions["replies"]
    return found


def _browser(cookie: Mapping[str, object]) -> str:
    return str(cookie.get("session") or cookie.get("csrf_token") or "")


def _form_digest() -> bytes | None:
    """Return a hash of the form's address, token and content, and leave the body for its view to read.

    Waitress has the whole body in a file by now. With a server that has not, there is no digest.
    """
    body = request.environ["wsgi.input"]
    if not (hasattr(body, "seekable") and body.seekable()):
        return None
    tokens = [request.headers.get(name) for name in TOKEN_HEADERS]
    digest = hashlib.sha256(ascii((request.path, request.query_string, request.referrer, tokens)).encode())
    # A browser draws a new boundary each time. A block goes on to its line's end, so that none is cut in two.
    boundary, start = request.mimetype_params.get("boundary", "").encode(), body.tell()
    while block := body.read(_BLOCK) + body.readline(_LINE):
        digest.update(block.replace(boundary, b"") if boundary else block)
    body.seek(start)
    return digest.digest()
