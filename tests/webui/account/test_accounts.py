"""Signing in and out, tokens, and whose work a label or a search is."""

import io
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from werkzeug.exceptions import TooManyRequests

from majr_catalog.state.accounts import add_account, remove_account, set_password
from majr_catalog.state.credentials import create_token
from majr_catalog.state.store import State
from majr_catalog.state.topics import list_topics
from majr_topics.labels.store import read_labels
from majr_webui.app import create_app
from majr_webui.guard import attempts
from majr_webui.guard.addresses import network_of
from tests.support.browser import PHONE, open_page, serious_faults, serving
from tests.support.site import PASSWORD, VALUES, send_form, signed_in

TOPIC = f"/topic/{VALUES['topic_id']}"
NEW = "another pass phrase"


@pytest.fixture
def app(team):
    return create_app(team)


@pytest.fixture
def state(team):
    with State(team.home) as state:
        yield state


def who(client, **headers):
    return client.get("/api/account", headers=headers).json.get("name")


def attempt(app, name, password="wrong", address="192.0.2.1", client=None):
    client = client or app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    return send_form(client, "/login", "/login", name=name, password=password)


def test_signing_in_leads_back_to_the_page_that_was_asked_for(app):
    client, asked = app.test_client(), "/search?q=%22breast+cancer%22+%26+%C3%A9%5C&year=2020"
    (form,) = html.fromstring(client.get(asked, follow_redirects=True).text).forms
    assert client.post(form.action, data={**form.fields, "name": " aNN ", "password": PASSWORD}).location == asked
    assert (who(client), client.get("/").headers["Cache-Control"]) == ("Ann", "private, no-cache")


def test_next_never_leads_to_another_site(app):
    client = signed_in(app)

    @given(st.lists(st.sampled_from([*"/\\\t\n\r .:@?#é", "%2f", "other.invalid", "https:"]), max_size=6).map("".join))
    def check(wanted):
        location = client.get("/login", query_string={"next": wanted}).location
        # Browsers read a backslash as a slash. Like them, urljoin drops tabs and line ends.
        assert urlsplit(urljoin("https://lab.invalid/", location.replace("\\", "/"))).netloc == "lab.invalid"

    check()
    for wanted in ("//other.invalid", "/\\other.invalid", "/\t/other.invalid", "https://other.invalid"):
        assert client.get("/login", query_string={"next": wanted}).location == "/"


@pytest.mark.parametrize("ending", ["sign-out", "password", "removal", "age"])
def test_a_session_ends_also_for_a_copy_of_its_cookie(app, state, ending):
    ann, bo, copy = signed_in(app), signed_in(app, "Bo"), app.test_client()
    cookie = ann.get_cookie(app.config["SESSION_COOKIE_NAME"])
    copy.set_cookie(cookie.key, cookie.value)
    assert who(copy) == "Ann"
    if ending == "sign-out":
        send_form(ann, "/account", "/logout")
    elif ending == "password":
        set_password(state, "Ann", NEW)
    elif ending == "removal":
        remove_account(state, "Ann")
        add_account(state, "Ann", PASSWORD)
    else:
        state.sql.execute("UPDATE sessions SET created = date('now', '-31 days') WHERE account = 'ann'")
    assert (who(ann), who(copy), who(bo)) == (None, None, "Bo")


def test_a_new_password_needs_the_old_one_and_signs_out_the_other_browsers(app):
    def change(old, new, again):
        return send_form(here, "/account", "/account/password", password=old, new=new, again=again)

    here, there = signed_in(app), signed_in(app)
    assert "current password is wrong" in change("wrong", NEW, NEW).text
    assert "passwords differ" in change(PASSWORD, NEW, "other").text
    assert "10 to 1,000 characters" in change(PASSWORD, "short", "short").text
    assert (who(there), change(PASSWORD, NEW, NEW).status_code, who(here), who(there)) == ("Ann", 303, "Ann", None)
    assert [attempt(app, "Ann", one).status_code for one in (PASSWORD, NEW)] == [400, 303]
    assert [change("wrong", NEW, NEW).status_code for _ in range(5)] == [400] * 4 + [429]


def test_a_token_needs_no_csrf_token_but_cannot_change_its_account(app, state, monkeypatch):
    monkeypatch.setattr("majr_webui.library.add.queue_task", lambda settings, task: 1)
    headers, client = {"Authorization": f"Bearer {create_token(state, 'Bo', 'script')}"}, app.test_client()

    def post(path, **data):
        return client.post(path, data=data, headers=headers).status_code

    assert post(f"{TOPIC}/labels", article="2", verdict="relevant") == 303
    assert post("/add/files", files=(io.BytesIO(b"title\nCroup\n"), "a.csv")) == 303
    assert post(f"{TOPIC}/files", file=(io.BytesIO(b"pmid,label\n3,1\n"), "a.csv")) == 200
    assert post("/account/tokens", name="more") == post("/account/password") == 403
    assert [label.reviewer for label in read_labels(state, list_topics(state)[0], ["2", "3"])] == ["Bo", "Bo"]
    remove_account(state, "Bo")
    assert client.get("/api/status", headers=headers).headers["WWW-Authenticate"] == "Bearer realm=majr"


