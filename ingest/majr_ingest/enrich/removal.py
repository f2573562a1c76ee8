"""The job that takes majr's fields out of an index of the user's own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.home.settings import Settings
from majr_ingest.enrich.checks import check_removable
from majr_ingest.enrich.fields import DEFAULT_KEY, checked_key
from majr_ingest.enrich.follow import check_not_followed
from majr_ingest.enrich.preflight import check_removing
from majr_ingest.enrich.reports import RemovalReport
from majr_ingest.enrich.rewriter import Rewriter, rehearse
from majr_ingest.enrich.selection import EnrichedDocuments
from majr_ingest.jobs.runner import Job, Watcher


@dataclass(frozen=True)
class RemoveFields:
    """A removal of majr's fields. The arguments are as in `Enrich`."""

    kind: ClassVar[str] = "enrich-remove"

    index: str
    key: str = DEFAULT_KEY
    query: str = ""
    rate: float | None = None
    keep_versions: bool = False

    def run(self, job: Job) -> RemovalReport:
        job.report(f"Checking {self.index}")
        enriched = self._selection(job.settings, job.errors.add)
        check_not_followed(job, enriched.index, self.key)
        enriched.index.refresh()
        total = enriched.index.count()
        check_removing(enriched)
        Rewriter(job, enriched, f"Removing majr's fields from {self.index}", total, self.rate).rewrite_all()
        return self._report(enriched)

    def dry_run(self, settings: Settings, watcher: Watcher) -> RemovalReport:
        """Check all that a run does, and read every document. Nothing is changed."""
        enriched = self._selection(settings, lambda problem: None)
        enriched.index.count()
        check_removing(enriched)
        rehearse(enriched, watcher)
        return self._report(enriched)

    def _selection(self, settings: Settings, on_failure: Callable[[str], None]) -> EnrichedDocuments:
        key = checked_key(self.key)
        index = ForeignIndex(settings, self.index, self.query)
        for definition in index.definitions.values():
            check_removable(definition, key, self.keep_versions)
        return EnrichedDocuments(index, key, self.keep_versions, on_failure)

    def _report(self, enriched: EnrichedDocuments) -> RemovalReport:
        counts = enriched.counts
        fates = counts["written"], counts["unchanged"], counts["gone"], counts["failed"]
        mapped = [name for name, definition in enriched.index.definitions.items() if self.key in definition.fields]
        return RemovalReport(counts.total(), *fates, enriched.problems, enriched.warnings, self.key, mapped)
