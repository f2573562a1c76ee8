"""Keeps the pools that are being screened in memory, and loads each in the background."""

import threading
import time
from collections.abc import Collection
from concurrent.futures import wait
from dataclasses import dataclass
from typing import NamedTuple

from majr_catalog.home.running_job import in_thread
from majr_catalog.pool.members import pool_shift
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.topics import Topic
from majr_topics.screening.pool import PreparedPool, load_pool

KEPT_POOLS = 4

# A small pool is ready within this many seconds, and is waited for.
_PATIENCE = 3.0
# While an ingest runs, a large pool is loaded again only after this many times the time that it took.
_REST = 4


class _Inputs(NamedTuple):
    """What a pool is made from: the index as it stands, and the topic's `definition` of its search and model."""

    index_state: tuple[str, int]
    definition: tuple[object, ...]


def _inputs(topic: Topic, corpus: Corpus) -> _Inputs:
    definition = (topic.query, topic.collections, topic.options, topic.question, topic.learning)
    return _Inputs((corpus.index.name, corpus.index.stamp.applied), definition)


class _Loading:
    """A pool that is loaded in the background. `fraction` is the share that is done, and `seconds` the time it took."""

    def __init__(self, topic: Topic, corpus: Corpus, labelled: Collection[str]) -> None:
        self.made_from, self.labelled = _inputs(topic, corpus), frozenset(labelled)
        self.started, self.fraction, self.seconds = time.monotonic(), 0.0, 0.0
        self.pool = in_thread(lambda: self._load(topic, corpus))

    def is_due(self, topic: Topic, corpus: Corpus, labelled: Collection[str]) -> bool:
        """Return whether to load the pool again: at once for another definition, and after a rest for new articles."""
        if not self.pool.done() or self.pool.exception():
            return False
        pool, inputs = self.pool.result(), _inputs(topic, corpus)
        # Accepting a change gives a held pool other members, while the topic and the index stay as they were.
        if self.made_from.definition != inputs.definition or (pool.is_held and not pool_shift(topic, corpus)):
            return True
        has_new_label = any(one not in pool.rows for one in set(labelled) - self.labelled)
        has_rested = self.seconds < _PATIENCE or time.monotonic() - self.started > (1 + _REST) * self.seconds
        return has_rested and (self.made_from != inputs or has_new_label)

    def _load(self, topic: Topic, corpus: Corpus) -> PreparedPool:
        pool = load_pool(topic, corpus, self.labelled, self._advance)
        self.seconds = time.monotonic() - self.started
        return pool

    def _advance(self, fraction: float) -> None:
        self.fraction = fraction


@dataclass
class _Slot:
    """A topic's `latest` loading, and the last one that is `ready` to serve meanwhile."""

    latest: _Loading
    ready: _Loading | None = None


class Pools:
    def __init__(self) -> None:
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()

    def get(self, topic: Topic, corpus: Corpus, labelled: Collection[str]) -> PreparedPool | float:
        """Return the pool, or the share of it that is loaded. While a large one is renewed, the old one serves."""
        with self._lock:
            slot = self._slots.pop(topic.id, None)
            if slot is None:
                slot = _Slot(_Loading(topic, corpus, labelled))
            elif slot.latest.is_due(topic, corpus, labelled):
                slot.latest = _Loading(topic, corpus, labelled)
            self._slots = dict([*self._slots.items(), (topic.id, slot)][-KEPT_POOLS:])
            latest, ready = slot.latest, slot.ready
        if ready is None or ready.seconds < _PATIENCE:
            wait([latest.pool], max(latest.started + _PATIENCE - time.monotonic(), 0))
        if latest.pool.done():
            return self._finished(topic, slot, latest)
        return ready.pool.result() if ready else latest.fraction

    def _finished(self, topic: Topic, slot: _Slot, loading: _Loading) -> PreparedPool:
        """Return the pool that has been loaded. A failure is raised once, and the next request tries again."""
        with self._lock:
            if loading.pool.exception():
                self._slots.pop(topic.id, None)
            elif loading is slot.latest:
                slot.ready = loading
        return loading.pool.result()
