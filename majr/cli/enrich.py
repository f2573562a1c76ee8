"""`majr enrich`."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from majr.cli.options import json_option, method_options, print_json, setting_options, settings, worker_options

if TYPE_CHECKING:
    from majr_ingest.enrich.sorter import Sample

query_option = click.option(
    "--query", default="", help="Only the index's documents that match: the engine's JSON, or a query string."
)


def _finite(context: click.Context, option: click.Parameter, rate: float | None) -> float | None:
    if rate is not None and not math.isfinite(rate):
        raise click.BadParameter("Give a number of documents a second.")
    return rate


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
@method_options
@worker_options
@json_option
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
    method: str | None,
    model: Path | None,
    major_above: int | None,
    workers: int | None,
    as_json: bool,
) -> None:
    """Add headings, entities and topic scores to an index of your own, under one key."""
    if not (title or abstract or body):
        raise click.UsageError("Name the fields to read, as in --title title --abstract abstract.")

    from majr.cli.progress import progress_bar
    from majr_ingest.enrich.enrich import Enrich
    from majr_ingest.indexing.recipes import Choice
    from majr_ingest.jobs.runner import run_task

    choice = Choice(method, model, major_above)
    task = Enrich(target, title, abstract, body, key, query, rate, keep_versions, choice, workers)
    with progress_bar() as watcher:
        report = task.dry_run(settings(), watcher) if dry_run else run_task(settings(), task, watcher)
    if as_json:
        print_json(report)
    else:
        for sample in report.sample:
            click.echo("\n".join(_sample_lines(sample)))
        click.echo(report.summary(dry_run) + " Nothing was written." * dry_run)
    sys.exit(1 if report.failed else 0)


def _sample_lines(sample: Sample) -> Iterator[str]:
    fields = sample.fields
    yield f"{sample.index}, document {sample.id!r}"
    named = zip(fields.headings["own"], fields.names["headings"], strict=True)
    headings = [
        f"{'*' * (heading in fields.headings['major'])}{name} ({fields.heading_weights[heading]})"
        for heading, name in sorted(named, key=lambda pair: -fields.heading_weights[pair[0]])
    ]
    topics = [f"{topic.id} ({topic.score:.2f})" for topic in fields.topics if topic.score is not None]
    for label, names in (fields.names | {"headings": headings, "topics": topics}).items():
        if names:
            yield f"  {label.capitalize()}: {'; '.join(names)}"
