"""Takes out of the synced collection what NLM's files no longer hold. No other collection loses a record.

Neither a new baseline nor a file that is published again says what has gone: the record is just not in it.
"""

from collections.abc import Callable, Iterator, Sequence

from majr_catalog.batches import batches
from majr_catalog.library.duplicates.neighbours import Neighbours
from majr_catalog.library.duplicates.regroup import regroup
from majr_catalog.library.intake import as_list
from majr_catalog.library.revisions import Key, settle
from majr_catalog.library.source_files import FileRoute, place_of
from majr_catalog.library.store import Library

_BATCH = 2000
# The rows that one step of a walk through a large table looks at.
_STRIDE = 100_000

_AMONG = "IN (SELECT value FROM json_each(?))"
_SYNCED = f"SELECT number FROM source_files WHERE route = '{FileRoute.SYNC}'"
_CURRENT = "SELECT source FROM pubmed_files WHERE year = :year AND source IS NOT NULL"
_REPLACED = f"{_SYNCED} AND place >= :first AND number NOT IN ({_CURRENT})"
_ENTRIES = "SELECT 1 FROM file_entries e WHERE e.pmid = r.pmid AND e.version = r.version"
# A record that only a user's own file brought into the collection is not the sync's to remove.
_VANISHED = f"""
    SELECT number FROM memberships CROSS JOIN undeleted_records r ON number = record
    WHERE collection = :collection AND record > :after AND record <= :after + {_STRIDE} AND role = 'revision'
    AND NOT EXISTS ({_ENTRIES} AND +e.file IN ({_CURRENT}))
    AND (EXISTS ({_ENTRIES} AND +e.file IN ({_SYNCED})) OR NOT EXISTS ({_ENTRIES} AND e.record = r.number))
"""


class Pruning:
    """The pruning of `collection` down to the files of `year`. Each step can be stopped, and done again.

    `removed` counts the articles that left the library, and `kept` has those that stay through another collection.
    """

    def __init__(self, library: Library, collection: str, year: int, on_step: Callable[[], None]) -> None:
        self.library = library
        self.collection = collection
        self.year = year
        self.on_step = on_step
        self.removed = 0
        self.kept: set[str] = set()
        self._values = {"collection": self.collection, "year": self.year, "first": place_of(self.year)}

    def has_earlier_year(self) -> bool:
        """Say whether the files of an earlier year have yet to be compared with this year's."""
        return bool(self.library.value("SELECT 1 FROM pubmed_files WHERE year < ?", self.year))

    def is_due(self) -> bool:
        """Say whether a new baseline, or a new edition of a file, has replaced what was loaded before."""
        return self.has_earlier_year() or bool(self._replaced())

    def undo_replaced_editions(self) -> None:
        """Take back each record and deletion of a file that NLM has since published with other contents."""
        replaced = as_list(self._replaced())
        for span in self._spans() if self._replaced() else ():
            query = f"SELECT DISTINCT pmid, version FROM file_entries WHERE pmid > ? AND pmid <= ? AND file {_AMONG}"
            keys = [Key(*row) for row in self.library.sql.execute(query, (*span, replaced))]
            for batch in batches(keys, _BATCH):
                with self.library.transaction():
                    self._take_out([self._undo(key, replaced) for key in batch])

    def vanished(self) -> Iterator[int]:
        """Yield the collection's records whose version of a PMID is in none of this year's files."""
        for after in range(0, self.library.last_record(), _STRIDE):
            self.on_step()
            yield from [row[0] for row in self.library.sql.execute(_VANISHED, {**self._values, "after": after})]

    def remove(self, records: Sequence[int]) -> None:
        """Take the records that have vanished out of the collection, and forget the files that were replaced."""
        query = f"SELECT pmid, version, json_group_array(number) FROM records WHERE number {_AMONG} GROUP BY 1, 2"
        for batch in batches(records, _BATCH):
            self.on_step()
            with self.library.transaction():
                rows = self.library.sql.execute(query, (as_list(batch),)).fetchall()
                self._take_out([(Key(pmid, version), numbers) for pmid, version, numbers in rows])
        self._forget_replaced()

    def _replaced(self) -> list[int]:
        return [row[0] for row in self.library.sql.execute(_REPLACED, self._values)]

    def _undo(self, key: Key, replaced: str) -> tuple[Key, str]:
        """Drop the key's entries in the replaced editions, and return the records that no synced file holds then."""
        sql, of_key = self.library.sql, "FROM file_entries WHERE pmid = ? AND version = ?"
        dropped = {
            row[0] for row in sql.execute(f"DELETE {of_key} AND file {_AMONG} RETURNING record", (*key, replaced))
        }
        is_synced = f"(SELECT route FROM source_files WHERE number = file) = '{FileRoute.SYNC}'"
        held = {row[0] for row in sql.execute(f"SELECT record {of_key} AND {is_synced}", key)}
        return key, as_list(dropped - held)

    def _take_out(self, leaving: Sequence[tuple[Key, str]]) -> None:
        """Take each key's listed records out of the collection, and count what becomes of their articles."""
        library, changed = self.library, set[int]()
        pmids = as_list(key.pmid for key, _ in leaving)
        before = self._articles_in_collection(pmids)
        query = f"DELETE FROM memberships WHERE collection = ? AND record {_AMONG} RETURNING record"
        for key, records in leaving:
            changed.update(row[0] for row in library.sql.execute(query, (self.collection, records)))
            changed |= settle(library, key)
        regroup(library, Neighbours(library), changed)
        left = set(library.current_ids(before).values()) - self._articles_in_collection(pmids)
        kept = set(filter(library.exists, left))
        self.removed += len(left - kept)
        self.kept |= kept

    def _articles_in_collection(self, pmids: str) -> set[str]:
        query = """
            SELECT article FROM json_each(?) CROSS JOIN live_records ON pmid = value
            CROSS JOIN memberships ON record = number AND collection = ?
        """
        return {row[0] for row in self.library.sql.execute(query, (pmids, self.collection))}

    def _forget_replaced(self) -> None:
        """Drop an earlier year's entries where this year has the same record, or else they would double each year."""
        query = f"""
            DELETE FROM file_entries AS r WHERE pmid > :after AND pmid <= :last AND record
            AND file IN ({_SYNCED} AND place < :first)
            AND EXISTS ({_ENTRIES} AND e.record = r.record AND +e.file IN ({_CURRENT}))
        """
        for after, last in self._spans() if self.has_earlier_year() else ():
            self.library.sql.execute(query, {**self._values, "after": after, "last": last})
        with self.library.transaction():
            self.library.sql.execute(f"DELETE FROM source_files WHERE number IN ({_REPLACED})", self._values)
            self.library.sql.execute("DELETE FROM pubmed_files WHERE year < ?", (self.year,))

    def _spans(self) -> Iterator[tuple[str, str]]:
        """Yield ranges of PMIDs that cover `file_entries`, each as the PMID before it and its last."""
        query = "SELECT max(pmid) FROM (SELECT pmid FROM file_entries WHERE pmid > ? ORDER BY pmid LIMIT ?)"
        after = ""
        while last := self.library.sql.execute(query, (after, _STRIDE)).fetchone()[0]:
            self.on_step()
            yield after, last
            after = last
