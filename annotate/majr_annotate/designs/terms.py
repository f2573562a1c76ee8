"""The words, word pairs and section labels of a batch of articles, each hashed to a number."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from majr_annotate.arrays import Array
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.spelling import Words, split_words, word_code
from majr_catalog.vocabulary.word_cache import Letters

TERM_BITS = 20

_SHORTEST_ABSTRACT = 60
# Any odd number whose bits are well mixed will do.
_MIX = np.int64(0x2545F4914F6CDD1D)
_IN_TITLE = word_code("<title>")


@dataclass(frozen=True)
class ArticleTerms:
    """Each article's distinct terms, in order of articles. Those of article `i` lie between `bounds[i]` and the next.

    A term's first use is from the word `firsts` to the word `lasts` of its article. A label has -1 for both.
    """

    numbers: Array
    firsts: Array
    lasts: Array
    bounds: Array

    @property
    def scales(self) -> Array:
        """Return the value of each article's terms, which gives them a length of 1 together."""
        scales: Array = 1 / np.sqrt(np.maximum(np.diff(self.bounds), 1))
        return scales


def words_of(article: Article) -> Words:
    return split_words(Letters(article.text))


def has_abstract(article: Article) -> bool:
    """Say whether the article has more than a placeholder, such as "No abstract available.", for an abstract."""
    return sum(len(section.text) for section in article.abstract) >= _SHORTEST_ABSTRACT


def read_terms(articles: Sequence[Article], words: Sequence[Words]) -> ArticleTerms:
    """Return the terms of one article or more. A term of the title counts twice: as such, and as one of the text."""
    sizes = np.array([len(one.codes) for one in words])
    codes = np.concatenate([one.codes for one in words])
    owners = np.arange(len(articles)).repeat(sizes)
    places = np.arange(len(codes)) - (sizes.cumsum() - sizes).repeat(sizes)
    title_ends = np.array([len(article.title) for article in articles]).repeat(sizes)
    in_title = np.concatenate([one.tokens.starts for one in words]) < title_ends

    seconds = np.flatnonzero(places)
    codes = np.concatenate([codes, codes[seconds - 1] * _MIX + (codes[seconds] >> 1)])
    lasts = np.concatenate([np.arange(len(places)), seconds])
    lengths = np.repeat([1, 2], [len(places), len(seconds)])
    again = np.flatnonzero(in_title[lasts])
    # The title counts as a label, so that even an empty text has a term.
    labels = [(at, _IN_TITLE) for at in range(len(articles))]
    labels += [(at, _label_code(one.label)) for at, article in enumerate(articles) for one in article.abstract]
    label_owners, label_codes = np.array(labels, np.int64).T

    codes = np.concatenate([codes, codes[again] ^ _IN_TITLE, label_codes])
    lasts, lengths = np.concatenate([lasts, lasts[again]]), np.concatenate([lengths, lengths[again]])
    keys = np.concatenate([owners[lasts], label_owners]) << TERM_BITS | (codes * _MIX >> 40) & ((1 << TERM_BITS) - 1)
    keys, kept = _distinct_with_places(keys)
    lasts = np.concatenate([places[lasts], np.full(len(labels), -1)])[kept]
    lengths = np.concatenate([lengths, np.ones(len(labels), np.int64)])[kept]
    bounds = keys.searchsorted(np.arange(len(articles) + 1) << TERM_BITS)
    return ArticleTerms(keys & ((1 << TERM_BITS) - 1), lasts - lengths + 1, lasts, bounds)


def _distinct_with_places(keys: Array) -> tuple[Array, Array]:
    """Return what `np.unique` does with `return_index`. Keys that carry their own place sort several times as fast."""
    shift = len(keys).bit_length()
    ordered = np.sort(keys << shift | np.arange(len(keys)))
    ordered = ordered[np.diff(ordered >> shift, prepend=-1) != 0]
    return ordered >> shift, ordered & ((1 << shift) - 1)


@lru_cache(maxsize=1024)
def _label_code(label: str) -> int:
    return word_code(f"<{label.lower()}>")
