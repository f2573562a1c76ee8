"""What passages alone show about their headings: candidates from the text and the tree, and MEDRank's scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, ArticlePairs, entries, from_cells
from majr_annotate.headings.learned.centrality import describe_centrality
from majr_annotate.headings.learned.matched import HitFinder, Hits, Route, describe_hits
from majr_annotate.headings.learned.proper_names import NameFinder, describe_capitals
from majr_annotate.headings.learned.scattered import find_scattered
from majr_annotate.headings.learned.thesaurus import Thesaurus, descriptor_ids
from majr_annotate.headings.learned.words import Text, read_text, stem
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.word_cache import WordCache

# The ways in which a text can point to a descriptor. `Statistics` knows how often each proves right.
SIGNS = ("whole_count", "whole_in_title", "covered", "title_covered", "cover", "mapped", "child_count")


@dataclass(frozen=True, slots=True)
class TextFeatures:
    """What a batch's texts show. A candidate is an article and a descriptor, and has a column in each table.

    `terms` are the candidates' best covered terms, or -1, and `found` says which of their words the text has. `cues`
    are what associations start from, with a row for each article: see `cue_count`.
    """

    articles: Array
    descriptors: Array
    terms: Array
    found: Array
    names: tuple[str, ...]
    features: Array
    signs: Array
    cues: sparse.csr_array
    title_lengths: Array
    lengths: Array

    def __len__(self) -> int:
        return len(self.lengths)


def cue_count(thesaurus: Thesaurus) -> int:
    """Return the number of cues. They are in four runs: words, matched descriptors, and those two in the title."""
    return 2 * (len(thesaurus.words) + len(thesaurus.descriptors))


class FeatureReader:
    """A reader of `TextFeatures`. `ids` has the thesaurus's descriptors, then those of the vocabulary alone."""

    def __init__(self, thesaurus: Thesaurus, vocabulary: Vocabulary) -> None:
        self.thesaurus = thesaurus
        self.vocabulary = vocabulary
        in_use = set(descriptor_ids(vocabulary))
        self.ids = (*thesaurus.descriptors, *sorted(in_use.difference(thesaurus.descriptors)))
        self.in_use = np.array([ui in in_use for ui in self.ids])
        self.numbers = {ui: number for number, ui in enumerate(self.ids)}
        self._hits = HitFinder(vocabulary, self.numbers)
        self._names = NameFinder(vocabulary, self.numbers)
        word_numbers = {word: number for number, word in enumerate(thesaurus.words)}
        self._word_numbers = WordCache(lambda word: word_numbers.get(stem(word), 0))

    def read(
        self, passages: Sequence[Passage], mentions: Sequence[Sequence[Mention]]
    ) -> tuple[TextFeatures, Text, Hits]:
        thesaurus, width = self.thesaurus, len(self.ids)
        text = read_text(passages, self._word_numbers)
        hits = self._hits.find(passages, mentions, text)
        text, hits = self._names.leave_out(text, hits)
        scattered = find_scattered(text, thesaurus)
        named = np.flatnonzero((hits.routes != Route.LINKED) & (hits.descriptors < len(thesaurus.descriptors)))
        owners, parents, _ = entries(thesaurus.parents, hits.descriptors[named])
        children = named[owners]

        sources = [
            (hits.articles, hits.descriptors),
            (scattered.articles, scattered.descriptors),
            (hits.articles[children], parents),
        ]
        cells = ArticlePairs(
            np.concatenate([articles * width + numbers for articles, numbers in sources]), len(text), width
        )
        size = len(cells)
        hit, spread, above = (cells.search(*source) for source in sources)
        columns = {
            **describe_hits(text, hits, hit, size),
            **describe_centrality(text, hits, hit, size),
            **describe_capitals(text, hits, hit, size),
            "child_count": np.log1p(np.bincount(above, minlength=size).astype(np.float32)),
            "child_in_title": np.bincount(above, hits.in_title[children], size) > 0,
        }
        columns["mapped"] = columns["mapped_count"] + columns["symbol_count"] > 0
        names = (*columns, *scattered.features)
        features = np.zeros((len(names), size), np.float32)
        features[: len(columns)] = list(columns.values())
        for row, values in zip(features[len(columns) :], scattered.features.values(), strict=True):
            row[spread] = values
        terms, found = np.full(size, -1, np.int32), np.zeros((len(scattered.found), size), bool)
        terms[spread], found[:, spread] = scattered.terms, scattered.found
        signs = features[[names.index(sign) for sign in SIGNS]] > 0

        firsts = text.starts.searchsorted(text.bases)
        lengths = (text.starts.searchsorted(text.title_ends) - firsts[:-1], np.diff(firsts))
        cues = self._cues(text, hits.starts[named], hits.descriptors[named])
        articles, descriptors = cells.articles.astype(np.int16), cells.numbers.astype(np.int32)
        return TextFeatures(articles, descriptors, terms, found, names, features, signs, cues, *lengths), text, hits

    def _cues(self, text: Text, starts: Array, descriptors: Array) -> sparse.csr_array:
        """Return each article's cues, each with the log of one more than its count."""
        width = cue_count(self.thesaurus)
        starts = np.concatenate([text.starts, starts])
        articles = text.articles_at(starts)
        keys = articles * width + np.concatenate([text.numbers, descriptors + len(self.thesaurus.words)])
        in_title = keys[starts < text.title_ends[articles]] + width // 2
        keys, counts = np.unique(np.concatenate([keys, in_title]), return_counts=True)
        rows, cues = np.divmod(keys, width)
        return from_cells(rows, cues, np.log1p(counts.astype(np.float32)), (len(text), width))
