"""The advanced page: a pasted strategy and the search history, each with a count for every line."""

from dataclasses import dataclass

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from majr_catalog.errors import QueryError
from majr_catalog.query.strategy import Line, read_strategy
from majr_catalog.search.details import CountedLine, count_lines
from majr_catalog.search.request import SearchRequest
from majr_webui.context import as_json, corpus, search_request, see_other
from majr_webui.routes import Access, Operation
from majr_webui.search.history import clear_history, earlier_searches
from majr_webui.search.parameters import SEARCH

blueprint = Blueprint("advanced", __name__)


@dataclass(frozen=True)
class Strategy:
    """A strategy's counted lines, and the history of the account or else of the browser that is asking."""

    articles: int
    lines: list[CountedLine]
    history: list[CountedLine]


def _strategy(asked: SearchRequest) -> list[CountedLine]:
    return count_lines(read_strategy(asked.q), asked, corpus()) if asked.q.strip() else []


def _history(asked: SearchRequest) -> list[CountedLine]:
    """Return the earlier searches, the latest first. Each is counted afresh, so the counts follow the index."""
    lines = [Line(number, query, query) for number, query in reversed(earlier_searches().items())]
    try:
        return count_lines(lines, asked, corpus())
    except QueryError:
        return [CountedLine(line.number, line.text, line.query) for line in lines]


@blueprint.get("/advanced", access=Access.READ)
def page() -> ResponseReturnValue:
    asked = search_request()
    try:
        lines, mistake = _strategy(asked), None
    except QueryError as error:
        lines, mistake = [], error
    html = render_template("advanced.html", search=asked, lines=lines, mistake=mistake, history=_history(asked))
    return html, 400 if mistake else 200


@blueprint.get(
    "/api/advanced", access=Access.READ, api=Operation("Count each line of a numbered strategy", Strategy, SEARCH)
)
def api() -> Response:
    asked = search_request()
    return as_json(Strategy(corpus().index.count(), _strategy(asked), _history(asked)))


@blueprint.post("/advanced/clear", access=Access.EDIT)
def clear() -> Response:
    clear_history()
    return see_other(".page")
