"""Keeps the pools that are being screened in memory, and loads each in the background."""

import threading
import time
from collections.abc import Collection
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import NamedTuple

from majr_catalog.home.settings import Settings
from majr_catalog.search.corpus import Corpus
from majr_catalog.state.topics import Topic
from majr_topics.screening.pool import Pool, load_pool

KEPT_POOLS = 4

# A small pool is ready within this many seconds, and is waited for.
_PATIENCE = 3.0
# While an ingest runs, a large pool is loaded again only after this many times the time that it took.
_REST = 4


class _Inputs(NamedTuple):
    """What a pool is made from: the index as it stands, and the topic's `definition` of its search and model."""

    index_state: tuple[str, int]
    definition: tuple[object, ...]


@dataclass
class _Loading:
    made_from: _Inputs
    labelled: frozenset[str]
    pool: Future[Pool] = field(default_factory=Future)
    fraction: float = 0.0
    started: float = field(default_factory=time.monotonic)
    seconds: float = 0.0


@dataclass
class _Slot:
    """A topic's `latest` loading, and the last one that is `ready` to serve meanwhile."""

    latest: _Loading
    ready: _Loading | None = None


class Pools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._slots: dict[str, _Slot] = {}
        self._lock = threading.Lock()

    def get(self, topic: Topic, corpus: Corpus, labelled: Collection[str]) -> Pool | float:
        """Return the pool, or the share of it that is loaded. While a large one is renewed, the old one serves."""
        definition = (topic.query, topic.collections, topic.options, topic.question, topic.learning)
        made_from = _Inputs((corpus.index.name, corpus.index.stamp.applied), definition)
        with self._lock:
            slot = self._slots.pop(topic.id, None)
            if slot is None:
                slot = _Slot(self._start(topic, corpus, made_from, labelled))
            elif slot.latest.pool.done() and _is_due(slot.latest, made_from, labelled):
                slot.latest = self._start(topic, corpus, made_from, labelled)
            self._slots = dict([*self._slots.items(), (topic.id, slot)][-KEPT_POOLS:])
            latest, ready = slot.latest, slot.ready
        if ready is None or ready.seconds < _PATIENCE:
            wait([latest.pool], max(latest.started + _PATIENCE - time.monotonic(), 0))
        if latest.pool.done():
            return self._finished(topic, slot, latest)
        return ready.pool.result() if ready else latest.fraction

    def _finished(self, topic: Topic, slot: _Slot, loading: _Loading) -> Pool:
        """Return the pool that has been loaded. A failure is raised once, and the next request tries again."""
        with self._lock:
            if loading.pool.exception():
                self._slots.pop(topic.id, None)
            elif loading is slot.latest:
                slot.ready = loading
        return loading.pool.result()

    def _start(self, topic: Topic, corpus: Corpus, made_from: _Inputs, labelled: Collection[str]) -> _Loading:
        loading = _Loading(made_from, frozenset(labelled))

        def advance(fraction: float) -> None:
            loading.fraction = fraction

        def load() -> None:
            try:
                pool = load_pool(topic, corpus, self._settings, loading.labelled, advance)
            except BaseException as error:  # noqa: BLE001 - the request that asks for the pool raises it
                loading.pool.set_exception(error)
            else:
                loading.seconds = time.monotonic() - loading.started
                loading.pool.set_result(pool)

        # An executor's thread would keep the server from stopping.
        threading.Thread(target=load, daemon=True).start()
        return loading


def _is_due(loading: _Loading, made_from: _Inputs, labelled: Collection[str]) -> bool:
    """Return whether to load the pool again: at once for another definition, and after a rest for new articles."""
    if loading.pool.exception():
        return False
    if loading.made_from.definition != made_from.definition:
        return True
    rows = loading.pool.result().rows
    has_new_label = any(one not in rows and one not in loading.labelled for one in labelled)
    has_rested = loading.seconds < _PATIENCE or time.monotonic() - loading.started > (1 + _REST) * loading.seconds
    return has_rested and (loading.made_from != made_from or has_new_label)
