"""What is kept of each job: a row that its process keeps up to date, and a lock that shows that process to be alive."""

import json
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from majr_catalog.errors import InputError
from majr_catalog.home.paging import Paging
from majr_catalog.state import job_tables
from majr_catalog.state.job_kinds import JOB_KINDS, NO_LINE, JobKind, job_kind
from majr_catalog.state.job_progress import JobProgress
from majr_catalog.state.store import State
from majr_catalog.wording import advice

# A job that is `skipped` gave up waiting for another. It never began, so it has not failed and is not resumed.
Status = Literal["queued", "running", "done", "failed", "interrupted", "cancelled", "skipped"]

# The note that has a failed job's message in the site's words. Its row has it in a terminal's.
SITE_MESSAGE = "message on the site"
REPAIR = "repair"

# A queued job's process takes its lock within this time, or has died.
_START_SECONDS = 60


@dataclass(frozen=True)
class JobRow:
    """A job as it is listed.

    `message` says why a job failed. `result` is what its command prints with `--json`, once it has a report.
    `error_count` counts the items that failed, and `cancelling` says that the job was asked to stop and has not yet.
    """

    id: int
    kind: str
    index: str
    status: Status
    progress: JobProgress
    message: str
    error_count: int
    result: Any
    created: str
    updated: str
    cancelling: bool = False

    @property
    def traits(self) -> JobKind:
        return job_kind(self.kind)

    @property
    def is_active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def can_resume(self) -> bool:
        return self.status in ("failed", "interrupted", "cancelled")


def find_job(state: State, number: int) -> JobRow:
    """Return the job as it is now. One whose process has died is interrupted, whatever its row says."""
    job, is_starting = _row(state, number)
    if job.is_active and not is_starting:
        # The row of a killed job stays as it was, but the system has freed its lock.
        # Only one may try that lock at a time, or another would take the try for the job's process.
        trying = FileLock(state.home / "jobs" / "trying.lock")
        with trying, suppress(Timeout), job_lock(state.home, number).acquire(blocking=False):
            job, is_starting = _row(state, number)
            if job.is_active and not is_starting:
                job = replace(job, status="cancelled" if job.cancelling else "interrupted", cancelling=False)
    if job.status == "running":
        return job
    return replace(job, progress=replace(job.progress, rate=None, seconds_left=None))


def list_jobs(state: State, paging: Paging) -> list[JobRow]:
    """Return a page of jobs without their results: those that are running or queued, and then the latest."""
    numbers = job_tables.page_of_numbers(state, paging, first=[job.id for job in active_jobs(state)])
    return [replace(find_job(state, number), result=None) for number in numbers]


def active_jobs(state: State) -> list[JobRow]:
    """Return the running and queued jobs of every index, in the order in which they were queued."""
    return [job for number in job_tables.active_numbers(state) if (job := find_job(state, number)).is_active]


def latest_job(state: State, index: str) -> JobRow | None:
    """Return the last job to start of those that are running on the index, or else its last one.

    A job of a kind that is in no line does not count, since it may run for weeks and hide the others.
    """
    kinds = [kind for kind in JOB_KINDS if kind.line != NO_LINE]
    running = [job for job in active_jobs(state) if (job.index, job.status) == (index, "running")]
    if in_line := [job for job in running if job.traits in kinds]:
        return in_line[-1]
    numbers = job_tables.latest_numbers(state, kinds, index, by_place=True)
    return find_job(state, numbers[0]) if numbers else None


def last_job(state: State, kind: str, index: str | None = None, **arguments: Any) -> JobRow | None:
    """Return the last job of this kind that was asked for with these arguments, on one index or on any."""
    numbers = job_tables.latest_numbers(state, [job_kind(kind)], index, **arguments)
    return find_job(state, numbers[0]) if numbers else None


def has_finished(state: State, kind: str) -> bool:
    return bool(job_tables.latest_numbers(state, [job_kind(kind)], status="done"))


def cancel_job(state: State, number: int) -> None:
    """Ask the job to stop, which it does at its next step."""
    job = find_job(state, number)
    if not job.is_active:
        raise InputError(f"Job {number} has ended ({job.status}), so there is nothing to cancel.")
    cancel_mark(state.home, number).parent.mkdir(exist_ok=True)
    cancel_mark(state.home, number).touch()
    job_tables.cancel_unclaimed(state, number)


def reopen_job(state: State, number: int) -> None:
    """Queue a job that stopped early again, behind the others."""
    with state.transaction():
        job = find_job(state, number)
        if not job.can_resume:
            raise InputError(f"Job {number} is {job.status}, so there is nothing to resume.")
        cancel_mark(state.home, number).unlink(missing_ok=True)
        job_tables.update_job(state, number, status="queued", claimed=0, step="", message="", result="null")
        job_tables.join_line(state, number, job.traits.line)
        # The resumed job tries these again.
        state.sql.execute("UPDATE refusals SET job = 0 WHERE job = ?", (number,))


def job_lock(home: Path, number: int) -> FileLock:
    return FileLock(home / "jobs" / f"{number}.lock")


def cancel_mark(home: Path, number: int) -> Path:
    """Return the path of the empty file that asks a job to stop. Any thread of the job can look for a file."""
    return home / "jobs" / f"{number}.cancel"


def _row(state: State, number: int) -> tuple[JobRow, bool]:
    """Return the job as its row has it, and whether its process may still be starting."""
    columns = ("kind", "index_name", "status", "message", "error_count", "result", "created", "updated", "claimed")
    row = job_tables.read_job(state, number, *columns, *(one.name for one in fields(JobProgress)))
    kind, index, status, message, errors, result, created, updated, claimed, *progress = row
    if message:
        noted = job_tables.read_note(state, number, SITE_MESSAGE)
        message = advice(terminal=message, site=json.loads(noted) if noted else message)
    job = JobRow(
        number, kind, index, status, JobProgress(*progress), message, errors, json.loads(result), created, updated
    )
    age = datetime.now(UTC) - datetime.fromisoformat(updated)
    is_starting = status == "queued" and not claimed and age.total_seconds() < _START_SECONDS
    return replace(job, cancelling=job.is_active and cancel_mark(state.home, number).exists()), is_starting
