"""The annotation stages in their order. Each takes a batch and gives a batch, with no I/O."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from majr_annotate.designs.prediction import predict_designs
from majr_annotate.entities.body import link_body
from majr_annotate.entities.linker import link_entities
from majr_annotate.headings.defaults import LIST_LENGTH
from majr_annotate.headings.methods import Method
from majr_annotate.relations.finder import find_relations
from majr_annotate.text.passage import Passage, read_passages
from majr_annotate.variants.finder import find_variants
from majr_catalog.batches import batches
from majr_catalog.record.annotation import Annotated, Heading, Mention, Relation, StudyDesign, Variant
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

# The stages take a batch in parts, whose words and arrays stay in the processor's cache.
PART_SIZE = 64


@dataclass(frozen=True)
class Annotator:
    vocabulary: Vocabulary
    method: Method
    limit: int = LIST_LENGTH

    def annotate(self, articles: Sequence[Article], wanted: Collection[str] | None = None) -> list[Annotated]:
        """Run every stage, or only the `wanted` ones and those that they build on."""
        stages = set(STAGES if wanted is None else wanted)
        for name in reversed(STAGES):
            if name in stages:
                stages.update(earlier_stages(name, self.method.builds_on))
        return self.complete([Annotated(article) for article in articles], stages)

    def headings(self, articles: Sequence[Article]) -> list[tuple[Heading, ...]]:
        """Return each article's headings, and run no stage that the method does not need."""
        return [one.headings for one in self.annotate(articles, ["headings"])]

    def complete(self, batch: Sequence[Annotated], stages: Collection[str]) -> list[Annotated]:
        """Run the named stages. The articles must have the results of the other stages that these build on."""
        if not stages:
            return list(batch)
        return [one for part in batches(batch, PART_SIZE) for one in self._complete(part, stages)]

    def _complete(self, batch: list[Annotated], stages: Collection[str]) -> list[Annotated]:
        passages = read_passages([one.article for one in batch], self.vocabulary)
        for name, stage in STAGES.items():
            if name in stages:
                results = stage.run(self, batch, passages)
                batch = [replace(one, **{name: result}) for one, result in zip(batch, results, strict=True)]
        return batch


@dataclass(frozen=True)
class Stage:
    """One step of annotation, which reads the results of the earlier stages that it `builds_on`.

    Raise its `edition` whenever its code or the model that comes with it gives other results for the same text.
    """

    edition: int
    run: Callable[[Annotator, Sequence[Annotated], Sequence[Passage]], Sequence[Any]]
    builds_on: tuple[str, ...] = ()


def earlier_stages(name: str, read_by_method: tuple[str, ...]) -> tuple[str, ...]:
    """Return the stages whose results a stage reads. For the headings, those depend on the method."""
    return read_by_method if name == "headings" else STAGES[name].builds_on


def find_mentions(articles: Sequence[Article], vocabulary: Vocabulary) -> list[tuple[Mention, ...]]:
    """Return each article's mentions, with no need of a method for headings."""
    return _linked(articles, read_passages(articles, vocabulary), vocabulary)


def _linked(
    articles: Sequence[Article], passages: Sequence[Passage], vocabulary: Vocabulary
) -> list[tuple[Mention, ...]]:
    parts = zip(articles, passages, link_entities(passages, vocabulary), strict=True)
    return [found + link_body(article, passage, vocabulary) for article, passage, found in parts]


def _mentions(
    annotator: Annotator, batch: Sequence[Annotated], passages: Sequence[Passage]
) -> list[tuple[Mention, ...]]:
    return _linked([one.article for one in batch], passages, annotator.vocabulary)


def _variants(
    annotator: Annotator, batch: Sequence[Annotated], passages: Sequence[Passage]
) -> list[tuple[Variant, ...]]:
    return [find_variants(one.article, one.mentions) for one in batch]


def _relations(
    annotator: Annotator, batch: Sequence[Annotated], passages: Sequence[Passage]
) -> list[tuple[Relation, ...]]:
    return find_relations(passages, [one.mentions for one in batch], annotator.vocabulary)


def _headings(
    annotator: Annotator, batch: Sequence[Annotated], passages: Sequence[Passage]
) -> list[tuple[Heading, ...]]:
    """Rank the headings by the title and the abstract alone."""
    pairs = [(one, len(passage.text)) for one, passage in zip(batch, passages, strict=True)]
    mentions = [[found for found in one.mentions if found.start < end] for one, end in pairs]
    relations = [[found for found in one.relations if found.start < end] for one, end in pairs]
    return annotator.method.rank(passages, mentions, relations, annotator.limit)


def _designs(
    annotator: Annotator, batch: Sequence[Annotated], passages: Sequence[Passage]
) -> list[tuple[StudyDesign, ...]]:
    return predict_designs([one.article for one in batch], [passage.words for passage in passages])


# Each under the name of the field of `Annotated` that it fills.
STAGES = {
    "mentions": Stage(2, _mentions),
    "variants": Stage(1, _variants, ("mentions",)),
    "relations": Stage(1, _relations, ("mentions",)),
    "headings": Stage(2, _headings),
    "designs": Stage(1, _designs),
}
