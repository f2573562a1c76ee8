"""An article with the mentions that a corpus's annotators marked in it."""

from dataclasses import dataclass

from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.record.article import Article


@dataclass(frozen=True)
class Example:
    """An annotated article. Its corpus annotates `kinds`. Words that name several entities have a mention each."""

    article: Article
    mentions: tuple[Mention, ...]
    kinds: frozenset[Kind]

    def genes_only(self) -> "Example":
        """Return the example as if its corpus annotated nothing but genes."""
        genes = tuple(mention for mention in self.mentions if mention.kind == Kind.GENE)
        return Example(self.article, genes, self.kinds & {Kind.GENE})
