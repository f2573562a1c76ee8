"""A reviewer who works on the site."""

import secrets

from lxml import html

from tests.support.reviews import is_relevant


class Reviewer:
    """Fills in the site's own forms."""

    def __init__(self, app, name, topic=None, search="collections=trials", **fields):
        self.client, self.topic = app.test_client(), topic or f"t{secrets.token_hex(4)}"
        if topic:
            self.send("/screen", "//main//form", reviewer=name)
        else:
            (form,) = html.fromstring(self.client.get(f"/topics/new?{search}").text).xpath("//main//form")
            self.post(form, name=self.topic, reviewer=name, **fields)

    def page(self, view):
        reply = self.client.get(f"/topic/{self.topic}{view}")
        assert reply.status_code == 200, reply.text
        return html.fromstring(reply.text)

    def post(self, form, **fields):
        reply = self.client.post(form.action, data=dict(form.form_values()) | fields, follow_redirects=True)
        assert reply.status_code == 200, reply.text
        return html.fromstring(reply.text)

    def send(self, view, form, **fields):
        return self.post(self.page(view).xpath(form)[0], **fields)

    def shown(self):
        return next(iter(self.page("/screen").xpath("//*[@id='judge']/*[@name='article']/@value")), None)

    def judge(self, verdict=None, **fields):
        (form,) = self.page("/screen").xpath("//*[@id='judge']")
        article = form.fields["article"]
        self.post(form, verdict=verdict or ("relevant" if is_relevant(article) else "irrelevant"), **fields)
        return article

    def json(self, view):
        return self.client.get(f"/api/topic/{self.topic}{view}").json
