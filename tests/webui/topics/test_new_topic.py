from playwright.sync_api import expect

from tests.support.browser import serving
from tests.support.engine import ingest
from tests.support.records import record, write_xml


def test_a_new_topics_pool_is_counted_again_when_a_collection_is_ticked(engine, no_model, page, tmp_path):
    ingest(engine, write_xml(tmp_path / "one.xml", record(1)), write_xml(tmp_path / "two.xml", record(2), record(3)))
    with serving(engine) as url:
        page.goto(f"{url}topics/new")
        expect(page.locator("[data-pool]")).to_contain_text("3 articles: every article")
        page.get_by_label("two").first.check()
        expect(page.locator("[data-pool]")).to_have_text("The pool is 2 articles: Collections: two")
