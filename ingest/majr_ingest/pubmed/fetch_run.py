"""One run of a fetch: its searches, records and full texts, and their counts."""

import logging
from dataclasses import dataclass, replace
from datetime import date, timedelta

from majr_catalog.errors import InputError
from majr_catalog.library.collections import created_at
from majr_catalog.library.provenance import (
    LineCount,
    PubmedSearch,
    awaiting_text,
    end_search,
    fetched_pmids,
    list_searches,
    start_search,
)
from majr_catalog.state.store import now
from majr_catalog.wording import advice
from majr_ingest.files.totals import Totals
from majr_ingest.pubmed.eutils import MAX_LISTED, Eutils
from majr_ingest.pubmed.full_text import fetch_texts, want_texts, wants_texts
from majr_ingest.pubmed.hits import list_hits, list_revised
from majr_ingest.pubmed.loading import Loader
from majr_ingest.pubmed.records import bare_pmids, fetch_records
from majr_ingest.pubmed.report import FetchReport, shortfall
from majr_ingest.pubmed.terms import Terms, read_terms

log = logging.getLogger("majr")

MAX_HITS = 2_000_000

_CHECKPOINT = "fetched"


@dataclass(frozen=True)
class _Checkpoint:
    """What a job's earlier runs brought. `start` is the library's last change before the first."""

    start: int
    report: FetchReport


class FetchRun:
    """Fetches, and counts over all the runs of one job. `wanting_texts` are the collections that keep full text."""

    def __init__(self, loader: Loader, eutils: Eutils) -> None:
        earlier = loader.job.notes.get(_CHECKPOINT, _Checkpoint)
        self.shortfalls: list[str] = []
        self.wanting_texts: dict[str, None] = {}
        self._is_resumed = earlier is not None
        self._start = earlier.start if earlier else loader.library.last_change()
        self._report = earlier.report if earlier else FetchReport()
        self._earlier_new = self._report.new
        self._loader = loader
        self._eutils = eutils
        loader.totals = loader.totals.plus(self._report)
        self._count()

    def search(self, query: str, collection: str, full_text: bool) -> None:
        library = self._loader.library
        search, hits = self._list(query, read_terms(query), collection)
        if not (search.count or created_at(library, collection)):
            self._loader.warn("PubMed found nothing, so no collection was made.")
            self._count(searches=(replace(search, collection="", received=0),))
            return
        held = hits & fetched_pmids(library, collection)
        again = self._maybe_revised(search, held)
        self._loader.catch_up()
        with library.transaction():
            library.add_collection(collection)
            number = start_search(library, search)
            if full_text or wants_texts(library, collection, search.sent):
                want_texts(library, collection, search.sent)
                self.wanting_texts[collection] = None
        missing = self._bring_new(hits - held, collection) | self._bring_again(again, collection)
        search = replace(search, received=len(hits - missing))
        end_search(library, number, len(hits - missing))
        if missing or len(hits) != search.count:
            self.shortfalls.append(shortfall(search, len(hits), missing))
        self._count(held=len(held), searches=(search,))

    def fill(self, within: str | None) -> None:
        self._loader.catch_up()
        for collection, pmids in bare_pmids(self._loader.library, within).items():
            for pmid in sorted(self._bring_new(pmids, collection)):
                self._loader.reject(f"PMID {pmid}, in the collection {collection!r}: PubMed gave no record for it.")

    def texts(self, within: str | None) -> None:
        for collection, pmcids in awaiting_text(self._loader.library, within).items():
            for texts in fetch_texts(self._loader, self._eutils, pmcids, collection):
                self._count(full_texts=texts.brought, withheld=texts.withheld)

    def finished(self) -> FetchReport:
        report, totals = self._report, self._loader.totals
        # An article is written once for its record, and again for its full text.
        totals = replace(totals, indexed=min(totals.indexed, self._loader.library.count(self._start)))
        # The hits that a collection held when this run began include the revised, and the new of earlier runs.
        held = max(report.held - report.revised - self._earlier_new, 0)
        return replace(report, **vars(totals), held=held, total=report.new + report.revised + held)

    def _maybe_revised(self, search: PubmedSearch, held: set[int]) -> set[int]:
        """Return those of the hits in the collection that may have changed since it got them."""
        runs = [one for one in list_searches(self._loader.library, search.collection) if one.sent == search.sent]
        if not (held and runs):
            return held
        # PubMed's days are not those of UTC, and it adds a day's changes on the next.
        return held & list_revised(self._eutils, search.sent, _up_to_date_on(runs) - timedelta(2))

    def _bring_new(self, pmids: set[int], collection: str) -> set[int]:
        """Fetch records that the collection has not had from PubMed, and return the PMIDs that did not arrive."""
        missing = set(pmids)
        for page in fetch_records(self._loader, self._eutils, pmids, collection):
            missing -= page.arrived
            if self._is_resumed:
                # The run that stopped had stored these, and not yet counted them.
                uncounted = Totals(indexed=page.unchanged, unchanged=-page.unchanged)
                self._loader.totals = self._loader.totals.plus(uncounted)
            self._count(new=len(page.arrived), joined=page.merged)
        return missing

    def _bring_again(self, pmids: set[int], collection: str) -> set[int]:
        """Fetch records that the collection has had, and return the PMIDs that did not arrive."""
        missing = set(pmids)
        for page in fetch_records(self._loader, self._eutils, pmids, collection):
            missing -= page.arrived
            self._count(revised=max(len(page.arrived) - page.unchanged, 0))
        return missing

    def _list(self, query: str, terms: Terms, collection: str) -> tuple[PubmedSearch, set[int]]:
        job = self._loader.job
        job.report("Searching PubMed")
        found = self._eutils.search(terms.sent, MAX_LISTED)
        warnings = (*terms.warnings, *found.warnings)
        for warning in warnings:
            log.warning("Warning: %s", warning)
        if found.count > MAX_HITS:
            onward = advice(
                terminal="Narrow the query, or load all of PubMed with `majr sync`.", site="Narrow the query."
            )
            raise InputError(f"PubMed counts {found.count:,} hits, and the limit is {MAX_HITS:,}. {onward}")
        counts = [self._eutils.search(line.query, 0).count for line in terms.lines[:-1]]
        listed, expected = 0, max(found.count, 1)

        def show(more: int) -> None:
            nonlocal listed
            listed += more
            job.report("Listing the hits", min(listed / expected, 0.99), min(listed, expected))

        found, hits = list_hits(self._eutils, terms.sent, found, show)
        counted = zip(terms.lines, (*counts, found.count), strict=False)
        lines = tuple(LineCount(line.number, line.text, count) for line, count in counted)
        return PubmedSearch(collection, query, terms.sent, now(), found.count, found.translation, warnings, lines), hits

    def _count(self, **more: object) -> None:
        """Add to the report, and note for a resumed run the counts of what it will not do again."""
        self._report = replace(self._report, **{name: getattr(self._report, name) + one for name, one in more.items()})
        totals = replace(self._loader.totals, rejected=0, problems=(), warnings=())
        kept = replace(self._report, **vars(totals), searches=(), held=0, withheld=0)
        self._loader.job.notes.put(_CHECKPOINT, _Checkpoint(self._start, kept))


def _up_to_date_on(searches: list[PubmedSearch]) -> date:
    """Return the day of the latest run that brought every hit, or else of the first."""
    whole = [search for search in searches if search.received == search.count]
    return date.fromisoformat((whole[0] if whole else searches[-1]).date[:10])
