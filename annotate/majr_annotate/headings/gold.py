"""NLM's own headings as the answers to train on and to score against."""

from functools import lru_cache

from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary


def nlm_descriptors(article: Article, vocabulary: Vocabulary) -> dict[str, bool]:
    """Return the id of each of a record's descriptors, and whether it is major."""
    found: dict[str, bool] = {}
    for heading in article.nlm_headings:
        known = heading.id and vocabulary.concepts.get(heading.id)
        ui = heading.id if known else descriptor_id(heading.name, vocabulary)
        found[ui] = found.get(ui, False) or heading.major
    return found


@lru_cache(maxsize=1 << 16)
def descriptor_id(name: str, vocabulary: Vocabulary) -> str:
    """Return a heading's id, or its name in lower case if the vocabulary lacks it."""
    descriptor = vocabulary.descriptor(name)
    return descriptor.id if descriptor else name.lower()
