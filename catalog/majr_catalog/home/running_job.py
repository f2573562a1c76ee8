"""Tells code that is handed no job whether the one that it runs in was cancelled, and its number."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from typing import TypeVar

_LOOK_EVERY = 0.2

Result = TypeVar("Result")

# Raises once the job that runs in this thread has been cancelled. It is None outside a job.
cancel_check: ContextVar[Callable[[], None] | None] = ContextVar("cancel_check", default=None)
# The number of this thread's last job, if that stopped early.
stopped_job: ContextVar[int | None] = ContextVar("stopped_job", default=None)


def cancellable(call: Callable[[], Result]) -> Result:
    """Return the result of a call that may hang, or raise as soon as the running job is cancelled.

    The call runs in another thread, and a cancelled job leaves it to end there. So it must write nothing.
    """
    check = cancel_check.get()
    if check is None:
        return call()
    check()
    return awaited(in_thread(call), check)


def awaited(future: Future[Result], check: Callable[[], None]) -> Result:
    """Return the result once it is there, unless `check` raises first."""
    while not wait([future], _LOOK_EVERY).done:
        check()
    return future.result()


def in_thread(call: Callable[[], Result]) -> Future[Result]:
    """Start the call in a thread that, unlike an executor's, does not keep the process from ending."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:  # noqa: BLE001 - `result` raises it in the thread that asks.
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
