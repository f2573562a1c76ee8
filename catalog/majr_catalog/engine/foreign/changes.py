"""Finds the documents that were written since an index was last read.

Each shard numbers its writes, and a document bears the number of its last one as `_seq_no`. Every copy of a shard
holds every write up to the shard's global checkpoint. So a refresh, and then a search up to a checkpoint that was read
before it, misses nothing, however late or out of order the writes arrive.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass

from majr_catalog.engine.client import Json, RefusedError
from majr_catalog.engine.foreign.index import ForeignIndex
from majr_catalog.errors import InputError

# Each span is a clause of a search. Own writes beyond these are read once, and found up to date.
_MOST_SPANS = 100
# An empty shard's checkpoint is -1, and a new one counts as changed too.
_BEFORE_ALL = -2

Span = tuple[int, int]


@dataclass(frozen=True)
class Shard:
    """A shard with its global checkpoint. Its `history` changes when it is made anew or restored from a snapshot."""

    index: str
    number: int
    history: str
    checkpoint: int


class ChangeFeed:
    """The writes to an index that have not been read yet. At first, those are all."""

    def __init__(self, index: ForeignIndex) -> None:
        self._index = index
        # For each shard, its history and the spans of numbers that need no reading. The first starts at the beginning.
        self._read: dict[tuple[str, int], tuple[str, list[Span]]] = {}

    def check_access(self) -> None:
        try:
            self.changed_shards()
        except RefusedError as error:
            if error.status != 403:
                raise
            raise InputError(
                f"Following {self._index.name!r} takes its statistics, which this account may not read. Give it the "
                "right `monitor` on the index, or on OpenSearch `indices_monitor`."
            ) from error

    def changed_shards(self) -> dict[str, list[Shard]]:
        """Return the shards that have unread writes, by their index. It takes one request, which reads no document."""
        changed = defaultdict(list)
        for name, statistics in self._index.statistics().items():
            for number, copies in statistics["shards"].items():
                for copy in filter(_is_serving_primary, copies):
                    history = f"{statistics['uuid']} {copy['commit']['user_data'].get('history_uuid')}"
                    shard = Shard(name, int(number), history, copy["seq_no"]["global_checkpoint"])
                    if shard.checkpoint > self._spans(shard)[0][1]:
                        changed[name].append(shard)
        return changed

    def changes(self, shard: Shard) -> ForeignIndex:
        """Return the shard's documents that were last written by an unread write, up to its checkpoint."""
        (_, read_to), *own = self._spans(shard)
        unread = {"filter": _between(read_to + 1, shard.checkpoint), "must_not": [_between(*span) for span in own]}
        return self._index.in_shard(shard.index, shard.number, {"bool": unread})

    def mark_read(self, shard: Shard) -> None:
        self._add(shard, [(_BEFORE_ALL, shard.checkpoint)])

    def skip_own_writes(self, shard: Shard, seq_nos: Iterable[int]) -> None:
        """Note writes that need no reading, unless a crash can lose them and give their numbers to other writes."""
        if self._index.definitions[shard.index].setting("translog.durability") != "async":
            self._add(shard, [(number, number) for number in seq_nos])

    def forget_all_but(self, indexes: Container[str]) -> None:
        self._read = {place: read for place, read in self._read.items() if place[0] in indexes}

    def _spans(self, shard: Shard) -> list[Span]:
        history, spans = self._read.get((shard.index, shard.number), ("", []))
        return spans if history == shard.history else [(_BEFORE_ALL, _BEFORE_ALL)]

    def _add(self, shard: Shard, spans: list[Span]) -> None:
        first, *others = sorted([*self._spans(shard), *spans])
        joined = [first]
        for start, end in others:
            if start > joined[-1][1] + 1:
                joined.append((start, end))
            else:
                joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        self._read[shard.index, shard.number] = (shard.history, joined[:_MOST_SPANS])


def _is_serving_primary(copy: Json) -> bool:
    routing = copy["routing"]
    return routing["primary"] and routing["state"] != "INITIALIZING" and "seq_no" in copy and "commit" in copy


def _between(first: int, last: int) -> Json:
    return {"range": {"_seq_no": {"gte": first, "lte": last}}}
