"""Importing labels through the site's own forms."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html
from playwright.sync_api import expect

from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.files.imports import list_imports
from majr_topics.labels.judging import give_labels
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label
from majr_webui.app import create_app
from tests.support.browser import PHONE, open_page, serious_faults, serving
from tests.support.site import HOSTILE, send_form, signed_in

FILES = "/topic/asthma/files"


class Importer:
    """A browser on a topic whose pool has the PMIDs 5 and 10 to 31. Ann has labelled 10 on the site."""

    def __init__(self, settings, client):
        self.home, self.client = settings.home, client
        with State(self.home) as state:
            self.topic = create_topic(state, "Asthma", query="asthma[tiab]")
        self.label("10", "relevant", "Mine")

    def label(self, article, verdict, note=""):
        with State(self.home) as state:
            give_labels(state, self.topic, [Label(article, verdict, "Ann", note)])

    def upload(self, text):
        (form,) = html.fromstring(self.client.get(FILES).text).xpath("//form[@enctype]")
        return self.post(form, file=(io.BytesIO(text.encode()), "mine.csv"), reviewer="Ann")

    def post(self, form, **fields):
        reply = self.client.post(form.action, data=dict(form.form_values()) | fields, follow_redirects=True)
        return html.fromstring(reply.text)

    def update(self, page, **fields):
        return self.post(page.get_element_by_id("preview"), **fields)

    def confirm(self, page, **fields):
        return self.update(page, confirmed=page.xpath("string(//button[@name='confirmed']/@value)"), **fields)

    def said(self):
        with State(self.home) as state:
            decisions = read_decisions(state, self.topic)
        return {
            key: [(one.reviewer, one.verdict) for one in decisions[key].votes]
            for key in decisions
            if decisions[key].votes
        }

    def imports(self):
        with State(self.home) as state:
            return list_imports(state, self.topic)


MINE = {"10": [("Ann", "relevant")]}


@pytest.fixture
def ann(copied):
    return Importer(copied, create_app(copied).test_client())


def test_an_import_is_shown_first_made_once_and_can_be_undone(ann):
    preview = ann.upload("pmid,included\n1,1\n2,0\n11,0\n")
    assert "2 of the file's 3 articles are not in the pool" in preview.text_content()
    assert ann.said() == MINE
    done = ann.confirm(preview)
    assert "Labelled 3." in done.text_content()
    assert "has been imported already" in ann.confirm(preview, again="1").text_content()
    assert (len(ann.said()), len(ann.imports()), list((ann.home / "uploads").iterdir())) == (4, 1, [])
    for again in "12":
        assert "is undone" in ann.post(done.xpath("//*[@id='imports']//form")[0], again=again).text_content()
    assert "It has since been undone" in ann.confirm(preview).text_content()
    assert ann.said() == MINE
    assert [one["id"] for one in ann.client.get("/api/topic/asthma/labels").json["articles"]] == ["10"]


def test_two_confirmations_at_once_make_one_import(ann):
    preview = ann.upload("pmid,included\n11,0\n")
    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(lambda tab: ann.confirm(preview, tab=tab), "12"))
    assert ([page.xpath("//*[@role='alert']") for page in pages], len(ann.imports())) == ([[], []], 1)


@pytest.mark.parametrize(("answer", "verdict"), [("keep", "relevant"), ("replace", "irrelevant")])
def test_overturning_a_label_given_on_the_site_is_asked_first(ann, answer, verdict):
    asked = ann.confirm(ann.upload("pmid,included\n10,0\n11,0\n"))
    assert ("Say first what to do" in asked.text_content(), ann.said()) == (True, MINE)
    ann.confirm(asked, site_labels=answer)
    assert ann.said() == {"10": [("Ann", verdict)], "11": [("Ann", "irrelevant")]}


def test_a_stale_preview_is_shown_afresh_and_imports_nothing(ann):
    preview = ann.upload("pmid,included,reviewer\n11,0,Cy\n12,0,\n")
    assert "changed since the preview" in ann.confirm(preview, **{"who:Cy": "me"}).text_content()
    ann.label("12", "relevant")
    fresh = ann.confirm(preview, site_labels="replace")
    assert "1 label given on the site would be replaced" in fresh.text_content()
    assert ann.imports() == []


def test_an_unclear_column_is_asked_about(ann):
    question = ann.upload("pmid,Label,Decision\n11,,include\n")
    assert question.xpath("//input[@name='column']/@value") == ["Label", "Decision"]
    assert "--label-column" not in question.text_content()
    ann.confirm(ann.update(question, column="Decision"))
    assert ann.said()["11"] == [("Ann", "relevant")]


def test_an_account_can_claim_a_name_but_never_labels_or_undoes_as_a_colleague(team):
    app = create_app(team)
    ann = Importer(team, signed_in(app))
    preview = ann.upload("pmid,label,reviewer\n11,1,Ann Smith\n12,1,Bo\n13,0,Cy\n14,0,Di\n")
    ann.confirm(ann.update(preview, **{"who:Ann Smith": "me", "who:Bo": "keep", "who:Cy": "keep"}))
    assert ann.said() == MINE | {"11": [("Ann", "relevant")], "13": [("Cy", "irrelevant")]}
    refused = send_form(signed_in(app, "Bo"), FILES, "/topic/asthma/imports/undo", number=ann.imports()[0].number)
    assert (refused.status_code, ann.imports()[0].is_undone) == (403, False)


def test_a_program_that_posts_a_file_has_it_imported_at_once(ann):
    file = (io.BytesIO(b"pmid,kept\n10,0\n11,1\n"), "a.csv")
    reply = send_form(ann.client, FILES, FILES, file=file, column="kept", reviewer="Ann")
    assert (reply.status_code, "Labelled 2. The topic now has 1 relevant" in reply.text) == (200, True)
    assert [one["labels"] for one in ann.client.get("/api/topic/asthma/imports").json["imports"]] == [2]


def test_only_a_program_labels_under_the_sites_login_and_is_told_so(ann, monkeypatch):
    monkeypatch.setenv("LOGNAME", "service")
    (token,) = set(html.fromstring(ann.client.get(FILES).text).xpath("//*[@name='csrf_token']/@value"))

    def send(headers):
        data = {"csrf_token": token, "reviewer": " ", "file": (io.BytesIO(b"pmid,included\n11,1\n"), "a.csv")}
        return ann.client.post(FILES, data=data, headers=headers)

    refused = send({"Upgrade-Insecure-Requests": "1"})
    assert (refused.status_code, "Give your name first" in refused.text, ann.said()) == (400, True, MINE)
    assert html.fromstring(refused.text).xpath("//input[@type='file']")
    assert "kept as those of service." in send({}).text
    assert ann.said() == MINE | {"11": [("service", "relevant")]}


@pytest.mark.parametrize("upload", ["labels-0123456789abcdef", "../models"])
def test_a_file_that_is_no_longer_kept_is_asked_for_again(ann, upload):
    reply = ann.client.get(FILES, query_string={"upload": upload, "reviewer": "Ann"})
    assert (reply.status_code, "Choose it again" in reply.text) == (400, True)


def test_an_import_in_a_phones_browser(ann, copied, browser, tmp_path):
    cell = '"' + HOSTILE.replace('"', '""') + '"'
    (file := tmp_path / "<b>.csv").write_text(
        f"pmid,label,reviewer,note,{cell}\n10,0,Ann Smith,{cell},x\n5,1,{cell},,\n"
    )
    with serving(copied) as site, open_page(browser, viewport=PHONE) as page:
        page.goto(site + FILES[1:])
        page.get_by_label("A CSV, Excel or RIS file").set_input_files(file)
        page.get_by_label("Your name").fill("Ann")
        page.get_by_role("button", name="Preview the import").click()
        page.get_by_label("Ann Smith").select_option("me")
        page.get_by_role("button", name="Update the preview").first.click()
        page.get_by_label("Replace them").check()
        assert serious_faults(page) == []
        expect(page.locator("main :is(script, img, b)")).to_have_count(0)
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("status")).to_contain_text("Labelled 2.")
        assert ann.said() == {"10": [("Ann", "irrelevant")], "5": [(HOSTILE, "relevant")]}
        page.get_by_text("Undo this import").click()
        page.get_by_role("button", name="Yes, undo it").click()
        expect(page.get_by_role("status")).to_contain_text("is undone")
    assert ann.said() == MINE
