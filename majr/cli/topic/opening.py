"""Opens what the commands of `majr topic` work on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from majr.cli.options import settings

if TYPE_CHECKING:
    from majr_catalog.search.corpus import Corpus
    from majr_catalog.state.store import State
    from majr_catalog.state.topics import Topic


@contextmanager
def opened_topic(name: str, *, archived: bool = True) -> Iterator[tuple[State, Topic]]:
    """Yield the home's state and the topic with this name or id. Only with `archived` may it be an archived one."""
    from majr_catalog.state.store import State
    from majr_catalog.state.topics import find_topic, list_topics

    with State(settings().home) as state:
        yield state, find_topic(list_topics(state, archived=archived), name)


def healed_corpus() -> Corpus:
    """Return the index to search, once any repair that it needs has been made."""
    from majr_catalog.search.corpus import open_corpus
    from majr_ingest.indexing.healing import connect_and_heal

    return open_corpus(settings(), connect_and_heal(settings()))
