"""Which article comes next. The site and the simulation both choose through `best_rows`."""

import threading
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.relevance.evidence import Evidence, evidence_of
from majr_annotate.relevance.rankers import Labels
from majr_catalog.index.document import from_document
from majr_catalog.record.annotation import Annotated
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.topics import Topic
from majr_topics.labels.decisions import Decision
from majr_topics.labels.store import reviewer_key
from majr_topics.screening.pool import Pool

_HELD_SECONDS = 600


@dataclass(frozen=True)
class Offer:
    annotated: Annotated
    evidence: list[Evidence]


class Desks:
    """What each reviewer has on screen, so that two who share the work are not shown the same article."""

    def __init__(self) -> None:
        self._shown: dict[tuple[str, str], tuple[str, float]] = {}
        self._lock = threading.Lock()

    def show(self, topic: Topic, reviewer: str, article: str) -> None:
        with self._lock:
            self._shown = {desk: shown for desk, shown in self._shown.items() if shown[1] > time.monotonic()}
            self._shown[topic.id, reviewer_key(reviewer)] = (article, time.monotonic() + _HELD_SECONDS)

    def others(self, topic: Topic, reviewer: str) -> set[str]:
        with self._lock:
            return {
                article
                for (at, name), (article, until) in self._shown.items()
                if at == topic.id and name != reviewer_key(reviewer) and until > time.monotonic()
            }


def best_rows(scores: Array, labels: Labels) -> Iterator[int]:
    """Yield the rows with no label, best first.

    Ties go by a fixed shuffle, since the order of a file may follow its labels.
    """
    shuffled = _shuffle(len(scores))
    left = scores.astype(float)
    left[np.fromiter(labels, int, len(labels))] = -np.inf
    left = left[shuffled]
    # The first is nearly always taken, and needs no sort.
    if len(labels) < len(scores):
        yield int(shuffled[left.argmax()])
        yield from shuffled[(-left).argsort(kind="stable")[1 : len(scores) - len(labels)]].tolist()


@lru_cache(maxsize=8)
def _shuffle(size: int) -> Array:
    return np.random.RandomState(0).permutation(size)


def known_labels(pool: Pool, decisions: Mapping[str, Decision]) -> dict[int, bool]:
    return {
        pool.rows[article]: decision.is_included
        for article, decision in decisions.items()
        if decision.is_judged and article in pool.rows
    }


def next_offer(
    pool: Pool,
    corpus: Corpus,
    decisions: Mapping[str, Decision],
    reviewer: str,
    held: Collection[str],
    with_checks: bool,
) -> Offer | None:
    """Return the article that a reviewer should judge next. `decisions` are those that are `seen_by` them.

    Their labels that need a check come first, if `with_checks`. Then comes what awaits their second opinion, then the
    model's choice, and last what they skipped. An article that is `held` on another's screen is offered only when no
    other is left.
    """
    unsure, seconds, skipped = [], [], {}
    for article, decision in decisions.items():
        own = decision.of(reviewer)
        if own and own.verdict == "skip":
            if decision.outcome in ("open", "waiting"):
                skipped[article] = own.number
        elif with_checks and own in decision.unsure:
            unsure.append(article)
        elif decision.is_hidden:
            seconds.append(article)
    labels, ids = known_labels(pool, decisions), list(pool.rows)
    learned = pool.ranker.rank(labels)
    # The first reviewer's order would give verdicts away: a file, for one, often lists the relevant articles first.
    seconds.sort(key=lambda one: (-learned.scores[pool.rows[one]] if one in pool.rows else 0, crc32(one.encode())))
    passed = {*held, *skipped}
    ranked = (ids[row] for row in best_rows(learned.scores, labels) if ids[row] not in passed)
    elsewhere = (one for one in held if one in pool.rows and pool.rows[one] not in labels)
    for article in chain(
        unsure,
        seconds,
        (one for one in ranked if one in pool.members),
        elsewhere,
        sorted(skipped, key=skipped.__getitem__),
    ):
        if pool.rows.get(article) in labels:
            offer = offer_of(article, pool, corpus, decisions)
        else:
            # The pool may be older than the index, where the article has since been merged or deleted.
            found = [from_document(one) for one in corpus.index.get([article])]
            offer = Offer(found[0], evidence_of(found[0], learned.model, corpus.vocabulary)) if found else None
        if offer:
            return offer
    return None


def offer_of(article: str, pool: Pool, corpus: Corpus, decisions: Mapping[str, Decision]) -> Offer | None:
    """Return one article with its evidence. The model does not see the article's own label, which it would echo."""
    for annotated in map(from_document, corpus.index.get([article])):
        labels = known_labels(pool, decisions)
        labels.pop(pool.rows.get(article, -1), None)
        return Offer(annotated, evidence_of(annotated, pool.ranker.rank(labels).model, corpus.vocabulary))
    return None
