"""`majr reindex`."""

import sys
from pathlib import Path
from typing import Literal

import click

from majr.cli.options import (
    job_options,
    json_option,
    method_options,
    print_json,
    setting_options,
    settings,
    worker_options,
)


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
    from majr.cli.progress import progress_bar
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.indexing.reindex import DropIndex, DropReport, Reindex, ReindexReport, Rollback
    from majr_ingest.jobs.runner import Task, run_task

    choice = Choice(method, model, major_above, shards)
    if sum((rollback, drop is not None, choice != Choice())) > 1:
        raise click.UsageError("--rollback and --drop go alone, without --method, --model, --major-above or --shards.")
    task: Task[DropReport | ReindexReport] = (
        DropIndex(drop) if drop else Rollback(force, workers) if rollback else Reindex(choice, force, workers)
    )
    with progress_bar() as watcher:
        report = run_task(settings(), task, watcher)
    if as_json:
        print_json(report)
    else:
        click.echo(report.summary())
    sys.exit(1 if isinstance(report, ReindexReport) and report.rejected else 0)
