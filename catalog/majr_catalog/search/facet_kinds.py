"""The kinds of facet: for each, how its values filter, how they are counted, and what they are called."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.index.designs import EFFECTIVE_TYPES, counts_designs
from majr_catalog.index.entities import fields_holding
from majr_catalog.index.formats import require_field
from majr_catalog.index.relations import indexed_finding
from majr_catalog.query.scope import heading_set
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.request import SearchRequest

_ALL_YEARS = 1000


@dataclass(frozen=True)
class FacetValue:
    """One of a facet's values. `id` is what a filter takes, and `count` the number of articles that it would keep."""

    id: str
    name: str
    count: int


class Facet(Protocol):
    """A way to divide articles by their values."""

    @property
    def title(self) -> str: ...

    @property
    def field(self) -> str: ...

    @property
    def single(self) -> bool:
        """Return whether an article has at most one value, so that several chosen values mean any of them."""

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        """Return the clause for the articles that have a value."""

    def aggregation(self, request: SearchRequest, corpus: Corpus) -> Json:
        """Return the aggregation that counts the values."""

    def values(self, reply: Json, request: SearchRequest, corpus: Corpus) -> list[FacetValue]:
        """Return the values to show, from the engine's reply to the aggregation."""

    def name(self, value: str, corpus: Corpus) -> str:
        """Return what a reader is shown for a value."""


@dataclass(frozen=True)
class KeywordFacet:
    """The facet of a keyword field, with `only` the listed values or all but those in `leave_out`.

    A `{}` in `field` stands for the set of headings that the search has chosen. A bare number in a filter stands for
    `prefix:number`.
    """

    title: str
    field: str
    namer: Callable[[str, Corpus], str] = lambda value, corpus: value
    single: bool = False
    prefix: str = ""
    only: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()

    def field_for(self, request: SearchRequest, corpus: Corpus) -> str:
        return self.field.format(heading_set(request.headings))

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        require_field(self.field, corpus.index.stamp.format, f"The filter {self.title}")
        fields = fields_holding(value, self.field_for(request, corpus), corpus.vocabulary)
        clauses: list[Json] = [{"term": {field: self.id_of(value)}} for field in fields]
        return {"bool": {"should": clauses}} if clauses[1:] else clauses[0]

    def aggregation(self, request: SearchRequest, corpus: Corpus) -> Json:
        body: Json = {"field": self.field_for(request, corpus), "size": request.facet_size}
        if self.only:
            body["include"] = self.only
        # Nothing is distinctive of the whole index.
        if request.order == "distinctive" and (request.q.strip() or request.filters):
            if self.leave_out:
                body["exclude"] = self.leave_out
            return {"significant_terms": body | {"min_doc_count": 2, "shard_size": 10 * request.facet_size}}
        # With `exclude`, the engine would count in a hash table instead of an array, which is much slower.
        return {"terms": body | {"size": request.facet_size + len(self.leave_out)}}

    def values(self, reply: Json, request: SearchRequest, corpus: Corpus) -> list[FacetValue]:
        kept = [one for one in reply["buckets"] if one["key"] not in self.leave_out][: request.facet_size]
        return [FacetValue(one["key"], self.name(one["key"], corpus), one["doc_count"]) for one in kept]

    def name(self, value: str, corpus: Corpus) -> str:
        return self.namer(self.id_of(value), corpus)

    def id_of(self, value: str) -> str:
        return f"{self.prefix}:{value}" if self.prefix and value.isdigit() else value


class TypeFacet(KeywordFacet):
    """The facet of publication types, with the predicted designs wherever those count."""

    def field_for(self, request: SearchRequest, corpus: Corpus) -> str:
        counts = counts_designs(heading_set(request.headings), corpus.index.stamp.format, corpus.is_first_release)
        return EFFECTIVE_TYPES if counts else self.field


class FindingFacet(KeywordFacet):
    """The facet of findings. A filter may name the entities of a mutual one in either order."""

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        finding = indexed_finding(value, corpus.vocabulary)
        return super().filter(finding.id if finding else value, request, corpus)


class YearFacet:
    """The facet of publication years. It lists them all, the latest first, and a filter may be a range."""

    title = "Year"
    field = "year"
    single = True

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        years = re.fullmatch(r"([0-9]{4})(?:[:-]([0-9]{4}))?", value)
        if not years or years[1] > (years[2] or years[1]):
            raise QueryError(f"`year` must be a year or a range, such as 2021 or 2015:2021, not {value[:40]!r}.")
        return {"range": {"year": {"gte": int(years[1]), "lte": int(years[2] or years[1])}}}

    def aggregation(self, request: SearchRequest, corpus: Corpus) -> Json:
        return {"terms": {"field": "year", "size": _ALL_YEARS, "order": {"_key": "desc"}}}

    def values(self, reply: Json, request: SearchRequest, corpus: Corpus) -> list[FacetValue]:
        return [FacetValue(str(one["key"]), str(one["key"]), one["doc_count"]) for one in reply["buckets"]]

    def name(self, value: str, corpus: Corpus) -> str:
        return value.replace(":", "–")
