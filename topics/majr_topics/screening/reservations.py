"""What each reviewer has on screen, so that two who share the work are not shown the same article."""

import threading
import time

from majr_catalog.state.topics import Topic
from majr_topics.labels.store import reviewer_key

_HELD_SECONDS = 600


class Reservations:
    """One article for each topic and reviewer, held until they are shown another, or for ten minutes."""

    def __init__(self) -> None:
        self._held: dict[tuple[str, str], tuple[str, float]] = {}
        self._lock = threading.Lock()

    def hold(self, topic: Topic, reviewer: str, article: str) -> None:
        with self._lock:
            self._held[topic.id, reviewer_key(reviewer)] = (article, time.monotonic() + _HELD_SECONDS)

    def held_by_others(self, topic: Topic, reviewer: str) -> set[str]:
        own, now = reviewer_key(reviewer), time.monotonic()
        with self._lock:
            self._held = {key: (article, until) for key, (article, until) in self._held.items() if until > now}
            return {article for (at, name), (article, _) in self._held.items() if at == topic.id and name != own}
