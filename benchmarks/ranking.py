"""nDCG@10 of best match, against plain BM25 on the same engine: `python -m benchmarks.ranking DATA_FOLDER`.

Each `retrieval/NAME_corpus.csv.gz` is ingested into an index of its own, and searched with `match=any` for each row of
`NAME_queries.tsv`. The ranking's weights were chosen on the half of the queries called `tune`.
"""

import csv
import math
import random
import secrets
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import click

from majr_catalog.engine.embedded import connect
from majr_catalog.home.settings import load_settings
from majr_catalog.search.corpus import Corpus, open_corpus
from majr_catalog.search.request import SearchRequest
from majr_catalog.search.results import search
from majr_ingest.files.ingest import ingest_files
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import run_job

DEPTH = 10
_SEED = 0


@dataclass(frozen=True)
class Query:
    text: str
    relevant: frozenset[str]
    half: str


@dataclass(frozen=True)
class Score:
    half: str
    bm25: float
    majr: float
    seconds: float


def read_queries(path: Path) -> list[Query]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    order = list(range(len(rows)))
    random.Random(_SEED).shuffle(order)
    tuned_on = set(order[: len(rows) // 2])
    return [
        Query(row["query"], frozenset(row["relevant"].split()), "tune" if number in tuned_on else "report")
        for number, row in enumerate(rows)
    ]


def ndcg(found: Sequence[str | None], relevant: Collection[str]) -> float:
    discounts = [1 / math.log2(rank + 1) for rank in range(1, DEPTH + 1)]
    gain = sum(discount for one, discount in zip(found, discounts, strict=False) if one in relevant)
    return gain / sum(discounts[: len(relevant)])


def score(query: Query, corpus: Corpus) -> Score:
    """In these collections `all` holds the title and the abstract, and nothing else."""
    plain = {"query": {"match": {"all.stemmed": query.text}}, "size": DEPTH, "_source": ["source_id"]}
    by_bm25 = [hit["_source"]["source_id"] for hit in corpus.index.search(plain)["hits"]["hits"]]
    start = time.perf_counter()
    hits = search(SearchRequest(query.text, match="any", size=DEPTH, facet_size=0), corpus).hits
    seconds = time.perf_counter() - start
    by_majr = [hit.source_id for hit in hits]
    return Score(query.half, ndcg(by_bm25, query.relevant), ndcg(by_majr, query.relevant), seconds)


@contextmanager
def indexed(path: Path, workers: int | None) -> Iterator[Corpus]:
    """In a home and an index that are removed afterwards, on the engine of the usual settings."""
    usual = load_settings()
    url = usual.url or connect(usual).url
    with tempfile.TemporaryDirectory() as home:
        settings = load_settings(home=Path(home), url=url, index=f"majr-benchmark-{secrets.token_hex(4)}")
        with run_job(settings, "ingest", {}) as job:
            report = ingest_files(job, [path], None, Choice(), workers)
        corpus = open_corpus(settings, connect(settings))
        try:
            # A collection may hold an article twice. Neither system can then find the second id.
            if report.indexed + report.merged != report.read:
                raise click.ClickException(f"{path} was not indexed whole. {report.summary()}")
            yield corpus
        finally:
            corpus.index.drop()


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--workers", type=click.IntRange(1), help="Processes for the ingest. [default: one a core]")
def main(data: Path, workers: int | None) -> None:
    paths = sorted(data.glob("retrieval/*_corpus.csv.gz"))
    if not paths:
        raise click.UsageError(f"{data} has no retrieval/NAME_corpus.csv.gz.")
    click.echo("collection\thalf\tqueries\tBM25\tmajr\tgain\tmedian ms")
    for path in paths:
        name = path.name.removesuffix("_corpus.csv.gz")
        with indexed(path, workers) as corpus:
            scores = [score(query, corpus) for query in read_queries(path.with_name(f"{name}_queries.tsv"))]
        for half in ("tune", "report", "all"):
            part = [one for one in scores if half in (one.half, "all")]
            bm25, majr = fmean(one.bm25 for one in part), fmean(one.majr for one in part)
            milliseconds = 1000 * median(one.seconds for one in part)
            click.echo(f"{name}\t{half}\t{len(part)}\t{bm25:.3f}\t{majr:.3f}\t{majr - bm25:+.3f}\t{milliseconds:.0f}")


if __name__ == "__main__":
    main()
