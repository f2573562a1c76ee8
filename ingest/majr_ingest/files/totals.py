"""What every job that adds articles reports."""

from dataclasses import dataclass, field, fields

from majr_catalog.vocabulary.mesh_year import UnknownTerms
from majr_ingest.files.tally import REPORTED


@dataclass(frozen=True)
class Totals:
    """`read` counts the records found, before any merging.

    Of those, `merged` joined an article that was there, `unchanged` were known already, and `withdrawn` have been
    deleted from PubMed. `indexed` counts the articles written to the index, and `deleted` those removed. `rejected`
    counts faults, and `problems` has the first 1,000. `warnings` cost no record. `collections` took the records.
    `unknown` has the records' headings and publication types that the index's MeSH lacks.
    """

    read: int = 0
    indexed: int = 0
    merged: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    deleted: int = 0
    rejected: int = 0
    problems: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    unknown: UnknownTerms = field(default_factory=UnknownTerms)

    def plus(self, more: "Totals") -> "Totals":
        sums = {one.name: getattr(self, one.name) + getattr(more, one.name) for one in fields(Totals)}
        sums["collections"] = tuple(dict.fromkeys(sums["collections"]))
        return Totals(**sums | {name: sums[name][:REPORTED] for name in ("problems", "warnings")})

    def summary(self) -> str:
        others = {
            "Records merged into an article": self.merged,
            "Records already there": self.unchanged,
            "Records that PubMed has deleted": self.withdrawn,
            "Articles deleted": self.deleted,
            "Records or files rejected": self.rejected,
            "Headings that the index's MeSH lacks": len(self.unknown.headings),
            "Publication types that the index's MeSH lacks": len(self.unknown.types),
        }
        parts = [f"Records read: {self.read:,}.", f"Articles indexed: {self.indexed:,}."]
        return " ".join([*parts, *(f"{words}: {count:,}." for words, count in others.items() if count)])
