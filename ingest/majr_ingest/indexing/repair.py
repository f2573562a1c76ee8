"""The job that makes an index agree with the library again."""

from dataclasses import dataclass
from typing import ClassVar

from majr_catalog.errors import EngineError
from majr_catalog.index.drift import compare
from majr_catalog.index.notes import kept_recipe
from majr_catalog.index.store import create_index, find_index
from majr_catalog.library.store import Library
from majr_catalog.state.jobs import REPAIR
from majr_catalog.wording import for_operator
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.upkeep import UpkeepReport, update_index
from majr_ingest.jobs.runner import Job


@dataclass(frozen=True)
class Repair:
    kind: ClassVar[str] = REPAIR

    def run(self, job: Job) -> UpkeepReport:
        return UpkeepReport(refill_index(job))


def refill_index(job: Job) -> int:
    """Write the articles that the index lacks, first making it if it is gone, and return their number."""
    job.report("Comparing the index with the library")
    engine, alias = job.engine(), job.settings.index
    with Library(job.settings.home) as library:
        if not compare(job.state, library, alias, index := find_index(engine, alias)):
            return 0
        if index is None:
            _make_again(job, library)
        written = update_index(job, library)
        if (drift := compare(job.state, library, alias, find_index(engine, alias))) and drift.kind == "lost":
            next_step = for_operator("Build a new one with `majr reindex`.")
            raise EngineError(f"The index could not be refilled. {drift} {next_step}")
    return written


def _make_again(job: Job, library: Library) -> None:
    """Use the recipe that the index had, so that searches find what they found before."""
    alias = job.settings.index
    recipe = kept_recipe(job.state, alias)
    if recipe and (not recipe.model or (job.settings.home / "models" / recipe.model).exists()):
        create_index(job.engine(), alias, library.id, recipe, known_as=alias)
    else:
        ready_index(job, library, Choice())
