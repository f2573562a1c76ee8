"""The JSON replies that the site puts together itself. The OpenAPI document is made from these types."""

from dataclasses import dataclass

from majr_catalog.record.annotation import Heading, Mention, TopicScore
from majr_catalog.record.article import Article
from majr_catalog.search.completion import Completion
from majr_catalog.search.details import CountedLine
from majr_catalog.search.hits import Hit
from majr_catalog.search.similar import SharedConcept
from majr_catalog.state.jobs import JobRow
from majr_webui.search.findings import Entity


@dataclass(frozen=True)
class Failure:
    """`position` is the offset of a mistake in the query."""

    error: str
    position: int | None = None


@dataclass(frozen=True)
class Suggestions:
    """Offsets count the characters of the title, one space, and the abstract."""

    headings: tuple[Heading, ...]
    mentions: tuple[Mention, ...]
    entities: list[Entity]


@dataclass(frozen=True)
class Similar:
    hit: Hit
    shared: list[SharedConcept]


@dataclass(frozen=True)
class ArticleReply(Suggestions):
    """`headings` are the predicted ones; NLM's are in `article`. Offsets count the characters of `text`."""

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
    """`history` is that of the account, or else of the browser whose cookie came with the request."""

    articles: int
    lines: list[CountedLine]
    history: list[CountedLine]


@dataclass(frozen=True)
class SiteStatus:
    """`articles` is null while there is no index to ask."""

    articles: int | None
    job: JobRow | None
