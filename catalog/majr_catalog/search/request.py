"""A search as its URL states it. The pages, the API and the command line all go through this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Annotated, Literal, get_args

import msgspec

from majr_catalog.errors import QueryError
from majr_catalog.query.scope import HeadingSource
from majr_catalog.state.topics import RELEVANT_FROM, topic_id

# Both engines page no deeper than this.
MAX_RESULTS = 10_000
MAX_FILTERS = 200
MAX_FACET_SIZE = 1000

FACET_NAMES = (
    *("topics", "headings", "genes", "proteins", "compounds", "organisms", "diseases", "check_tags"),
    *("year", "types", "journals", "authors", "languages", "collections"),
)
# A heading with all below it in the MeSH tree.
TREE = "tree"
# For each filter on headings, the one that asks the same of NLM's headings alone.
_NLM_ONLY = {"headings": "nlm_headings", "check_tags": "nlm_headings", TREE: "nlm_tree"}
FILTER_NAMES = (*FACET_NAMES, TREE, *dict.fromkeys(_NLM_ONLY.values()))

HEADING_SOURCES: tuple[str, ...] = get_args(HeadingSource)

# Mail programs and social sites add these to the addresses that people share.
_TRACKING = re.compile(r"utm_\w+|(?:fb|g|d|ms|tw|tt|y)clid|[gw]braid|mc_[ce]id|_ga|_gl|_hs(?:enc|mi)|igshid|mkt_tok")
_LONG_QUERY = 500
_EXCLUDING = "not_"
_EXPECTED = {
    "match": "all or any",
    "sort": "best, date or topic:ID",
    "order": "count or distinctive",
    "show": "found or removed",
    "page": "a whole number from 1",
    "size": f"a whole number from 0 to {MAX_RESULTS}",
    "facet_size": f"a whole number from 0 to {MAX_FACET_SIZE}",
    "threshold": "a number from 0 to 1",
}


@dataclass(frozen=True)
class Filter:
    facet: str
    value: str
    excludes: bool = False

    @property
    def name(self) -> str:
        """Return the name of the filter's parameter."""
        return f"{_EXCLUDING}{self.facet}" if self.excludes else self.facet


@dataclass(frozen=True)
class SearchRequest:
    """`any_of` names the facets in which one chosen value is enough. `threshold` is the topic score that counts.

    With `show="removed"`, the results are the articles that predictions alone remove from this search.
    """

    q: str = ""
    match: Literal["all", "any"] = "all"
    headings: HeadingSource = "all"
    sort: Annotated[str, msgspec.Meta(pattern="^(best|date|topic:.+)$")] = "best"
    order: Literal["count", "distinctive"] = "count"
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = RELEVANT_FROM
    page: Annotated[int, msgspec.Meta(ge=1)] = 1
    size: Annotated[int, msgspec.Meta(ge=0, le=MAX_RESULTS)] = 20
    facet_size: Annotated[int, msgspec.Meta(ge=0, le=MAX_FACET_SIZE)] = 10
    filters: tuple[Filter, ...] = ()
    any_of: tuple[str, ...] = ()
    show: Literal["found", "removed"] = "found"

    @property
    def is_long(self) -> bool:
        """Return whether the query is too long to repeat in each of a page's links."""
        return len(self.q) > _LONG_QUERY

    @property
    def sort_topic(self) -> str:
        """Return the id of the topic by whose score the results are sorted, or an empty string."""
        return topic_id(self.sort.removeprefix("topic:")) if self.sort.startswith("topic:") else ""

    def parameters(self) -> list[tuple[str, str]]:
        """What `read_request` would make this from, leaving out the defaults."""
        plain = [field for field in fields(self) if field.name not in ("filters", "any_of")]
        return [
            *((one.name, str(getattr(self, one.name))) for one in plain if getattr(self, one.name) != one.default),
            *((one.name, one.value) for one in self.filters),
            *(("any", facet) for facet in self.any_of),
        ]

    def narrowed(self, facet: str, value: object, excludes: bool = False) -> "SearchRequest":
        kept = self.without(facet, value)
        return replace(kept, filters=(*kept.filters, Filter(facet, str(value), excludes)))

    def keeping_removed(self) -> "SearchRequest":
        """Return this search with no article excluded by a predicted heading, in its query or by a filter."""
        if self.headings != "all":
            return replace(self, show="found", page=1)
        filters = (
            replace(one, facet=_NLM_ONLY.get(one.facet, one.facet)) if one.excludes else one for one in self.filters
        )
        return replace(self, headings="add", filters=tuple(dict.fromkeys(filters)), show="found", page=1)

    def without(self, facet: str, value: object = None) -> "SearchRequest":
        """With one value of a facet taken off, or all of them."""
        kept = (one for one in self.filters if one.facet != facet or (value is not None and one.value != str(value)))
        return replace(self, filters=tuple(kept), page=1)


def read_request(parameters: Iterable[tuple[str, str]], also: Iterable[str] = ()) -> SearchRequest:
    """An unknown parameter is an error, since a misspelt filter would otherwise widen the search unseen.

    `also` names those that the caller reads itself.
    """
    plain: dict[str, str] = {}
    filters: dict[Filter, None] = {}
    any_of: dict[str, None] = {}
    for name, value in parameters:
        if name in also or not value or _TRACKING.fullmatch(name):
            continue
        # `headings` is both a facet and the choice of whose headings count. No heading has one of these ids.
        if name == "q" or name in _EXPECTED or (name == "headings" and value in HEADING_SOURCES):
            plain[name] = value if name == "q" else _checked(name, value)
        elif name.removeprefix(_EXCLUDING) in FILTER_NAMES:
            filters[Filter(name.removeprefix(_EXCLUDING), value, name.startswith(_EXCLUDING))] = None
        elif name == "any" and value in FACET_NAMES:
            any_of[value] = None
        else:
            raise QueryError(f"{name}={value} is not understood. The filters are: {', '.join(FILTER_NAMES)}.")
    if len(filters) > MAX_FILTERS:
        raise QueryError(f"A search takes at most {MAX_FILTERS} filters. Put long lists in the query.")
    request = replace(msgspec.convert(plain, SearchRequest, strict=False), filters=(*filters,), any_of=(*any_of,))
    if request.page * request.size > MAX_RESULTS:
        raise QueryError(f"Pages reach the first {MAX_RESULTS:,} results. Narrow the search, or export them all.")
    return request


def _checked(name: str, value: str) -> str:
    try:
        msgspec.convert({name: value}, SearchRequest, strict=False)
    except msgspec.ValidationError:
        raise QueryError(f"`{name}` must be {_EXPECTED[name]}, not {value[:40]!r}.") from None
    return value
