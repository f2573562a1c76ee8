"""One facet on its own: its first values, more of them, or those that hold some text."""

from dataclasses import dataclass, replace

from majr_catalog.errors import NotFoundError
from majr_catalog.index.formats import require_field
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facet_counts import counting_alone, read_counts
from majr_catalog.search.facet_kinds import FacetValue
from majr_catalog.search.facets import FACETS
from majr_catalog.search.matching import read_query
from majr_catalog.search.multi_search import search_all
from majr_catalog.search.request import FACET_NAMES, SearchRequest
from majr_catalog.search.results import search

# Values are matched by name, and the engine knows a concept only by its id. So this many are fetched to look
# through, which is more than MeSH has headings and fewer than an engine's limit of 65,535.
SEARCHED_VALUES = 50_000


@dataclass(frozen=True)
class FacetListing:
    """A facet's values for a search that finds `total` articles.

    `more` says that there are values past these, and `partial` that the rarest were not looked through.
    """

    total: int
    values: list[FacetValue]
    more: bool
    partial: bool


def count_facet(name: str, request: SearchRequest, corpus: Corpus) -> list[FacetValue]:
    """Return the values that a results page shows for a facet, which the engine then has in its cache for that page."""
    _check_name(name)
    if not request.facet_size:
        return []
    searches = [counting_alone(name, read_query(request, corpus).clause, request, corpus)]
    return read_counts(searches, search_all(searches, corpus.index), request, corpus)[name]


def list_facet(name: str, request: SearchRequest, corpus: Corpus, find: str = "") -> FacetListing:
    """Return up to `facet_size` of a facet's values. `find` matches part of a name, or the start of a synonym."""
    _check_name(name)
    require_field(FACETS[name].field, corpus.index.stamp.format, f"The facet {FACETS[name].title}")
    wanted = find.strip().casefold()
    fetched = SEARCHED_VALUES if wanted else request.facet_size + 1
    results = search(replace(request, size=0, page=1, facet_size=fetched), corpus, [name])
    values = results.facets[name]
    partial = bool(wanted) and len(values) == fetched
    if wanted:
        by_synonym = {concept.id for concept in corpus.vocabulary.starting_with(find.strip()[:200], 500)}
        values = [value for value in values if wanted in value.name.casefold() or value.id in by_synonym]
    return FacetListing(results.total, values[: request.facet_size], len(values) > request.facet_size, partial)


def _check_name(name: str) -> None:
    if name not in FACET_NAMES:
        raise NotFoundError(f"There is no facet {name[:40]!r}. The facets are: {', '.join(FACET_NAMES)}.")
