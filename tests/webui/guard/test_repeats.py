"""Every form is safe to send twice."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.accounts import add_account
from majr_catalog.state.credentials import create_token, list_tokens, token_holder
from majr_catalog.state.store import State
from majr_webui.app import create_app
from majr_webui.guard import repeats
from tests.support.site import PASSWORD, address, send_form, signed_in


@pytest.fixture
def state(settings, quick_hashes):
    with State(settings.home) as state:
        for name in ("Ann", "Bo"):
            add_account(state, name, PASSWORD)
        yield state


@pytest.fixture
def app(settings, state, monkeypatch):
    """Its jobs are queued and never started."""
    monkeypatch.setattr("majr_ingest.jobs.runner.start_process", lambda settings, number: None)
    return create_app(settings)


def token_of(client, page="/account"):
    return html.fromstring(client.get(page).text).xpath("string(//*[@name='csrf_token']/@value)")


def form_of(client, page, action):
    form = html.fromstring(client.get(page).text).xpath("//form[starts-with(@action, $action)]", action=action)[0]
    return dict(form.fields)


def twin(client):
    """The same browser, with the cookie that it has now. So a double click sends its second request."""
    other, name = client.application.test_client(), client.application.config["SESSION_COOKIE_NAME"]
    other.set_cookie(name, client.get_cookie(name).value)
    return other


def jobs(state):
    return [kind for (kind,) in state.sql.execute("SELECT kind FROM jobs")]


def test_every_form_runs_once_for_each_page_and_each_time_for_a_program(app, state):
    client, calls = signed_in(app), []
    bearer = {"Authorization": f"Bearer {create_token(state, 'Ann', 'script')}"}
    rules = [one for one in app.url_map.iter_rules() if "POST" in one.methods and not one.rule.startswith("/api/")]
    assert len(rules) >= 25

    def view(**values):
        calls.append(values)
        return str(len(calls))

    def send(rule, token, content=b"a", **headers):
        # The client draws a new boundary each time, as a browser does.
        fields = {"csrf_token": token, "file": (io.BytesIO(content), "a.ris")}
        return int(client.post(address(rule), data=fields, headers=headers).text)

    app.view_functions.update({rule.endpoint: view for rule in rules})
    for rule in rules:
        calls.clear()
        first, fresh = token_of(client), token_of(client)
        assert [send(rule, token) for token in (first, first, fresh, fresh)] == [1, 1, 2, 2], rule
        assert [send(rule, fresh, content) for content in (b"b", b"a")] == [3, 4], rule
        assert [send(rule, fresh, **bearer) for _ in range(2)] == [5, 6], rule


def test_two_requests_at_once_make_one_token_and_both_show_it(app, state, monkeypatch):
    client, claim, both_are_in = signed_in(app), repeats._Replies.claim, threading.Semaphore(0)
    fields = {"csrf_token": token_of(client), "name": "script"}

    def create_once_both_are_in(*arguments):
        assert both_are_in.acquire(timeout=60)
        assert both_are_in.acquire(timeout=60)
        return create_token(*arguments)

    monkeypatch.setattr(repeats._Replies, "claim", lambda *arguments: (both_are_in.release(), claim(*arguments))[1])
    monkeypatch.setattr("majr_webui.account.profile.create_token", create_once_both_are_in)
    with ThreadPoolExecutor(2) as threads:
        replies = list(threads.map(lambda one: one.post("/account/tokens", data=fields), [client, twin(client)]))
    (secret,) = {html.fromstring(reply.text).get_element_by_id("secret").text for reply in replies}
    assert (token_holder(state, secret), len(list_tokens(state))) == ("Ann", 1)
    assert [reply.headers["Cache-Control"] for reply in replies] == ["no-store"] * 2


def test_a_reply_is_kept_only_for_its_browser_and_not_for_long(app, monkeypatch):
    ann, stranger = signed_in(app), app.test_client()
    fields = {"csrf_token": token_of(ann), "name": "script"}
    assert ann.post("/account/tokens", data=fields).status_code == 200
    token_of(stranger, "/login")
    assert [one.post("/account/tokens", data=fields).status_code for one in (stranger, signed_in(app, "Bo"))] == [
        401,
        400,
    ]
    before = twin(ann)
    send_form(ann, "/account", "/logout")
    assert before.post("/account/tokens", data=fields).status_code == 401

    monkeypatch.setattr(repeats, "KEPT_SECONDS", 0)
    ann = signed_in(app)
    fields = {"csrf_token": token_of(ann), "name": "other"}
    assert [ann.post("/account/tokens", data=fields).status_code for _ in range(2)] == [200, 400]


@pytest.mark.parametrize("has_first_cookie", [False, True])
def test_signing_in_and_out_and_a_new_password_may_be_clicked_twice(app, has_first_cookie):
    def double_click(client, page, action, **fields):
        fields["csrf_token"] = token_of(client, page)
        second = client if has_first_cookie else twin(client)
        first = client.post(action, data=fields)
        client.get("/login")
        again = second.post(action, data=fields)
        assert (again.status_code, again.location) == (303, first.location)
        return second

    client = double_click(app.test_client(), "/login", "/login", name="Ann", password=PASSWORD)
    new = f"{PASSWORD}, and longer"
    client = double_click(client, "/account", "/account/password", password=PASSWORD, new=new, again=new)
    assert client.get("/account").text.count("Your password is changed") == 1
    client = double_click(client, "/account", "/logout")
    assert client.get("/api/account").status_code == 401


def test_a_wrong_password_keeps_the_name(app):
    page = html.fromstring(send_form(app.test_client(), "/login", "/login", name="Ann <b>", password="wrong").text)
    assert (page.forms[0].fields["name"], page.forms[0].fields["password"]) == ("Ann <b>", None)


@pytest.fixture
def library(settings):
    with Library(settings.home) as library:
        for name in ("first", "second"):
            library.store([Article(title=f"The {name} copy of a trial.", doi="10.1000/a")], name, "")
            library.store(
                [Article(title="A trial of salbutamol in children.", doi="10.1000/b", journal=name)], name, ""
            )
        yield library


def test_an_upload_and_the_undoing_of_a_merge_happen_once(app, state, library):
    client = signed_in(app)
    token = token_of(client)
    for _ in range(2):
        reply = client.post("/add/files", data={"csrf_token": token, "files": (io.BytesIO(b"text"), "a.ris")})
        assert reply.location == "/jobs/1"
    fields, second = form_of(client, "/duplicates?view=merged", "/duplicates/undo"), twin(client)
    for one in (client, second):
        assert "The records are now 2 articles" in one.post("/duplicates/undo", data=fields, follow_redirects=True).text
    assert jobs(state) == ["upload", "update-index"]


def test_a_removal_is_queued_once_and_never_for_a_later_collection_of_that_name(app, state, library):
    client = signed_in(app)
    one_tab, other_tab = (form_of(client, "/collections?name=first", "/collections/remove") for _ in range(2))
    replies = [client.post("/collections/remove", data=fields) for fields in (one_tab, one_tab, other_tab)]
    assert ([reply.status_code for reply in replies], jobs(state)) == ([303] * 3, ["remove-collection"])
    assert "Removing the collection “first”" in client.get("/jobs").text
    state.sql.execute("UPDATE jobs SET status = 'done'")
    library.sql.execute("UPDATE collections SET created = '2099-01-01T00:00:00+00:00'")
    assert "is not the one that this page showed" in client.post("/collections/remove", data=one_tab).text
    assert len(jobs(state)) == 1


def test_a_taken_name_is_shown_in_its_form_and_a_free_one_in_the_jobs_title(app, library):
    client = signed_in(app)
    reply = send_form(client, "/account", "/collections/rename", name="first", new="second")
    page = html.fromstring(reply.text)
    assert (reply.status_code, page.xpath("//h1/text()"), page.xpath("//*[@name='new']/@value")) == (
        400,
        ["first"],
        ["second"],
    )
    assert "already a collection 'second'" in page.xpath("string(//*[@role='alert'])")
    send_form(client, "/account", "/collections/rename", name="first", new="third")
    assert "Renaming “first” to “third”" in client.get("/jobs/1").text
    assert [send_form(client, "/account", "/jobs/1/cancel").status_code for _ in range(2)] == [303, 303]
