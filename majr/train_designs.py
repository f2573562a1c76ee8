"""Makes the model of study designs that ships with majr: python -m majr.train_designs --help"""

from collections.abc import Iterable
from pathlib import Path

import click

from majr_annotate.designs.examples import examples_of
from majr_annotate.designs.model import STARTER_MODEL, save_model
from majr_annotate.designs.training import train_model
from majr_catalog.errors import MajrError
from majr_catalog.home.settings import load_settings
from majr_catalog.home.wheels import SAMPLE_OF_1977, SAMPLE_OF_2021, fetch_sample
from majr_catalog.index.words import name_key
from majr_catalog.record.article import Article
from majr_ingest.readers.formats import read_articles

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("records", nargs=-1, required=True, type=_FILE)
@click.option("--hold-out", multiple=True, type=_FILE, help="Records that must not be learned from.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=STARTER_MODEL)
def main(records: tuple[Path, ...], hold_out: tuple[Path, ...], output: Path) -> None:
    """Learn study designs from RECORDS that have NLM's publication types, and from the two samples of PubMed."""
    try:
        seen = {key for article in read_articles(hold_out, click.echo) for key in _keys(article)}
        typed = _unseen(read_articles(records, click.echo), seen)
        samples = [fetch_sample(name, load_settings().cache) for name in (SAMPLE_OF_1977, SAMPLE_OF_2021)]
        examples = examples_of(typed, _unseen(read_articles(samples, click.echo), seen))
        save_model(train_model(examples, click.echo), output)
    except MajrError as error:
        raise click.ClickException(str(error)) from error


def _unseen(articles: Iterable[Article], seen: set[str]) -> list[Article]:
    """Return the articles whose PMID and title have not been `seen`, and add theirs to those."""
    kept = []
    for article in articles:
        if seen.isdisjoint(keys := _keys(article)):
            kept.append(article)
            seen.update(keys)
    return kept


def _keys(article: Article) -> set[str]:
    return {article.pmid, name_key(article.title)} - {""}


if __name__ == "__main__":
    main()
