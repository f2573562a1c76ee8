"""This majr against another install, on the 2021 sample: python -m benchmarks.compare OTHER_VENV

Run it on a quiet machine. The other install needs the `dask` extra. Each has its own embedded engine, and the two take
turns. The first round meets engines whose code Java has yet to compile.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import click
import psutil

from benchmarks.ingest import plain_load
from majr_catalog.engine.client import Engine
from majr_catalog.engine.embedded import running_url
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample


@dataclass(frozen=True)
class Run:
    """`first_seconds` is the processor time of the command's own process, without its workers."""

    seconds: float
    first_seconds: float
    articles: int


@dataclass(frozen=True)
class Install:
    """The programs of one install, with a running engine of its own."""

    programs: Path
    folder: Path
    engine: Engine

    def run(self, name: str, *arguments: object) -> Run:
        """Run a command on the home and the index called `name`."""
        places = ("--home", self.folder / name, "--index", name, "--url", self.engine.url)
        command = [str(part) for part in (self.programs / "majr", *arguments, *places, "--json")]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            # Until it is reaped, the ended process still has its times.
            report = json.load(process.stdout or sys.stdin)
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            run = Run(time.perf_counter() - start, _processor_seconds(process.pid), report["indexed"])
        self._wait_for_merges()
        return run

    def disk(self, name: str) -> tuple[int, int]:
        """Return the bytes of the library and of the index."""
        self.engine.request("POST", f"/{name}/_flush")
        index = self.engine.request("GET", f"/{name}/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]
        return sum(file.stat().st_size for file in (self.folder / name).glob("library.sqlite*")), index

    @contextmanager
    def cluster(self) -> Iterator[tuple[str, int]]:
        """Start a Dask cluster whose workers know the engine, and give the scheduler's address and process id."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        address = f"tcp://127.0.0.1:{port}"
        commands = (
            f"scheduler --port {port}",
            f"worker {address} --nworkers {os.cpu_count()} --nthreads 1 --memory-limit 0",
        )
        with ExitStack() as running:
            started = []
            for command in commands:
                arguments = [str(self.programs / "dask"), *command.split(), "--host", "127.0.0.1", "--no-dashboard"]
                variables = os.environ | {"MAJR_URL": self.engine.url}
                started.append(
                    running.enter_context(subprocess.Popen(arguments, env=variables, stderr=subprocess.DEVNULL))
                )
                running.callback(started[-1].terminate)
            time.sleep(8)
            yield address, started[0].pid

    def _wait_for_merges(self) -> None:
        while self.engine.request("GET", "/_stats/merge")["_all"]["total"]["merges"]["current"]:
            time.sleep(0.5)


@contextmanager
def installed(venv: Path) -> Iterator[Install]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        settings = load_settings(home=Path(folder, "engine"))
        command = [str(venv / "bin/majr"), "--home", str(settings.home), "engine"]
        subprocess.run([*command, "start"], check=True, capture_output=True)
        try:
            yield Install(venv / "bin", Path(folder), Engine(running_url(settings) or "", settings))
        finally:
            subprocess.run([*command, "stop"], check=True, capture_output=True)


def _processor_seconds(pid: int) -> float:
    return sum(psutil.Process(pid).cpu_times()[:2])


def measure(install: Install, file: Path, name: str, with_dask: bool) -> dict[str, float]:
    ingest = install.run(name, "ingest", file)
    library, index = install.disk(name)
    plain = plain_load(file, install.engine, f"plain-{name}")
    reindex = install.run(name, "reindex")
    figures = {
        "An ingest, s": ingest.seconds,
        "An ingest, over a plain load": ingest.seconds / plain,
        "A reindex, s": reindex.seconds,
        "The first process of an ingest, ms a record": 1000 * ingest.first_seconds / ingest.articles,
        "Disk for an article, kB": (library + index) / ingest.articles / 1000,
        "Of that, the library": library / ingest.articles / 1000,
    }
    if with_dask:
        with install.cluster() as (address, scheduler):
            before = _processor_seconds(scheduler)
            run = install.run(name, "reindex", "--scheduler", address)
            seconds = run.first_seconds + _processor_seconds(scheduler) - before
        figures["The first process and the scheduler of a reindex on Dask, ms a record"] = 1000 * seconds / run.articles
    return figures


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rounds", default=2, show_default=True)
def main(other: Path, rounds: int) -> None:
    for name in ("MAJR_URL", "MAJR_SCHEDULER"):
        os.environ.pop(name, None)
    file = fetch_sample(SAMPLE_OF_2021, load_settings().cache)
    with installed(other) as theirs, installed(Path(sys.prefix)) as ours:
        for number in range(1, rounds + 1):
            before, after = (measure(one, file, f"round-{number}", number == rounds) for one in (theirs, ours))
            click.echo(f"Other\tThis\tRatio\tRound {number}")
            for name, figure in after.items():
                click.echo(f"{before[name]:.3g}\t{figure:.3g}\t{figure / before[name]:.2f}\t{name}")


if __name__ == "__main__":
    main()
