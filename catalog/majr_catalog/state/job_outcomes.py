"""What a monitor wants to know of past jobs: the failures that still stand, and the last good sync."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from majr_catalog.errors import InputError
from majr_catalog.state import job_tables
from majr_catalog.state.jobs import JobRow, active_jobs, find_job
from majr_catalog.state.store import State

_MOST_LISTED = 100


@dataclass(frozen=True)
class LastSync:
    """The latest sync that left nothing out. `file` is the last of NLM's files that it had."""

    job: int
    finished: str
    age_seconds: int
    file: str | None


def job_counts(state: State, index: str) -> Counter[tuple[str, str]]:
    """Return how many jobs the index has had of each kind and status."""
    stored = job_tables.count_by_status(state, index)
    # A row that says queued or running may be that of a process which has died.
    counts = Counter({key: count for key, count in stored.items() if key[1] not in ("queued", "running")})
    unsettled = (find_job(state, number) for number in job_tables.active_numbers(state))
    return counts + Counter((job.kind, job.status) for job in unsettled if job.index == index)


def last_ended_jobs(state: State, index: str) -> list[JobRow]:
    """Return, of each kind, the last job that has run and ended."""
    numbers = job_tables.last_of_each_kind(state, index, but_for=[job.id for job in active_jobs(state)])
    return [find_job(state, number) for number in numbers]


def failed_jobs(state: State, index: str) -> list[JobRow]:
    """Return the jobs that failed or were interrupted since the last good one of their kind, the latest first."""
    jobs = (find_job(state, number) for number in job_tables.numbers_since_success(state, index, _MOST_LISTED))
    return [replace(job, result=None) for job in jobs if job.status in ("failed", "interrupted")]


def dismiss_failures(state: State, number: int) -> None:
    """Stop reporting a job's failure, and the earlier ones of its kind. One that is resumed and fails shows again."""
    job = find_job(state, number)
    if job.is_active:
        raise InputError(f"Job {number} is {job.status}, so it has no failure to dismiss.")
    job_tables.dismiss_up_to(state, number, among=[one.id for one in failed_jobs(state, job.index)])


def last_good_sync(state: State, index: str) -> LastSync | None:
    """Return the latest sync that left nothing out."""
    if not (number := job_tables.last_whole_sync(state, index)):
        return None
    job = find_job(state, number)
    age = datetime.now(UTC) - datetime.fromisoformat(job.updated)
    return LastSync(number, job.updated, int(age.total_seconds()), (job.result or {}).get("latest"))
