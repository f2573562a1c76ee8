"""Heading methods on L1000, beside MTI: python -m benchmarks.headings DATA_FOLDER"""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.entities import full_vocabulary
from majr_annotate.annotator import Annotator
from majr_annotate.arrays import best_of_each
from majr_annotate.headings.evaluation.comparison import compare
from majr_annotate.headings.evaluation.systems import System, from_headings, from_predictions
from majr_annotate.headings.gold import nlm_descriptors
from majr_annotate.headings.learned.centrality import GRAPH_FEATURES
from majr_annotate.headings.learned.model import load_lexicon
from majr_annotate.headings.learned.ranker import Learned
from majr_annotate.headings.learned.training import fit_model, prepare_training
from majr_annotate.headings.methods import STARTER_MODELS, load_method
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


def with_relations_graph(articles: Sequence[Article], vocabulary: Vocabulary) -> dict[str, float]:
    """Return the major precision at 5 of `learned`, and when a cross-validated regression adds `relations`' scores."""
    systems = (Annotator(vocabulary, load_method(name, vocabulary)) for name in ("learned", "relations"))
    rows = []
    for at, (learned, by_graph) in enumerate(zip(*(one.headings(articles) for one in systems), strict=True)):
        gold, scores = nlm_descriptors(articles[at], vocabulary), {one.id: one.weight for one in by_graph}
        for one in learned:
            odds = np.log(one.weight / (1001 - one.weight))
            rows.append((at, gold.get(one.id, False), odds, scores.get(one.id, 0) / 1000))
    table = np.array(rows)
    owners, major = table[:, 0].astype(int), table[:, 1]
    precisions = {}
    for name, features in (("learned", table[:, 2:3]), ("with the graph of relations", table[:, 2:])):
        chances = cross_val_predict(
            LogisticRegression(), features, major, groups=owners, cv=GroupKFold(), method="predict_proba"
        )
        precisions[name] = major[best_of_each(owners, chances[:, 1], 5)].sum() / (5 * len(articles))
    return precisions


def majors_on_covid(vocabulary: Vocabulary) -> tuple[int, Counter[str]]:
    """Return how many articles of the 2021 sample name COVID-19 in their title, and their major headings."""
    sample = read_articles([fetch_sample(SAMPLE_OF_2021, load_settings().cache)], lambda _: None)
    articles = [one for one in sample if re.search("COVID", one.title, re.IGNORECASE)]
    found = Annotator(vocabulary, load_method("learned", vocabulary)).headings(articles)
    return len(articles), Counter(one.name for headings in found for one in headings if one.major)


def ablation(data: Path, vocabulary: Vocabulary) -> dict[str, System]:
    """Two models, trained as the starter model is, that differ only in MEDRank's features."""
    samples = [fetch_sample(name, load_settings().cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
    lexicon = load_lexicon(STARTER_MODELS["learned"])
    study = prepare_training(lambda: read(data / "headings/train.nbib.gz", *samples), vocabulary, lexicon=lexicon)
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
        click.echo("\nMajor precision at 5, full vocabulary")
        for name, precision in with_relations_graph(articles, full).items():
            click.echo(f"{name}\t{precision:.3f}")
        count, majors = majors_on_covid(full)
        click.echo(f"\nMajor headings of {count} articles with COVID in their title")
        for name in ("COVID-19", "Pneumonia, Viral", "Coronavirus Infections", "Betacoronavirus"):
            click.echo(f"{name}\t{majors[name]}")
        if ablate:
            print_scores("Ablation, full vocabulary", articles, ablation(data, full), full)


if __name__ == "__main__":
    main()
