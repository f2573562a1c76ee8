"""Jobs take turns, in the order in which they joined their line."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock, Timeout

from majr_catalog.state import job_tables
from majr_catalog.state.job_kinds import NO_LINE
from majr_catalog.state.jobs import find_job
from majr_catalog.state.store import State

log = logging.getLogger("majr")

_LOOK_EVERY = 0.2


@contextmanager
def turn(state: State, number: int, check: Callable[[], None]) -> Iterator[None]:
    """`check` is called while the job waits, and ends the wait by raising.

    The rows give the order. The lock is what keeps two jobs apart, also one that has moved to another line.
    """
    index, line = job_tables.read_job(state, number, "index_name", "line")
    if line == NO_LINE:
        yield
        return
    lock, is_told = FileLock(state.home / f"{line}-{index}.lock"), False
    while True:
        check()
        if not any(find_job(state, other).is_active for other in job_tables.numbers_ahead(state, number)):
            with suppress(Timeout):
                lock.acquire(blocking=False)
                break
        if not is_told:
            log.info("Another job is at work on the index %r. Waiting for it to end: see `majr jobs`.", index)
            is_told = True
        time.sleep(_LOOK_EVERY)
    try:
        yield
    finally:
        lock.release()
