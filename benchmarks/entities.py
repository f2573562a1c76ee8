"""Entity linking on the development parts of BC5CDR and BioRED: python -m benchmarks.entities DATA_FOLDER

As in BioCreative, a score compares the sets of identifiers that each article has, in PubTator as majr writes it.
"""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from majr_annotate.entities.examples import Example
from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.pubtator import TYPES, as_pubtator
from majr_annotate.text.passage import read_passages
from majr_catalog.home.settings import load_settings
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.changes import add_files
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.pubtator_corpus import read_annotations, read_corpus

CORPORA = {"bc5cdr_dev": (Kind.COMPOUND, Kind.DISEASE), "biored_dev": (Kind.GENE, Kind.ORGANISM)}


@dataclass(frozen=True)
class Score:
    """`reachable` is the share of the annotators' links whose concept the vocabulary has: the most recall can be."""

    precision: float
    recall: float
    f1: float
    reachable: float


def score(examples: Sequence[Example], vocabulary: Vocabulary, kinds: Iterable[Kind]) -> dict[Kind, Score]:
    articles = [example.article for example in examples]
    linked = link_entities(read_passages(articles, vocabulary), vocabulary)
    written = read_annotations("".join(map(as_pubtator, articles, linked, range(len(articles)))).split("\n"))
    scores = {}
    for kind in kinds:
        wanted = _links(((example.article.source_id, example.mentions) for example in examples), kind)
        found = _links(written.items(), kind)
        right = len(wanted & found)
        reachable = sum(vocabulary.concepts.get(concept) is not None for _, concept in wanted)
        f1 = 2 * right / (len(wanted) + len(found))
        scores[kind] = Score(right / max(len(found), 1), right / len(wanted), f1, reachable / len(wanted))
    return scores


def _links(articles: Iterable[tuple[str, Sequence[Mention]]], kind: Kind) -> set[tuple[str, str]]:
    return {(name, mention.id) for name, mentions in articles for mention in mentions if mention.kind == kind}


def full_vocabulary(data: Path, home: Path) -> Vocabulary:
    """The starter, with all of MeSH's descriptors and the gene lists in the data folder."""
    settings = load_settings(home=home)
    add_files(settings, [data / "lexicons/desc2024.gz", *sorted(data.glob("lexicons/**/*.gene_info.gz"))])
    return load_vocabulary(settings)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    click.echo("vocabulary\tcorpus\ttype\tprecision\trecall\tF1\treachable")
    with tempfile.TemporaryDirectory() as home:
        vocabularies = {STARTER: load_vocabulary(load_settings(), STARTER), "full": full_vocabulary(data, Path(home))}
        for name, vocabulary in vocabularies.items():
            for corpus, kinds in CORPORA.items():
                examples = read_corpus(data / f"entities/{corpus}.pubtator.gz")
                for kind, one in score(examples, vocabulary, kinds).items():
                    figures = (f"{figure:.3f}" for figure in (one.precision, one.recall, one.f1, one.reachable))
                    click.echo("\t".join((name, corpus, TYPES[kind], *figures)))


if __name__ == "__main__":
    main()
