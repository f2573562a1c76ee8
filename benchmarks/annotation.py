"""The speed of annotation on one core: python -m benchmarks.annotation [DATA_FOLDER]

It annotates the training records of the data folder or, with no folder, the 2021 sample.
Each stage's CPU time is also given as a ratio to a baseline from the same run, which machines change less: counting
the same abstracts' words and word pairs with scikit-learn. The vocabulary is the one that the home uses.
"""

import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

import click
import psutil
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from benchmarks.headings import read
from majr_annotate.annotator import PART_SIZE, STAGES, Annotator
from majr_annotate.headings.defaults import DEFAULT_METHOD
from majr_annotate.headings.methods import load_method
from majr_annotate.text.passage import read_passages
from majr_catalog.batches import batches
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample
from majr_catalog.record.annotation import Annotated
from majr_catalog.vocabulary.store import load_vocabulary


def time_suggest(title: str, abstract: str) -> float:
    """Return the seconds on the clock that `majr suggest` takes for one abstract, at best of three runs."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "one.nbib")
        file.write_text(f"PMID- 1\nTI  - {title}\nAB  - {abstract}\n\n", encoding="utf-8")
        times = []
        for _ in range(3):
            started = time.perf_counter()
            subprocess.run([sys.executable, "-m", "majr", "suggest", file], check=True, capture_output=True)
            times.append(time.perf_counter() - started)
    return min(times)


@click.command(help=__doc__)
@click.argument("data", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--abstracts", default=10_000, show_default=True, type=click.IntRange(1))
def main(data: Path | None, abstracts: int) -> None:
    tune_process()
    settings = load_settings()
    file = data / "headings/train.nbib.gz" if data else fetch_sample(SAMPLE_OF_2021, settings.cache)
    articles = list(islice(read(file), abstracts))
    vocabulary = load_vocabulary(settings)
    annotator = Annotator(vocabulary, load_method(DEFAULT_METHOD, vocabulary))
    spent: dict[str, float] = defaultdict(float)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        started = time.process_time()
        yield
        spent[stage] += time.process_time() - started

    with threadpool_limits(1):
        for batch in batches(articles):
            with timed("baseline"):
                CountVectorizer(ngram_range=(1, 2)).fit_transform(article.text for article in batch)
            for part in batches(batch, PART_SIZE):
                with timed("passages"):
                    passages = read_passages(part, vocabulary)
                annotated = list(map(Annotated, part))
                for name, stage in STAGES.items():
                    with timed(name):
                        results = stage.run(annotator, annotated, passages)
                    annotated = [replace(one, **{name: found}) for one, found in zip(annotated, results, strict=True)]
    spent["together"] = sum(spent.values()) - spent["baseline"]
    click.echo("stage\tms an abstract\tabstracts a second\ttimes the baseline")
    for name, seconds in spent.items():
        each = seconds / len(articles)
        click.echo(f"{name}\t{1000 * each:.2f}\t{1 / each:.0f}\t{seconds / spent['baseline']:.1f}")
    click.echo(f"Resident memory: {psutil.Process().memory_info().rss / 1e6:.0f} MB")
    click.echo(f"majr suggest on one abstract: {time_suggest(articles[0].title, articles[0].abstract_text):.1f} s")


if __name__ == "__main__":
    main()
