"""500,000 records against 50,000: python -m benchmarks.scale

One ingest brings 50,000 records of the two samples, and a second brings nine more copies of them. Each copy has its own
identifiers, authors, titles and one new word an abstract, so the index's terms grow and nothing merges.
"""

import gzip
import random
import re
import statistics
import string
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.ingest import timed_ingest
from benchmarks.results_page import WARMING, page_times, show
from benchmarks.trial import own_home
from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import Settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample

_FIRST_PMID = 50_000_000
_PMID = re.compile(rb'(<PMID Version=")\d+(">)\d+')
_OWN_IDS = re.compile(rb'(<(?:ArticleId IdType|ELocationID EIdType)="(?:doi|pubmed|pmc)"[^>]*>)([^<]*)')
_WARMING_RECORDS = 5000


def sample_records(cache: Path, size: int) -> list[bytes]:
    texts = (gzip.decompress(fetch_sample(name, cache).read_bytes()) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021))
    records = [one for text in texts for one in re.findall(rb"<PubmedArticle>.*?</PubmedArticle>", text, re.DOTALL)]
    return random.Random(0).sample(records, size)


def varied(record: bytes, pmid: int, copy: int) -> bytes:
    def new_id(found: re.Match[bytes]) -> bytes:
        is_doi = b'"doi"' in found[1]
        return found[1] + (b"%s.%d" % (found[2], pmid) if is_doi else b"PMC" * (b'"pmc"' in found[1]) + b"%d" % pmid)

    word = "".join(random.Random(pmid).choices(string.ascii_lowercase, k=8)).encode()
    record = _OWN_IDS.sub(new_id, _PMID.sub(rb"\g<1>1\g<2>%d" % pmid, record, count=1))
    record = record.replace(b"</LastName>", b"%c</LastName>" % (ord("a") + copy % 26))
    record = record.replace(b"<ArticleTitle>", b"<ArticleTitle>%s: " % word.title(), 1)
    return record.replace(b"</AbstractText>", b" %s.</AbstractText>" % word[::-1].title(), 1)


def write_copies(folder: Path, records: list[bytes], copies: int) -> Iterator[Path]:
    for copy in range(copies):
        with gzip.open(file := folder / f"copy-{copy:03}.xml.gz", "wb", compresslevel=1) as output:
            output.write(b"<PubmedArticleSet>\n")
            for pmid, record in enumerate(records, _FIRST_PMID + copy * len(records)):
                output.write(varied(record, pmid, copy))
            output.write(b"</PubmedArticleSet>\n")
        yield file


def measure(settings: Settings, files: list[Path], warming: int) -> tuple[float, float, float]:
    """Return the rate, majr's peak memory, and the mean time of the queries' results pages when repeated."""
    run = timed_ingest(settings, *files)
    click.echo(run.summary())
    engine = connect(settings)
    totals = engine.request("GET", f"/{settings.index}/_stats/docs,store")["_all"]["primaries"]
    articles, library = totals["docs"]["count"], (settings.home / "library.sqlite").stat().st_size
    show(times := page_times(settings, warming, rounds=15))
    # After the searches, by when the last merges have ended.
    index = engine.request("GET", f"/{settings.index}/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"]
    click.echo(f"{articles:,} articles. Each takes {library / articles:,.0f} bytes of the library", nl=False)
    click.echo(f" and {index / articles:,.0f} of the index\n")
    return run.rate, run.own_memory, statistics.mean(page for page, _ in times.values())


@click.command(help=__doc__)
@click.option("--records", default=50_000, show_default=True)
@click.option("--copies", default=10, show_default=True)
@click.option("--home", type=click.Path(path_type=Path), help="A new home to keep. [default: a temporary one]")
def main(records: int, copies: int, home: Path | None) -> None:
    with own_home(home) as settings:
        (folder := settings.home / "copies").mkdir()
        sample = sample_records(settings.cache, records)
        # A cold engine would slow only the small ingest, and so flatter the large one.
        (warming,) = write_copies(folder, sample[:_WARMING_RECORDS], 1)
        timed_ingest(settings, warming, "--home", folder / "warm", "--url", connect(settings).url, "--index", "warm")
        first, *others = write_copies(folder, sample, copies)
        del sample
        small, large = measure(settings, [first], WARMING), measure(settings, others, warming=3)
    for name, before, after in zip(("Rate", "majr's peak memory", "A results page's time"), small, large, strict=True):
        click.echo(f"{name} at {records * copies:,}: {after / before:.2f} times that at {records:,}")


if __name__ == "__main__":
    main()
