"""Variants' mentions on the development part of BioRED: python -m benchmarks.variants DATA_FOLDER

A mention is right if it overlaps one of the annotators'. BioRED does not say which gene a variant is in, so `--sample`
prints variants of its training part with their genes, for a reader to judge.
"""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from benchmarks.entities import full_vocabulary
from majr_annotate.annotator import find_mentions
from majr_annotate.variants.finder import find_variants
from majr_catalog.decoding import open_text
from majr_catalog.home.files import open_unpacked
from majr_catalog.home.settings import load_settings
from majr_catalog.record.annotation import Variant
from majr_catalog.record.article import Article
from majr_catalog.variants.names import variant_name
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.pubtator_corpus import read_corpus

# An article's id, and two offsets.
Span = tuple[str, int, int]

_AROUND = 60


@dataclass(frozen=True)
class Score:
    """`with_gene` is the share of the mentions found that are tied to a gene."""

    precision: float
    recall: float
    f1: float
    with_gene: float


def score(corpus: Path, vocabulary: Vocabulary) -> Score:
    variants = _found(corpus, vocabulary)
    wanted, found = _annotated(corpus), [(article.source_id, one.start, one.end) for article, one in variants]
    precision, recall = _share_overlapping(found, wanted), _share_overlapping(wanted, found)
    with_gene = sum(bool(one.gene) for _, one in variants) / max(len(variants), 1)
    return Score(precision, recall, 2 * precision * recall / (precision + recall or 1), with_gene)


def _found(corpus: Path, vocabulary: Vocabulary) -> list[tuple[Article, Variant]]:
    articles = [example.article for example in read_corpus(corpus)]
    linked = zip(articles, find_mentions(articles, vocabulary), strict=True)
    return [(article, one) for article, mentions in linked for one in find_variants(article, mentions)]


def _annotated(corpus: Path) -> list[Span]:
    with open_unpacked(corpus, str(corpus)) as file:
        rows = [line.split("\t") for line in open_text(file)]
    return [(row[0], int(row[1]), int(row[2])) for row in rows if row[4:5] == ["SequenceVariant"]]


def _share_overlapping(spans: Sequence[Span], others: Sequence[Span]) -> float:
    overlapping = sum(
        any(article == other and start < stop and begin < end for other, begin, stop in others)
        for article, start, end in spans
    )
    return overlapping / max(len(spans), 1)


def _print_sample(corpus: Path, vocabulary: Vocabulary, size: int) -> None:
    tied = {(article.source_id, one.change, one.gene): (article, one) for article, one in _found(corpus, vocabulary)}
    distinct = [(article, one) for article, one in tied.values() if one.gene]
    for article, one in random.Random(0).sample(distinct, min(size, len(distinct))):
        around = article.text[max(one.start - _AROUND, 0) : one.end + _AROUND]
        click.echo("\t".join((article.source_id, variant_name(one, vocabulary), article.title, around)))


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", type=click.IntRange(1), help="Print this many variants with their genes, and no scores.")
def main(data: Path, sample: int | None) -> None:
    with tempfile.TemporaryDirectory() as home:
        full = full_vocabulary(data, Path(home))
        if sample:
            _print_sample(data / "entities/biored_train.pubtator.gz", full, sample)
            return
        click.echo("vocabulary\tprecision\trecall\tF1\twith a gene")
        for name, vocabulary in {STARTER: load_vocabulary(load_settings(), STARTER), "full": full}.items():
            one = score(data / "entities/biored_dev.pubtator.gz", vocabulary)
            click.echo("\t".join((name, *(f"{figure:.3f}" for figure in vars(one).values()))))


if __name__ == "__main__":
    main()
