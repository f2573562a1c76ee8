"""This majr against another install, on the 2021 sample: python -m benchmarks.compare OTHER_VENV

Run it on a quiet machine. The other install needs the `dask` extra. Each has its own embedded engine, and the two
alternate. The first round meets engines whose code Java has yet to compile.
"""

import sys
from pathlib import Path

import click

from benchmarks.ingest import plain_load
from benchmarks.installs import Install, installed, other_argument, processor_seconds
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample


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
            before = processor_seconds(scheduler)
            run = install.run(name, "reindex", "--scheduler", address)
            seconds = run.first_seconds + processor_seconds(scheduler) - before
        figures["The first process and the scheduler of a reindex on Dask, ms a record"] = 1000 * seconds / run.articles
    return figures


@click.command(help=__doc__)
@other_argument
@click.option("--rounds", default=2, show_default=True)
def main(other: Path, rounds: int) -> None:
    file = fetch_sample(SAMPLE_OF_2021, load_settings().cache)
    with installed(other) as theirs, installed(Path(sys.prefix)) as ours:
        for number in range(1, rounds + 1):
            before, after = (measure(one, file, f"round-{number}", number == rounds) for one in (theirs, ours))
            click.echo(f"Other\tThis\tRatio\tRound {number}")
            for name, figure in after.items():
                click.echo(f"{before[name]:.3g}\t{figure:.3g}\t{figure / before[name]:.2f}\t{name}")


if __name__ == "__main__":
    main()
