"""Which findings a request keeps, and their order.

The engine narrows the articles to those that can hold such a finding, which changes none of their counts. The findings
themselves are chosen here, since only the vocabulary knows an entity's class and name.
"""

from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

from majr_catalog.batches import batches
from majr_catalog.engine.client import Json
from majr_catalog.index.formats import require_field
from majr_catalog.record.annotation import Predicate
from majr_catalog.record.finding import Finding, read_finding
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.details import filter_warnings
from majr_catalog.search.findings.counts import MOST_COUNTS, related_entities
from majr_catalog.search.findings.focus import focus_of, narrower_ids
from majr_catalog.search.findings.request import FindingsRequest
from majr_catalog.search.findings.statements import named_entity
from majr_catalog.search.matching import matching, read_query
from majr_catalog.search.request import SearchRequest

_BY_SYNONYM = 500


class Counted(NamedTuple):
    """A finding with the id of its partner and the number of its articles."""

    finding: Finding
    partner: str
    articles: int


def articles_of(search: SearchRequest, corpus: Corpus) -> Json:
    """Return the clause for a search's articles, or refuse an index whose format has no findings."""
    require_field("relations", corpus.index.stamp.format, "A table of findings")
    return matching(search, corpus)


class Selection:
    """A request's filters. `query` finds the articles to count, and `about` has the ids of `focus` and all below it."""

    def __init__(self, request: FindingsRequest, corpus: Corpus) -> None:
        self.request = request
        self.searched = self.query = articles_of(request.search, corpus)
        self.focus = focus_of(request, corpus)
        self.warnings = (*read_query(request.search, corpus).warnings, *filter_warnings(request.search, corpus))
        self.about = {one.id for one in self.focus}
        if request.narrower == "yes":
            self.about |= narrower_ids(self.focus, corpus.vocabulary)
        self._entity = cache(partial(named_entity, vocabulary=corpus.vocabulary))
        if self.focus:
            self._narrow_to(self.about)
        self._found: set[str] = set()
        if wanted := request.find.strip().casefold():
            named = (one for one in related_entities(self.query, corpus.index) if wanted in self._sort_name(one))
            self._found = {*named, *(one.id for one in corpus.vocabulary.starting_with(wanted, _BY_SYNONYM))}
            self._narrow_to(self._found)

    def kept(self, counts: Mapping[str, int]) -> list[Counted]:
        """Return the findings that pass every filter but `disputed`: the most reported first, and then by name."""
        kept = []
        for finding_id, count in counts.items():
            finding = read_finding(finding_id) if count >= self.request.min_articles else None
            if finding and self.request.relation in ("", finding.relation) and (partner := self._partner(finding)):
                kept.append(Counted(finding, partner, count))
        return sorted(kept, key=lambda one: (-one.articles, self._sort_name(one.partner), one.finding))

    def _partner(self, finding: Finding) -> str | None:
        """Return the entity that passes the filters as the finding's partner. Where both do, it is the subject."""
        for partner, other, direction in (
            (finding.subject, finding.object, "in"),
            (finding.object, finding.subject, "out"),
        ):
            if (
                (other in self.about or not self.focus)
                and (partner in self._found or not self.request.find.strip())
                and (not self.request.partner or self._entity(partner).kind == self.request.partner)
                and (not self.request.direction or self._runs(finding, direction))
            ):
                return partner
        return None

    def _runs(self, finding: Finding, direction: str) -> bool:
        """Say whether the finding has the wanted direction. An association has none, and two genes bind both ways."""
        if finding.predicate == Predicate.ASSOCIATED:
            return False
        is_even = finding.is_mutual and self._entity(finding.subject).kind == self._entity(finding.object).kind
        return is_even or direction == self.request.direction

    def _sort_name(self, entity_id: str) -> str:
        return self._entity(entity_id).name.casefold()

    def _narrow_to(self, entities: Iterable[str]) -> None:
        lists = [{"terms": {"related": batch}} for batch in batches(sorted(entities), MOST_COUNTS)]
        self.query = {"bool": {"filter": [self.query, {"bool": {"should": lists or [{"match_none": {}}]}}]}}


def disputed(findings: Iterable[Counted], counts: Mapping[str, int]) -> list[Counted]:
    """Return the findings that have a rival among the counted ones."""
    return [one for one in findings if any(rival.id in counts for rival in one.finding.rivals())]
