"""`majr enrich`."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from majr_ingest.enrich.reports import Sample

query_option = click.option(
    "--query", default="", help="Only the index's documents that match: the engine's JSON, or a query string."
)


def _finite(context: click.Context, option: click.Parameter, number: float | None) -> float | None:
    if number is not None and not math.isfinite(number):
        raise click.BadParameter("Give a number.")
    return number


@click.command()
@click.argument("target", metavar="INDEX")
@click.option("--title", metavar="FIELD", multiple=True, help="The field with the title, as a dotted path.")
@click.option("--abstract", metavar="FIELD", multiple=True, help="A field with the main text. Repeatable.")
@click.option("--body", metavar="FIELD", multiple=True, help="A field with full text, read for entities. Repeatable.")
@click.option(
    "--key", metavar="NAME", default="majr", show_default=True, help="The field that holds all that is added."
)
@query_option
@click.option("--rate", type=click.FloatRange(0.1), callback=_finite, help="The most documents to write a second.")
@click.option("--keep-versions", is_flag=True, help="Leave each `_version` as it is, for external versioning.")
@click.option("--dry-run", is_flag=True, help="Count what would be written and show a sample, and write nothing.")
@click.option("--follow", is_flag=True, help="Keep running, and enrich documents as they arrive or are edited.")
@click.option(
    "--interval",
    type=click.FloatRange(0.1),
    callback=_finite,
    metavar="SECONDS",
    help="How often --follow looks for changes. [default: 2]",
)
@click.option("--remove", is_flag=True, help="Take majr's fields out of the documents again.")
@method_options
@worker_options
@json_option
@job_options
@setting_options
def enrich(
    target: str,
    title: tuple[str, ...],
    abstract: tuple[str, ...],
    body: tuple[str, ...],
    key: str,
    query: str,
    rate: float | None,
    keep_versions: bool,
    dry_run: bool,
    follow: bool,
    interval: float | None,
    remove: bool,
    method: str | None,
    model: Path | None,
    major_above: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Add headings, entities and topic scores to an index of your own, under one key, or remove them."""
    if follow and (remove or dry_run):
        raise click.UsageError("--follow goes with neither --remove nor --dry-run.")
    if interval and not follow:
        raise click.UsageError("--interval is for --follow.")
    if not (title or abstract or body or remove):
        raise click.UsageError("Name the fields to read, as in --title title --abstract abstract.")

    from majr.cli.progress import progress_bar
    from majr_ingest.enrich.enrich import Enrich
    from majr_ingest.enrich.follow import Follow
    from majr_ingest.enrich.removal import RemoveFields
    from majr_ingest.enrich.reports import EnrichReport, RemovalReport
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.jobs.runner import Task, run_task

    arguments = (target, title, abstract, body, key, query, rate, keep_versions, Choice(method, model, major_above))
    task: Enrich | RemoveFields
    if remove:
        task = RemoveFields(target, key, query, rate, keep_versions)
    elif follow:
        task = Follow(*arguments, workers, interval or Follow.interval)
    else:
        task = Enrich(*arguments, workers)
    job: Task[EnrichReport | RemovalReport] = task
    with progress_bar() as watcher:
        report = task.dry_run(settings(), watcher) if dry_run else run_task(settings(), job, watcher)
    if as_json:
        print_json(report)
    else:
        for sample in report.sample if isinstance(report, EnrichReport) else ():
            click.echo("\n".join(_sample_lines(sample)))
        click.echo(f"{report.summary(is_dry=True)} Nothing was written." if dry_run else report.summary())
    sys.exit(1 if report.failed else 0)


def _sample_lines(sample: Sample) -> Iterator[str]:
    fields = sample.fields
    yield f"{sample.index}, document {sample.id!r}"
    named = zip(fields.headings["own"], fields.names["headings"], strict=True)
    headings = [
        f"{'*' if heading in fields.headings['major'] else ''}{name} ({fields.heading_weights[heading]})"
        for heading, name in sorted(named, key=lambda pair: -fields.heading_weights[pair[0]])
    ]
    topics = [f"{topic.id} ({topic.score:.2f})" for topic in fields.topics if topic.score is not None]
    for label, names in (fields.names | {"headings": headings, "topics": topics}).items():
        if names:
            yield f"  {label.capitalize()}: {'; '.join(names)}"
