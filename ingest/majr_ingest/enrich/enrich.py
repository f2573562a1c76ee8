"""The job that adds majr's fields to an index of the user's own."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import ClassVar

import msgspec

from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.engine.foreign.writes import Write
from majr_catalog.home.settings import Settings
from majr_catalog.state.store import State
from majr_ingest.enrich import checks
from majr_ingest.enrich.fields import (
    DEFAULT_KEY,
    Enrichment,
    checked_key,
    enrich_batch,
    enrich_in_place,
    plan_in_place,
)
from majr_ingest.enrich.preflight import check_enriching
from majr_ingest.enrich.reports import EnrichReport, Sample
from majr_ingest.enrich.rewriter import Rewriter, rehearse
from majr_ingest.enrich.selection import StaleDocuments
from majr_ingest.indexing.plan import Plan, trained_topics
from majr_ingest.indexing.recipes import Choice, new_recipe
from majr_ingest.indexing.workers import InOrder, Pool, job_pool
from majr_ingest.jobs.runner import Job, Watcher

# Below this many documents a second, one worker keeps up.
_LOW_RATE = 100


@dataclass(frozen=True)
class Enrich:
    """An enrichment. `title`, `abstract` and `body` are the paths of text fields, and `rate` limits writes a second."""

    kind: ClassVar[str] = "enrich"

    index: str
    title: tuple[str, ...] = ()
    abstract: tuple[str, ...] = ()
    body: tuple[str, ...] = ()
    key: str = DEFAULT_KEY
    query: str = ""
    rate: float | None = None
    keep_versions: bool = False
    choice: Choice = field(default_factory=Choice)
    workers: int | None = None

    def run(self, job: Job) -> EnrichReport:
        job.report(f"Checking {self.index}")
        index = self.checked_index(job.settings)
        index.refresh()
        total = index.count()
        stale = self.selection(index, self.plan(job), job.errors.add)
        preflight = check_enriching(stale, index.parts())
        preflight.add_mappings(stale)
        stale.index = index.without(preflight.left_out)
        self.rewriter(job, stale, self.pool(job, total), total).rewrite_all()
        return report_of(stale)

    def dry_run(self, settings: Settings, watcher: Watcher) -> EnrichReport:
        """Check all that a run does, read every document and annotate the first few. Nothing is changed."""
        index = self.checked_index(settings)
        index.count()
        with State(settings.home) as state:
            topics = trained_topics(state)
        stale = self.selection(index, plan_in_place(settings, self.choice, topics), lambda problem: None)
        stale.index = index.without(check_enriching(stale, index.parts()).left_out)
        hits = rehearse(stale, watcher)
        found = enrich_in_place(settings, self.choice, topics, list(map(stale.article, hits)))
        sample = [Sample(hit.address.index, hit.address.id, fields) for hit, fields in zip(hits, found, strict=True)]
        return replace(report_of(stale), sample=sample)

    def checked_index(self, settings: Settings) -> ForeignIndex:
        key = checked_key(self.key)
        index = ForeignIndex(settings, self.index, self.query)
        for definition in index.definitions.values():
            checks.check_enrichable(definition, key, self.keep_versions)
        checks.check_text_fields(index, (*self.title, *self.abstract, *self.body), key)
        return index

    def plan(self, job: Job) -> Plan:
        return Plan(job.settings, new_recipe(job.settings, self.choice), trained_topics(job.state))

    def selection(self, index: ForeignIndex, plan: Plan, on_failure: Callable[[str], None]) -> StaleDocuments:
        paths = (self.title, self.abstract, self.body)
        return StaleDocuments(index, self.key, self.keep_versions, on_failure, paths, plan)

    def pool(self, job: Job, total: int) -> Pool:
        return job_pool(job, self.workers, 0 if self.rate and self.rate < _LOW_RATE else total)

    def rewriter(self, job: Job, stale: StaleDocuments, pool: Pool, total: int) -> Rewriter:
        return Rewriter(job, stale, f"Enriching {self.index}", total, self.rate, partial(_annotated, job, pool, stale))


def report_of(stale: StaleDocuments) -> EnrichReport:
    """Return the report of a run, with a warning for each path at which no document had text."""
    counts = stale.counts
    for path in stale.empty_paths if counts.total() else ():
        stale.warn(f"No document that was read has text at {path!r} in its `_source`.")
    fates = counts["written"], counts["unchanged"], counts["no_text"], counts["gone"], counts["failed"]
    return EnrichReport(counts.total(), *fates, stale.problems, stale.warnings)


def _annotated(job: Job, pool: Pool, stale: StaleDocuments, pages: Iterable[list[Write]]) -> Iterator[list[Write]]:
    """Yield each page of writes with its values, while the pool annotates the next pages."""
    batches: InOrder[list[Write], list[Enrichment]] = InOrder(job, pool)
    for page in pages:
        if page:
            batches.add(page, pool.submit(enrich_batch, stale.plan, [stale.article(one.hit) for one in page]))
        # At most one page is written for each that is read, which keeps the scroll alive.
        yield from (_with_values(*batch) for batch in islice(batches.ready(), 1))
    yield from (_with_values(*batch) for batch in batches.rest())


def _with_values(writes: list[Write], values: list[Enrichment]) -> list[Write]:
    return [replace(one, value=msgspec.to_builtins(value)) for one, value in zip(writes, values, strict=True)]
