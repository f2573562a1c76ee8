"""What majr adds to an article: mentions, weighted headings and topic scores."""

from dataclasses import dataclass
from enum import StrEnum

import msgspec

from majr_catalog.record.article import Article


class Kind(StrEnum):
    """A class of entity."""

    GENE = "gene"
    PROTEIN = "protein"
    COMPOUND = "compound"
    ORGANISM = "organism"
    DISEASE = "disease"

    @property
    def plural(self) -> str:
        """Return the name of its field, facet and filter."""
        return f"{self}s"


# An article has dozens of mentions and headings, and a struct is made and encoded several times as fast as a dataclass.
class Mention(msgspec.Struct, frozen=True, gc=False):
    """A place where an article names the entity `id`: `article.full_text[start:end]`.

    One that starts past `article.text` is in the body.
    """

    start: int
    end: int
    kind: Kind
    id: str


class Heading(msgspec.Struct, frozen=True, gc=False):
    """A predicted MeSH heading, weighted from 1 to 1000.

    `likely` says that it counts for `[mh]` and facets; the others only help to rank. `evidence` holds the
    offsets of the words behind it.
    """

    id: str
    name: str
    weight: int
    major: bool
    likely: bool = True
    evidence: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, slots=True)
class TopicScore:
    """An article's relevance to a topic, from 0 to 1, or None where the model cannot decide."""

    id: str
    model: str
    score: float | None


@dataclass(frozen=True, slots=True)
class Annotated:
    article: Article
    mentions: tuple[Mention, ...] = ()
    headings: tuple[Heading, ...] = ()
    topics: tuple[TopicScore, ...] = ()