def test_a_header_does_not_let_a_cookie_past_the_csrf_check(app):
    ann = signed_in(app)
    assert (who(ann, Authorization="Basic cHJveHk6cHJveHk="), who(ann, Authorization="Bearer ")) == ("Ann", None)
    for header, status in (("Basic cHJveHk6cHJveHk=", 400), ("Bearer wrong", 401)):
        assert ann.post("/advanced/clear", headers={"Authorization": header}).status_code == status


def test_wrong_passwords_are_limited_alike_for_any_name_and_lock_nobody_else_out(app):
    known, unknown = ([attempt(app, name) for _ in range(6)] for name in ("Ann", "Nobody"))
    assert [reply.status_code for reply in known] == [400] * 5 + [429]
    for one, other in zip(known, unknown, strict=True):
        assert html.fromstring(one.text).text_content() == html.fromstring(other.text).text_content()
    assert 0 < int(attempt(app, "ANN", PASSWORD).headers["Retry-After"]) <= 300
    assert attempt(app, "Ann", PASSWORD, "192.0.2.2").status_code == 303


def test_a_browser_that_has_signed_in_before_gets_past_a_strangers_attempts(app):
    ann = signed_in(app)
    send_form(ann, "/account", "/logout")
    assert [attempt(app, "Ann").status_code for _ in range(6)][-1] == 429
    assert attempt(app, "Ann", PASSWORD, client=ann).status_code == 303


def test_attempts_are_counted_by_address_and_by_name_for_five_minutes_in_bounded_memory(monkeypatch):
    def admitted(pairs, is_right=False):
        count = 0
        for name, client in pairs:
            with suppress(TooManyRequests), limits.attempt(name, network_of(client)) as one:
                one.is_right = is_right
                count += 1
        return count

    seconds = 0
    limits = attempts.Attempts(lambda: seconds)
    assert admitted([("Ann", "192.0.2.1")] * 99, is_right=True) == 99
    assert admitted((f"name {n}", f"2001:db8::{n}") for n in range(99)) == 20
    assert admitted(("Ann", f"::ffff:192.0.2.{n}") for n in range(99)) == 50
    seconds = 299
    assert admitted([("Ann", "198.51.100.1")]) == 0
    seconds = 300
    assert (admitted([("Ann", "198.51.100.1")]), len(limits._counts)) == (1, 3)
    monkeypatch.setattr(attempts, "MAX_COUNTS", 30)
    assert (admitted((f"name {n}", f"192.0.2.{n}") for n in range(99)), len(limits._counts)) == (99, 30)


def test_a_label_is_the_accounts_whatever_the_form_or_the_file_says(app, state):
    def post(path, **fields):
        return send_form(ann, "/account", path, reviewer="Bo", **fields)

    ann, topic = signed_in(app), list_topics(state)[0]
    post(f"{TOPIC}/reviewer")
    post(f"{TOPIC}/screen", article="2", verdict="relevant")
    post(f"{TOPIC}/labels", article="3", verdict="relevant")
    file = io.BytesIO(b"pmid,label,reviewer\n10,1,\n11,0,ann\n12,1,Bo\n")
    assert "the label of &#39;Bo&#39; is not yours" in post(f"{TOPIC}/files", file=(file, "a.csv")).text
    given_now = read_labels(state, topic)[2:]
    assert [(one.article, one.reviewer) for one in given_now] == [(one, "Ann") for one in ("2", "3", "10", "11")]
    undoing = send_form(signed_in(app, "Bo"), "/account", f"{TOPIC}/undo", reviewer="Ann", number=given_now[0].number)
    assert "Bo has given no label" in undoing.text
    post("/topics/new", name="Second", seeds="1")
    (second,) = (one for one in list_topics(state) if one.name == "Second")
    assert [one.reviewer for one in read_labels(state, second)] == ["Ann"]
    for path in ("/topics/new", f"{TOPIC}/files", f"{TOPIC}/screen?change=1"):
        assert html.fromstring(ann.get(path).text).xpath("//input[@name='reviewer'][not(@type)]") == []


def test_the_history_follows_the_account_and_goes_with_it(app, state):
    def history(name):
        return [line["query"] for line in signed_in(app, name).get("/api/advanced").json["history"]]

    signed_in(app).get("/search?q=asthma")
    assert (history("Ann"), history("Bo")) == (["asthma"], [])
    remove_account(state, "Ann")
    add_account(state, "Ann", PASSWORD)
    assert history("Ann") == []


def test_in_a_browser_from_signing_in_to_a_token_and_out(browser, team, app):
    with serving(team, "/under/here") as url, open_page(browser, viewport=PHONE) as page:
        page.goto(f"{url}account")
        assert serious_faults(page) == []
        page.get_by_label("Name").fill("Ann")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_label("What a new token is for").fill("<b>R</b> script")
        page.get_by_role("button", name="Create a token").click()
        token = page.locator("#secret").inner_text()
        assert who(app.test_client(), Authorization=f"Bearer {token}") == "Ann"
        assert (serious_faults(page), page.evaluate("document.documentElement.scrollWidth")) == ([], PHONE["width"])
        page.goto(f"{url}account")
        assert token not in page.content()
        page.get_by_role("button", name="Revoke <b>R</b> script").click()
        page.get_by_text("The token is revoked.").wait_for()
        assert who(app.test_client(), Authorization=f"Bearer {token}") is None
        page.get_by_role("button", name="Sign out").click()
        page.wait_for_url(f"{url}login")
