"""The process of a queued job: python -m majr.queued NUMBER site|terminal"""

import sys
from pathlib import Path

import msgspec

from majr.cli.messages import show_messages
from majr_catalog.errors import EXPECTED, explain
from majr_catalog.home.process import tune_process
from majr_catalog.home.settings import load_settings
from majr_catalog.state.jobs import find_job
from majr_catalog.state.store import State
from majr_catalog.wording import on_site
from majr_ingest.enrich.enrich import Enrich
from majr_ingest.enrich.from_index import IngestIndex
from majr_ingest.files.ingest import Ingest
from majr_ingest.files.uploads import Upload
from majr_ingest.indexing.reindex import DropIndex, Reindex, Rollback
from majr_ingest.indexing.repair import Repair
from majr_ingest.indexing.upkeep import RemoveCollection, RenameCollection, UpdateIndex
from majr_ingest.jobs.runner import Task, run_task
from majr_ingest.pubmed.fetch import Fetch
from majr_ingest.pubmed.sync import Sync
from majr_ingest.vocabularies.mesh_update import UpdateMesh
from majr_topics.demo import Demo
from majr_topics.screening.training import Train

_TASKS: tuple[type[Task[object]], ...] = (
    Demo,
    DropIndex,
    Enrich,
    Fetch,
    Ingest,
    IngestIndex,
    Reindex,
    RemoveCollection,
    RenameCollection,
    Repair,
    Rollback,
    Sync,
    Train,
    UpdateIndex,
    UpdateMesh,
    Upload,
)


def stored_task(home: Path, number: int) -> Task[object]:
    with State(home) as state:
        kind = find_job(state, number).kind
        (arguments,) = state.sql.execute("SELECT arguments FROM jobs WHERE id = ?", (number,)).fetchone()
    (known,) = (task for task in _TASKS if task.kind == kind)
    return msgspec.json.decode(arguments, type=known, dec_hook=lambda kind, text: Path(text))


def main(number: int) -> None:
    tune_process()
    show_messages()
    settings = load_settings()
    try:
        run_task(settings, stored_task(settings.home, number), number=number)
    except EXPECTED as error:
        sys.exit(f"Error: {explain(error)}")


if __name__ == "__main__":
    on_site.set(sys.argv[2] == "site")
    main(int(sys.argv[1]))
