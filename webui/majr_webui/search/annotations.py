"""What majr found in a text, made ready for the article page and the page for pasted text."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from majr_annotate.entities.species import gene_list_advice, species_without_genes
from majr_catalog.record.annotation import Annotated, Heading, Kind, Mention, StudyDesign
from majr_catalog.variants.names import NamedVariant, named_variants
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_webui.search.marking import MarkedText, mark_text


@dataclass(frozen=True)
class Entity:
    """An entity of a text, with the number of its mentions."""

    id: str
    name: str
    kind: Kind
    mentions: int


@dataclass(frozen=True)
class TextAnnotations:
    """A text's marks and entities, and each variant's name with the number of its mentions.

    `advice` says how to add a gene list, if the text's species has none.
    """

    marked: MarkedText
    entities: list[Entity]
    variants: list[tuple[str, int]]
    advice: str

    @cached_property
    def names(self) -> dict[str, str]:
        return {entity.id: entity.name for entity in self.entities}


@dataclass(frozen=True)
class Suggestions:
    """What was found in a text. Offsets count the characters of the title, one space, and the abstract."""

    headings: tuple[Heading, ...]
    mentions: tuple[Mention, ...]
    entities: list[Entity]
    variants: list[NamedVariant]
    designs: tuple[StudyDesign, ...]


def entities_of(annotated: Annotated, vocabulary: Vocabulary) -> list[Entity]:
    """Return the text's entities, the most mentioned first."""
    counts = Counter((mention.id, mention.kind) for mention in annotated.mentions)
    return [Entity(one, vocabulary.name(one), kind, count) for (one, kind), count in counts.most_common()]


def annotations_of(annotated: Annotated, vocabulary: Vocabulary) -> TextAnnotations:
    species = species_without_genes(annotated.mentions, vocabulary)
    variants = named_variants(annotated.variants, vocabulary)
    return TextAnnotations(
        mark_text(annotated.article, (*variants, *annotated.mentions)),
        entities_of(annotated, vocabulary),
        Counter(one.name for one in variants).most_common(),
        gene_list_advice([species], vocabulary) if species else "",
    )
