"""Runs a job's reading and its indexing side by side, and reports on both. The two meet only in the library."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from majr_annotate.entities.species import gene_list_advice
from majr_catalog.library.source_files import SourceFile
from majr_catalog.library.store import Library, Outcome
from majr_catalog.vocabulary.mesh_year import mesh_of
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.files.naming import Naming
from majr_ingest.files.tally import FileReport, Tally
from majr_ingest.files.totals import Totals
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.pipeline import Indexer, refusal
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.workers import job_pool
from majr_ingest.jobs.runner import Job

log = logging.getLogger("majr")

# A missing gene list is worth a word if this share of the articles is about its species.
_ADVISED_SHARE = 0.05


@dataclass(frozen=True)
class IngestTotals(Totals):
    """What an ingest did. `files` has the first 1,000 of the `file_count` files and members of archives."""

    file_count: int = 0
    files: tuple[FileReport, ...] = ()


@dataclass(frozen=True)
class Download:
    """Files that a fetch or a sync brought. `source` stands for them in the library's order of files.

    That job shows the ingest's progress as a part of its own, and `advise` keeps it from repeating advice.
    """

    source: SourceFile
    on_progress: Callable[[float, int], None]
    advise: Callable[[str], None]


def job_tally(job: Job, naming: Naming) -> Tally:
    return Tally(naming, tell=partial(log.warning, "%s"), on_rejection=job.errors.add)


def store_and_index(
    job: Job,
    library: Library,
    tally: Tally,
    steps: Iterable[float],
    records: int,
    choice: Choice,
    workers: int | None,
    keep_place: bool = False,
    download: Download | None = None,
) -> IngestTotals:
    """Index what the library gains while `steps` stores about that many records, each step giving the share done."""
    index = ready_index(job, library, choice, is_quiet=download is not None)
    start, share = index.stamp.applied, 0.0
    if keep_place:
        first = job.notes.get("start", int)
        start = start if first is None else min(first, start)
        job.notes.put("start", start)
    report = download.on_progress if download else partial(job.report, "Indexing")

    def show(written: int) -> None:
        report(min(share, 0.99), written)

    show(0)
    indexer = Indexer(job, library, index, partial(job_pool, job, workers), show, coming=records)
    for step in steps:
        share = step
        indexer.advance()
        show(indexer.applied.written)
    applied = indexer.finish()
    for failure in applied.failures.values():
        tally.reject(refusal(failure))
    indexed = applied.indexed(library, start)
    report(1, indexed)
    vocabulary = load_vocabulary(job.settings, index.stamp.recipe.vocabulary)
    unknown = tally.terms.unknown(vocabulary)
    # A fetch or a sync ingests many times, and warns of the sum.
    if not download and (warning := unknown.warning(mesh_of(job.settings, index.stamp.recipe.vocabulary))):
        tally.warn(warning)
    if species := [one for one, count in applied.unlinked.most_common() if count >= _ADVISED_SHARE * indexed]:
        (download.advise if download else log.info)(gene_list_advice(species, vocabulary))
    return IngestTotals(
        read=tally.read,
        indexed=indexed,
        merged=tally.outcomes[Outcome.MERGED],
        unchanged=tally.outcomes[Outcome.UNCHANGED],
        withdrawn=tally.outcomes[Outcome.WITHDRAWN],
        deleted=tally.outcomes[Outcome.DELETED],
        rejected=tally.rejected,
        problems=tuple(tally.problems),
        warnings=tuple(tally.warnings),
        collections=tuple(tally.collections),
        unknown=unknown,
        file_count=tally.file_count,
        files=tuple(tally.files),
    )
