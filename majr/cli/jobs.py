"""`majr jobs`."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

import click

from majr.cli.opening import opened_state
from majr.cli.options import job_options, json_option, print_json, scheduler_option, setting_options, settings
from majr.cli.output import as_columns, as_facts, print_result
from majr_catalog.wording import counted

if TYPE_CHECKING:
    from majr_catalog.state.jobs import JobRow

_STOP_SECONDS = 30

_number_argument = click.argument("number", type=click.IntRange(1))


@click.group(invoke_without_command=True)
@click.option("--limit", type=click.IntRange(1, 1000), default=20, help="How many to list. [default: 20]")
@json_option
@setting_options
def jobs(limit: int, as_json: bool) -> None:
    """List the jobs, or show, cancel or resume one."""
    from majr_catalog.home.paging import Paging
    from majr_catalog.state.jobs import list_jobs
    from majr_ingest.jobs.listing import asked_of

    if click.get_current_context().invoked_subcommand:
        return
    state = opened_state()
    listed = list_jobs(state, Paging(size=limit))
    collections = [asked_of(state, job).collection or "" for job in listed]
    if as_json:
        print_json(listed)
    elif listed:
        _print_table(listed, collections)
    else:
        click.echo("This home has had no jobs yet.", err=True)


@jobs.command()
@_number_argument
@json_option
@setting_options
def show(number: int, as_json: bool) -> None:
    """Show one job, with its errors."""
    from majr_ingest.jobs.listing import find_addition

    found = find_addition(opened_state(), number)
    if as_json:
        print_json(found)
        return
    job = found.job
    shown = f", the first {len(found.errors):,} of them below" if job.error_count > len(found.errors) else ""
    lines = {
        "Job": f"{job.id}, {job.kind}, on the index {job.index}",
        "Collection": found.asked.collection,
        "State": f"{_state(job)}. {job.message}".strip(),
        "Asked for": job.created,
        "Last sign": job.updated,
        "Progress": _progress(job),
        "To go on": job.can_resume and f"majr jobs resume {job.id}",
        "Errors": f"{job.error_count:,}{shown}",
    }
    click.echo(as_facts(lines.items()))
    for message in found.errors:
        click.echo(f"  {message}")


@jobs.command()
@_number_argument
@json_option
@setting_options
def cancel(number: int, as_json: bool) -> None:
    """Stop a job that is running or queued. What it has done is kept."""
    from majr_catalog.state.jobs import cancel_job, find_job

    state = opened_state()
    cancel_job(state, number)
    deadline = time.monotonic() + _STOP_SECONDS
    while (job := find_job(state, number)).is_active and time.monotonic() < deadline:
        time.sleep(0.1)
    text = f"Job {number} will stop at its next step." if job.is_active else f"Job {number} is {job.status}."
    print_result(job, as_json, text)


@jobs.command()
@_number_argument
@scheduler_option
@json_option
@job_options
@setting_options
def resume(number: int, as_json: bool) -> None:
    """Go on with a job that failed, was killed or was cancelled."""
    from majr.cli.progress import progress_bar
    from majr.queued import stored_task
    from majr_ingest.jobs.runner import requeue, run_task

    task = stored_task(settings().home, number)
    with progress_bar() as watcher:
        report = run_task(requeue(settings(), number), task, watcher, number)
    print_result(report, as_json, report.summary() if hasattr(report, "summary") else f"Job {number} is done.")
    sys.exit(1 if getattr(report, "rejected", 0) or getattr(report, "failed", 0) else 0)


def _print_table(listed: list[JobRow], collections: list[str]) -> None:
    rows = [("Job", "Kind", "Index", "State", "Asked for (UTC)", "Errors", "Collection", "Progress")]
    for job, collection in zip(listed, collections, strict=True):
        created, progress = job.created[:16].replace("T", " "), job.message.partition("\n")[0] or _progress(job)
        errors = f"{job.error_count:,}"
        rows.append((str(job.id), job.kind, job.index, _state(job), created, errors, collection[:30], progress))
    click.echo(as_columns(rows))


def _state(job: JobRow) -> str:
    return "cancelling" if job.cancelling else job.status


def _progress(job: JobRow) -> str:
    if job.status == "done":
        return counted(job.progress.done, "article") if job.progress.done else ""
    return ": ".join(filter(None, (job.progress.step, job.progress.figures)))
