"""Sends what the other packages log to standard error, with the time unless a person is watching."""

from __future__ import annotations

import logging
import sys
import time
from datetime import datetime
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from majr_catalog.state.job_progress import JobProgress
    from majr_ingest.jobs.runner import Watcher

log = logging.getLogger("majr")

_PROGRESS_EVERY = 10


class _Messages(logging.Handler):
    def __init__(self, has_times: bool) -> None:
        super().__init__()
        self._has_times = has_times

    def emit(self, record: logging.LogRecord) -> None:
        message = self.format(record)
        if self._has_times:
            message = f"{datetime.fromtimestamp(record.created).astimezone().isoformat(timespec='seconds')} {message}"
        # Looked up each time, since a progress bar swaps the stream to keep messages above itself.
        sys.stderr.write(f"{message}\n")


def show_messages() -> None:
    """Print majr's messages. Each begins with its time if standard error is not a terminal."""
    log.setLevel(logging.INFO)
    log.handlers = [_Messages(has_times=not sys.stderr.isatty())]


def show_site_log() -> None:
    """Print the messages of majr, Flask and waitress, each with its time, since nobody watches a server for days."""
    for name in ("majr", "majr_webui", "waitress"):
        logging.getLogger(name).handlers = [_Messages(has_times=True)]


def logged_progress() -> Watcher:
    """Return a watcher that logs a job's progress now and then."""
    last = time.monotonic()

    def show(progress: JobProgress) -> None:
        nonlocal last
        if progress.done and progress.fraction is not None and time.monotonic() - last > _PROGRESS_EVERY:
            log.info("%s: %s", progress.step, progress.figures)
            last = time.monotonic()

    return show
