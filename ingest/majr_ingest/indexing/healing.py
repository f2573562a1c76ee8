"""Decides, before a search, whether the index needs refilling, and starts that.

Every search comes through here, so the modules that annotate are imported only once there is work for them.
"""

import logging
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from filelock import FileLock

from majr_catalog.engine.client import Engine
from majr_catalog.engine.embedded import connect
from majr_catalog.errors import EXPECTED, DamagedError, EngineError, explain
from majr_catalog.home.settings import Settings
from majr_catalog.index.aliases import unfinished_alias
from majr_catalog.index.drift import Drift, find_drift
from majr_catalog.index.notes import kept_recipe
from majr_catalog.index.store import find_index
from majr_catalog.library.store import Library
from majr_catalog.state.job_kinds import JOB_KINDS
from majr_catalog.state.job_tables import latest_numbers
from majr_catalog.state.jobs import REPAIR, JobRow, active_jobs, find_job
from majr_catalog.state.store import State
from majr_catalog.status.problems import index_problem
from majr_catalog.wording import advice
from majr_ingest.jobs.runner import queue_task, run_task
from majr_ingest.jobs.services import had_same_engine

log = logging.getLogger("majr")


# A command waits for the refilling of this many articles, which takes a few minutes.
_WAITED_FOR = 50_000
# After a repair has failed, the site starts the next one no sooner than this.
_RETRY_AFTER = timedelta(minutes=10)


class RefillingError(EngineError):
    """The index is being refilled, so a search would find too little."""

    def __init__(self, job: int) -> None:
        super().__init__(
            advice(
                terminal=f"The index has lost articles, and job {job} is refilling it from the library. Search again "
                f"once it is done: see `majr jobs show {job}`.",
                site="The search index had lost articles, and is being refilled from the library. Your articles and "
                "labels are safe.",
            )
        )


def connect_and_heal(settings: Settings) -> Engine:
    """Return the engine, with an index that holds what the library does. A large refill goes on in the background."""
    engine = connect(settings)
    try:
        if (settings.home / "library.sqlite").exists():
            _heal(settings, engine)
    except DamagedError as error:
        if error.file_name != "library.sqlite" or not find_index(engine, settings.index):
            raise
        log.warning("%s", error)
    return engine


def _heal(settings: Settings, engine: Engine) -> None:
    with State(settings.home) as state, Library(settings.home) as library:
        is_small = library.count() <= _WAITED_FOR
        deadline = time.monotonic() + settings.wait
        while job := _running_repair(state, settings.index):
            if not is_small or time.monotonic() >= deadline:
                raise RefillingError(job.id)
            time.sleep(0.2)
        if not (drift := find_drift(state, library, engine, settings.index)):
            return
        is_repairable = _may_repair(settings, state, engine, drift)
    if drift.kind == "behind" and is_repairable and drift.articles <= _WAITED_FOR:
        try:
            _repair(settings, drift)
        except EXPECTED as error:
            log.warning("%s", explain(error))
    elif drift.kind in ("missing", "lost") and is_repairable:
        if not is_small:
            raise RefillingError(_queue_repair(settings))
        _repair(settings, drift)
    elif drift.kind == "missing":
        raise EngineError(index_problem(drift).message)
    else:
        log.warning("%s", index_problem(drift).message)


def heal_in_background(settings: Settings, state: State, engine: Engine) -> None:
    """Raise if the index has lost articles, having queued the job that refills it."""
    if job := _running_repair(state, settings.index):
        raise RefillingError(job.id)
    drift = None
    # Searching needs no library, so one that is damaged is reported where it is needed.
    with suppress(DamagedError), Library(settings.home) as library:
        drift = find_drift(state, library, engine, settings.index)
    if not drift or drift.kind not in ("missing", "lost"):
        return
    if stopped := _holding_back(state, settings.index, REPAIR):
        said = (
            f"{drift} Job {stopped.id} was to refill it, and stopped early.",
            stopped.message,
            "Resume it to go on.",
        )
        raise EngineError(" ".join(filter(None, said)))
    if not _may_repair(settings, state, engine, drift):
        raise EngineError(index_problem(drift).message)
    raise RefillingError(_queue_repair(settings))


def catch_up_in_background(settings: Settings, state: State, engine: Engine) -> None:
    """Queue the changes that a stopped job left in the library alone. Searches go on meanwhile."""
    from majr_ingest.indexing.upkeep import UpdateIndex, queue_update

    with Library(settings.home) as library:
        drift = find_drift(state, library, engine, settings.index)
    is_behind = drift is not None and drift.kind == "behind" and _may_repair(settings, state, engine, drift)
    if is_behind and not _holding_back(state, settings.index, UpdateIndex.kind):
        queue_update(settings)


def _may_repair(settings: Settings, state: State, engine: Engine, drift: Drift) -> bool:
    """Say whether the difference is damage. A mistyped index or a forgotten MAJR_URL is not, nor a second index."""
    if drift.kind == "lost":
        return True
    kinds = [kind for kind in JOB_KINDS if kind.uses_library]
    last = latest_numbers(state, kinds, None if drift.kind == "behind" else settings.index, by_place=True)
    if not last or not had_same_engine(settings, state, last[0]):
        return False
    if drift.kind == "missing":
        return bool(kept_recipe(state, settings.index)) and not find_index(engine, unfinished_alias(settings.index))
    return drift.kind == "behind"


def _holding_back(state: State, index: str, kind: str) -> JobRow | None:
    """Return the index's last job if it is of this kind, and was cancelled or has just failed."""
    last = latest_numbers(state, index=index, by_place=True)
    if not last or (job := find_job(state, last[0])).kind != kind or not job.can_resume:
        return None
    is_recent = datetime.now(UTC) - datetime.fromisoformat(job.updated) < _RETRY_AFTER
    return job if is_recent or job.status == "cancelled" else None


def _running_repair(state: State, index: str) -> JobRow | None:
    return next((job for job in active_jobs(state) if (job.index, job.kind) == (index, REPAIR)), None)


def _repair(settings: Settings, drift: Drift) -> None:
    from majr_ingest.indexing.repair import Repair

    if drift.kind != "lost":  # The job itself tells of those.
        log.warning("%s Refilling it from the library.", drift)
    run_task(settings, Repair())


def _queue_repair(settings: Settings) -> int:
    """Return the number of the repair that is under way, queued first if there is none."""
    from majr_ingest.indexing.repair import Repair

    with FileLock(settings.home / "repair.lock"), State(settings.home) as state:
        job = _running_repair(state, settings.index)
        return job.id if job else queue_task(settings, Repair())
