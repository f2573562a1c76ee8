"""What majr adds to an article: mentions, variants, relations, weighted headings, study designs and topic scores."""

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


class Variant(msgspec.Struct, frozen=True, gc=False):
    """A place where an article names a sequence variant: `article.full_text[start:end]`.

    `change` is its one spelling, such as `V600E`, `c.1799T>A` or `rs113488022`. `gene` is the id of the gene that it
    is in, or "" if the article does not say.
    """

    start: int
    end: int
    change: str
    gene: str = ""


class Predicate(StrEnum):
    """What a relation says of its subject and its object. Only `ASSOCIATED` has no direction."""

    TREATS = "treats"
    CAUSES = "causes"
    INHIBITS = "inhibits"
    ACTIVATES = "activates"
    BINDS = "binds"
    ASSOCIATED = "associated"


class Relation(msgspec.Struct, frozen=True, gc=False):
    """What an article reports of two entities, and the `chance` that it does, from 0 to 1.

    The mentions `subject` and `object` stand in the passage `article.full_text[start:end]`, which is the evidence.
    `denied` says that it reports the relation's absence, as in "did not reduce". `stated` says that the passage is one
    sentence that says so, surely enough to show it as a finding.
    """

    subject: Mention
    predicate: Predicate
    object: Mention
    chance: float
    start: int
    end: int
    denied: bool = False
    stated: bool = True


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


class StudyDesign(msgspec.Struct, frozen=True, gc=False):
    """A predicted publication type, by NLM's name for it. Its `weight` is 1000 times its chance.

    `evidence` holds the offsets of the words behind it.
    """

    type: str
    weight: int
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
    variants: tuple[Variant, ...] = ()
    relations: tuple[Relation, ...] = ()
    designs: tuple[StudyDesign, ...] = ()
