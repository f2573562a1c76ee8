"""Which findings a request keeps, and their order.

The engine narrows the articles to those that can hold such a finding, which changes none of their counts. The findings
themselves are chosen here, since only the vocabulary knows an entity's class and name.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from majr_catalog.batches import batches
from majr_catalog.engine.client import Json
from majr_catalog.index.entities import HIERARCHICAL, broader_field
from majr_catalog.index.formats import require_field
from majr_catalog.record.annotation import Predicate
from majr_catalog.record.finding import Finding, read_finding
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.details import filter_warnings
from majr_catalog.search.findings.counts import MOST_COUNTS, related_entities
from majr_catalog.search.findings.focus import focus_of
from majr_catalog.search.findings.request import FindingsRequest
from majr_catalog.search.findings.statements import NamedEntity, named_entity
from majr_catalog.search.matching import matching, read_query
from majr_catalog.search.request import SearchRequest
from majr_catalog.vocabulary.hierarchy import broader_ids

_BY_SYNONYM = 500
_EXAMPLES = 3


class Counted(NamedTuple):
    """A finding with the id of its partner and the number of its articles."""

    finding: Finding
    partner: str
    articles: int


def articles_of(search: SearchRequest, corpus: Corpus) -> Json:
    """Return the clause for a search's articles, or refuse an index whose format has no findings."""
    require_field("relations", corpus.index.stamp.format, "A table of findings")
    return matching(search, corpus)


class FindingsFilter:
    """A request's filters.

    `searched` finds the search's articles, and `query` those to count. `groups` are the entities of the `focus` whose
    narrower terms count.
    """

    def __init__(self, request: FindingsRequest, corpus: Corpus) -> None:
        self.request = request
        self.searched = self.query = articles_of(request.search, corpus)
        self.warnings = (*read_query(request.search, corpus).warnings, *filter_warnings(request.search, corpus))
        self.focus = focus_of(request, corpus)
        self.groups = {one.id for one in self.focus if one.kind in HIERARCHICAL and request.narrower == "yes"}
        self._ids = {one.id for one in self.focus}
        self._vocabulary = corpus.vocabulary
        self._entity = cache(partial(named_entity, vocabulary=corpus.vocabulary))
        if self.focus:
            self._narrow_to(self._ids, self.groups)
        self._found: set[str] = set()
        if wanted := request.find.strip().casefold():
            named = (one for one in related_entities(self.query, corpus.index) if wanted in self._sort_name(one))
            self._found = {*named, *(one.id for one in corpus.vocabulary.starting_with(wanted, _BY_SYNONYM))}
            self._narrow_to(self._found)

    def kept(self, counts: Mapping[str, int]) -> list[Counted]:
        """Return the findings that pass every filter but `disputed`, in the table's order."""
        kept = []
        for finding_id, count in counts.items():
            finding = read_finding(finding_id) if count >= self.request.min_articles else None
            if finding and self.request.relation in ("", finding.relation) and (partner := self._partner(finding)):
                kept.append(Counted(finding, partner, count))
        return sorted(kept, key=self._place)

    def narrower_terms(self, findings: Iterable[Counted]) -> list[NamedEntity]:
        """Return the first few narrower terms that these findings are about."""
        others = (one.finding.object if one.partner == one.finding.subject else one.finding.subject for one in findings)
        narrower = dict.fromkeys(one for one in others if one not in self._ids) if self.groups else {}
        return [self._entity(one) for one in islice(narrower, _EXAMPLES)]

    def _partner(self, finding: Finding) -> str | None:
        """Return the entity that passes the filters as the partner. Where both do, it is the one not asked about."""
        ways = [(finding.subject, finding.object, "in"), (finding.object, finding.subject, "out")]
        if finding.subject in self._ids and finding.object not in self._ids:
            ways.reverse()
        for partner, other, direction in ways:
            if (
                (not self.focus or other in self._ids or self._is_narrower(other))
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
        kinds = self._entity(finding.subject).kind, self._entity(finding.object).kind
        return direction == self.request.direction or not finding.has_direction(*kinds)

    def _place(self, one: Counted) -> tuple[int, bool, str, Finding]:
        """Order by articles, and then by name. An association says least, so it follows the others of its count."""
        return -one.articles, one.finding.predicate == Predicate.ASSOCIATED, self._sort_name(one.partner), one.finding

    def _sort_name(self, entity_id: str) -> str:
        return self._entity(entity_id).name.casefold()

    def _is_narrower(self, entity_id: str) -> bool:
        is_under = bool(self.groups and self.groups & broader_ids(entity_id, self._vocabulary))
        return is_under and self._entity(entity_id).kind in HIERARCHICAL

    def _narrow_to(self, entities: Iterable[str], groups: Collection[str] = ()) -> None:
        """Keep the articles that have a finding about one of the entities, or that mention something under a group."""
        either: list[Json] = [{"terms": {"related": batch}} for batch in batches(sorted(entities), MOST_COUNTS)]
        either += [{"terms": {broader_field(kind): sorted(groups)}} for kind in HIERARCHICAL if groups]
        self.query = {"bool": {"filter": [self.query, {"bool": {"should": either or [{"match_none": {}}]}}]}}


def disputed(findings: Iterable[Counted], counts: Mapping[str, int]) -> list[Counted]:
    """Return the findings that have a rival among the counted ones."""
    return [one for one in findings if any(rival.id in counts for rival in one.finding.rivals())]
