"""What a monitor wants to know of past jobs: the failures that still stand, and the last good sync."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from majr_catalog.errors import InputError
from majr_catalog.state.jobs import JobRow, find_job
from majr_catalog.state.store import State

_MOST_LISTED = 100


@dataclass(frozen=True)
class LastSync:
    """The latest sync that left nothing out. `file` is the last of NLM's files that it had."""

    job: int
    finished: str
    age_seconds: int
    file: str | None


def failed_jobs(state: State, index: str) -> list[JobRow]:
    """Return the jobs that failed or were interrupted since the last good one of their kind, the latest first."""
    query = """
        WITH good AS (SELECT kind, max(place) AS at FROM jobs WHERE index_name = ?1 AND status = 'done' GROUP BY kind)
        SELECT id FROM (
            SELECT id, place, row_number() OVER (PARTITION BY kind ORDER BY place DESC) AS age
            FROM jobs LEFT JOIN good USING (kind)
            WHERE index_name = ?1 AND status != 'cancelled' AND place > coalesce(at, 0) AND NOT EXISTS (
                SELECT 1 FROM job_notes WHERE job = id AND name = 'dismissed' AND content = CAST(place AS TEXT)
            )
        ) WHERE age <= ?2 ORDER BY place DESC
    """
    jobs = (find_job(state, number) for (number,) in state.sql.execute(query, (index, _MOST_LISTED)).fetchall())
    return [replace(job, result=None) for job in jobs if job.status in ("failed", "interrupted")]


def dismiss_failures(state: State, number: int) -> None:
    """Stop reporting a job's failure, and the earlier ones of its kind. One that is resumed and fails shows again."""
    job = find_job(state, number)
    if job.is_active:
        raise InputError(f"Job {number} is {job.status}, so it has no failure to dismiss.")
    state.sql.execute(
        """
        REPLACE INTO job_notes SELECT other.id, 'dismissed', other.place
        FROM jobs own JOIN jobs other USING (kind, index_name) WHERE own.id = ? AND other.place <= own.place
            AND other.id IN (SELECT value FROM json_each(?))
        """,
        (number, str([one.id for one in failed_jobs(state, job.index)])),
    )


def last_good_sync(state: State, index: str) -> LastSync | None:
    """Return the latest sync that left nothing out. Format 1 stored one that rejected records as done."""
    query = """
        SELECT id, updated, json_extract(result, '$.latest') FROM jobs
        WHERE kind = 'sync' AND index_name = ? AND status = 'done'
            AND NOT coalesce(json_extract(result, '$.waiting') OR json_extract(result, '$.rejected'), 0)
        ORDER BY updated DESC, place DESC LIMIT 1
    """
    row = state.sql.execute(query, (index,)).fetchone()
    if row is None:
        return None
    number, finished, file = row
    return LastSync(number, finished, int((datetime.now(UTC) - datetime.fromisoformat(finished)).total_seconds()), file)
