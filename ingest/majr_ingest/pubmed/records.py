"""Brings PubMed's records into a collection, by PMID, and finds the articles that still need theirs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from majr_catalog.batches import batches
from majr_catalog.library.provenance import note_fetched
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.record.identity import is_bare
from majr_ingest.pubmed.eutils import MAX_REQUESTS, Eutils
from majr_ingest.pubmed.loading import Loader
from majr_ingest.readers.formats import read_file

PAGE = 500


@dataclass(frozen=True)
class FetchedPage:
    """What one reply brought.

    Of the PMIDs that `arrived`, `merged` joined an article, and the collection had `unchanged` just as they are.
    """

    arrived: set[int]
    merged: int
    unchanged: int


def fetch_records(loader: Loader, eutils: Eutils, pmids: Collection[int], collection: str) -> Iterator[FetchedPage]:
    """Yield each page once it is searchable and noted, and only then ask for the next."""
    done = 0
    for page in batches(sorted(pmids, reverse=True), PAGE):
        loader.job.report("Fetching from PubMed", done / len(pmids), done)
        yield from _fetch_page(loader, eutils, set(page), collection)
        done += len(page)


def _fetch_page(loader: Loader, eutils: Eutils, wanted: set[int], collection: str) -> Iterator[FetchedPage]:
    for _ in range(MAX_REQUESTS):
        file = loader.folder / f"PMIDs {min(wanted)} to {max(wanted)}"
        file.write_bytes(eutils.fetch("pubmed", sorted(wanted, reverse=True)))
        # An ingest reports only counts, so the reply is also read here, for the PMIDs and PMCIDs that it holds.
        records = (item for item in read_file(file) if isinstance(item, Article))
        if arrived := {int(record.pmid): record.pmcid for record in records if int(record.pmid) in wanted}:
            before = loader.totals
            loader.load([file], collection)
            note_fetched(loader.library, collection, arrived)
            wanted = wanted - arrived.keys()
            yield FetchedPage(
                set(arrived), loader.totals.merged - before.merged, loader.totals.unchanged - before.unchanged
            )
        file.unlink(missing_ok=True)
        if not wanted:
            break


def bare_pmids(library: Library, collection: str | None) -> dict[str, set[int]]:
    """Return, by collection, the PMIDs of articles with no abstract and no record from PubMed itself."""
    # Only PubMed's records have a revision date, so nearly all of a baseline is passed over without being unpacked.
    rows = library.sql.execute(
        "SELECT DISTINCT collection, pmid, change FROM records JOIN memberships ON record = number "
        "JOIN articles ON id = article WHERE pmid != '' AND revised = '' AND NOT deleted "
        "AND (?1 IS NULL OR collection = ?1)",
        (collection,),
    )
    bare: dict[str, set[int]] = {}
    for name, pmid, change in rows.fetchall():
        if is_bare(library.changes(change - 1, 1)[0].article()):
            bare.setdefault(name, set()).add(int(pmid))
    return bare
