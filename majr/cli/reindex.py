"""`majr reindex`."""

import sys
from pathlib import Path
from typing import Literal

import click

from majr.cli.options import (
    job_options,
    json_option,
    method_options,
    setting_options,
    worker_options,
)
from majr.cli.output import print_result


@click.command()
@method_options
@click.option("--shards", type=click.IntRange(1, 1024), help="Of the new index. [default: as now, at first 1]")
@click.option("--rollback", is_flag=True, help="Bring the previous index up to date, and go back to it.")
@click.option("--drop", type=click.Choice(["previous", "unfinished"]), help="Only drop that index, to free its disk.")
@click.option("--force", is_flag=True, help="Replace the index even if that loses articles.")
@worker_options
@json_option
@job_options
@setting_options
def reindex(
    method: str | None,
    model: Path | None,
    major_above: int | None,
    shards: int | None,
    rollback: bool,
    drop: Literal["previous", "unfinished"] | None,
    force: bool,
    workers: int | None,
    as_json: bool,
) -> None:
    """Build the index again from the library, with the vocabulary and model now in use.

    Searches and other jobs go on meanwhile, and the index that it replaces is kept.
    """
    from majr.cli.progress import run_watched
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.indexing.reindex import DropIndex, DropReport, Reindex, ReindexReport, Rollback

    choice = Choice(method, model, major_above, shards)
    if sum((rollback, drop is not None, choice != Choice())) > 1:
        raise click.UsageError("--rollback and --drop go alone, without --method, --model, --major-above or --shards.")
    report: DropReport | ReindexReport
    if drop:
        report = run_watched(DropIndex(drop))
    elif rollback:
        report = run_watched(Rollback(force, workers))
    else:
        report = run_watched(Reindex(choice, force, workers))
    print_result(report, as_json, report.summary())
    sys.exit(1 if isinstance(report, ReindexReport) and report.rejected else 0)
