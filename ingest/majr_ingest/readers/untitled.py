"""Counts the records of a file that have no title, so that none is stored without a warning."""

from dataclasses import dataclass

from majr_catalog.record.article import Article, Origin
from majr_catalog.wording import counted


@dataclass
class Untitled:
    count: int = 0
    first: Article | None = None

    def see(self, article: Article) -> None:
        # The report counts a list's PMIDs by themselves, and offers to fetch their records.
        if not article.title.strip() and article.origin != Origin.PMID_LIST:
            self.count += 1
            self.first = self.first or article

    def warnings(self) -> list[str]:
        """Return one warning for all that were seen, or none."""
        if not self.first:
            return []
        if self.first.origin == Origin.DOI_LIST:
            return [
                f"it gives {counted(self.count, 'DOI')} and no title. To fill in each article, add an export that has "
                "the same DOI, or its PDF"
            ]
        which = "record has no title: the one" if self.count == 1 else "records have no title. The first is the one"
        return [f"{self.count:,} {which} {_described(self.first)}. Check whether the file gives one"]


def _described(article: Article) -> str:
    names = {"PMID": article.pmid, "DOI": article.doi, "PMCID": article.pmcid, "the id": article.source_id}
    described = (f"with {kind} {name[:100]}" for kind, name in names.items() if name)
    return next(described, f"that starts with {article.full_text.strip()[:40]!r}")
