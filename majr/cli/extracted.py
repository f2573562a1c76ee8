"""`--concepts`, with which `majr suggest` and `majr evaluate` rank what another extractor found."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from majr.cli.options import FILE
from majr_annotate.headings.defaults import LIST_LENGTH
from majr_annotate.headings.methods import load_medrank
from majr_catalog.errors import InputError
from majr_catalog.wording import counted

if TYPE_CHECKING:
    from majr_annotate.headings.extracted.concept_file import ConceptFile
    from majr_annotate.headings.medrank import MedRank
    from majr_catalog.record.annotation import Heading
    from majr_catalog.record.article import Article
    from majr_catalog.vocabulary.compiled import Vocabulary

concepts_option = click.option(
    "--concepts", type=FILE, help="Rank the concepts in this PubTator file or table, in place of those that majr finds."
)


def refuse_learned(methods: Iterable[str | None]) -> None:
    if "learned" in methods:
        raise click.UsageError(
            "`learned` reads the text itself, so it cannot rank --concepts. Choose window, rri, relations or frequency."
        )


def read_concepts(path: Path, vocabulary: Vocabulary) -> ConceptFile:
    """Read the file, and say how many of its concepts were mapped to MeSH."""
    from majr_annotate.headings.extracted.concept_file import ConceptFile

    concepts = ConceptFile(path, vocabulary)
    click.echo(concepts.report, err=True)
    return concepts


def method_for(
    concepts: ConceptFile, name: str, vocabulary: Vocabulary, model: Path | None, major_above: int | None
) -> MedRank:
    if name == "relations" and not model and not concepts.has_relations:
        raise InputError(f"{concepts.path} holds no relations. Give a table of relations, or choose another method.")
    return load_medrank(name, vocabulary, model, major_above)


def ranking(
    concepts: ConceptFile, method: MedRank, limit: int = LIST_LENGTH
) -> Callable[[Sequence[Article]], list[tuple[Heading, ...]]]:
    """Return a function that gives records the headings of their concepts in the file."""
    return lambda articles: method.rank_concepts(concepts.lists_of(articles), limit)


def checked_against(concepts: ConceptFile, articles: Iterable[Article]) -> Iterator[Article]:
    """Yield the records, and then say how many of them the file lacks. That it lacks all is an error."""
    total, lacking, example = 0, 0, ""
    for article in articles:
        total += 1
        if concepts.id_of(article) is None:
            lacking += 1
            example = example or article.pmid or article.source_id or article.doi
        yield article
    if total and lacking == total:
        theirs = f"the records have ids such as {example!r}" if example else "the records have none"
        own = next(iter(concepts.lists))
        raise InputError(f"{concepts.path} has none of these records. Its ids are such as {own!r}, and {theirs}.")
    if lacking:
        such = f", such as {example!r}" if example else ""
        message = f"{concepts.path} lacks {lacking:,} of the {counted(total, 'record')}{such}. Those get no headings."
        click.echo(message, err=True)
