"""Fits a model to indexed records, in memory that depends on the sample's size and not on their number."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, ArticlePairs
from majr_annotate.headings.defaults import SAMPLE_SIZE
from majr_annotate.headings.learned.calibration import best_threshold, calibrate
from majr_annotate.headings.learned.candidates import Candidates, list_candidates
from majr_annotate.headings.learned.context import SHORTLIST, shortlist
from majr_annotate.headings.learned.corpus import (
    MIN_RECORDS,
    READ_AT_ONCE,
    draw_sample,
    is_indexed,
    read_examples,
    text_hash,
)
from majr_annotate.headings.learned.counts import ExampleCounter, Examples
from majr_annotate.headings.learned.meanings import NO_LEXICON, MeaningLexicon
from majr_annotate.headings.learned.model import Model
from majr_annotate.headings.learned.network import Network, Rows, fit_network, to_chances
from majr_annotate.headings.learned.practices import Practices, find_ended_habits
from majr_annotate.headings.learned.space import Space, fit_space
from majr_annotate.headings.learned.statistics import HeadingStatistics, Rates
from majr_annotate.headings.learned.text_features import FeatureReader
from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

log = logging.getLogger("majr")

Corpus = Callable[[], Iterable[Article]]

_FOLDS = 8
_COUNTED_AT_ONCE = 10_000
_FIRST_RECORDS = 8000
_SECOND_RECORDS = 18_000
# The share of wrong candidates that the first network sees.
_NEGATIVES = 0.3
# Records held out for calibration, unless that is more than a quarter of them.
_HELD_OUT = 2000


@dataclass(frozen=True)
class TrainingSet:
    """All that the networks learn from. `examples[n]` is described by `folds[n % len(folds)]`, which never counted it.

    Leaving out only the record itself would not do: a count that is lower by one gives the answer away.
    """

    records: int
    reader: FeatureReader
    space: Space
    statistics: HeadingStatistics
    examples: Sequence[Examples]
    folds: Sequence[Rates]

    def candidates(self, places: Iterable[int]) -> Iterator[tuple[Examples, Candidates, Rates]]:
        for place in places:
            examples, rates = self.examples[place], self.folds[place % len(self.folds)]
            yield examples, list_candidates(examples.of_text, rates, self.space, self.reader.in_use), rates


def train_model(
    corpus: Corpus, vocabulary: Vocabulary, sample_size: int = SAMPLE_SIZE, lexicon: MeaningLexicon = NO_LEXICON
) -> Model:
    """Train a model. `corpus` is called once, and again if it holds more than `sample_size` indexed records."""
    return fit_model(prepare_training(corpus, vocabulary, sample_size, lexicon))


def prepare_training(
    corpus: Corpus, vocabulary: Vocabulary, sample_size: int = SAMPLE_SIZE, lexicon: MeaningLexicon = NO_LEXICON
) -> TrainingSet:
    log.info("Reading the records.")
    found = draw_sample(corpus(), vocabulary, sample_size)
    log.info(f"Finding candidates in {len(found.sample):,} of {found.records:,} records with NLM's headings.")
    reader = FeatureReader(found.thesaurus, vocabulary)
    examples = list(read_examples(found.sample, reader, found.balance))
    if (starred := sum(np.count_nonzero(np.diff(one.majors.indptr)) for one in examples)) < MIN_RECORDS // 2:
        raise InputError(
            f"Only {starred} of the records have a major heading that the vocabulary knows, and training needs "
            f"{MIN_RECORDS // 2}. Give records as PubMed exports them, with their stars, and check `majr vocab list`."
        )

    practices = Practices(found.thesaurus, find_ended_habits(examples))
    examples = list(map(practices.update, examples))

    log.info("Counting words and headings.")
    space = fit_space(sparse.vstack([one.of_text.cues for one in examples], format="csr"), found.thesaurus, lexicon)
    counter = ExampleCounter(found.thesaurus, space, examples)
    total = counter.count(examples)
    if len(found.sample) == sample_size < found.records:
        rest = (article for article in corpus() if is_indexed(article) and text_hash(article) > found.last_hash)
        counted = sample_size
        for batch in batches(read_examples(rest, reader, found.balance), _COUNTED_AT_ONCE // READ_AT_ONCE):
            total += counter.count(list(map(practices.update, batch)))
            counted += sum(len(one.of_text) for one in batch)
            log.info(f"Counted {counted:,} of {found.records:,} records.")
    total = total.without_single_pairs()
    count = min(_FOLDS, len(examples))
    folds = [
        Rates(counter.summarise(total - counter.count(examples[at::count])), found.thesaurus) for at in range(count)
    ]
    return TrainingSet(found.records, reader, space, counter.summarise(total), examples, folds)


def fit_model(prepared: TrainingSet, without: Collection[str] = ()) -> Model:
    """Fit and calibrate the networks. `without` names features to leave out, for an ablation."""
    log.info("Fitting the networks.")
    useful = [place for place, one in enumerate(prepared.examples) if one.importance.any()]
    drawn = useful[: _SECOND_RECORDS // READ_AT_ONCE]
    step = max(4, len(drawn) * READ_AT_ONCE // _HELD_OUT)
    held_out, taught = drawn[::step], [place for at, place in enumerate(drawn) if at % step]
    first = fit_network(_first_rows(prepared, taught[: _FIRST_RECORDS // READ_AT_ONCE]), (48,), 6, without)
    second = fit_network(_second_rows(prepared, taught, first), (128, 32), 6, without)

    rows = _second_rows(prepared, held_out, first)
    second = calibrate(second, rows)
    heading, major = to_chances(second.logits(rows.features.astype(np.float32)))
    answers = [prepared.examples[place] for place in held_out]
    majors = sum((one.importance @ one.majors).sum() for one in answers)
    headings = sum((one.importance @ one.headings).sum() for one in answers)
    major_above = best_threshold(major, rows.labels[:, 1], rows.weights, majors)
    likely_above = best_threshold(heading, rows.labels[:, 0], rows.weights, headings)
    return Model(
        prepared.reader.thesaurus,
        prepared.space,
        prepared.statistics,
        first,
        second,
        major_above,
        likely_above,
        prepared.records,
    )


def _first_rows(prepared: TrainingSet, places: Sequence[int]) -> Rows:
    random, parts = np.random.default_rng(0), []
    for examples, candidates, _ in prepared.candidates(places):
        labels, weights = _answers(examples, candidates.cells)
        kept = labels[:, 0] | (random.random(len(labels)) < _NEGATIVES)
        weights = weights[kept] * np.where(labels[kept, 0], _NEGATIVES, 1)
        parts.append((candidates.features.T[kept].astype(np.float16), labels[kept], weights))
    return Rows(candidates.names, *map(np.concatenate, zip(*parts, strict=True)))


def _second_rows(prepared: TrainingSet, places: Sequence[int], first: Network) -> Rows:
    features, answers, filled = np.zeros(0), [], 0
    for examples, candidates, rates in prepared.candidates(places):
        listed = shortlist(candidates, first, rates)
        if not filled:
            # Filled in place, since joining the parts would hold them twice.
            features = np.zeros((len(places) * READ_AT_ONCE * SHORTLIST, len(listed.names)), np.float16)
        features[filled : filled + len(listed.cells)] = listed.features.T
        filled += len(listed.cells)
        answers.append(_answers(examples, listed.cells))
    return Rows(listed.names, features[:filled], *map(np.concatenate, zip(*answers, strict=True)))


def _answers(examples: Examples, cells: ArticlePairs) -> tuple[Array, Array]:
    return examples.labels(cells.articles, cells.numbers), examples.importance[cells.articles]
