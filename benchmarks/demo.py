"""`make demo` from a clean clone with nothing downloaded, and then again: python -m benchmarks.demo

It clones the last commit. Run it on a quiet machine; the first figure depends on the network too.
"""

import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
import psutil
import urllib3

from benchmarks.ingest import memory_of
from majr_catalog.engine.embedded import stop_engine
from majr_catalog.home.settings import load_settings

_GIVE_UP = 900


class Run:
    """One `make demo`, with the seconds since it started and the most memory seen."""

    def __init__(self, make: subprocess.Popen[bytes], port: int) -> None:
        self.peak = 0
        self._make, self._port, self._start = make, port, time.perf_counter()

    def get(self, path: str, **fields: str) -> Any:
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request("GET", f"http://127.0.0.1:{self._port}/api/{path}", fields=fields).json()
        return {}

    def wait(self, for_job: bool) -> float:
        """Until a search finds something or, with `for_job`, until the job is done."""
        while self._make.poll() is None and (seconds := time.perf_counter() - self._start) < _GIVE_UP:
            self.peak = max(self.peak, memory_of(psutil.Process(self._make.pid)))
            status = self.get("status")
            if status.get("articles") and (status["job"]["status"] == "done" or not for_job):
                return seconds
            time.sleep(1)
        raise click.ClickException("The demo stopped, or took too long.")


@contextmanager
def demo(folder: Path) -> Iterator[Run]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    places = {name: str(folder / name) for name in ("MAJR_HOME", "MAJR_CACHE", "UV_CACHE_DIR", "PIP_CACHE_DIR")}
    environment = os.environ | places | {"MAJR_PORT": str(port), "MAJR_URL": ""}
    with subprocess.Popen(
        ["make", "-s", "demo"], cwd=folder / "clone", env=environment, start_new_session=True
    ) as make:
        try:
            yield Run(make, port)
        finally:
            os.killpg(make.pid, signal.SIGINT)
            stop_engine(load_settings(home=places["MAJR_HOME"]))


@click.command()
def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        subprocess.run(["git", "clone", "-q", Path(__file__).parents[1], folder / "clone"], check=True)
        with demo(folder) as run:
            first, whole = run.wait(for_job=False), run.wait(for_job=True)
            covid = run.get("search", q="covid-19")
            clicks = [(facet, value) for facet, values in covid["facets"].items() for value in values]
            agreeing = sum(
                run.get("search", q="covid-19", size="0", facet_size="0", **{facet: value["id"]})["total"]
                == value["count"]
                for facet, value in clicks
            )
        with demo(folder) as again:
            second = again.wait(for_job=False)
    click.echo(f"First results after {first:.0f} s, and all {covid['articles']:,} articles after {whole:.0f} s")
    click.echo(f"Peak memory with the engine: {run.peak / 1e9:.2f} GB")
    click.echo(f"A second start, with the engine stopped: {second:.0f} s")
    click.echo(f"Top genes for covid-19: {', '.join(gene['name'] for gene in covid['facets']['genes'][:5])}")
    click.echo(f"{agreeing} of {len(clicks)} facet counts equal the total after a click")


if __name__ == "__main__":
    main()
