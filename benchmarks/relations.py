"""Relations on the development parts of BioRED, BC5CDR and DrugProt: python -m benchmarks.relations DATA_FOLDER

BioRED and BC5CDR are scored from raw text, on what `majr annotate --relations` prints. DrugProt is scored on its own
mentions, and on the findings that the site would show. `--sample` prints findings of the demo, for a reader to judge.
"""

import random
import tempfile
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path

import click

from benchmarks.entities import full_vocabulary
from benchmarks.headings import read
from majr_annotate.annotator import PART_SIZE, find_mentions
from majr_annotate.relations.finder import PREDICATE_SIGNS, find_relations, likely_relations
from majr_annotate.relations.model import Effect
from majr_annotate.relations.training.corpora import MarkedArticle
from majr_annotate.relations.training.labels import from_drugprot, labelled_texts
from majr_annotate.relations.training.scores import Predicted, SignedPair, marked_pairs, scorable, score
from majr_annotate.text.passage import read_passages
from majr_catalog.batches import batches
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample
from majr_catalog.record.annotation import Kind, Predicate
from majr_catalog.record.finding import finding_of
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.store import STARTER, load_vocabulary
from majr_ingest.readers.relation_corpus import read_relation_corpus

CORPORA = ("biored_dev", "bc5cdr_dev")
CHANCES = (0.3, 0.5, 0.7)
_ON_GENES = {Predicate.INHIBITS: Effect.LOWERS, Predicate.ACTIVATES: Effect.RAISES, Predicate.BINDS: Effect.BINDS}
_SAMPLED_ARTICLES = 4000


def predict(corpus: Sequence[MarkedArticle], vocabulary: Vocabulary) -> dict[SignedPair, float]:
    articles = [one.article for one in corpus]
    found = enumerate(likely_relations(articles, find_mentions(articles, vocabulary), vocabulary))
    return scorable(
        corpus,
        (
            Predicted(number, one.subject, one.object, PREDICATE_SIGNS[one.predicate], one.chance)
            for number, relations in found
            for one in relations
        ),
    )


def calibration(corpus: Sequence[MarkedArticle], found: dict[SignedPair, float]) -> dict[float, tuple[float, int]]:
    """Return, of the relations within 0.1 of each chance, the share that is right with its sign, and their number."""
    marked = marked_pairs(corpus)
    near = {chance: [one in marked for one, own in found.items() if -0.1 <= own - chance < 0.1] for chance in CHANCES}
    return {chance: (sum(right) / max(len(right), 1), len(right)) for chance, right in near.items()}


def on_drugprot(corpus: Sequence[MarkedArticle], vocabulary: Vocabulary) -> tuple[float, float, float]:
    """Return the precision and recall of inhibits, activates and binds, and how often a marked pair's is right."""
    texts = [from_drugprot(one) for one in corpus]
    passages = read_passages([one.article for one in texts], vocabulary)
    marked, found = set(), set()
    stated = find_relations(passages, [one.mentions for one in texts], vocabulary)
    for number, (text, relations) in enumerate(zip(texts, stated, strict=True)):
        names = {one.start: one.id for one in text.mentions}
        marked |= {
            (number, names[first], names[second], said[0]) for (first, second), said in text.said.items() if said
        }
        found |= {
            (number, one.subject.id, one.object.id, _ON_GENES[one.predicate])
            for one in relations
            if one.stated and not one.denied and one.predicate in _ON_GENES and one.subject.kind == Kind.COMPOUND
        }
    right, pairs = len(marked & found), {one[:3] for one in marked}
    return right / max(len(found), 1), right / len(marked), right / max(sum(one[:3] in pairs for one in found), 1)


def _print_sample(size: int, seed: int) -> None:
    """Print findings as the demo shows them, from random articles that have no labelled sentence."""
    settings, draw = load_settings(), random.Random(seed)
    vocabulary = load_vocabulary(settings)
    unseen = {one.pmid: one for one in read(fetch_sample(SAMPLE_OF_2021, settings.cache))}
    for text in list(labelled_texts(unseen)):
        del unseen[text.article.pmid]
    lines = []
    for part in batches(draw.sample(list(unseen.values()), _SAMPLED_ARTICLES), PART_SIZE):
        found = find_relations(read_passages(part, vocabulary), find_mentions(part, vocabulary), vocabulary)
        lines += [
            f"{article.pmid}\t{finding_of(one).statement(vocabulary.name)}\t{article.text[one.start : one.end]}"
            for article, relations in zip(part, found, strict=True)
            for one in relations
            if one.stated
        ]
    click.echo("\n".join(draw.sample(lines, min(size, len(lines)))))


def report(data: Path, vocabularies: dict[str, Vocabulary]) -> None:
    corpora = {name: read_relation_corpus(data / f"entities/{name}.pubtator.gz") for name in CORPORA}
    click.echo("vocabulary\tcorpus\tpair F1\tsigned F1\tcauses F1\t" + "\t".join(f"right at {one}" for one in CHANCES))
    for name, vocabulary in vocabularies.items():
        for title, corpus in corpora.items():
            found = predict(corpus, vocabulary)
            figures = (f"{figure:.3f}" if figure else "-" for figure in astuple(score(corpus, found)))
            shares = (f"{share:.2f} of {count}" for share, count in calibration(corpus, found).values())
            click.echo("\t".join((name, title, *figures, *shares)))
    drugprot = on_drugprot(read_relation_corpus(data / "relations/drugprot_dev.pubtator.gz"), vocabularies[STARTER])
    click.echo("DrugProt: precision {:.3f}, recall {:.3f}; right predicate for a marked pair {:.3f}".format(*drugprot))


@click.command(help=__doc__)
@click.argument("data", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", type=click.IntRange(1), help="Print this many findings, with the vocabulary in use.")
@click.option("--seed", default=0, show_default=True, help="Decides which findings those are.")
def main(data: Path | None, sample: int | None, seed: int) -> None:
    if sample:
        _print_sample(sample, seed)
    elif data:
        with tempfile.TemporaryDirectory() as home:
            report(
                data, {STARTER: load_vocabulary(load_settings(), STARTER), "full": full_vocabulary(data, Path(home))}
            )
    else:
        raise click.UsageError("Name the data folder, or give --sample.")


if __name__ == "__main__":
    main()
