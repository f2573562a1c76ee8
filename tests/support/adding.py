"""A visitor of the pages that add articles, whose jobs run in the test's process."""

import io

import msgspec
from lxml import html

from majr_catalog.home.settings import load_settings
from majr_catalog.state.job_tables import add_job
from majr_catalog.state.store import State
from majr_ingest.jobs.runner import run_task
from majr_webui.app import create_app


class Visitor:
    """Sends the page's forms. `queued` has each job's number and task."""

    def __init__(self, monkeypatch):
        monkeypatch.setattr("majr_ingest.indexing.recipes.DEFAULT_METHOD", "frequency")  # It has no model to load.
        self.settings = load_settings()
        self.client = create_app(self.settings).test_client()
        self.queued = []
        monkeypatch.setattr("majr_webui.library.add.queue_task", self._queue)
        monkeypatch.setattr("majr_webui.library.add_columns.queue_task", self._queue)

    @property
    def token(self):
        """Return a new page's token, since the same form twice from one page counts once."""
        return html.fromstring(self.client.get("/add").text).xpath("string(//*[@name='csrf_token']/@value)")

    def _queue(self, settings, task):
        with State(settings.home) as state:
            self.queued.append((add_job(state, settings.index, task.kind, msgspec.json.encode(task).decode()), task))
        return self.queued[-1][0]

    def upload(self, *files, **fields):
        sent = [
            (io.BytesIO(content if isinstance(content, bytes) else content.encode()), name) for name, content in files
        ]
        return self.client.post("/add/files", data={"csrf_token": self.token, **fields, "files": sent})

    def send(self, contents, end):
        """Send files called a.pdf, in the bytes that a browser would send."""
        part = '--b\r\nContent-Disposition: form-data; name="{}\r\n\r\n{}\r\n'.format
        body = part('csrf_token"', self.token) + "".join(part('files"; filename="a.pdf"', one) for one in contents)
        return self.client.post("/add/files", data=body + end, content_type="multipart/form-data; boundary=b")

    def fetch(self, **fields):
        return self.client.post("/add/pubmed", data={"csrf_token": self.token, **fields})

    def finished_page(self):
        number, task = self.queued[-1]
        run_task(self.settings, task, number=number)
        return html.fromstring(self.client.get(f"/jobs/{number}").text)

    def pressed(self, page, value):
        """Return the task that a button queues."""
        (form,) = page.xpath("//form[.//button[@value=$value]]", value=value)
        self.client.post(form.action, data={**form.fields, "wanted": value})
        return self.queued[-1][1]

    def stored(self):
        return sorted(file for file in (self.settings.home / "uploads").rglob("*") if file.is_file())


def texts(page, path):
    return [" ".join(one.text_content().split()) for one in page.xpath(path)]
