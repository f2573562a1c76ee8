"""Ingests downloads a few at a time, so that they need not be kept, and adds up the reports."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from majr_catalog.library.source_files import SourceFile, fetched_file
from majr_catalog.library.store import Library
from majr_ingest.files.ingest import ingest_files
from majr_ingest.files.tally import REPORTED
from majr_ingest.files.totals import Totals
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.pipeline import apply_changes, refusal
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.workers import all_cores
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")


@dataclass
class Loader:
    """Downloads go into `folder`."""

    job: Job
    library: Library
    choice: Choice
    folder: Path
    totals: Totals = field(default_factory=Totals)

    def load(
        self,
        files: Sequence[Path],
        collection: str,
        workers: int | None = 1,
        on_progress: Callable[[float, int], None] = lambda fraction, done: None,
        source: SourceFile | None = None,
    ) -> tuple[str, ...]:
        """Ingest the files, remove them, and give their problems. One worker is in this process, and stays loaded.

        With no `source`, they count as PubMed's reply of today.
        """
        step, source = _Step(self.job, on_progress), source or fetched_file(self.library)
        report = ingest_files(step, files, collection, self.choice, workers, source=source)
        for file in files:
            file.unlink()
        problems, warnings = (
            tuple(message.replace(f"{self.folder}{os.sep}", "") for message in messages)
            for messages in (report.problems, report.warnings)
        )
        self.totals = self.totals.plus(replace(report, problems=problems, warnings=warnings))
        return problems

    def reject(self, problem: str) -> None:
        if self.totals.rejected < REPORTED:
            log.warning("%s", problem)
        self.job.errors.add(problem)
        self.totals = self.totals.plus(Totals(rejected=1, problems=(problem,)))

    def warn(self, warning: str) -> None:
        """Tell the user now, and in the report."""
        log.warning("Warning: %s", warning)
        self.totals = self.totals.plus(Totals(warnings=(warning,)))

    def catch_up(self) -> None:
        """Bring the index up to the library, and make it if there is none."""
        index = ready_index(self.job, self.library, self.choice)
        if waiting := self.library.last_change() - index.stamp.applied:
            self.job.report("Indexing what the library holds")
        workers = all_cores() if waiting > 2000 else 1
        for failure in apply_changes(self.job, self.library, index, workers, lambda written: None).failures:
            self.reject(refusal(failure))


@contextmanager
def loading(job: Job, choice: Choice) -> Iterator[Loader]:
    """One job writes to an index at a time, so what is in the index's folder is left over from a killed one."""
    folder = job.settings.home / "downloads" / job.settings.index
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    job.errors.shorten = lambda message: message.replace(f"{folder}{os.sep}", "")
    advice = _AdviceOnce()
    log.addFilter(advice)
    try:
        with Library(job.settings.home) as library:
            yield Loader(job, library, choice, folder)
    finally:
        log.removeFilter(advice)
        shutil.rmtree(folder, ignore_errors=True)


class _Step(Job):
    """The job as one ingest sees it, whose progress is a small part of the whole."""

    def __init__(self, job: Job, on_progress: Callable[[float, int], None]) -> None:
        vars(self).update(vars(job))
        self._on_progress = on_progress

    def report(self, step: str, fraction: float | None = None, done: int = 0) -> None:
        self.check()
        self._on_progress(fraction or 0, done)


class _AdviceOnce(logging.Filter):
    """Each ingest would repeat its advice on gene lists."""

    def __init__(self) -> None:
        super().__init__()
        self._given: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if (record.module, record.levelno) != ("ingest", logging.INFO):
            return True
        is_new = record.getMessage() not in self._given
        self._given.add(record.getMessage())
        return is_new
