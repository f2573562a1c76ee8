"""Which facets a results page counts, and which it shows."""

from majr_catalog.search.corpus import Corpus
from majr_catalog.search.facet_kinds import FacetValue
from majr_catalog.search.request import FACET_NAMES, OPEN_AT_FIRST, SearchRequest
from majr_catalog.search.results import Results

_ORDER = tuple(dict.fromkeys((*OPEN_AT_FIRST, *FACET_NAMES)))


def facets_to_count(request: SearchRequest, corpus: Corpus) -> list[str]:
    """Return the open facets. That of topics exists only once a topic has a model."""
    return [name for name in request.open_facets if name in _offered(corpus)]


def facet_sections(request: SearchRequest, results: Results, corpus: Corpus) -> dict[str, list[FacetValue] | None]:
    """Return the panel's facets in their order, each with its values, or with None if it is folded.

    An open facet with no values is left out, unless the reader opened it. That of topics stays, since its threshold
    may be the reason.
    """
    if not request.facet_size:
        return {}
    sections = {name: results.facets.get(name) for name in _offered(corpus)}
    if results.total:
        kept = {"topics", *request.toggled}
        return {name: values for name, values in sections.items() if values != [] or name in kept}
    chosen = {one.facet for one in request.filters}
    return {name: values for name, values in sections.items() if values or (name == "topics" and name in chosen)}


def _offered(corpus: Corpus) -> list[str]:
    return [name for name in _ORDER if name != "topics" or any(topic.model for topic in corpus.topics)]
