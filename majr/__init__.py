"""majr: literature search for biomedicine that knows what each article is about.

Only the names in `__all__` are public. The other `majr_*` packages may change in any release.
"""

from majr.api import annotate, ingest, search, suggest
from majr.results import FacetValue, Heading, Hit, IngestReport, Mention, Results
from majr_catalog.errors import BusyError, MajrError

__all__ = [
    "BusyError",
    "FacetValue",
    "Heading",
    "Hit",
    "IngestReport",
    "MajrError",
    "Mention",
    "Results",
    "annotate",
    "ingest",
    "search",
    "suggest",
]
