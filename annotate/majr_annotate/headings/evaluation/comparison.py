"""Systems side by side on the same records, with bootstrap intervals and the paired Wilcoxon test."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import stats

from majr_annotate.headings.evaluation.measures import MEASURES, RANKS, ceiling, measure
from majr_annotate.headings.evaluation.systems import System
from majr_annotate.headings.gold import nlm_descriptors
from majr_annotate.headings.textrank import Floats
from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary

log = logging.getLogger("majr")

_RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. `p` tests it against the first system's, record by record."""

    value: float
    low: float
    high: float
    p: float | None = None


@dataclass(frozen=True)
class Comparison:
    """The measures of each system, but for any that cannot be had, and the ceiling at each rank."""

    records: int
    systems: dict[str, dict[str, Estimate]]
    ceilings: dict[int, float]


def compare(articles: Iterable[Article], systems: Mapping[str, System], vocabulary: Vocabulary) -> Comparison:
    """Score each system against NLM's headings. Records without them are passed over."""
    ratios: dict[str, list[Floats]] = {name: [] for name in systems}
    marks_majors, answers = set(), set()
    majors: list[int] = []
    for batch in batches(article for article in articles if article.nlm_headings):
        golds = [nlm_descriptors(article, vocabulary) for article in batch]
        majors += (sum(gold.values()) for gold in golds)
        for name, system in systems.items():
            lists = system(batch)
            measured = map(measure, golds, lists)
            ratios[name].append(np.array([[one[key] for key in MEASURES] for one in measured]))
            if any(lists):
                answers.add(name)
            if any(suggestion.major is not None for suggestions in lists for suggestion in suggestions):
                marks_majors.add(name)
    if not majors:
        raise InputError("None of the records has NLM's headings to score against. Give indexed MEDLINE records.")

    by_measure = {name: np.concatenate(parts).transpose(1, 2, 0) for name, parts in ratios.items()}
    first = next(iter(systems))
    estimates: dict[str, dict[str, Estimate]] = {name: {} for name in systems}
    for name in systems:
        if name not in answers:
            log.warning(f"{name} has no headings for any of these records, and so scores 0.")
        for key, own, other in zip(MEASURES, by_measure[name], by_measure[first], strict=True):
            # F1 pools all records, so it has no value a record to pair.
            pooled = key == "major_f1"
            if own[1].any() and (name in marks_majors or not pooled):
                estimates[name][key] = estimate(own, None if pooled or name == first else other)
    return Comparison(len(majors), estimates, {rank: ceiling(majors, rank) for rank in RANKS})


def estimate(ratios: Floats, baseline: Floats | None = None) -> Estimate:
    """Pool a measure over the records. `ratios` has their numerators in one row and denominators in another."""
    counted = ratios[1] > 0
    above, below = ratios[:, counted]
    value = low = high = float(above.sum() / below.sum())
    if len(above) > 1:
        low, high = stats.bootstrap(
            (above, below),
            lambda above, below, axis: above.sum(axis) / below.sum(axis),
            paired=True,
            n_resamples=_RESAMPLES,
            batch=max(1, 1_000_000 // len(above)),
            method="percentile",
            rng=0,
        ).confidence_interval
    p = None
    if baseline is not None:
        # Rounded, so that equal differences tie though they were reached by other sums.
        differences = (above - baseline[0, counted]).round(12)
        p = float(stats.wilcoxon(differences[differences != 0]).pvalue) if differences.any() else 1.0
    return Estimate(value, float(low), float(high), p)
