"""Which revision of a PubMed record holds, or whether it is deleted, given every file that has named it.

Of NLM's own files the one with the highest year and number decides, whenever it arrived. Its word and that of all other
files then apply in their order of arrival, where a later revision date wins, and of two with one date the later file.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from majr_catalog.home.database import Database
from majr_catalog.library.source_files import FileRoute

# Both tables follow from `file_entries`, and `settle` keeps them so.
SCHEMA = """
    DROP VIEW live_records;
    DROP VIEW undeleted_records;
    ALTER TABLE deletions RENAME TO deletions_by_file;
    -- A deletion withdraws the revisions up to the date `through`.
    CREATE TABLE deletions (
        pmid TEXT NOT NULL, version INTEGER NOT NULL, through TEXT NOT NULL, PRIMARY KEY (pmid, version)
    ) WITHOUT ROWID;
    INSERT INTO deletions SELECT pmid, version, max(through) FROM deletions_by_file GROUP BY pmid, version;
    DROP TABLE deletions_by_file;
    -- A revision that would hold by its date and number, if a later file had not named the `winner`.
    CREATE TABLE overruled (record INTEGER PRIMARY KEY, winner INTEGER NOT NULL);
    CREATE VIEW undeleted_records AS SELECT * FROM records r WHERE NOT EXISTS (
        SELECT 1 FROM deletions d WHERE d.pmid = r.pmid AND d.version = r.version AND d.through >= r.revised
    );
    -- Another source's record has no revision date, so it is withdrawn only while all of PubMed's own are.
    CREATE VIEW live_records AS SELECT *, (SELECT content FROM contents c WHERE c.number = r.number) AS content
    FROM records r WHERE EXISTS (SELECT 1 FROM memberships m WHERE m.record = r.number) AND (
        EXISTS (SELECT 1 FROM undeleted_records u WHERE u.number = r.number)
        OR role != 'revision' AND EXISTS (SELECT 1 FROM undeleted_records u WHERE u.pmid = r.pmid AND role = 'revision')
    ) AND NOT EXISTS (SELECT 1 FROM overruled o JOIN memberships m ON m.record = o.winner WHERE o.record = r.number)
