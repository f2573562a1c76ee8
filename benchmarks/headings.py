"""Heading methods on L1000, beside MTI: python -m benchmarks.headings DATA_FOLDER"""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import click

from benchmarks.entities import full_vocabulary
from majr_annotate.annotator import Annotator
from majr_annotate.headings.evaluation.comparison import compare
from majr_annotate.headings.evaluation.systems import System, from_headings, from_predictions
from majr_annotate.headings.gold import nlm_descriptors
from majr_annotate.headings.learned.centrality import GRAPH_FEATURES
from majr_annotate.headings.learned.ranker import Learned
from majr_annotate.headings.learned.training import fit_model, prepare_training
from majr_annotate.headings.methods import load_method
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.formats import read_articles
from majr_ingest.readers.records import Rejection

METHODS = ("learned", "window", "rri", "relations", "frequency")
SHOWN = ("major_recall", "major_precision_at_5", "f2", "subject_f2", "major_f1")


def read(*paths: Path) -> Iterator[Article]:
    def refuse(rejection: Rejection) -> None:
        raise click.ClickException(str(rejection))

    return read_articles(paths, refuse)


def systems_of(methods: Sequence[str], vocabulary: Vocabulary) -> dict[str, System]:
    return {name: from_headings(Annotator(vocabulary, load_method(name, vocabulary)).headings) for name in methods}


def calibration(articles: Sequence[Article], vocabulary: Vocabulary) -> dict[int, tuple[int, float, float]]:
    """For each hundred that weights round to: how many do, their mean, and how many in 1000 of them are major."""
    bands = defaultdict(list)
    for one in Annotator(vocabulary, load_method("learned", vocabulary)).annotate(articles, ["headings"]):
        gold = nlm_descriptors(one.article, vocabulary)
        for heading in one.headings:
            bands[round(heading.weight, -2)].append((heading.weight, 1000 * gold.get(heading.id, False)))
    return {
        band: (len(pairs), mean(weight for weight, _ in pairs), mean(major for _, major in pairs))
        for band, pairs in sorted(bands.items())
    }


def ablation(data: Path, vocabulary: Vocabulary) -> dict[str, System]:
    """Two models, trained as the starter model is, that differ only in MEDRank's features."""
    samples = [fetch_sample(name, load_settings().cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
    study = prepare_training(lambda: read(data / "headings/train.nbib.gz", *samples), vocabulary)
    return {
        name: from_headings(Annotator(vocabulary, Learned(fit_model(study, without), vocabulary)).headings)
        for name, without in (("with the graph", ()), ("without the graph", GRAPH_FEATURES))
    }


def print_scores(
    title: str, articles: Sequence[Article], systems: Mapping[str, System], vocabulary: Vocabulary
) -> None:
    click.echo(f"\n{title}\nmethod\t" + "\t".join(SHOWN))
    for name, measures in compare(articles, systems, vocabulary).systems.items():
        cells = (
            f"{one.value:.3f} ({one.low:.3f}-{one.high:.3f}{'' if one.p is None else f', p={one.p:.2g}'})"
            if one
            else "-"
            for one in map(measures.get, SHOWN)
        )
        click.echo("\t".join([name, *cells]))


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--ablation/--no-ablation", "ablate", default=True, help="The ablation trains, and so takes minutes.")
def main(data: Path, ablate: bool) -> None:
    articles = list(read(data / "headings/L1000.nbib.gz"))
    with tempfile.TemporaryDirectory() as home:
        full = full_vocabulary(data, Path(home))
        for title, vocabulary in (("Full vocabulary", full), ("Starter", load_vocabulary(load_settings(), STARTER))):
            systems = systems_of(METHODS, vocabulary)
            systems["MTI"] = from_predictions(data / "headings/L1000.mti.tsv.gz", vocabulary)
            print_scores(title, articles, systems, vocabulary)
        click.echo("\nCalibration, full vocabulary\nweights near\theadings\tmean weight\tmajor in 1000")
        for band, (count, weight, major) in calibration(articles, full).items():
            click.echo(f"{band}\t{count}\t{weight:.0f}\t{major:.0f}")
        if ablate:
            print_scores("Ablation, full vocabulary", articles, ablation(data, full), full)


if __name__ == "__main__":
    main()
