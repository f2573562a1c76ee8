"""Ranks headings with a trained model, and finds the words behind each."""

import logging
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from majr_annotate.arrays import Array, ArticlePairs, best_of_each
from majr_annotate.headings.defaults import LIST_LENGTH, stages_read
from majr_annotate.headings.learned.candidates import list_candidates
from majr_annotate.headings.learned.context import SHORTLIST, shortlist
from majr_annotate.headings.learned.evidence import find_evidence
from majr_annotate.headings.learned.model import Model, load_model
from majr_annotate.headings.learned.network import to_chances
from majr_annotate.headings.learned.rivals import Rivals
from majr_annotate.headings.learned.statistics import Rates
from majr_annotate.headings.learned.text_features import FeatureReader
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Heading, Mention, Relation
from majr_catalog.vocabulary.compiled import Vocabulary

log = logging.getLogger("majr")

# Editions of MeSH a few years apart differ by less than this share of their descriptors.
_MAX_UNSHARED = 0.1
_MAJOR_WORTH = 7
# Enough passages to share the cost of numpy's calls, and few enough to stay in the processor's cache.
_RANKED_AT_ONCE = 128


class Learned:
    builds_on = stages_read("learned")

    def __init__(self, model: Model, vocabulary: Vocabulary, major_above: int | None = None) -> None:
        self.model = model
        self.major_above = model.major_above if major_above is None else major_above
        self.reader = FeatureReader(model.thesaurus, vocabulary)
        self._rates = Rates(model.statistics, model.thesaurus)
        self._rivals = Rivals(
            model.thesaurus, model.statistics.companions, self.reader.in_use, model.likely_above / 1000
        )
        self._name = cache(vocabulary.name)

    def rank(
        self,
        passages: Sequence[Passage],
        mentions: Sequence[Sequence[Mention]],
        relations: Sequence[Sequence[Relation]],
        limit: int,
    ) -> list[tuple[Heading, ...]]:
        parts = (slice(start, start + _RANKED_AT_ONCE) for start in range(0, len(passages), _RANKED_AT_ONCE))
        return [headings for part in parts for headings in self._rank(passages[part], mentions[part], limit)]

    def _rank(
        self, passages: Sequence[Passage], mentions: Sequence[Sequence[Mention]], limit: int
    ) -> list[tuple[Heading, ...]]:
        model, reader = self.model, self.reader
        of_text, text, hits = reader.read(passages, mentions)
        candidates = list_candidates(of_text, self._rates, model.space, reader.in_use)
        listed = shortlist(candidates, model.first, self._rates, max(SHORTLIST, limit))
        logits = model.second.logits_by_article(listed.names, listed.features, listed.cells.bounds)
        scored, hits = self._rivals.correct(listed, *to_chances(logits), hits)
        cells, heading, major = scored.cells, scored.heading, scored.major
        weights = np.maximum(np.round(1000 * major), 1).astype(int)
        likely = 1000 * heading > model.likely_above
        order = choose(cells.articles, heading, major, likely, limit)
        # With no word that it knows, the model could only repeat what is common.
        has_words = np.bincount(hits.articles, minlength=len(of_text)) + of_text.lengths > 0
        order = order[has_words[cells.articles[order]]]

        kept = np.sort(order)
        chosen = ArticlePairs(cells.keys[kept], len(of_text), cells.width)
        evidence = find_evidence(chosen, candidates, of_text, text, hits, self._rates)
        headings: list[list[Heading]] = [[] for _ in passages]
        columns = (cells.articles[order], cells.numbers[order], weights[order], likely[order], kept.searchsorted(order))
        for article, number, weight, is_likely, place in zip(*(column.tolist() for column in columns), strict=True):
            ui, is_major = reader.ids[number], weight > self.major_above
            headings[article].append(
                Heading(ui, self._name(ui), weight, is_major, is_likely or is_major, evidence[place])
            )
        return list(map(tuple, headings))


def choose(articles: Array, heading: Array, major: Array, likely: Array, limit: int) -> Array:
    """Return the places of each article's headings, ordered by their chance of being major.

    The likely headings come into the list first. What room is left goes mostly by the chance of being major, since
    those only help to rank. A list shorter than the usual one is its beginning, or it would be all check tags.
    """
    merit = np.where(likely, 10 + heading, heading + _MAJOR_WORTH * major)
    listed = best_of_each(articles, merit, max(limit, LIST_LENGTH))
    ordered: Array = listed[best_of_each(articles[listed], major[listed], limit)]
    return ordered


def load_learned(path: Path, vocabulary: Vocabulary, major_above: int | None = None) -> Learned:
    learned = Learned(load_model(path), vocabulary, major_above)
    known = len(learned.model.thesaurus.descriptors) - 1
    in_use = int(learned.reader.in_use.sum())
    shared = int(learned.reader.in_use[:known].sum())
    if shared < (1 - _MAX_UNSHARED) * max(known, in_use):
        log.warning(
            f"The model {path} does not fit the vocabulary in use: it knows {known:,} MeSH descriptors, the "
            f"vocabulary has {in_use:,}, and they share {shared:,}. Headings will be poor. Fit a model with "
            "`majr train`, check `majr vocab list`, or use `--method window`."
        )
    return learned
