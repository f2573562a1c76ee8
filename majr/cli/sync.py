"""`majr sync`."""

from pathlib import Path

import click

from majr.cli.options import job_options, json_option, method_options, setting_option, setting_options, worker_options


@click.command()
@click.option("--collection", metavar="NAME", help="The collection that holds PubMed. [default: PubMed]")
@click.option("--limit", metavar="N", type=click.IntRange(1), help="Stop after this many files.")
@click.option("--reload", metavar="FILE", multiple=True, help="Load this file again, or `all`. Repeatable.")
@click.option(
    "--force", is_flag=True, help="Give up unreadable records, and prune however many a whole baseline lacks."
)
@method_options
@worker_options
@json_option
@setting_option("pubmed_files_url", "URL", "The folder that holds baseline/ and updatefiles/.")
@job_options
@setting_options
def sync(
    collection: str | None,
    limit: int | None,
    reload: tuple[str, ...],
    force: bool,
    method: str | None,
    model: Path | None,
    major_above: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Load all of PubMed: the baseline, and then each update file. It goes on from where it stopped.

    It exits with 1 if the collection cannot be made equal to PubMed, as when one of NLM's files is missing.
    """
    from majr.cli.progress import run_and_print
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.pubmed.sync import Sync

    run_and_print(Sync(collection, limit, Choice(method, model, major_above), workers, reload, force), as_json)
