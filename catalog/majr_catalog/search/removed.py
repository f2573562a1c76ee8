"""The articles that a search leaves out only because of the headings or designs that majr predicted for them."""

from majr_catalog.search.corpus import Corpus
from majr_catalog.search.matching import matching, read_query
from majr_catalog.search.request import SearchRequest


def count_removed(request: SearchRequest, total: int, corpus: Corpus) -> int:
    """Return how many articles predictions alone remove from a search that finds `total`.

    Keeping them only ever adds to the result, so the number is the difference of two counts.
    """
    if request.show == "removed":
        return total
    if request.headings != "all":
        return 0
    keeping = request.keeping_removed()
    if keeping.filters == request.filters and not read_query(request, corpus).excludes_predictions:
        return 0
    return max(corpus.index.count(matching(keeping, corpus)) - total, 0)
