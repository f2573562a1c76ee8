"""Finds the articles that are little more than a PMID."""

from majr_catalog.library.store import Library
from majr_catalog.record.identity import is_bare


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
