"""One worker's memory as it parses and annotates ever more articles: python -m benchmarks.worker_memory

The records are those of `benchmarks.scale`, so new words and names keep coming. No engine is needed.
"""

import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import click
import psutil

from benchmarks.scale import sample_records, write_copies
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.store import Stamp
from majr_catalog.library.packing import pack
from majr_catalog.library.store import Change
from majr_catalog.record.article import Article
from majr_ingest.indexing.documents import Batch, prepare
from majr_ingest.indexing.plan import Plan
from majr_ingest.indexing.recipes import Choice, new_recipe
from majr_ingest.readers.formats import cut_members
from majr_ingest.readers.records import Unparsed

_EARLY = 5000


def work_on(plan: Plan, part: Unparsed) -> tuple[int, int]:
    """Do a worker's steps for these records, and return their number and the worker's resident bytes."""
    records = [pack(item) for item in part.parse() if isinstance(item, Article)]
    changes = [Change(number, one.pmid, (one.content,), (), number) for number, one in enumerate(records, 1)]
    prepare(plan, Batch("none", Stamp(FORMAT, "none", plan.recipe), changes))
    return len(records), psutil.Process().memory_info().rss


@click.command(help=__doc__)
@click.option("--records", default=50_000, show_default=True)
@click.option("--copies", default=2, show_default=True)
def main(records: int, copies: int) -> None:
    tune_process()
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, get_context("spawn"), tune_process) as worker,
    ):
        settings = replace(load_settings(home=folder), url="")
        plan = Plan(settings, new_recipe(settings, Choice()), ())
        done = early = memory = 0
        for file in write_copies(Path(folder), sample_records(settings.cache, records), copies):
            for part in (item for item in cut_members(file) if isinstance(item, Unparsed)):
                count, memory = worker.submit(work_on, plan, part).result()
                early = memory if done < _EARLY else early
                done += count
    click.echo(f"{early / 1e6:.0f} MB after {_EARLY:,} articles, {memory / 1e6:.0f} MB after {done:,}")
    click.echo(f"Ratio: {memory / early:.2f}")


if __name__ == "__main__":
    main()
