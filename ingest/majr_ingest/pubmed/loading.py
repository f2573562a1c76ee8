"""Ingests downloads a few at a time, so that they need not be kept, and adds up the reports."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from majr_catalog.library.source_files import SourceFile, fetched_file
from majr_catalog.library.store import Library
from majr_ingest.files.ingest import ingest_files
from majr_ingest.files.storing import Download, IngestTotals
from majr_ingest.files.tally import REPORTED
from majr_ingest.files.totals import Totals
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.pipeline import apply_changes, refusal
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")


@dataclass
class Loader:
    """Ingests what a job has downloaded into `folder`, with the same workers from file to file."""

    job: Job
    library: Library
    choice: Choice
    folder: Path
    totals: Totals = field(default_factory=Totals)
    # Each ingest would repeat its advice on gene lists.
    _advise: Callable[[str], None] = field(default_factory=lambda: cache(log.info))

    def load(
        self,
        files: Sequence[Path],
        collection: str,
        workers: int | None = 1,
        on_progress: Callable[[float, int], None] = lambda fraction, done: None,
        source: SourceFile | None = None,
    ) -> IngestTotals:
        """Ingest the files, remove them, and return the report.

        With no `source`, they count as PubMed's reply of today.
        """
        download = Download(source or fetched_file(self.library), on_progress, self._advise)
        report = ingest_files(self.job, files, collection, self.choice, workers, download=download)
        for file in files:
            file.unlink()
        problems, warnings = (
            tuple(message.replace(f"{self.folder}{os.sep}", "") for message in messages)
            for messages in (report.problems, report.warnings)
        )
        self.totals = self.totals.plus(replace(report, problems=problems, warnings=warnings))
        return report

    def reject(self, problem: str) -> None:
        if self.totals.rejected < REPORTED:
            log.warning("%s", problem)
        self.job.errors.add(problem)
        self.totals = self.totals.plus(Totals(rejected=1, problems=(problem,)))

    def warn(self, warning: str) -> None:
        """Tell the user now, and in the report."""
        log.warning("Warning: %s", warning)
        self.totals = self.totals.plus(Totals(warnings=(warning,)))

    def catch_up(self, workers: int | None = None) -> None:
        """Bring the index up to the library, and make it if there is none."""
        index = ready_index(self.job, self.library, self.choice)
        if self.library.last_change() > index.stamp.applied:
            self.job.report("Indexing what the library holds")
        for failure in apply_changes(self.job, self.library, index, workers).failures.values():
            self.reject(refusal(failure))


@contextmanager
def loading(job: Job, choice: Choice) -> Iterator[Loader]:
    """Give the job an empty folder. One job writes to an index at a time, so what is there is a killed one's."""
    folder = job.settings.home / "downloads" / job.settings.index
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    job.errors.shorten = lambda message: message.replace(f"{folder}{os.sep}", "")
    try:
        with Library(job.settings.home) as library:
            yield Loader(job, library, choice, folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
