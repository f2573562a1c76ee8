"""Sorts an index's documents into those that need writing and the others, and counts them for the report."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field

from majr_catalog.engine.foreign.definition import Definition, values_at
from majr_catalog.engine.foreign.exact import Number
from majr_catalog.engine.foreign.index import Address, ForeignIndex, Hit
from majr_catalog.engine.foreign.writes import Way, has_external_version, way_to_write
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_ingest.enrich import checks
from majr_ingest.enrich.fields import Enrichment, article_from, has_text, stamp
from majr_ingest.files.tally import REPORTED
from majr_ingest.indexing.plan import Plan
from majr_ingest.readers.records import printable

log = logging.getLogger("majr")


@dataclass(frozen=True)
class Sample:
    index: str
    id: str
    fields: Enrichment


@dataclass
class EnrichReport:
    """Each document that was `read` is counted in one of the next five. `problems` has the first 1,000 that `failed`.

    `gone` were deleted meanwhile, or no longer match. In a dry run, `enriched` are those that would be.
    """

    read: int = 0
    enriched: int = 0
    unchanged: int = 0
    no_text: int = 0
    gone: int = 0
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sample: list[Sample] = field(default_factory=list)

    def summary(self, is_dry: bool = False) -> str:
        others = {
            "Up to date": self.unchanged,
            "With no text": self.no_text,
            "Gone meanwhile": self.gone,
            "Failed": self.failed,
        }
        counts = "".join(f" {words}: {count:,}." for words, count in others.items() if count)
        return f"Documents read: {self.read:,}. {'To enrich' if is_dry else 'Enriched'}: {self.enriched:,}.{counts}"


@dataclass(frozen=True)
class Layout:
    """`texts` has the paths of the title, of the abstract and of the body. `key` is the field to write."""

    texts: tuple[tuple[str, ...], ...]
    key: str
    keep_versions: bool


@dataclass(frozen=True, slots=True)
class Due:
    hit: Hit
    way: Way
    article: Article


class Sorter:
    """Finds the documents that need writing, and counts the others."""

    def __init__(self, layout: Layout, index: ForeignIndex, plan: Plan, on_failure: Callable[[str], None]) -> None:
        self.layout = layout
        self.index = index
        self.plan = plan
        self.report = EnrichReport()
        self._on_failure = on_failure
        self._always_empty = dict.fromkeys(path for paths in layout.texts for path in paths)

    def due(self, hits: Sequence[Hit]) -> list[Due]:
        found = []
        for hit in hits:
            try:
                found.append(self._due(hit))
            except InputError as error:
                self.fail(hit.address, str(error))
        return [one for one in found if one]

    def has_due(self, definition: Definition, *, among_enriched: bool = False) -> bool:
        """Say whether any document of one index needs writing. None is counted."""
        with closing(self.index.within(definition.name).pages()) as pages:
            for hit in (hit for page in pages for hit in page):
                with suppress(InputError):
                    article, is_enriched = self._article(hit), bool(hit.source.get(self.layout.key))
                    is_wanted = is_enriched or (has_text(article) and not among_enriched)
                    if is_wanted and not self._is_up_to_date(hit, definition, article):
                        return True
        return False

    def fail(self, address: Address, cause: str) -> None:
        problem = printable(f"{address}: {cause}.")
        log.warning("%s", problem)
        self._on_failure(problem)
        self.report.failed += 1
        self.report.problems += [problem] * (self.report.failed <= REPORTED)

    def finished(self) -> EnrichReport:
        for path in self._always_empty if self.report.read else ():
            self.warn(f"No document that was read has text at {path!r} in its `_source`.")
        return self.report

    def _due(self, hit: Hit) -> Due | None:
        article, definition = self._article(hit), self.index.definitions.get(hit.address.index)
        if definition is None:
            raise InputError("its index is newer than this run, so run the command again")
        if self._is_up_to_date(hit, definition, article):
            self.report.unchanged += 1
            return None
        if not (hit.source.get(self.layout.key) or has_text(article)):
            self.report.no_text += 1
            return None
        way = way_to_write(hit, definition, self.layout.keep_versions)
        if way is Way.UPDATE and has_external_version(hit):
            self.warn(
                f"The index {definition.name!r} has external versions. Each enriched document's rises by 1, since an "
                f"index with {definition.bar_to_replacing} can only be updated."
            )
        return Due(hit, way, article)

    def _article(self, hit: Hit) -> Article:
        if checks.is_taken(hit.source, self.layout.key):
            raise InputError(f"it has a field {self.layout.key!r} that majr did not write")
        return article_from(*(list(self._texts(hit, paths)) for paths in self.layout.texts))

    def _is_up_to_date(self, hit: Hit, definition: Definition, article: Article) -> bool:
        earlier = hit.source.get(self.layout.key)
        # Fields that were stored before the index had their mapping cannot be searched.
        is_mapped = checks.format_of(definition, self.layout.key) is not None
        return bool(earlier and is_mapped and earlier["stamp"] == stamp(self.plan, article))

    def _texts(self, hit: Hit, paths: Sequence[str]) -> Iterator[str]:
        for path in dict.fromkeys(paths):
            for value in values_at(hit.source, path):
                if isinstance(value, str) and not isinstance(value, Number):
                    self._always_empty.pop(path, None)
                    yield value

    def warn(self, warning: str) -> None:
        if warning not in self.report.warnings:
            log.warning("%s", warning)
            self.report.warnings.append(warning)
