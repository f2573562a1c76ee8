"""What is kept of each job: a row that its process keeps up to date, and a lock that shows that process to be alive."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from filelock import FileLock, Timeout

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.home.paging import Paging
from majr_catalog.state.store import State, now
from majr_catalog.wording import advice, counted

Status = Literal["queued", "running", "done", "failed", "interrupted", "cancelled"]

# The note that has a failed job's message in the site's words. Its row has it in a terminal's.
SITE_MESSAGE = "message on the site"
REPAIR = "repair"

# Jobs on an index run in the order of their line. One in any other line than this runs beside the index's writer.
WRITING = "index"
_LINES = dict.fromkeys(("reindex", "rollback", "drop-index", "update-mesh"), "reindex") | {"enrich": "enrich"}
_LAST_PLACE = "(SELECT coalesce(max(place), 0) + 1 FROM jobs)"

# A queued job's process takes its lock within this time, or has died.
_START_SECONDS = 60


@dataclass(frozen=True)
class Progress:
    """`fraction` is None while the size of the step is unknown. `done` counts articles, and `rate` those a second."""

    step: str
    fraction: float | None = None
    done: int = 0
    rate: float | None = None
    seconds_left: int | None = None

    @property
    def figures(self) -> str:
        """Such as `40%, 1,200 articles, 300 a second, 6 s left`."""
        parts = (
            self.fraction is not None and f"{self.fraction:.0%}",
            self.done and counted(self.done, "article"),
            self.rate and f"{self.rate:,.{0 if self.rate >= 10 else 1}f} a second",
            self.seconds_left and f"{_duration(self.seconds_left)} left",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


@dataclass(frozen=True)
class JobRow:
    """`message` says why a job failed. `result` is what its command prints with `--json`, once it has a report.

    `error_count` counts the items that failed, and `cancelling` says that the job was asked to stop and has not yet.
    """

    id: int
    kind: str
    index: str
    status: Status
    progress: Progress
    message: str
    error_count: int
    result: Any
    created: str
    updated: str
    cancelling: bool = False

    @property
    def is_active(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def can_resume(self) -> bool:
        return not self.is_active and self.status != "done"


def line_of(kind: str) -> str:
    return _LINES.get(kind, WRITING)


def add_job(state: State, index: str, kind: str, arguments: str, services: str = "{}") -> int:
    return state.value(
        "INSERT INTO jobs (kind, index_name, arguments, services, status, line, place, created, updated) "
        f"VALUES (?1, ?2, ?3, ?4, 'queued', ?5, {_LAST_PLACE}, ?6, ?6) RETURNING id",
        *(kind, index, arguments, services, line_of(kind), now()),
    )


def join_line(state: State, number: int, line: str) -> None:
    state.sql.execute(f"UPDATE jobs SET line = ?, place = {_LAST_PLACE} WHERE id = ?", (line, number))


def find_job(state: State, number: int) -> JobRow:
    job, is_starting = _row(state, number)
    if job.is_active and not is_starting:
        # The row of a killed job stays as it was, but the system has freed its lock.
        with suppress(Timeout), job_lock(state.home, number).acquire(blocking=False):
            job, is_starting = _row(state, number)
            if job.is_active and not is_starting:
                job = replace(job, status="cancelled" if job.cancelling else "interrupted", cancelling=False)
    if job.status == "running":
        return job
    return replace(job, progress=replace(job.progress, rate=None, seconds_left=None))


def list_jobs(state: State, paging: Paging) -> list[JobRow]:
    """Without their results. Those that are running or queued come first, and then the latest."""
    active = active_jobs(state)
    query = "SELECT id FROM jobs ORDER BY id IN (SELECT value FROM json_each(?)) DESC, id DESC LIMIT ? OFFSET ?"
    rows = state.sql.execute(query, (json.dumps([job.id for job in active]), paging.size, paging.offset)).fetchall()
    return [replace(find_job(state, number), result=None) for (number,) in rows]


def active_jobs(state: State) -> list[JobRow]:
    """Of every index, in the order in which they were queued."""
    rows = state.sql.execute("SELECT id FROM jobs WHERE status IN ('queued', 'running') ORDER BY place").fetchall()
    return [job for (number,) in rows if (job := find_job(state, number)).is_active]


def latest_job(state: State, index: str) -> JobRow | None:
    """The last job to start of those that are running on the index, or else its last one."""
    running = [job for job in active_jobs(state) if (job.index, job.status) == (index, "running")]
    if running:
        return running[-1]
    number = state.value("SELECT id FROM jobs WHERE index_name = ? ORDER BY place DESC LIMIT 1", index)
    return find_job(state, number) if number else None


def job_errors(state: State, number: int) -> list[str]:
    return [
        row[0] for row in state.sql.execute("SELECT message FROM job_errors WHERE job = ? ORDER BY rowid", [number])
    ]


def has_finished(state: State, kind: str) -> bool:
    return bool(state.value("SELECT 1 FROM jobs WHERE kind = ? AND status = 'done'", kind))


def cancel_job(state: State, number: int) -> None:
    """Ask the job to stop, which it does at its next step."""
    job = find_job(state, number)
    if not job.is_active:
        raise InputError(f"Job {number} has ended ({job.status}), so there is nothing to cancel.")
    cancel_mark(state.home, number).parent.mkdir(exist_ok=True)
    cancel_mark(state.home, number).touch()
    query = "UPDATE jobs SET status = 'cancelled', updated = ? WHERE id = ? AND status = 'queued' AND NOT claimed"
    state.sql.execute(query, (now(), number))


def reopen_job(state: State, number: int) -> None:
    """Queue a job that stopped early again, behind the others."""
    with state.transaction():
        job = find_job(state, number)
        if not job.can_resume:
            raise InputError(f"Job {number} is {job.status}, so there is nothing to resume.")
        cancel_mark(state.home, number).unlink(missing_ok=True)
        query = """
            UPDATE jobs SET status = 'queued', claimed = 0, step = '', message = '', result = 'null', updated = ?
            WHERE id = ?
        """
        state.sql.execute(query, (now(), number))
        join_line(state, number, line_of(job.kind))
        # The resumed job tries these again.
        state.sql.execute("UPDATE refusals SET job = 0 WHERE job = ?", (number,))


def job_lock(home: Path, number: int) -> FileLock:
    return FileLock(home / "jobs" / f"{number}.lock")


def cancel_mark(home: Path, number: int) -> Path:
    """An empty file, since any thread of the job can look for one."""
    return home / "jobs" / f"{number}.cancel"


def _duration(seconds: int) -> str:
    size, unit = next((one for one in ((86400, "days"), (3600, "h"), (60, "min")) if seconds >= 2 * one[0]), (1, "s"))
    return f"{seconds / size:.0f} {unit}"


def _row(state: State, number: int) -> tuple[JobRow, bool]:
    """And whether its process may still be starting."""
    query = """
        SELECT kind, index_name, status, message, error_count, result, created, updated, claimed,
            step, fraction, done, rate, seconds_left
        FROM jobs WHERE id = ?
    """
    row = state.sql.execute(query, (min(number, 1 << 62),)).fetchone()
    if row is None:
        raise NotFoundError(f"There is no job {number}.")
    kind, index, status, message, errors, result, created, updated, claimed, *progress = row
    if message:
        query = "SELECT content FROM job_notes WHERE job = ? AND name = ?"
        noted = state.sql.execute(query, (number, SITE_MESSAGE)).fetchone()
        message = advice(terminal=message, site=json.loads(noted[0]) if noted else message)
    job = JobRow(
        number, kind, index, status, Progress(*progress), message, errors, json.loads(result), created, updated
    )
    age = datetime.now(UTC) - datetime.fromisoformat(updated)
    is_starting = status == "queued" and not claimed and age.total_seconds() < _START_SECONDS
    return replace(job, cancelling=job.is_active and cancel_mark(state.home, number).exists()), is_starting
