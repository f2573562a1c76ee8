"""Selects the documents of an index that need writing, and counts what becomes of each."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Literal

from majr_catalog.engine.foreign.definition import Definition, values_at
from majr_catalog.engine.foreign.exact import Number
from majr_catalog.engine.foreign.index import Address, ForeignHit, ForeignIndex
from majr_catalog.engine.foreign.writes import Way, Write, has_external_version, way_to_write
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_ingest.enrich.checks import is_taken
from majr_ingest.enrich.fields import FIELD_NAMES, article_from, format_of, has_text, stamp
from majr_ingest.files.tally import REPORTED
from majr_ingest.indexing.plan import Plan
from majr_ingest.readers.records import printable

log = logging.getLogger("majr")

Fate = Literal["written", "unchanged", "no_text", "gone", "failed"]


class Selection(ABC):
    """The documents that a run writes, and its counts. `problems` and `warnings` hold the first 1,000 of each."""

    def __init__(self, index: ForeignIndex, key: str, keep_versions: bool, on_failure: Callable[[str], None]) -> None:
        self.index = index
        self.key = key
        self.counts: Counter[Fate] = Counter()
        self.problems: list[str] = []
        self.warnings: list[str] = []
        self._keep_versions = keep_versions
        self._on_failure = on_failure

    @abstractmethod
    def _reason_to_skip(self, hit: ForeignHit, definition: Definition) -> Fate | None:
        """Return why the document needs no writing, or None if it does."""

    def select(self, hits: Sequence[ForeignHit]) -> list[Write]:
        """Return a write with no value for each document that needs one, and count the others."""
        writes = []
        for hit in hits:
            try:
                if reason := self._examine(hit):
                    self.counts[reason] += 1
                else:
                    writes.append(Write(hit, self._way(hit), self.key))
            except InputError as error:
                self.fail(hit.address, str(error))
        return writes

    def is_due(self, hit: ForeignHit) -> bool:
        """Say whether the document needs writing. It is not counted."""
        with suppress(InputError):
            return self._examine(hit) is None
        return False

    def fail(self, address: Address, cause: str) -> None:
        problem = printable(f"{address}: {cause}.")
        log.warning("%s", problem)
        self._on_failure(problem)
        self.counts["failed"] += 1
        if len(self.problems) < REPORTED:
            self.problems.append(problem)

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            log.warning("%s", warning)
            if len(self.warnings) < REPORTED:
                self.warnings.append(warning)

    def _examine(self, hit: ForeignHit) -> Fate | None:
        definition = self.index.definitions.get(hit.address.index)
        if definition is None:
            raise InputError("its index is newer than this run, so run the command again")
        if is_taken(hit.source, definition, self.key):
            raise InputError(f"it has a field {self.key!r} that majr did not write")
        return self._reason_to_skip(hit, definition)

    def _way(self, hit: ForeignHit) -> Way:
        definition = self.index.definitions[hit.address.index]
        way = way_to_write(hit, definition, self._keep_versions)
        if way is Way.UPDATE and has_external_version(hit):
            self.warn(
                f"The index {definition.name!r} has external versions. Each written document's rises by 1, since an "
                f"index with {definition.bar_to_replacing} can only be updated."
            )
        return way


class EnrichedDocuments(Selection):
    """The documents that have majr's fields."""

    def _reason_to_skip(self, hit: ForeignHit, definition: Definition) -> Fate | None:
        return None if hit.source.get(self.key) else "unchanged"


class StaleDocuments(Selection):
    """The documents whose fields are missing, or are not those that the plan gives for their text.

    `paths` has those of the title, of the abstract and of the body. `empty_paths` are those with no text so far.
    """

    def __init__(
        self,
        index: ForeignIndex,
        key: str,
        keep_versions: bool,
        on_failure: Callable[[str], None],
        paths: Sequence[Sequence[str]],
        plan: Plan,
    ) -> None:
        super().__init__(index, key, keep_versions, on_failure)
        self.plan = plan
        self.empty_paths = dict.fromkeys(path for part in paths for path in part)
        self._paths = paths

    def article(self, hit: ForeignHit) -> Article:
        return article_from(*(list(self._texts(hit, part)) for part in self._paths))

    def _reason_to_skip(self, hit: ForeignHit, definition: Definition) -> Fate | None:
        article, earlier = self.article(hit), hit.source.get(self.key)
        if not earlier:
            return None if has_text(article) else "no_text"
        # Fields that were stored before the index had their mapping cannot be searched.
        is_whole = format_of(definition, self.key) is not None and earlier.keys() == FIELD_NAMES
        return "unchanged" if is_whole and earlier["stamp"] == stamp(self.plan, article) else None

    def _texts(self, hit: ForeignHit, paths: Sequence[str]) -> Iterator[str]:
        for path in dict.fromkeys(paths):
            for value in values_at(hit.source, path):
                if isinstance(value, str) and not isinstance(value, Number):
                    self.empty_paths.pop(path, None)
                    yield value
