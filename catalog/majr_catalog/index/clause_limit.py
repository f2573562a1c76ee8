"""The error for a query that passes the engine's limit on clauses."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from majr_catalog.engine.client import Engine, RefusedError
from majr_catalog.errors import QueryError
from majr_catalog.wording import advice


class TooManyClausesError(QueryError):
    """A request has passed the engine's limit on clauses."""

    def __init__(self, engine: Engine) -> None:
        # Elasticsearch has ignored the setting since version 8, and works the limit out from its heap.
        limit = (
            "give the engine more heap, on which its limit depends"
            if engine.server.startswith("Elasticsearch")
            else "raise the engine's indices.query.bool.max_clause_count"
        )
        super().__init__(
            "The query is too large for this engine. Use fewer terms or longer wildcard stems"
            + advice(terminal=f", or {limit}.", site=".")
        )


@contextmanager
def clause_limit_explained(engine: Engine) -> Iterator[None]:
    """Turn a refusal for too many clauses into a query's error, since only a user's query can have so many."""
    try:
        yield
    except RefusedError as error:
        # Some replies give only a general type, such as `illegal_argument_exception`, and the cause in words.
        is_worded = re.search("maxClauseCount|too many clauses", error.reason)
        if is_worded or error.kinds & {"too_many_clauses", "too_many_nested_clauses"}:
            raise TooManyClausesError(engine) from error
        raise
