"""What settling identity costs, and what it merges, on the two PubMed samples: python -m benchmarks.duplicates

With their PMIDs and PMCIDs hidden the records are still different articles, so each merge is an error of majr's, or
a duplicate in PubMed. They are printed, to be read.

With --copies it stores 500 and then 5,000 copies of one record, of each kind, and prints how the time grows.
"""

import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import click

from majr_catalog.batches import batches
from majr_catalog.home.paging import MAX_SIZE, Paging
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample
from majr_catalog.library import collections, decisions
from majr_catalog.library.merges import View, list_duplicates
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Author, Origin, Section
from majr_ingest.readers.formats import read_articles

RECORD = Article(
    title="Aspirin after myocardial infarction in older adults",
    abstract=(Section("Patients who took aspirin had fewer strokes than those who took a placebo. " * 18),),
    authors=tuple(Author(name, initials="J") for name in ("Smith", "Jones", "Meyer", "Rossi")),
    journal="Heart",
    date="2020",
    origin=Origin.RIS,
)
WITH_DOI = replace(RECORD, doi="10.1000/a")
WITH_PMID = replace(WITH_DOI, pmid="1")
PUBMEDS = replace(WITH_PMID, origin=Origin.PUBMED_XML, revised="2021-01-01")
# Each kind of copy, as a function of the copy's number.
COPIES: dict[str, Callable[[str], Article]] = {
    "identical": lambda number: RECORD,
    "identical, PubMed's": lambda number: PUBMEDS,
    "source id": lambda number: replace(RECORD, source_id=number),
    "source id, DOI": lambda number: replace(WITH_DOI, source_id=number),
    "keyword, PMID": lambda number: replace(WITH_PMID, keywords=(number,)),
    "keyword, PubMed's": lambda number: replace(PUBMEDS, keywords=(number,)),
    "note in abstract, DOI": lambda number: replace(WITH_DOI, abstract=(*RECORD.abstract, Section(number))),
    "every other with a PMID": lambda number: replace(WITH_PMID if int(number) % 2 else WITH_DOI, source_id=number),
}
FEW, MANY = 500, 5000
IN_A_COLLECTION = 5


def store(library: Library, records: Sequence[Article], what: str) -> None:
    start = time.process_time()
    for batch in batches(records):
        library.store(batch, "sample", "")
    click.echo(f"{what}: {(time.process_time() - start) / len(records) * 1000:.2f} ms of CPU a record")


def seconds(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def store_copies(library: Library, copy: Callable[[str], Article], count: int, in_one_file: bool) -> float:
    """Store the copies as one file, or a few in each of many collections, and return the seconds of CPU."""
    records = [copy(str(number)) for number in range(count)]
    parts = list(enumerate(batches(records) if in_one_file else batches(records, IN_A_COLLECTION)))
    return seconds(lambda: [library.store(part, "copies" if in_one_file else str(at), "") for at, part in parts])


def later_steps(library: Library, copy: Callable[[str], Article]) -> str:
    """Return the times of what a user may do next with the copies."""
    steps = {
        "one more": seconds(lambda: library.store([copy(str(MANY))], "copies", "")),
        "list": seconds(lambda: list_duplicates(library, View.MERGED, "copies", Paging())),
    }
    for case in list_duplicates(library, View.MERGED, "", Paging(size=1)).cases:
        side = case.sides[1]
        steps["take one out"] = seconds(partial(decisions.undo, library, side.article, side.record))
    steps["remove"] = seconds(lambda: collections.remove(library, "copies"))
    return ", ".join(f"{name} {time * 1000:.0f} ms" for name, time in steps.items())


@contextmanager
def empty_library() -> Iterator[Library]:
    with tempfile.TemporaryDirectory() as home, Library(Path(home)) as library:
        yield library


def measure_copies(kind: str, in_one_file: bool) -> None:
    """Print the times for few and for many copies. The short run is repeated, since it varies more."""
    few = 0.0
    for _ in range(MANY // FEW):
        with empty_library() as library:
            few += store_copies(library, COPIES[kind], FEW, in_one_file) * FEW / MANY
    with empty_library() as library:
        many = store_copies(library, COPIES[kind], MANY, in_one_file)
        later = f". Then {later_steps(library, COPIES[kind])}" if in_one_file else ""
    where = "in one file" if in_one_file else f"{IN_A_COLLECTION} to a collection"
    click.echo(f"{kind}, {where}: {few:.2f} s and {many:.2f} s of CPU, {many / few:.1f} times{later}")


@click.command()
@click.option("--copies", is_flag=True, help="Measure copies of one record, and not the samples.")
def main(copies: bool) -> None:
    tune_process()
    if copies:
        for kind, in_one_file in product(COPIES, (True, False)):
            measure_copies(kind, in_one_file)
        return
    files = [fetch_sample(name, load_settings().cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
    records = list({record.pmid: record for record in read_articles(files, click.echo)}.values())
    with empty_library() as library:
        store(library, records, "New in PubMed")
        store(library, [replace(record, revised="2030-01-01") for record in records[::10]], "Revised")
    with empty_library() as library:
        hidden = [replace(record, pmid="", pmcid="", source_id=record.pmid, origin=Origin.RIS) for record in records]
        store(library, hidden, "With no PMID")
        listed = list_duplicates(library, View.MERGED, "", Paging(size=MAX_SIZE))
    click.echo(f"{len(records):,} records, {listed.totals[View.MERGED]} merges, {listed.totals[View.NEAR]} near misses")
    for side in (side for case in listed.cases for side in case.sides):
        click.echo(f"{side.article}\t{side.source_id}\t{side.source}\t{side.title}")


if __name__ == "__main__":
    main()
