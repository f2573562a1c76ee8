"""The process of a queued job: python -m majr.queued NUMBER site|terminal"""

import sys
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from majr.cli.messages import log, logged_progress, show_messages
from majr_catalog.errors import EXPECTED, InputError, explain
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.state.job_kinds import job_kind
from majr_catalog.state.job_tables import read_job
from majr_catalog.state.store import State
from majr_catalog.wording import on_site
from majr_ingest.jobs.runner import Task, run_task


def stored_task(home: Path, number: int) -> Task[object]:
    """Return the task that a job was asked for with."""
    with State(home) as state:
        kind, arguments = read_job(state, number, "kind", "arguments")
    if not (name := job_kind(kind).task):
        raise InputError(f"Job {number} is of the kind {kind!r}, which this majr does not know. Upgrade majr.")
    task: Task[object] = msgspec.json.decode(arguments, type=resolve_name(name), dec_hook=lambda _, text: Path(text))
    return task


def main(number: int) -> None:
    tune_process()
    show_messages()
    settings = load_settings()
    try:
        task = stored_task(settings.home, number)
        log.info("Job %d (%s) is queued.", number, task.kind)
        run_task(settings, task, logged_progress(), number)
    except Exception as error:
        log.error("Job %d has stopped early.", number)
        if not isinstance(error, EXPECTED):
            raise
        sys.exit(f"Error: {explain(error)}")
    log.info("Job %d has ended.", number)


if __name__ == "__main__":
    on_site.set(sys.argv[2] == "site")
    main(int(sys.argv[1]))
