"""Reads an index a page at a time, and writes the selected documents back at a limited rate."""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing

from majr_catalog.batches import batches
from majr_catalog.engine.foreign.index import PAGE, Address, ForeignHit, ForeignIndex
from majr_catalog.engine.foreign.writes import Write, Written, write
from majr_catalog.state.job_progress import JobProgress
from majr_ingest.enrich.selection import Selection
from majr_ingest.jobs.runner import Job, Watcher

_SAMPLE = 3
_REREADS = 3
# A page is written in this time at most, so that the next is asked for before the scroll expires.
_PAGE_SECONDS = 60

AddValues = Callable[[Iterable[list[Write]]], Iterator[list[Write]]]


class Rewriter:
    """A pass over `total` documents, with only a few pages in memory. With a total of 0 it shows no share done.

    `add_values` gives the writes their values, a page at a time. A write with no value removes the key.
    """

    def __init__(
        self, job: Job, selection: Selection, step: str, total: int, rate: float | None, add_values: AddValues = iter
    ) -> None:
        self._job = job
        self._selection = selection
        self._step = step
        self._total = total
        self._rate = rate or math.inf
        self._add_values = add_values
        self._page_size = math.ceil(min(PAGE, self._rate * _PAGE_SECONDS))
        self._done_before = selection.counts.total()
        self._next_write = 0.0

    def rewrite_all(self) -> None:
        """Write every selected document, and read those again that are edited meanwhile. Failures fail the job."""
        selection = self._selection
        overtaken: list[Address] = []
        for written in self.rewrite(selection.index):
            overtaken += written.overtaken
            if len(overtaken) >= self._page_size:
                self._retry(overtaken)
                overtaken = []
        self._retry(overtaken)
        selection.index.refresh()
        self._job.report(self._step, 1, selection.counts.total())
        self._job.shortfall = next(iter(selection.problems), "")

    def rewrite(self, documents: ForeignIndex) -> Generator[Written, None, None]:
        """Try each selected document once, and yield the outcome of each request. The overtaken are not counted."""
        with closing(documents.pages(self._page_size)) as pages:
            yield from self._write(pages)

    def _write(self, pages: Iterable[list[ForeignHit]]) -> Iterator[Written]:
        selection = self._selection
        for writes in self._add_values(self._selected(pages)):
            for part in batches(writes, max(1, int(min(PAGE, self._rate)))):
                selection.index.engine.pause(self._next_write - time.monotonic())
                self._next_write = time.monotonic() + len(part) / self._rate
                written = write(selection.index, part)
                selection.counts["written"] += len(written.seq_nos)
                for address, cause in written.refused:
                    selection.fail(address, cause)
                yield written
                self._show()

    def _selected(self, pages: Iterable[list[ForeignHit]]) -> Iterator[list[Write]]:
        for page in pages:
            yield self._selection.select(page)
            self._show()

    def _retry(self, overtaken: list[Address]) -> None:
        for _ in range(_REREADS):
            if not overtaken:
                return
            hits = self._selection.index.read_again(overtaken)
            self._selection.counts["gone"] += len(overtaken) - len(hits)
            overtaken = [address for written in self._write([hits]) for address in written.overtaken]
        for address in overtaken:
            self._selection.fail(address, f"it was edited each of the {_REREADS + 1} times that majr tried to write it")

    def _show(self) -> None:
        done = self._selection.counts.total() - self._done_before
        self._job.report(self._step, min(done / self._total, 0.99) if self._total else None, done)


def rehearse(selection: Selection, watcher: Watcher) -> list[ForeignHit]:
    """Read and count every document as a run would, with no write, and return the first few that it would write."""
    total = selection.index.count()
    first: list[ForeignHit] = []
    for page in selection.index.pages():
        writes = selection.select(page)
        selection.counts["written"] += len(writes)
        first += [one.hit for one in writes[: _SAMPLE - len(first)]]
        done = selection.counts.total()
        watcher(JobProgress(f"Reading {selection.index.name}", min(done / max(total, 1), 1), done))
    return first
