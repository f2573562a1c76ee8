"""An ingest of the 2021 sample against a plain load of it into the same engine: python -m benchmarks.ingest

Run it on a quiet machine. The two take turns, each into a new index. The first ingest meets an engine that has just
started, and whose code Java has yet to compile.
"""

import gzip
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click
import msgspec
import psutil
from lxml import etree

from benchmarks.trial import own_home
from majr_annotate.headings.defaults import DEFAULT_METHOD
from majr_catalog.batches import batches
from majr_catalog.engine.client import Engine
from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import Settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample


@dataclass(frozen=True)
class Run:
    """Memory is in bytes, at its peak. `own_seconds` and `engine_seconds` are of processor time."""

    indexed: int
    seconds: float
    own_seconds: float
    engine_seconds: float
    own_memory: int
    all_memory: int

    @property
    def rate(self) -> float:
        return self.indexed / self.seconds

    def summary(self) -> str:
        return (
            f"{self.indexed:,} articles in {self.seconds:.0f} s: {self.rate:.0f} a second, on {os.cpu_count()} cores\n"
            f"Processor time: majr {self.own_seconds:.0f} s, the engine {self.engine_seconds:.0f} s\n"
            f"Peak memory: majr {self.own_memory / 1e9:.2f} GB, with the engine {self.all_memory / 1e9:.2f} GB"
        )


def memory_of(*roots: psutil.Process) -> int:
    """The resident memory of processes and all below them. Shared pages count once for each."""
    total = 0
    for root in roots:
        with suppress(psutil.Error):
            total += sum(one.memory_info().rss for one in (root, *root.children(recursive=True)))
    return total


def timed_ingest(settings: Settings, *arguments: object) -> Run:
    """The command, from its start to its end, with the embedded engine of `settings` running already."""
    connect(settings)
    server = psutil.Process(int((settings.home / "engine.pid").read_text()))

    def processor_times() -> tuple[float, float]:
        return sum(psutil.Process().cpu_times()[2:4]), sum(server.cpu_times()[:2])

    command = [sys.executable, "-m", "majr", "--home", str(settings.home), "ingest", *map(str, arguments), "--json"]
    start, before, own, both = time.perf_counter(), processor_times(), 0, 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as ingest:
        process = psutil.Process(ingest.pid)
        while ingest.poll() is None:
            now = memory_of(process)
            own, both = max(own, now), max(both, now + memory_of(server))
            time.sleep(0.5)
        seconds, indexed = time.perf_counter() - start, json.loads(ingest.communicate()[0])["indexed"]
    after = processor_times()
    return Run(indexed, seconds, after[0] - before[0], after[1] - before[1], own, both)


def plain_load(file: Path, engine: Engine, index: str) -> float:
    """Seconds to stream the titles and abstracts into an index with the engine's defaults."""
    start = time.perf_counter()
    engine.request("PUT", f"/{index}")
    with gzip.open(file) as stream:
        for records in batches(etree.iterparse(stream, tag="PubmedArticle")):
            lines = []
            for _, record in records:
                texts = {
                    tag: " ".join(map(str, record.xpath(f".//{tag}//text()"))) for tag in ("ArticleTitle", "Abstract")
                }
                lines += [{"index": {"_id": record.findtext("MedlineCitation/PMID")}}, texts]
                record.clear()
            engine.request("POST", f"/{index}/_bulk", msgspec.json.Encoder().encode_lines(lines))
    engine.request("POST", f"/{index}/_refresh")
    return time.perf_counter() - start


@click.command(help=__doc__)
@click.option("--method", default=DEFAULT_METHOD, show_default=True)
@click.option("--rounds", default=2, show_default=True)
def main(method: str, rounds: int) -> None:
    with own_home() as settings:
        file, engine = fetch_sample(SAMPLE_OF_2021, settings.cache), connect(settings)
        for number in range(1, rounds + 1):
            places = ("--home", settings.home / f"home-{number}", "--url", engine.url, "--index", f"majr-{number}")
            run = timed_ingest(settings, file, "--method", method, *places)
            plain = plain_load(file, engine, f"plain-{number}")
            click.echo(f"Round {number}: {run.summary()}")
            click.echo(f"A plain load: {plain:.1f} s. The ingest takes {run.seconds / plain:.1f} times as long")


if __name__ == "__main__":
    main()
