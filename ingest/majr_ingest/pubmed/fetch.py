"""The job that brings every hit of a PubMed search."""

import hashlib
import logging
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import ClassVar

from majr_catalog.collections import check_exists, name_from
from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library import Library
from majr_catalog.provenance import (
    LineCount,
    PubmedSearch,
    awaiting_text,
    end_search,
    fetched_pmids,
    list_searches,
    start_search,
)
from majr_catalog.state import now
from majr_ingest.jobs import Job
from majr_ingest.pubmed.eutils import MAX_LISTED, Eutils
from majr_ingest.pubmed.fill import bare_pmids
from majr_ingest.pubmed.full_text import fetch_texts
from majr_ingest.pubmed.hits import list_hits, list_revised
from majr_ingest.pubmed.loading import Loader, loading
from majr_ingest.pubmed.records import fetch_records
from majr_ingest.pubmed.report import FetchReport, shortfall
from majr_ingest.pubmed.terms import Terms, read_terms
from majr_ingest.pubmed.transfer import ServiceError
from majr_ingest.recipes import Choice

log = logging.getLogger("majr")

MAX_HITS = 2_000_000

_NAME_LENGTH = 60


@dataclass(frozen=True)
class Fetch:
    """With no query, the options apply to `collection` or to all: `update` repeats their searches."""

    kind: ClassVar[str] = "fetch"

    query: str = ""
    collection: str | None = None
    update: bool = False
    fill: bool = False
    full_text: bool = False
    choice: Choice = field(default_factory=Choice)

    def run(self, job: Job) -> FetchReport:
        with loading(job, self.choice) as loader:
            run, searches = _Run(loader, Eutils(job.settings)), self._searches(loader.library)
            start = loader.library.last_change()
            for query, collection in searches:
                run.search(query, collection)
            within = searches[0][1] if self.query.strip() else self.collection
            if self.fill:
                run.fill(within)
            if self.full_text:
                run.texts(within)
            # An article is written once for its record, and again for its full text.
            totals = replace(loader.totals, indexed=min(loader.totals.indexed, loader.library.count(start)))
        if run.shortfalls:
            raise ServiceError(f"{' '.join(run.shortfalls)} What arrived is searchable. Run the command again later.")
        job.report("Fetching from PubMed", 1, totals.indexed)
        return replace(run.report, **vars(totals))

    def _searches(self, library: Library) -> list[tuple[str, str]]:
        kept = list_searches(library, self.collection)
        if self.query.strip() or not (self.update or self.fill or self.full_text):
            sent = read_terms(self.query).sent
            earlier = next((one.collection for one in kept if one.sent == sent), None)
            return [(self.query.strip(), self.collection or earlier or _default_collection(sent))]
        if self.collection:
            check_exists(library, self.collection)
        if self.update and not kept:
            holder = f"The collection {self.collection!r}" if self.collection else "This home"
            raise NotFoundError(f"{holder} has no PubMed search to repeat. Run one first: majr fetch QUERY")
        distinct = {(one.sent, one.collection): (one.query, one.collection) for one in reversed(kept)}
        return list(distinct.values()) if self.update else []


class _Run:
    def __init__(self, loader: Loader, eutils: Eutils) -> None:
        self.report = FetchReport()
        self.shortfalls: list[str] = []
        self._loader = loader
        self._eutils = eutils

    def search(self, query: str, collection: str) -> None:
        library = self._loader.library
        search, hits = self._list(query, read_terms(query), collection)
        since = _up_to_date_on([one for one in list_searches(library, collection) if one.sent == search.sent])
        held = hits & fetched_pmids(library, collection) if since else set()
        revised = set()
        if held and since and since < _day(search):
            # PubMed's days are not those of UTC, and it adds a day's changes on the next.
            revised = held & list_revised(self._eutils, search.sent, since - timedelta(2))
        self._loader.catch_up()
        with library.transaction():
            library.add_collection(collection)
            number = start_search(library, search)
        missing = fetch_records(self._loader, self._eutils, (hits - held) | revised, collection)
        search = replace(search, received=len(hits - missing))
        end_search(library, number, len(hits - missing))
        if missing or len(hits) != search.count:
            self.shortfalls.append(shortfall(search, len(hits), missing))
        self._count(new=len(hits - held - missing), revised=len(revised - missing), searches=(search,))

    def fill(self, within: str | None) -> None:
        self._loader.catch_up()
        for collection, pmids in bare_pmids(self._loader.library, within).items():
            missing = fetch_records(self._loader, self._eutils, pmids, collection)
            for pmid in sorted(missing):
                self._loader.reject(f"PMID {pmid}, in the collection {collection!r}: PubMed gave no record for it.")
            self._count(new=len(pmids - missing))

    def texts(self, within: str | None) -> None:
        for collection, pmcids in awaiting_text(self._loader.library, within).items():
            texts = fetch_texts(self._loader, self._eutils, pmcids, collection)
            self._count(full_texts=texts.brought, withheld=texts.withheld)

    def _list(self, query: str, terms: Terms, collection: str) -> tuple[PubmedSearch, set[int]]:
        job = self._loader.job
        job.report("Searching PubMed")
        found = self._eutils.search(terms.sent, MAX_LISTED)
        warnings = (*terms.warnings, *found.warnings)
        for warning in warnings:
            log.warning("Warning: %s", warning)
        if found.count > MAX_HITS:
            raise InputError(
                f"PubMed counts {found.count:,} hits, and the limit is {MAX_HITS:,}. Narrow the query, or load all of "
                "PubMed with `majr sync`."
            )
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
        self.report = replace(self.report, **{name: getattr(self.report, name) + one for name, one in more.items()})


def _up_to_date_on(searches: list[PubmedSearch]) -> date | None:
    """The day of the latest run that brought every hit, or else of the first."""
    whole = [search for search in searches if search.received == search.count]
    return _day(whole[0] if whole else searches[-1]) if searches else None


def _day(search: PubmedSearch) -> date:
    return date.fromisoformat(search.date[:10])


def _default_collection(sent: str) -> str:
    name = name_from(sent)
    if len(name) <= _NAME_LENGTH:
        return name
    return f"{name[:_NAME_LENGTH]}… {hashlib.sha256(sent.encode()).hexdigest()[:6]}"
