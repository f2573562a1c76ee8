"""Makes a job wait for those that joined its line before it, for as long as it was told to."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from filelock import FileLock, Timeout

from majr_catalog.errors import BusyError
from majr_catalog.home.settings import Settings
from majr_catalog.state.job_kinds import NO_LINE, WRITER_LINE, job_kind
from majr_catalog.state.job_tables import numbers_ahead, read_job
from majr_catalog.state.jobs import JobRow, active_jobs, find_job
from majr_catalog.state.store import State
from majr_catalog.wording import advice

log = logging.getLogger("majr")

_LOOK_EVERY = 0.2


@contextmanager
def first_in_line(state: State, number: int, check: Callable[[], None], limit: float = math.inf) -> Iterator[None]:
    """Run the block once the jobs ahead of this one have ended, or raise `BusyError` after `limit` seconds.

    `check` is called while the job waits, and ends the wait by raising. The rows give the order. The lock is what
    keeps two jobs apart, also one that has moved to another line.
    """
    kind, index, line = read_job(state, number, "kind", "index_name", "line")
    lock = FileLock(state.home / f"{line}-{index}.lock")

    def in_the_way() -> list[JobRow] | None:
        check()
        ahead = [job for other in numbers_ahead(state, number) if (job := find_job(state, other)).is_active]
        # Once it has begun, such a job waits for the writer without a limit.
        if limit < math.inf and job_kind(kind).ends_as_writer:
            ahead += _jobs_in_line(state, index, WRITER_LINE)
        if ahead:
            return ahead
        try:
            held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            return [job for job in _jobs_in_line(state, index, line) if job.status == "running" and job.id != number]
        return None

    with ExitStack() as held:
        if line != NO_LINE:
            _wait(in_the_way, index, limit)
        yield


def wait_for_empty_line(settings: Settings, kind: str) -> Settings:
    """If waiting is limited, return once a job of this kind could begin at once, or raise `BusyError`.

    It is for a command that changes something before its job joins the line, and so must give up sooner or not at all.
    The settings that it returns are for that job, and have no limit.
    """
    traits = job_kind(kind)
    lines = [traits.line, WRITER_LINE] if traits.ends_as_writer else [traits.line]
    if settings.wait < math.inf and traits.line != NO_LINE:
        with State(settings.home) as state:
            index = settings.index
            _wait(lambda: _jobs_in_line(state, index, *lines) or None, index, settings.wait)
    return replace(settings, wait=math.inf)


def _jobs_in_line(state: State, index: str, *lines: str) -> list[JobRow]:
    """Return the active jobs that began in one of these lines, or have moved to one."""
    jobs = (job for job in active_jobs(state) if job.index == index)
    return [job for job in jobs if job.traits.line in lines or read_job(state, job.id, "line")[0] in lines]


def _wait(in_the_way: Callable[[], list[JobRow] | None], index: str, limit: float) -> None:
    """Return once `in_the_way` gives None. It gives an empty list for a job that cannot be named."""
    deadline, is_told = time.monotonic() + limit, False
    while (jobs := in_the_way()) is not None:
        other = f"Job {jobs[0].id} ({jobs[0].kind})" if jobs else "Another job"
        if time.monotonic() >= deadline:
            waited = f" after {limit:,g} s" if limit else ""
            onward = advice(
                terminal="Try again once it has ended (see `majr jobs`), or allow more time with --wait or MAJR_WAIT.",
                site="If it is still needed, start it again.",
            )
            raise BusyError(
                f"{other} was at work on the index {index!r}, so this one gave up{waited} and changed nothing. {onward}"
            )
        if not is_told:
            log.info("%s is at work on the index %r. Waiting for it to end: see `majr jobs`.", other, index)
            is_told = True
        time.sleep(_LOOK_EVERY)
