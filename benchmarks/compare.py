"""This majr against another install, on the 2021 sample: python -m benchmarks.compare OTHER_VENV

Run it on a quiet machine. For Dask, the other install needs that extra. Each has its own embedded engine, and the two
alternate. The first round meets engines whose code Java has yet to compile.
"""

import sys
from pathlib import Path

import click

from benchmarks.ingest import plain_load
from benchmarks.installs import Install, installed, other_argument, processor_seconds
from benchmarks.trial import write_sample
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample


def measure(install: Install, file: Path, name: str) -> dict[str, float]:
    ingest = install.run(name, "ingest", file)
    library, index = install.disk(name)
    plain = plain_load(file, install.engine, f"plain-{name}")
    reindex = install.run(name, "reindex")
    figures = {
        "An ingest, over a plain load": ingest.seconds / plain,
        "Disk for an article, kB": (library + index) / ingest.articles / 1000,
        "  in the library": library / ingest.articles / 1000,
    }
    for job, run in {"An ingest": ingest, "A reindex": reindex}.items():
        parts = {"first process": run.first_seconds, "workers": run.worker_seconds, "engine": run.engine_seconds}
        figures[f"{job}, s"] = run.seconds
        figures |= {f"  {job}'s {part}, ms a record": 1000 * used / run.articles for part, used in parts.items()}
    return figures


def measure_on_dask(install: Install, name: str) -> dict[str, float]:
    """Return the processor time of a reindex's first process and of the scheduler, with and without their start."""
    install.run("tiny", "ingest", write_sample(install.folder / "tiny-files", 10))
    with install.cluster() as (address, scheduler):

        def serial_seconds(home: str) -> tuple[float, int]:
            before = processor_seconds(scheduler)
            run = install.run(home, "reindex", "--scheduler", address)
            return run.first_seconds + processor_seconds(scheduler) - before, run.articles

        serial_seconds("tiny")
        (start, _), (whole, articles) = serial_seconds("tiny"), serial_seconds(name)
    return {
        "A reindex on Dask: the first process and the scheduler, ms a record": 1000 * whole / articles,
        "  without what a reindex of ten records takes": 1000 * (whole - start) / articles,
    }


def show(title: str, before: dict[str, float], after: dict[str, float]) -> None:
    click.echo(f"Other\tThis\tRatio\t{title}")
    for name, figure in after.items():
        click.echo(f"{before[name]:.3g}\t{figure:.3g}\t{figure / before[name]:.2f}\t{name}")


@click.command(help=__doc__)
@other_argument
@click.option("--rounds", default=2, show_default=True)
@click.option("--dask/--no-dask", default=True, show_default=True, help="Also reindex on a local Dask cluster.")
def main(other: Path, rounds: int, dask: bool) -> None:
    file = fetch_sample(SAMPLE_OF_2021, load_settings().cache)
    with installed(other) as theirs, installed(Path(sys.prefix)) as ours:
        for number in range(1, rounds + 1):
            show(f"Round {number}", *(measure(one, file, f"round-{number}") for one in (theirs, ours)))
        if dask:
            show("On Dask", *(measure_on_dask(one, "round-1") for one in (theirs, ours)))


if __name__ == "__main__":
    main()
