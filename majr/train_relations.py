"""Makes the model of relations that ships with majr: python -m majr.train_relations --help"""

from pathlib import Path

import click

from majr_annotate.relations.model import STARTER_MODEL, Sign
from majr_annotate.relations.training.labels import from_drugprot, labelled_texts, written_texts
from majr_annotate.relations.training.stacking import fit_articles, fit_sentences
from majr_catalog.home.files import atomically
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_2021, fetch_sample
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.readers.formats import read_articles
from majr_ingest.readers.relation_corpus import read_relation_corpus

_CREDIT = (
    "Learned from the annotations of BC5CDR (Li et al., Database 2016), BioRED (Luo et al., Briefings in "
    "Bioinformatics 2022) and DrugProt (Miranda-Escalada et al., Database 2023), and from model-labelled sentences "
    "of PubMed abstracts, courtesy of the U.S. National Library of Medicine."
)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _marks(article: Article) -> set[str]:
    """Return what tells that two corpora hold one article: its id, or the start of its abstract."""
    return {article.pmid or article.source_id, "".join(filter(str.isalpha, article.abstract_text[:200]))[:100]} - {""}


@click.command()
@click.argument("corpora", nargs=-1, required=True, type=_FILE)
@click.option("--drugprot", required=True, type=_FILE, help="DrugProt's training part, as PubTator.")
@click.option("--hold-out", multiple=True, type=_FILE, help="A corpus whose articles must not be learned from.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=STARTER_MODEL)
def main(corpora: tuple[Path, ...], drugprot: Path, hold_out: tuple[Path, ...], output: Path) -> None:
    """Learn relations from PubTator CORPORA, DrugProt and the labelled sentences, with the vocabulary in use."""
    settings = load_settings()
    vocabulary = load_vocabulary(settings)
    held_out = {mark for path in hold_out for one in read_relation_corpus(path) for mark in _marks(one.article)}
    sample = {one.pmid: one for one in read_articles([fetch_sample(SAMPLE_OF_2021, settings.cache)], click.echo)}
    texts = [*labelled_texts(sample), *written_texts(), *map(from_drugprot, read_relation_corpus(drugprot))]
    sentences = fit_sentences([one for one in texts if held_out.isdisjoint(_marks(one.article))], vocabulary)
    corpus = [one for path in corpora for one in read_relation_corpus(path) if held_out.isdisjoint(_marks(one.article))]
    model, scores = fit_articles(corpus, sentences, vocabulary)
    with atomically(output) as draft:
        model.save(draft, _CREDIT)
    click.echo(
        f"The thresholds are {model.thresholds[Sign.UP]} with a sign, and {model.thresholds[Sign.ASSOCIATED]} without. "
        f"Cross-validation on {len(corpus)} articles gives an F1 of "
        f"{scores.pair:.3f} for pairs, {scores.signed:.3f} with their signs, and {scores.causes:.3f} for causes."
    )


if __name__ == "__main__":
    main()
