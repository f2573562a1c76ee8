"""From a label to the next article on screen, in a pool of 20,783: python -m benchmarks.next_article

Two sites screen the same pool, one from no labels and one from 5,000, and take turns. Chromium presses the key, and the
clock stops when the next page has loaded. An article is labelled relevant if its title says COVID.
"""

import statistics
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import click
import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.trial import filled_home, home_option, site_process
from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import Settings
from majr_catalog.search.corpus import open_corpus
from majr_catalog.state.store import State
from majr_catalog.state.topics import create_topic
from majr_topics.labels.judging import give_labels
from majr_topics.labels.store import Label
from tests.support.chromium import launch_options

LABELS = (0, 5000)
PRESSES = 40


@dataclass
class Case:
    """One site with its page, and the wall time and the site's processor time of each press."""

    page: Page
    site: psutil.Process
    seconds: list[float] = field(default_factory=list)
    processor: list[float] = field(default_factory=list)

    def press(self) -> None:
        key = "r" if "COVID" in self.page.locator("article h2").inner_text() else "i"
        start, used = time.perf_counter(), sum(self.site.cpu_times()[:2])
        with self.page.expect_navigation():
            self.page.keyboard.press(key)
        self.seconds.append(time.perf_counter() - start)
        self.processor.append(sum(self.site.cpu_times()[:2]) - used)

    def figures(self) -> tuple[float, float, float]:
        slow = statistics.quantiles(self.seconds, n=20)[-1]
        return statistics.median(self.seconds), slow, statistics.mean(self.processor)


def labelled_topic(settings: Settings, titles: dict[str, str], count: int, reviews: int) -> str:
    """Make a topic in which the reviewer A has screened so many articles, and return its id."""
    with State(settings.home) as state:
        # As if its scores were up to date, so that no job runs beside the timing.
        topic = create_topic(state, f"{count} {time.time()}", question="COVID", reviews=reviews, trained_to=1 << 62)
        verdicts = {key: "COVID" in titles[key] for key in sorted(titles)[::4][:count]}
        labels = [
            Label(key, "relevant" if one else "irrelevant", "A", "", "screening") for key, one in verdicts.items()
        ]
        give_labels(state, topic, labels)
    return topic.id


def measure(settings: Settings, reviews: int) -> None:
    documents = open_corpus(settings, connect(settings)).index.scan({"match_all": {}}, ["id", "title"])
    titles, cases = {one["id"]: one.get("title", "") for one in documents}, {}
    with ExitStack() as stack:
        browser = stack.enter_context(sync_playwright()).chromium.launch(**launch_options(settings.cache))
        start = time.perf_counter()
        for count in LABELS:
            (site, pid), page = stack.enter_context(site_process(settings)), browser.new_page()
            page.goto(f"{site}topic/{labelled_topic(settings, titles, count, reviews)}/screen")
            page.get_by_label("Your name").fill("A")
            page.get_by_role("button", name="Start screening").click()
            cases[count] = Case(page, psutil.Process(pid))
        for case in cases.values():
            case.page.wait_for_selector("#judge", timeout=0)
        click.echo(f"Both pools are ready after {time.perf_counter() - start:.0f} s")
        for _ in range(PRESSES):
            for case in cases.values():
                case.press()
        click.echo(f"A site's memory: {cases[LABELS[-1]].site.memory_info().rss / 1e6:.0f} MB")
    rows = {f"{count:,}": case.figures() for count, case in cases.items()}
    ratios = [many / none for none, many in zip(*rows.values(), strict=True)]
    click.echo("Earlier labels\tMedian (s)\t95th percentile (s)\tThe site's processor time (s)")
    for name, figures in {**rows, "Ratio": ratios}.items():
        click.echo("\t".join((name, *(f"{one:.3f}" for one in figures))))


@click.command(help=__doc__)
@home_option
@click.option("--reviews", type=click.IntRange(1, 2), default=1, help="Reviewers for each article.")
def main(home: Path | None, reviews: int) -> None:
    with filled_home(home) as settings:
        measure(settings, reviews)


if __name__ == "__main__":
    main()
