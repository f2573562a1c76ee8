"""The facets: for each, how its values filter, how they are counted, and what they are called."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from majr_catalog.engine.client import Json
from majr_catalog.errors import QueryError
from majr_catalog.index.designs import EFFECTIVE_TYPES, counts_designs
from majr_catalog.index.entities import fields_holding
from majr_catalog.index.formats import has_field, require_field
from majr_catalog.index.relations import indexed_finding
from majr_catalog.query.scope import heading_set
from majr_catalog.record.annotation import Kind
from majr_catalog.record.finding import read_finding
from majr_catalog.record.languages import language_name
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.request import TREE, SearchRequest
from majr_catalog.state.topics import topic_id

# Species, sex and age. NLM adds these to most records, so among the headings they would crowd out the subjects.
CHECK_TAGS = (
    *("D006801", "D000818", "D008297", "D005260", "D011247", "D051379", "D051381", "D007231", "D007223"),
    *("D002675", "D002648", "D000293", "D055815", "D000328", "D008875", "D000368", "D000369"),
)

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
class _Keywords:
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


class _Types(_Keywords):
    """The facet of publication types, with the predicted designs wherever those count."""

    def field_for(self, request: SearchRequest, corpus: Corpus) -> str:
        counts = counts_designs(heading_set(request.headings), corpus.index.stamp.format, corpus.is_first_release)
        return EFFECTIVE_TYPES if counts else self.field


class FindingFacet(_Keywords):
    """The facet of findings. A filter may name the entities of a mutual one in either order."""

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        finding = indexed_finding(value, corpus.vocabulary)
        return super().filter(finding.id if finding else value, request, corpus)


class _Years:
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


class _Topics:
    """The facet of topics. An article is in a topic if its score reaches the request's threshold."""

    title = "Topics"
    field = "topics"
    single = False

    def filter(self, value: str, request: SearchRequest, corpus: Corpus) -> Json:
        return scored_in_topic(value, request.threshold, corpus)

    def aggregation(self, request: SearchRequest, corpus: Corpus) -> Json:
        by_id = {topic.id: self.filter(topic.id, request, corpus) for topic in corpus.topics}
        # The engine refuses an empty set of filters.
        return {"filters": {"filters": by_id or {"none": {"match_none": {}}}}}

    def values(self, reply: Json, request: SearchRequest, corpus: Corpus) -> list[FacetValue]:
        found = (FacetValue(topic.id, topic.name, reply["buckets"][topic.id]["doc_count"]) for topic in corpus.topics)
        return sorted((value for value in found if value.count), key=lambda value: -value.count)

    def name(self, value: str, corpus: Corpus) -> str:
        return next((topic.name for topic in corpus.topics if topic.id == topic_id(value)), value)


def known_topic(name: str, corpus: Corpus) -> str:
    """Return the id of the topic with this name, or raise a `QueryError` if there is none."""
    if topic_id(name) not in (topic.id for topic in corpus.topics):
        raise QueryError(f"There is no topic {name[:60]!r}.")
    return topic_id(name)


def in_topic(topic: str, threshold: float) -> Json:
    """Return the clause for the articles whose score for a topic reaches the threshold."""
    both = [{"term": {"topics.id": topic}}, {"range": {"topics.score": {"gte": threshold}}}]
    return {"nested": {"path": "topics", "query": {"bool": {"filter": both}}}}


def scored_in_topic(name: str, threshold: float, corpus: Corpus) -> Json:
    """Return the clause for a topic's articles. One whose score is hidden from the reader counts as having none."""
    topic = known_topic(name, corpus)
    clause, hidden = in_topic(topic, threshold), _hidden_in(topic, corpus)
    return {"bool": {"filter": [clause], "must_not": hidden}} if hidden else clause


def _hidden_in(topic: str, corpus: Corpus) -> list[Json]:
    ids = corpus.hidden_scores.get(topic)
    return [{"ids": {"values": sorted(ids)}}] if ids else []


def _concept_name(value: str, corpus: Corpus) -> str:
    return corpus.vocabulary.name(value)


def _finding_name(value: str, corpus: Corpus) -> str:
    finding = read_finding(value)
    return finding.statement(corpus.vocabulary.name) if finding else value


_PREFIXES = {Kind.GENE: "NCBIGene", Kind.ORGANISM: "NCBITaxon"}

FACETS: dict[str, Facet] = {
    "topics": _Topics(),
    "headings": _Keywords("Headings", "headings.{}.own", _concept_name, leave_out=CHECK_TAGS),
    **{
        kind.plural: _Keywords(kind.plural.title(), kind.plural, _concept_name, prefix=_PREFIXES.get(kind, ""))
        for kind in Kind
    },
    "variants": _Keywords("Variants", "variants"),
    "relations": FindingFacet("Relations", "relations", _finding_name),
    "check_tags": _Keywords("Species, sex and age", "headings.{}.own", _concept_name, only=CHECK_TAGS),
    "year": _Years(),
    "types": _Types("Publication types", "types"),
    "journals": _Keywords("Journals", "journal_name", single=True),
    "authors": _Keywords("Authors", "author_names"),
    "languages": _Keywords("Languages", "languages", lambda code, corpus: language_name(code)),
    "collections": _Keywords("Collections", "collections"),
    TREE: _Keywords("MeSH tree", "headings.{}.tree", _concept_name),
    "nlm_headings": _Keywords("NLM's headings", "headings.nlm.own", _concept_name),
    "nlm_tree": _Keywords("MeSH tree, as NLM indexed", "headings.nlm.tree", _concept_name),
    "nlm_types": _Keywords("Publication types, without predictions", "types"),
}


def is_indexed(name: str, corpus: Corpus) -> bool:
    """Say whether the index's format has this facet."""
    return has_field(FACETS[name].field, corpus.index.stamp.format)


def filtered_concepts(request: SearchRequest) -> list[str]:
    """Return the ids of the headings and entities that a search's filters ask for."""
    wanted = ((FACETS[one.facet], one.value) for one in request.filters if not one.excludes)
    return [
        facet.id_of(value) for facet, value in wanted if isinstance(facet, _Keywords) and facet.namer is _concept_name
    ]


def facet_filters(request: SearchRequest, corpus: Corpus) -> tuple[dict[str, Json], list[Json]]:
    """Return the clause that each facet's chosen values make, and the clauses of the excluded values."""
    if request.show == "removed":
        request = request.keeping_removed()
    chosen: dict[str, list[Json]] = {}
    # An article's place in a topic's order would tell its hidden score.
    excluded = _hidden_in(request.sort_topic, corpus)
    for one in request.filters:
        clause = FACETS[one.facet].filter(one.value, request, corpus)
        if one.excludes:
            excluded.append(clause)
        else:
            chosen.setdefault(one.facet, []).append(clause)
    return {
        name: {"bool": {"should" if FACETS[name].single or name in request.any_of else "filter": clauses}}
        for name, clauses in chosen.items()
    }, excluded
