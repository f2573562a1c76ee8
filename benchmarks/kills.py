"""Kills ingests and reindexes at random moments, and compares each outcome with an undisturbed run's.

python -m benchmarks.kills

A round is an ingest into a new home and then a reindex. Each is killed with SIGKILL and taken up again until it ends,
by `majr jobs resume` or by the same command. Rounds go on until enough kills have hit a job that was at work.
"""

import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import click

from benchmarks.trial import index_names, majr_command, new_home, url_option, workplace, write_sample
from majr_annotate.headings.defaults import DEFAULT_METHOD
from majr_catalog.engine.client import Json
from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import Settings
from majr_catalog.index.aliases import find_indexes
from majr_catalog.index.store import open_index
from majr_catalog.state.jobs import JobRow, latest_job
from majr_catalog.state.store import State

# Of the kills, this share falls before the process has written anything.
_EARLY_SHARE = 0.15
_LOOK_EVERY = 0.05


@dataclass
class Killer:
    """`hits` counts the kills by the job's kind and step. `late` counts those after the process's first write."""

    draw: random.Random
    left: int
    kills_a_job: int = 8
    hits: Counter[str] = field(default_factory=Counter)
    late: int = 0

    def run(self, settings: Settings, arguments: tuple[object, ...], start_up: float, work: float) -> None:
        """To its end. `start_up` and `work` are the seconds before an undisturbed run's first write, and after."""
        command = arguments
        while True:
            is_early, moment, resumes = self.draw.random() < _EARLY_SHARE, self.draw.random(), self.draw.random() < 0.5
            process, _ = _started(settings, command, until_written=not is_early)
            with suppress(subprocess.TimeoutExpired):
                process.wait(moment * (start_up if is_early else 2 * work / self.kills_a_job) if self.left else None)
            process.kill()
            job = _ended(settings, process)
            if job.status == "done":
                return
            self.left -= 1
            self.late += not is_early
            self.hits[f"{job.kind}: {job.progress.step or 'queued'}"] += 1
            command = ("jobs", "resume", job.id) if resumes else arguments


def undisturbed(settings: Settings, arguments: tuple[object, ...]) -> tuple[float, float]:
    """The seconds from the job's start to its first write, and from that to its end."""
    process, start_up = _started(settings, arguments, until_written=True)
    start = time.perf_counter()
    _ended(settings, process)
    return start_up, time.perf_counter() - start


def outcome(settings: Settings) -> tuple[list[Json], bool]:
    """Every document, and whether the engine holds any index but the serving one and the previous."""
    found = find_indexes(connect(settings), settings.index)
    has_stray = set(index_names(settings)) != {one.name for one in (found.serving, found.previous) if one}
    return list(open_index(connect(settings), settings.index).scan({"match_all": {}})), has_stray


def _started(
    settings: Settings, arguments: tuple[object, ...], until_written: bool
) -> tuple[subprocess.Popen[bytes], float]:
    """Gives the process once its job runs or has written, and the seconds between these two."""
    written = _writes(settings)
    with (settings.home.parent / "errors.log").open("wb") as errors, State(settings.home) as state:
        process = subprocess.Popen(majr_command(settings, *arguments), stdout=subprocess.DEVNULL, stderr=errors)
        while process.poll() is None and not ((job := latest_job(state, settings.index)) and job.status == "running"):
            time.sleep(_LOOK_EVERY)
    start = time.perf_counter()
    while until_written and process.poll() is None and _writes(settings) <= written:
        time.sleep(_LOOK_EVERY)
    return process, time.perf_counter() - start


def _ended(settings: Settings, process: subprocess.Popen[bytes]) -> JobRow:
    code = process.wait()
    with State(settings.home) as state:
        job = latest_job(state, settings.index)
    if job is None or (code, job.status) not in (
        (0, "done"),
        (-signal.SIGKILL, "done"),
        (-signal.SIGKILL, "interrupted"),
    ):
        raise click.ClickException(f"A job failed by itself: {(settings.home.parent / 'errors.log').read_text()}")
    return job


def _writes(settings: Settings) -> int:
    totals = connect(settings).request("GET", f"/{settings.index}-*/_stats/indexing")["_all"]["primaries"]
    return int(totals.get("indexing", {}).get("index_total", 0))


def trial(folder: Path, url: str, commands: list[tuple[object, ...]], killer: Killer) -> list[bool]:
    """For each job that was run to its end under the killer, whether its outcome is the undisturbed one."""
    with new_home(folder, url) as settings:
        expected = [(undisturbed(settings, command), outcome(settings)) for command in commands]
    if any(has_stray or not documents for _, (documents, has_stray) in expected):
        raise click.ClickException("The undisturbed run left no articles, or a stray index.")
    verdicts = []
    while killer.left:
        with new_home(folder, url) as settings:
            for command, (times, result) in zip(commands, expected, strict=True):
                killer.run(settings, command, *times)
                verdicts.append(outcome(settings) == result)
    return verdicts


@click.command()
@click.option("--kills", default=50, show_default=True)
@click.option("--records", default=3000, show_default=True)
@click.option("--method", default=DEFAULT_METHOD, show_default=True)
@click.option("--seed", default=1, show_default=True)
@url_option
def main(kills: int, records: int, method: str, seed: int, url: str | None) -> None:
    start, killer = time.perf_counter(), Killer(random.Random(seed), kills)
    with workplace(url) as (folder, address):
        # Another threshold, so that the old index cannot pass for the new.
        ingest = ("ingest", write_sample(folder / "sample", records), "--method", method)
        verdicts = trial(folder, address, [ingest, ("reindex", "--major-above", 300)], killer)
    click.echo(f"{killer.hits.total()} kills hit a job, {killer.late} of them after that process's first write:")
    for step, count in sorted(killer.hits.items()):
        click.echo(f"  {count:3} {step}")
    click.echo(f"{sum(verdicts)} of {len(verdicts)} final indexes equal the undisturbed run's, with no stray index")
    click.echo(f"{records:,} records, {time.perf_counter() - start:.0f} s")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
