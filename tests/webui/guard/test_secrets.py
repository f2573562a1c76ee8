"""No secret shows in a page, a reply, a log, a command's output or a file of the home."""

import base64
import logging
from dataclasses import asdict, replace

import pytest

from majr_catalog.home.settings import load_settings
from majr_catalog.state.credentials import create_token
from majr_catalog.state.store import State
from majr_webui.app import create_app
from tests.support.engine import ended
from tests.support.proxy import Proxy
from tests.support.site import PASSWORD, send_form, signed_in

SECRETS = {"password": "engine-secret", "api_key": "key-secret", "ncbi_api_key": "ncbi-secret"}


@pytest.mark.parametrize("as_elastic", [False, True])
def test_no_secret_shows_while_the_engine_works_refuses_or_fails(team, majr, ncbi, monkeypatch, caplog, as_elastic):
    caplog.set_level(logging.INFO)
    failure, shown = None, []
    with Proxy(team.url, as_elastic, lambda method, path, body: failure) as proxy:
        # An API key takes the place of a password, so each client is given one of them.
        given = SECRETS | ({} if as_elastic else {"api_key": ""})
        given["eutils_url"] = load_settings().eutils_url
        settings = replace(team, url=proxy.url.replace("//", "//elastic:url-secret@"), **given)
        for name, value in asdict(settings).items():
            monkeypatch.setenv(f"MAJR_{name.upper()}", str(value))
        with State(team.home) as state:
            token = create_token(state, "Ann", "script")
        app = create_app(settings)
        app.add_url_rule("/fault", "fault", lambda: int(repr(settings)))
        client = signed_in(app)
        shown.append(send_form(app.test_client(), "/login", "/login", name=PASSWORD, password=PASSWORD).text)
        for failure, status in ((None, 200), ((401, b"{}"), 503), ((200, b"no JSON"), 503)):  # noqa: B007
            paths = ("/search", "/api/search", "/health", "/api/status", "/account", "/api/account", "/fault")
            replies = [client.get(path, headers={"Authorization": f"Bearer {token}"}) for path in paths]
            assert (replies[0].status_code, replies[-1].status_code) == (status, 500)
            shown += [f"{reply.headers}{reply.text}" for reply in replies]
            shown += [majr(*words.split()).output for words in ("status", "status --json", "token list", "user list")]
        failure = None
        # The stand-in refuses this key, and repeats it in its reply.
        job = int(send_form(client, "/account", "/add/pubmed", query="asthma").location.split("/")[-1])
        assert ended(settings, job).status == "failed"
        shown += [client.get(path).text for path in (f"/jobs/{job}", f"/api/jobs/{job}", "/api/status")]
        shown.append(majr("status").output)
    basic = base64.b64encode(b"elastic:url-secret").decode()
    assert proxy.seen[-1][2]["authorization"] == ("ApiKey key-secret" if as_elastic else f"Basic {basic}")
    assert ncbi.asked("esearch")[0]["api_key"] == "ncbi-secret"
    assert "does not accept the key" in (team.home / "jobs" / f"{job}.log").read_text()
    assert "Traceback" in caplog.text
    with client.session_transaction() as session:
        secrets = [*SECRETS.values(), "url-secret", basic, PASSWORD, token, session["session"], app.secret_key[:8]]
    files = [file for file in team.home.rglob("*") if file.is_file() and file.name != "site.key"]
    everything = "".join([*shown, caplog.text, *(file.read_text("latin-1") for file in files)])
    assert [secret for secret in secrets if secret in everything] == []
