"""Finds out who is asking, and holds each request to the access that its route declares."""

import threading
from dataclasses import dataclass, field
from urllib.parse import quote

from flask import Flask, Response, current_app, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, TooManyRequests, Unauthorized

from majr_catalog.errors import SetupError
from majr_catalog.state.accounts import has_accounts
from majr_catalog.state.credentials import session_holder, token_holder
from majr_catalog.state.store import State
from majr_webui.context import Visitor, is_read_only, state, visitor, wants_json
from majr_webui.guard.addresses import is_loopback
from majr_webui.routes import Access, current_route

# Half of the server's threads, so that strangers' texts cannot hold up searching.
MAX_ANNOTATING = 4

_UNGUARDED = (
    "A site that others can reach needs accounts or --read-only. "
    "Add an account with `majr user add NAME`, or start it with --read-only."
)


@dataclass
class _Door:
    """`is_locked` never goes back, so that removing the last account opens nothing."""

    is_locked: bool
    annotating: threading.Semaphore = field(default_factory=lambda: threading.Semaphore(MAX_ANNOTATING))


def control_access(app: Flask, is_shared: bool) -> None:
    with State(app.config["MAJR"].home) as opened:
        door = app.extensions["door"] = _Door(has_accounts(opened))
    if is_shared and not (door.is_locked or app.config["READ_ONLY"]):
        raise SetupError(_UNGUARDED)
    app.before_request(_admit)
    app.after_request(_keep_from_caches)
    app.teardown_request(_leave)


def identify() -> Visitor:
    """From the request's headers alone."""
    door: _Door = current_app.extensions["door"]
    if not door.is_locked and has_accounts(state()):
        door.is_locked = True
    if not door.is_locked:
        return Visitor(is_admitted=is_read_only() or is_loopback(request.remote_addr or ""))
    if (token := _sent_token()) is not None:
        name = token_holder(state(), token)
        return Visitor(name is not None, name, has_token=name is not None)
    name = session_holder(state(), session["session"]) if "session" in session else None
    return Visitor(name is not None, name)


def needs_sign_in() -> bool:
    return bool(current_app.extensions["door"].is_locked)


def _admit() -> ResponseReturnValue | None:
    route = current_route()
    access = route.access if route else None
    if access is Access.PUBLIC:
        return None
    g.visitor = identify()
    if access is Access.SIGN_IN:
        return None
    if not visitor().is_admitted:
        return _turn_away()
    if is_read_only() and route:
        _check_reading(access)
    return None


def _turn_away() -> ResponseReturnValue:
    if not needs_sign_in():
        raise Forbidden(_UNGUARDED)
    if request.method in ("GET", "HEAD") and not wants_json() and _sent_token() is None:
        query = quote(request.query_string, safe="%&=+:")
        wanted = quote(request.path) + f"?{query}" * bool(query)
        return redirect(url_for("login.page", next=None if wanted == "/" else wanted), 303)
    if _sent_token() is not None:
        message = "This API token is wrong, or has been revoked."
    elif wants_json():
        message = "Sign in, or send an API token in the header `Authorization: Bearer TOKEN`."
    else:
        message = "You are not signed in, so nothing was changed. Sign in, and send it again."
    raise Unauthorized(message, www_authenticate=WWWAuthenticate("bearer", {"realm": "majr"}))


def _sent_token() -> str | None:
    """A proxy may pass on a header of another scheme, from a login of its own."""
    sent = request.authorization
    return (sent.token or "") if sent is not None and sent.type == "bearer" else None


def _check_reading(access: Access | None) -> None:
    if access is Access.ANNOTATE and (request.method == "POST" or request.args):
        if visitor().account is None:
            if not current_app.extensions["door"].annotating.acquire(blocking=False):
                raise TooManyRequests("The site is busy with other texts. Try again in a moment.", retry_after=2)
            g.is_annotating = True
    elif request.method not in ("GET", "HEAD") or access not in (Access.READ, Access.ANNOTATE):
        raise Forbidden("This site is read-only. It offers searching, exports and suggested headings.")


def _leave(error: BaseException | None) -> None:
    if g.pop("is_annotating", False):
        current_app.extensions["door"].annotating.release()


def _keep_from_caches(response: Response) -> Response:
    if needs_sign_in():
        response.headers.setdefault("Cache-Control", "private, no-cache")
    return response
