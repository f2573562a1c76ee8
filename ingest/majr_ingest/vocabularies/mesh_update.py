"""The job that brings an index up to the MeSH that PubMed uses."""

from dataclasses import dataclass
from typing import ClassVar

from majr_catalog.index.store import find_index
from majr_catalog.vocabulary.mesh_year import mesh_of
from majr_catalog.vocabulary.sources import vocabulary_in_use
from majr_ingest.indexing.reindex import Reindex
from majr_ingest.jobs.runner import Job
from majr_ingest.vocabularies.downloads import update_mesh


@dataclass(frozen=True)
class MeshReport:
    """What an update of MeSH did.

    `indexed` counts the articles that were indexed again. It is 0 if the index had this `mesh` already.
    """

    mesh: str
    indexed: int

    def summary(self) -> str:
        return f"Searches use {self.mesh}."


@dataclass(frozen=True)
class UpdateMesh:
    kind: ClassVar[str] = "update-mesh"

    def run(self, job: Job) -> MeshReport:
        if not job.notes.get("downloaded", bool):
            update_mesh(job.settings, job.report)
            job.notes.put("downloaded", True)
        index = find_index(job.engine(), job.settings.index)
        is_behind = index is not None and index.stamp.recipe.vocabulary != vocabulary_in_use(job.settings)
        return MeshReport(mesh_of(job.settings).name, Reindex().run(job).indexed if is_behind else 0)
