"""The JSON replies that the site puts together itself. The OpenAPI document is made from these types."""

from dataclasses import dataclass

from majr_catalog.record.annotation import Heading, Mention, TopicScore
from majr_catalog.record.article import Article
from majr_catalog.search.completion import Completion
from majr_catalog.search.details import CountedLine
from majr_catalog.search.hits import Hit
from majr_catalog.search.similar import SharedConcept
from majr_webui.search.findings import Entity


@dataclass(frozen=True)
class Failure:
    """The reply to a request that failed. `position` is the offset of a mistake in the query."""

    error: str
    position: int | None = None


@dataclass(frozen=True)
class Suggestions:
    """What was found in a text. Offsets count the characters of the title, one space, and the abstract."""

    headings: tuple[Heading, ...]
    mentions: tuple[Mention, ...]
    entities: list[Entity]


@dataclass(frozen=True)
class Similar:
    hit: Hit
    shared: list[SharedConcept]


@dataclass(frozen=True)
class ArticleReply(Suggestions):
    """An article with what was found in it.

    `headings` are the predicted ones, and NLM's are in `article`. Offsets count the characters of `text`.
    """

    article: Article
    text: str
    retracted: bool
    topics: tuple[TopicScore, ...]
    similar: list[Similar]


@dataclass(frozen=True)
class Completions:
    completions: list[Completion]


@dataclass(frozen=True)
class Strategy:
    """A strategy's counted lines, and the history of the account or else of the browser that is asking."""

    articles: int
    lines: list[CountedLine]
    history: list[CountedLine]
