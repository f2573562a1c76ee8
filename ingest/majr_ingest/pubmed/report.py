"""What a fetch says when it ends."""

from dataclasses import dataclass

from majr_catalog.library.provenance import PubmedSearch
from majr_catalog.wording import counted
from majr_ingest.files.totals import Totals

_NAMED_PMIDS = 20


@dataclass(frozen=True)
class FetchReport(Totals):
    """What a fetch did.

    `total` counts the hits that were received and the PMIDs that were completed, over all the runs of a job. Of those,
    the collection had not had the `new` from PubMed, had an older version of the `revised`, and `held` the rest as they
    are. `joined` counts the new ones that became part of an article that was there. `full_texts` came from PMC, which
    has `withheld` more and does not give them out.
    """

    searches: tuple[PubmedSearch, ...] = ()
    new: int = 0
    revised: int = 0
    full_texts: int = 0
    withheld: int = 0
    total: int = 0
    held: int = 0
    joined: int = 0

    def summary(self) -> str:
        parts = f"Records in all: {self.total:,}. New from PubMed: {self.new:,}. Revised: {self.revised:,}."
        counts = {
            "New records that joined an article": self.joined,
            "Full texts": self.full_texts,
            "Withheld by publishers": self.withheld,
            "Rejected": self.rejected,
        }
        others = "".join(f" {words}: {count:,}." for words, count in counts.items() if count)
        totals = f"{parts} Already there: {self.held:,}.\nArticles indexed: {self.indexed:,}.{others}"
        return "\n\n".join([*map(_described, self.searches), totals])


def _described(search: PubmedSearch) -> str:
    lines = "".join(f"#{line.number}\t{line.text}\t{line.count}\n" for line in search.lines)
    return (
        f"Collection: {search.collection or 'none'}\nSearched: {search.date}\n{lines}Query: {search.sent}\n"
        f"Translation: {search.translation}\nPubMed's count: {search.count:,}\nReceived: {search.received:,}"
    )


def shortfall(search: PubmedSearch, listed: int, missing: set[int]) -> str:
    """Return the message for a search whose hits did not all arrive."""
    words = (
        f"The counts differ for the collection {search.collection!r}: PubMed counts {counted(search.count, 'hit')}, "
        f"listed {listed:,} and gave {search.received:,}."
    )
    named = ", ".join(map(str, sorted(missing)[:_NAMED_PMIDS])) + (", and more" if len(missing) > _NAMED_PMIDS else "")
    return f"{words} Missing PMIDs: {named}." if missing else words
