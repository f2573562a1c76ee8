"""The annotation stages in their order. Each takes a batch and gives a batch, with no I/O."""

from collections.abc import Sequence
from dataclasses import dataclass

from majr_annotate.entities.body import link_body
from majr_annotate.entities.linker import link_entities
from majr_annotate.headings.defaults import LIST_LENGTH
from majr_annotate.headings.methods import Method
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.batches import batches
from majr_catalog.record.annotation import Annotated, Mention
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

# The stages take a batch in parts, whose words and arrays stay in the processor's cache.
PART_SIZE = 64


@dataclass(frozen=True)
class Annotator:
    vocabulary: Vocabulary
    method: Method
    limit: int = LIST_LENGTH

    def annotate(self, articles: Sequence[Article]) -> list[Annotated]:
        return [one for part in batches(articles, PART_SIZE) for one in self._annotate(part)]

    def _annotate(self, articles: Sequence[Article]) -> list[Annotated]:
        passages = read_passages(articles, self.vocabulary)
        mentions = link_entities(passages, self.vocabulary)
        headings = self.method.rank(passages, mentions, self.limit)
        in_all = _with_bodies(articles, passages, mentions, self.vocabulary)
        return [Annotated(*parts) for parts in zip(articles, in_all, headings, strict=True)]


def find_mentions(articles: Sequence[Article], vocabulary: Vocabulary) -> list[tuple[Mention, ...]]:
    """The stages that entities need, without the headings."""
    passages = read_passages(articles, vocabulary)
    return _with_bodies(articles, passages, link_entities(passages, vocabulary), vocabulary)


def _with_bodies(
    articles: Sequence[Article],
    passages: Sequence[Passage],
    mentions: Sequence[tuple[Mention, ...]],
    vocabulary: Vocabulary,
) -> list[tuple[Mention, ...]]:
    parts = zip(articles, passages, mentions, strict=True)
    return [found + link_body(article, passage, vocabulary) for article, passage, found in parts]