"""

DELETION = 0


class Key(NamedTuple):
    """What an update file replaces or deletes: one version of one PMID."""

    pmid: str
    version: int


class FileEntry(NamedTuple):
    """A record in a file, or a `DELETION`. `date` is the record's revision date, or the deletion's `as_of`."""

    record: int
    date: str
    is_xml: bool = True
    route: str = FileRoute.FORMAT_1
    place: int = 0
    file: int = 0


@dataclass(frozen=True)
class Verdict:
    """What holds for a key.

    `through` is the last revision date that is withdrawn, if any is. `overruled` gives records their winner.
    """

    through: str | None
    overruled: dict[int, int]


def note_entries(library: Database, rows: Iterable[tuple[str, int, int, int, int, bool, str]]) -> None:
    """Add rows to `file_entries`. What stands twice in one file counts at its last position."""
    query = """
        INSERT INTO file_entries VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET position = excluded.position WHERE position < excluded.position
    """
    library.sql.executemany(query, rows)


def is_plain_succession(library: Database, key: Key, file: int) -> bool:
    """Tell whether records that the library has never had can follow the key's others with no need to `settle`.

    They can if their file is the latest and none of NLM's, and nothing of the key is deleted or overruled.
    """
    query = """
        SELECT NOT place AND arrival = (SELECT max(arrival) FROM source_files)
        AND NOT EXISTS (SELECT 1 FROM deletions WHERE pmid = ?2 AND version = ?3)
        AND NOT EXISTS (SELECT 1 FROM records r CROSS JOIN overruled ON record = r.number WHERE pmid = ?2)
        FROM source_files WHERE number = ?1
    """
    return bool(library.value(query, file, *key))


def settle(library: Database, key: Key) -> set[int]:
    """Bring `deletions` and `overruled` up to date for the key, and return the records whose standing has changed."""
    sql = library.sql
    records = sql.execute(
        "SELECT number, revised, role = 'revision', EXISTS (SELECT 1 FROM memberships WHERE record = number), "
        "(SELECT winner FROM overruled WHERE record = number) FROM records WHERE pmid = ? AND version = ? "
        "ORDER BY number",
        key,
    ).fetchall()
    dates = {number: date for number, date, is_revision, *_ in records if is_revision}
    verdict = _verdict(_entries(library, key, dates), {number for number, *_, is_kept, _ in records if is_kept})
    row = sql.execute("SELECT through FROM deletions WHERE pmid = ? AND version = ?", key).fetchone()
    through = row[0] if row else None
    if verdict.through != through:
        sql.execute("DELETE FROM deletions WHERE pmid = ? AND version = ?", key)
        if verdict.through is not None:
            sql.execute("INSERT INTO deletions VALUES (?, ?, ?)", (*key, verdict.through))
    changed = set()
    for number, date, *_, winner in records:
        if winner != verdict.overruled.get(number):
            sql.execute("DELETE FROM overruled WHERE record = ?", (number,))
            if number in verdict.overruled:
                sql.execute("INSERT INTO overruled VALUES (?, ?)", (number, verdict.overruled[number]))
            changed.add(number)
        if _withdraws(through, date) != _withdraws(verdict.through, date):
            changed.add(number)
    return changed


def _entries(library: Database, key: Key, dates: dict[int, str]) -> list[FileEntry]:
    """Return the key's entries in order of arrival. Format 1 kept no order, so its deletions and records come first."""
    rows = library.sql.execute(
        "SELECT record, as_of, is_xml, route, place, file FROM file_entries JOIN source_files ON number = file "
        "WHERE pmid = ? AND version = ? ORDER BY arrival, position",
        key,
    )
    entries = [FileEntry(record, dates.get(record, as_of), *rest) for record, as_of, *rest in rows]
    noted = {entry.record for entry in entries}
    return [
        *(entry for entry in entries if entry.route == FileRoute.FORMAT_1),
        *(FileEntry(number, date) for number, date in dates.items() if number not in noted),
        *(entry for entry in entries if entry.route != FileRoute.FORMAT_1),
    ]


def _verdict(entries: Sequence[FileEntry], kept: set[int]) -> Verdict:
    """Apply the entries in turn. Only a record that is `kept` in some collection can be the winner."""
    # `max` gives the first of equals, and the last is wanted.
    last_of_nlm = max((entry for entry in reversed(entries) if entry.place), key=lambda one: one.place, default=None)
    held = [entry.date for entry in entries if entry.place and entry.record and entry is not last_of_nlm]
    through = returns_from = deleted_in = winner = None
    for entry in (one for one in entries if not one.place or one is last_of_nlm):
        if entry.record == DELETION:
            through, deleted_in, winner = max([through or "", entry.date, *held]), entry.file, None
            # After a file with no place in NLM's order, the record that it deleted can only come again as news.
            returns_from = None if entry.place else max(held, default=None)
            continue
        held.append(entry.date)
        if _withdraws(through, entry.date):
            is_again = entry.is_xml and returns_from is not None and entry.date >= returns_from
            if not (entry.place or entry.route == FileRoute.FETCH or entry.file == deleted_in or is_again):
                continue
            through = None
        if entry.is_xml and entry.record in kept and (winner is None or entry.date >= winner.date):
            winner = entry
    if winner is None:
        return Verdict(through, {})
    rivals = (entry for entry in entries if entry.record and entry.is_xml)
    ahead = (entry.record for entry in rivals if (entry.date, entry.record) > (winner.date, winner.record))
    return Verdict(through, dict.fromkeys(ahead, winner.record))


def _withdraws(through: str | None, date: str) -> bool:
    return through is not None and date <= through
