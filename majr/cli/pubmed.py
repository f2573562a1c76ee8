"""`majr fetch`."""

from pathlib import Path

import click

from majr.cli.options import (
    job_options,
    json_option,
    method_options,
    scheduler_option,
    setting_option,
    setting_options,
)


@click.command()
@click.argument("query", nargs=-1)
@click.option("--collection", metavar="NAME", help="The collection to fetch into. [default: the query]")
@click.option("--update", is_flag=True, help="Repeat the searches that were kept, for what is new or revised.")
@click.option("--fill", is_flag=True, help="Complete the articles that have a PMID and no abstract.")
@click.option("--full-text", is_flag=True, help="Also bring the open-access full text of fetched articles.")
@method_options
@scheduler_option
@json_option
@setting_option("ncbi_email", "ADDRESS", "Where NCBI can reach you.")
@setting_option("eutils_url", "URL", "The E-utilities, or a mirror.")
@job_options
@setting_options
def fetch(
    query: tuple[str, ...],
    collection: str | None,
    update: bool,
    fill: bool,
    full_text: bool,
    method: str | None,
    model: Path | None,
    major_above: int | None,
    as_json: bool,
) -> None:
    """Add every hit of a PubMed query or numbered strategy. `-` reads it from standard input.

    With no query, --update, --fill and --full-text apply to --collection, or to all collections.
    An API key in MAJR_NCBI_API_KEY makes it faster. After a failure, the same command goes on.
    """
    from majr.cli.progress import run_and_print
    from majr.cli.queries import query_text, showing_mistakes
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.pubmed.fetch import Fetch
    from majr_ingest.pubmed.terms import read_terms

    if not (query or update or fill or full_text):
        raise click.UsageError("Give a QUERY, or one of --update, --fill and --full-text.")
    text = query_text(query)
    if query:
        with showing_mistakes(text):
            read_terms(text)
    run_and_print(Fetch(text, collection, update, fill, full_text, Choice(method, model, major_above)), as_json)
