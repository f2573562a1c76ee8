"""Cuts a stream into the batches in which articles are stored, annotated and written."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

BATCH_SIZE = 250
_BATCH_BYTES = 4 << 20


Item = TypeVar("Item")


def batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def batches_of_bytes(items: Iterable[Item], bytes_of: Callable[[Item], int], size: int) -> Iterator[list[Item]]:
    """Yield batches of `size` items, but end one early once it has 4 MB, as one of full texts soon does."""
    batch, held = [], 0
    for item in items:
        batch.append(item)
        held += bytes_of(item)
        if len(batch) == size or held > _BATCH_BYTES:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
