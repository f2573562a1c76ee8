"""Finds the stored records that a change can bear on, by their blocks."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec
from isal import isal_zlib

from majr_catalog.errors import damaged
from majr_catalog.home.database import Database
from majr_catalog.library.duplicates.traits import Block, Traits, traits_of
from majr_catalog.record.article import Article

# More records than this do not share a DOI or a title because they are one article.
MAX_BLOCK = 100

_decode = msgspec.json.Decoder(Article).decode


@dataclass(frozen=True, slots=True)
class Stored:
    """A record in the library.

    `name` is the id that an article has if this is its oldest record. A deleted or removed record is not live.
    """

    number: int
    name: str
    article: str
    is_live: bool
    traits: Traits


def unpack(content: bytes) -> Article:
    """Return a stored record. SQLite cannot tell that a long one's last page is zeroed, but its checksum does."""
    try:
        return _decode(isal_zlib.decompress(content))
    except isal_zlib.error as error:  # type: ignore[misc]
        raise damaged(Path("library.sqlite"), "a record cannot be unpacked") from error


class Neighbours:
    """The records that one change can bear on. `gather` adds to them until no other can affect their grouping.

    The records from the number `first_new` on came with this change.
    """

    def __init__(self, library: Database, first_new: int = 0) -> None:
        self.records: dict[int, Stored] = {}
        self.crowded: set[str | Block] = set()
        self._sql = library.sql
        self._first_new = first_new
        self._traits: dict[int, Traits] = {}
        self._decided: list[tuple[int, int, bool]] = []
        self._seen: set[object] = set()
        self._too_many: set[tuple[str | Block, int, int]] = set()

    def traits(self, number: int) -> Traits:
        if number not in self._traits:
            query = "SELECT content, digest FROM records JOIN contents USING (number) WHERE number = ?"
            content, digest = self._sql.execute(query, (number,)).fetchone()
            self._traits[number] = traits_of(unpack(content), digest)
        return self._traits[number]

    def stored(self, number: int) -> Stored:
        name, article, is_live = self._sql.execute(
            "SELECT name, article, EXISTS (SELECT 1 FROM live_records WHERE number = ?1) FROM records "
            "WHERE number = ?1",
            (number,),
        ).fetchone()
        return Stored(number, name, article, bool(is_live), self.traits(number))

    def is_new(self, number: int) -> bool:
        return 0 < self._first_new <= number

    def is_crowded(self, block: Block, before: int) -> bool:
        """Tell whether the block held too many records before the one with the number `before` came."""
        return self.members(block, MAX_BLOCK, before) is None

    def decisions(self) -> dict[tuple[str, str], bool]:
        """Return, for each pair of gathered sources that a user decided on, whether they are one article."""
        return {(self.traits(one).source, self.traits(other).source): same for one, other, same in self._decided}

    def gather(self, numbers: Iterable[int]) -> None:
        """Add these records, and all that are linked to them by an article, a decision or a block."""
        waiting = list(numbers)
        while waiting:
            number = waiting.pop()
            if number in self.records:
                continue
            record = self.records[number] = self.stored(number)
            decided = self._sql.execute("SELECT * FROM decisions WHERE record = ?", (number,)).fetchall()
            self._decided += [(number, other, bool(same)) for _, other, same, *_ in decided]
            waiting += [row[1] for row in decided]
            waiting += self._once("SELECT number FROM records WHERE article = ?", record.article)
            waiting += self.candidates(record.traits)

    def candidates(self, traits: Traits) -> list[int]:
        """Return the records that share a block with this one, leaving out the blocks that were asked for before."""
        found = self._once("SELECT number FROM records WHERE pmid = ?", traits.pmid)
        found += self._once("SELECT record FROM blocks WHERE name = ?", traits.content)
        found += self._members(traits.untitled, is_loose=True) if traits.untitled else []
        for block in (*traits.export_blocks(), *traits.citation_blocks()):
            found += self._members(block.name, not traits.pmid)
            if block.name in self.crowded:
                found += self._members(block, not traits.pmid)
        return found

    def members(self, key: str | Block, most: int, before: int = 1 << 62) -> list[tuple[int, bool]] | None:
        """Return a block's records, each with whether it lacks a PMID, or None if there are more than `most`."""
        if (key, most, before) in self._too_many:
            return None
        where, values = ("name = ?", [key]) if isinstance(key, str) else ("name = ? AND part = ?", [*key])
        query = f"SELECT record, loose FROM blocks WHERE {where} AND record < ? LIMIT ?"
        rows = self._sql.execute(query, (*values, before, most + 1)).fetchall()
        if len(rows) <= most:
            return rows
        self._too_many.add((key, most, before))
        return None

    def _members(self, key: str | Block, is_loose: bool) -> list[int]:
        """Return the records of a block that may matter, and note the block if it is crowded."""
        if key in self._seen:
            return []
        self._seen.add(key)
        rows = self.members(key, MAX_BLOCK)
        if rows is None:
            self.crowded.add(key)
            # If this change crowded the block, then what the block had joined is in question.
            rows = (self._first_new and self.members(key, MAX_BLOCK, self._first_new)) or []
        # Two records with a PMID each are settled by it.
        return [number for number, _ in rows] if is_loose or any(loose for _, loose in rows) else []

    def _once(self, query: str, value: str) -> list[int]:
        """Return the records that the query finds for the value, or none if it was asked before."""
        if not value or (query, value) in self._seen:
            return []
        self._seen.add((query, value))
        return [row[0] for row in self._sql.execute(query, (value,))]
