"""One's own password and API tokens."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, flash, render_template, request
from flask.typing import ResponseReturnValue

from majr_catalog.errors import InputError
from majr_catalog.state.accounts import MAX_NAME, MIN_PASSWORD, set_password
from majr_catalog.state.credentials import Token, create_token, list_tokens, revoke_token
from majr_webui.account.login import try_password
from majr_webui.context import as_json, see_other, state, visitor
from majr_webui.routes import Access, Operation

blueprint = Blueprint("account", __name__)


@dataclass(frozen=True)
class OwnAccount:
    """The visitor's own account. `name` is null on a site with no accounts."""

    name: str | None
    tokens: list[Token]


def _own() -> OwnAccount:
    name = visitor().account
    return OwnAccount(name, list_tokens(state(), name) if name else [])


def _signed_in() -> str:
    """Return the account's name, but refuse an API token: a leaked one must not make others or take the account."""
    name = visitor().account
    if name is None or visitor().has_token:
        abort(403, "Sign in with a password to change an account.")
    return name


def _page(status: int = 200, **values: object) -> ResponseReturnValue:
    html = render_template("account.html", own=_own(), shortest=MIN_PASSWORD, longest=MAX_NAME, **values)
    return html, status, {"Cache-Control": "no-store"}


def _back(message: str) -> Response:
    flash(message, "account")
    return see_other(".page")


@blueprint.get("/account", access=Access.EDIT)
def page() -> ResponseReturnValue:
    return _page()


@blueprint.get(
    "/api/account", access=Access.EDIT, api=Operation("Whose account this is, and the names of its tokens", OwnAccount)
)
def api() -> Response:
    return as_json(_own())


@blueprint.post("/account/password", access=Access.EDIT)
def change_password() -> ResponseReturnValue:
    name, form = _signed_in(), request.form
    try:
        if form["new"] != form["again"]:
            raise InputError("The two new passwords differ.")
        if not try_password(name, form["password"]):
            raise InputError("The current password is wrong.")
        set_password(state(), name, form["new"])
    except InputError as error:
        return _page(400, mistake=error)
    try_password(name, form["new"])
    return _back("Your password is changed, and your other browsers are signed out.")


@blueprint.post("/account/tokens", access=Access.EDIT)
def add_token() -> ResponseReturnValue:
    """Make a token, and show it in this reply. After a redirect, it would have to travel in a cookie."""
    try:
        return _page(secret=create_token(state(), _signed_in(), request.form["name"]))
    except InputError as error:
        return _page(400, mistake=error, typed=request.form["name"])


@blueprint.post("/account/tokens/revoke", access=Access.EDIT)
def revoke() -> Response:
    revoke_token(state(), _signed_in(), request.form["name"])
    return _back("The token is revoked.")
