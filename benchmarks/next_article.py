"""From a label to the next article on screen, in a pool of 20,783: python -m benchmarks.next_article

Chromium presses the key, and the clock stops when the next page has loaded. An article is labelled relevant if its
title says COVID. The baseline is the page of an article, loaded in the same browser.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

import click
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.trial import filled_home, home_option, site_process
from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import Settings
from majr_catalog.search.corpus import open_corpus
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, create_topic
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label
from tests.support.chromium import launch_options

LABELS = (0, 1000, 5000)
PRESSES = 40


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def judge(page: Page) -> float:
    key = "r" if "COVID" in page.locator("article h2").inner_text() else "i"

    def press() -> None:
        with page.expect_navigation():
            page.keyboard.press(key)

    return timed(press)


def measure(settings: Settings, page: Page, site: str) -> None:
    titles = list(open_corpus(settings, connect(settings)).index.scan({"match_all": {}}, ["id", "title"]))[::4]
    with State(settings.home) as state:
        # As if its scores were up to date, so that no job runs beside the timing.
        topic = change_topic(state, create_topic(state, f"COVID {time.time():.0f}"), trained_to=1 << 62)
        page.goto(f"{site}topic/{topic.id}/screen")
        page.get_by_label("Your name").fill("A")
        page.get_by_role("button", name="Start screening").click()
        click.echo(f"The pool is ready after {3 + timed(lambda: page.wait_for_selector('#judge', timeout=0)):.0f} s")
        click.echo("Earlier labels\tMedian\t95th percentile\tSlowest\tAn article's page\tRatio")
        for count in LABELS:
            known = [(one["id"], "COVID" in one.get("title", "")) for one in titles[:count]]
            give_labels(state, topic, [Label(key, "relevant" if one else "irrelevant", "A") for key, one in known])
            page.goto(f"{site}topic/{topic.id}/screen")
            times = sorted(judge(page) for _ in range(PRESSES))
            plain = [timed(lambda one=one: page.goto(f"{site}article/{one['id']}")) for one in titles[-20:]]  # type: ignore[misc]
            median, baseline = statistics.median(times), statistics.median(plain)
            figures = (median, times[round(0.95 * PRESSES) - 1], times[-1], baseline, median / baseline)
            click.echo("\t".join((f"{count:,}", *(f"{one:.3f}" for one in figures))))


@click.command(help=__doc__)
@home_option
def main(home: Path | None) -> None:
    with filled_home(home) as settings, site_process(settings) as (site, pid), sync_playwright() as playwright:
        measure(settings, playwright.chromium.launch(**launch_options(settings.cache)).new_page(), site)
        click.echo(f"The site's memory: {psutil.Process(pid).memory_info().rss / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
