"""Writes a batch of records into the library, and settles which articles they are."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto

import msgspec

from majr_catalog.home.database import Database
from majr_catalog.library.duplicates.near_misses import note_near_misses
from majr_catalog.library.duplicates.neighbours import Neighbours, Stored
from majr_catalog.library.duplicates.regroup import Formed, regroup
from majr_catalog.library.duplicates.traits import traits_of
from majr_catalog.library.rereadings import mark_rereadings
from majr_catalog.library.revisions import Key, note_entries, settle
from majr_catalog.library.source_files import SourceFile
from majr_catalog.record.article import Article, Origin
from majr_catalog.record.identity import digest_of, hash_id, is_revision

# Two records with a PMID each are settled by it, so a block matters only if one of its records has none.
_SHARED_BLOCKS = """
    EXISTS (SELECT 1 FROM blocks INDEXED BY loose_blocks WHERE loose AND name = value)
    AND (SELECT 1 FROM blocks WHERE name = value LIMIT 1 OFFSET 1)
"""
_SHARED_PMIDS = """
    EXISTS (SELECT 1 FROM deletions WHERE pmid = value)
    OR EXISTS (SELECT 1 FROM records WHERE pmid = value AND name != pmid)
"""
_WAS_LIVE = "SELECT 1 FROM records JOIN articles ON id = article WHERE pmid = ? AND NOT deleted"

# A new revision of an article that is nothing but earlier ones, all in the same blocks, can change no other article.
_ONLY_REVISES = """
    UPDATE records AS new SET article = pmid
    WHERE number IN (SELECT value FROM json_each(?1)) AND role = 'revision' AND name != pmid
    AND NOT EXISTS (SELECT 1 FROM deletions d WHERE d.pmid = new.pmid)
    AND EXISTS (SELECT 1 FROM articles WHERE id = new.pmid AND NOT deleted)
    AND NOT EXISTS (
        SELECT 1 FROM records r WHERE (r.pmid = new.pmid OR r.article = new.pmid) AND r.number != new.number
        AND NOT (r.pmid = new.pmid AND r.role = 'revision' AND r.filing = new.filing AND r.number < ?2)
    )
    RETURNING number
