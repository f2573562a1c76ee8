"""What settling identity costs, and what it merges, on the two PubMed samples: python -m benchmarks.duplicates

With their PMIDs and PMCIDs hidden the records are still different articles, so each merge is an error of majr's, or
a duplicate in PubMed. They are printed, to be read.
"""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from majr_catalog.batches import batches
from majr_catalog.home.paging import MAX_SIZE, Paging
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample
from majr_catalog.library.merges import View, list_duplicates
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Origin
from majr_ingest.readers.formats import read_articles


def store(library: Library, records: Sequence[Article], what: str) -> None:
    start = time.process_time()
    for batch in batches(records):
        library.store(batch, "sample", "")
    click.echo(f"{what}: {(time.process_time() - start) / len(records) * 1000:.2f} ms of CPU a record")


@click.command()
def main() -> None:
    tune_process()
    files = [fetch_sample(name, load_settings().cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
    records = list({record.pmid: record for record in read_articles(files, click.echo)}.values())
    with tempfile.TemporaryDirectory() as home, Library(Path(home)) as library:
        store(library, records, "New in PubMed")
        store(library, [replace(record, revised="2030-01-01") for record in records[::10]], "Revised")
    with tempfile.TemporaryDirectory() as home, Library(Path(home)) as library:
        hidden = [replace(record, pmid="", pmcid="", source_id=record.pmid, origin=Origin.RIS) for record in records]
        store(library, hidden, "With no PMID")
        listed = list_duplicates(library, View.MERGED, "", Paging(size=MAX_SIZE))
    click.echo(f"{len(records):,} records, {listed.totals[View.MERGED]} merges, {listed.totals[View.NEAR]} near misses")
    for side in (side for case in listed.cases for side in case.sides):
        click.echo(f"{side.article}\t{side.source_id}\t{side.source}\t{side.title}")


if __name__ == "__main__":
    main()
