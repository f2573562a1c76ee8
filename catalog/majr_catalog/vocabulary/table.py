"""A read-only table on disk. It is mapped into memory, so it opens at once and workers share its pages."""

import mmap
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

import marisa_trie
import msgspec
import numpy as np

Value = TypeVar("Value")

_CACHED_ROWS = 1 << 16


def write_table(stem: Path, rows: Mapping[str, object]) -> None:
    """A row of None hides the row with that key in the table below."""
    keys = marisa_trie.Trie(rows, num_tries=1)  # Larger than the default, but quicker to build and to search.
    keys.save(f"{stem}.keys")
    encode = msgspec.msgpack.Encoder().encode
    with stem.with_suffix(".rows").open("wb") as file:
        first = file.write(b"\0")  # An empty file cannot be mapped.
        in_order = (rows[keys.restore_key(row)] for row in range(len(keys)))
        sizes = [0 if row is None else file.write(encode(row)) for row in in_order]
    np.save(stem.with_suffix(".npy"), np.cumsum([first, *sizes]))


def is_sound(stem: Path) -> bool:
    """Say whether a table's three files agree in length, and its rows have no zeroed page."""
    try:
        keys = marisa_trie.Trie().load(f"{stem}.keys")
        offsets, rows = np.load(stem.with_suffix(".npy")), stem.with_suffix(".rows").read_bytes()
    except (OSError, EOFError, RuntimeError, ValueError):
        return False
    is_in_order = len(offsets) == len(keys) + 1 and (np.diff(offsets) >= 0).all()
    return bool(is_in_order and offsets[-1] == len(rows) and bytes(512) not in rows)


class Table(Generic[Value]):
    """A key that this table lacks is looked up in the table `below`."""

    def __init__(self, stem: Path, value_type: type[Value], below: "Table[Value] | None" = None) -> None:
        self._keys = marisa_trie.Trie()
        self._keys.mmap(f"{stem}.keys")
        self._offsets = np.load(stem.with_suffix(".npy"), mmap_mode="r").data
        with stem.with_suffix(".rows").open("rb") as file:
            self._rows = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self._decode = msgspec.msgpack.Decoder(value_type).decode
        self._below = below
        self.get = lru_cache(_CACHED_ROWS)(self._get)

    def __len__(self) -> int:
        return len(self._keys) if self._below is None else sum(1 for _ in self.keys())

    def _get(self, key: str) -> Value | None:
        row = self._keys.get(key)
        if row is None:
            return None if self._below is None else self._below._get(key)
        start, end = self._offsets[row : row + 2]
        return self._decode(self._rows[start:end]) if start < end else None

    def prefixes(self, text: str) -> list[str]:
        """The keys that `text` starts with, shortest first."""
        own: list[str] = self._keys.prefixes(text)
        if self._below is None:
            return own
        lower = self._below.prefixes(text)
        if not own:
            return lower
        return [key for key in (own if own == lower else sorted({*own, *lower})) if self.get(key) is not None]

    def keys(self, prefix: str = "") -> Iterator[str]:
        for key, row in self._keys.iteritems(prefix):
            if self._offsets[row] < self._offsets[row + 1]:
                yield key
        if self._below is not None:
            yield from (key for key in self._below.keys(prefix) if key not in self._keys)
