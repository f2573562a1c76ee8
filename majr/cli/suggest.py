"""`majr suggest`."""

from itertools import count
from pathlib import Path

import click

from majr.cli.options import FILE_OR_FOLDER, articles_in, method_options, setting_options, settings, text_option
from majr_annotate.headings.defaults import LIST_LENGTH


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE_OR_FOLDER)
@click.option("--limit", type=click.IntRange(1), default=LIST_LENGTH, show_default=True, help="Headings a record.")
@text_option
@method_options
@setting_options
def suggest(
    files: tuple[Path, ...], limit: int, as_text: bool, method: str | None, model: Path | None, major_above: int | None
) -> None:
    """Print each record's weighted MeSH headings as TSV. Needs no engine."""
    from majr_catalog.batches import batches
    from majr_ingest.files.texts import chosen_annotator
    from majr_ingest.indexing.recipes import Choice

    annotator = chosen_annotator(settings(), Choice(method, model, major_above), limit)
    click.echo("id\theading\tweight\tmajor")
    numbers = count(1)
    with articles_in(files, as_text) as articles:
        for batch in batches(articles):
            rows = (
                f"{one.pmid or one.source_id or number}\t{heading.name}\t{heading.weight}\t{heading.major:d}\n"
                for one, headings, number in zip(batch, annotator.headings(batch), numbers, strict=False)
                for heading in headings
            )
            click.echo("".join(rows), nl=False)