"""


class Outcome(Enum):
    """What one record or deletion did to the library."""

    ADDED = auto()
    MERGED = auto()
    UNCHANGED = auto()
    # A record that PubMed has since deleted. It is kept, and not indexed.
    WITHDRAWN = auto()
    DELETED = auto()
    # A deletion that removed no article.
    NOTED = auto()


def as_list(values: Iterable[object]) -> str:
    """For `json_each`, which takes any number of values as one parameter."""
    return msgspec.json.encode(list(values)).decode()


def stored_number(library: Database, pmid: str, digest: bytes) -> int:
    """The number of the record with just this content, or 0."""
    query = "SELECT number FROM records WHERE name IN (?, ?) AND digest = ?"
    return library.value(query, pmid, hash_id(digest), digest)


class Intake:
    """One batch, inside a transaction. `run_began` is the last change before the run that it is part of.

    `source` gives the batch's file, which is registered only if it holds records of PubMed's.
    """

    def __init__(self, library: Database, collection: str, source: Callable[[], SourceFile], run_began: int) -> None:
        self._library = library
        self._collection = collection
        self._source = source
        self._run_began = run_began
        self._first = library.value("SELECT max(number) FROM records") + 1
        self._new: dict[int, Stored] = {}
        self._blocks: list[tuple[str, int, int, bool]] = []
        # The records that are new to the collection or back in force, and those of them that made no article.
        self._joined: set[int] = set()
        self._woken: set[int] = set()
        # The PMIDs for which this file changes what dates and numbers alone would say.
        self._reordered: set[str] = set()

    def add(self, records: Sequence[Article]) -> Counter[Outcome]:
        numbers = [self._store(record) for record in records]
        if revisions := [pair for pair in zip(numbers, records, strict=True) if is_revision(pair[1])]:
            self._apply_in_order(revisions)
        articles = {record.number: article for article in self._settle() for record in article.records}
        new = (pair for pair in zip(numbers, records, strict=True) if pair[0] in self._new)
        mark_rereadings(self._library, self._collection, new)
        outcomes: Counter[Outcome] = Counter()
        counted = set()
        for number in numbers:
            if number in self._joined:
                self._joined.remove(number)
                article = articles[number]
                outcomes[self._outcome(article, is_first=article.id not in counted)] += 1
                counted.add(article.id)
            else:
                # A copy of what came earlier in this run is a duplicate; of what an earlier run brought, nothing new.
                query = "SELECT change FROM records JOIN articles ON id = article WHERE number = ?"
                is_recent = self._library.value(query, number) > self._run_began
                outcomes[Outcome.MERGED if is_recent else Outcome.UNCHANGED] += 1
        return outcomes

    def _store(self, record: Article) -> int:
        library, content = self._library, msgspec.json.encode(record)
        digest = digest_of(content)
        is_first = bool(record.pmid) and not library.value("SELECT 1 FROM records WHERE name = ?", record.pmid)
        number = 0 if is_first else stored_number(library, record.pmid, digest)
        if not (number and library.value("SELECT 1 FROM memberships WHERE record = ?", number)):
            number = number or self._insert(record, record.pmid if is_first else hash_id(digest), content, digest)
            self._woken.add(number)
        if library.sql.execute("INSERT OR IGNORE INTO memberships VALUES (?, ?)", (number, self._collection)).rowcount:
            self._joined.add(number)
        return number

    def _insert(self, record: Article, name: str, content: bytes, digest: bytes) -> int:
        number, traits = self._first + len(self._new), traits_of(record, digest)
        blocks = traits.blocks()
        filing = zlib.crc32(" ".join(block.name for block in blocks).encode())
        row = (number, name, name, record.pmid, record.version, record.revised, _role(record), digest, filing)
        self._library.sql.execute("INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._library.sql.execute("INSERT INTO contents VALUES (?, ?)", (number, zlib.compress(content, 3)))
        self._new[number] = Stored(number, name, name, True, traits)
        self._blocks += [(*block, number, not record.pmid) for block in blocks]
        return number

    def _apply_in_order(self, revisions: Sequence[tuple[int, Article]]) -> None:
        """Note PubMed's records as entries of this file, which may bring back one that was deleted or replaced."""
        file, positions = self._source().number, self._source().positions
        note_entries(
            self._library,
            (
                (one.pmid, one.version, file, number, next(positions), one.origin == Origin.PUBMED_XML, "")
                for number, one in revisions
            ),
        )
        contested = self._among(_SHARED_PMIDS, (one.pmid for _, one in revisions))
        numbers = {Key(one.pmid, one.version): number for number, one in revisions if one.pmid in contested}
        for key, number in numbers.items():
            was_live = self._library.value(_WAS_LIVE, key.pmid)
            if changed := settle(self._library, key):
                self._reordered.add(key.pmid)
                self._joined.add(number)
                self._woken |= set() if was_live else changed

    def _settle(self) -> list[Formed]:
        """Most new records have no neighbour. A few queries for the whole batch find those that have."""
        sql = self._library.sql
        neighbours = Neighbours(self._library, self._first, {one.number: one.traits for one in self._new.values()})
        sql.executemany("INSERT OR IGNORE INTO blocks VALUES (?, ?, ?, ?)", self._blocks)
        shared = self._among(_SHARED_BLOCKS, (row[0] for row in self._blocks))
        met = {number for name, _, number, _ in self._blocks if name in shared}
        for number in met:
            note_near_misses(self._library, neighbours, number)
        unmet = [one for one in self._new.values() if one.number not in met]
        pmids = self._among(_SHARED_PMIDS, (one.traits.pmid for one in unmet if one.traits.pmid))
        alone = [one for one in unmet if one.traits.pmid not in pmids]
        revised = pmids - self._reordered
        others = as_list(one.number for one in unmet if one.traits.pmid in revised)
        for (number,) in sql.execute(_ONLY_REVISES, (others, self._first)).fetchall():
            alone.append(replace(self._new[number], name=self._new[number].traits.pmid))
            self._woken.remove(number)
        return regroup(self._library, neighbours, self._joined - {one.number for one in alone}, alone)

    def _among(self, condition: str, values: Iterable[str]) -> set[str]:
        rows = self._library.sql.execute(f"SELECT value FROM json_each(?) WHERE {condition}", (as_list(values),))
        return {row[0] for row in rows}

    def _outcome(self, article: Formed, is_first: bool) -> Outcome:
        if not article.exists:
            return Outcome.WITHDRAWN
        is_new = is_first and all(record.number in self._woken for record in article.records if record.is_live)
        return Outcome.ADDED if is_new else Outcome.MERGED


def _role(record: Article) -> str:
    """How it counts among the records that a collection brought. See `Library.records_per_article`."""
    if is_revision(record):
        return "revision"
    return (
        "extra" if record.origin in (Origin.JATS, Origin.PDF) or not (record.title or record.abstract) else "citation"
    )
