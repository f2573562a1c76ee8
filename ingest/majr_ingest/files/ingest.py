"""The main job: files into the library, and the library into the index."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import groupby
from pathlib import Path, PurePath
from typing import ClassVar

from majr_annotate.entities.species import gene_list_advice
from majr_catalog.batches import BATCH_SIZE, batches
from majr_catalog.home.files import sha256
from majr_catalog.library.source_files import SourceFile, ingested_file
from majr_catalog.library.store import Library, Outcome
from majr_catalog.record.article import Deletion
from majr_catalog.record.identity import is_revision
from majr_catalog.vocabulary.mesh_year import mesh_of
from majr_catalog.vocabulary.store import load_vocabulary
from majr_ingest.files.naming import Naming
from majr_ingest.files.read_files import Findings, noting, recall
from majr_ingest.files.tally import FileReport, Tally, checked_files
from majr_ingest.files.totals import Totals
from majr_ingest.indexing.opening import ready_index
from majr_ingest.indexing.pipeline import apply_changes, refusal
from majr_ingest.indexing.recipes import Choice
from majr_ingest.indexing.workers import all_cores
from majr_ingest.jobs.runner import Job
from majr_ingest.readers.formats import read_members
from majr_ingest.readers.tables.columns import BY_NAME, ColumnChoice

log = logging.getLogger("majr")

# Below this, starting worker processes takes longer than the work.
_SMALL_BYTES = 500_000
# A missing gene list is worth a word if this share of the articles is about its species.
_ADVISED_SHARE = 0.05


@dataclass(frozen=True)
class IngestReport(Totals):
    """`files` has the first 1,000 of the `file_count` files and members of archives."""

    file_count: int = 0
    files: tuple[FileReport, ...] = ()


@dataclass(frozen=True)
class Ingest:
    kind: ClassVar[str] = "ingest"

    paths: tuple[Path, ...]
    collection: str | None = None
    choice: Choice = field(default_factory=Choice)
    workers: int | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def run(self, job: Job) -> IngestReport:
        job.notes.inherit()
        columns = ColumnChoice(self.columns)
        return ingest_files(job, self.paths, self.collection, self.choice, self.workers, columns, keep_place=True)


class _Intake(Findings):
    """Reads files into the library, a batch a step."""

    def __init__(
        self,
        job: Job,
        library: Library,
        files: Sequence[tuple[Path, Path]],
        naming: Naming,
        columns: ColumnChoice,
        keep_place: bool,
        source: SourceFile | None,
    ) -> None:
        super().__init__(Tally(naming, tell=partial(log.warning, "%s"), on_rejection=job.errors.add))
        # A batch of PDFs from one archive takes minutes.
        self.on_read: Callable[[], None] = lambda: None
        self.bytes_read = 0
        self.size = sum(file.stat().st_size for file, _ in files)
        self._library = library
        self._columns = columns
        self._source = source
        self._steps = self._read_all(job, files, keep_place)

    def step(self) -> bool:
        return next(self._steps, False)

    def _read_all(self, job: Job, files: Sequence[tuple[Path, Path]], keep_place: bool) -> Iterator[bool]:
        # Files apply in their order, so after one that brings something new, all are read.
        may_recall = keep_place
        for place, (file, brought) in enumerate(files):
            if may_recall and recall(job, self._library, place, file, self):
                self.bytes_read += file.stat().st_size
                continue
            before = self._library.last_change()
            with noting(job, self._library, place, file, self) if keep_place else nullcontext():
                yield from self._read(file, brought)
            may_recall = may_recall and self._library.last_change() == before

    def _read(self, file: Path, brought: Path) -> Iterator[bool]:
        # A pipe cannot be read again for its hash.
        file_hash = cache(lambda: sha256(file) if file.is_file() else "")

        @lru_cache(maxsize=1)
        def source_of(name: str) -> SourceFile:
            key = file_hash() and file_hash() + name[len(str(file)) :]
            return self._source or ingested_file(self._library, PurePath(name).name, key)

        for batch in batches(self.tally.count(read_members(file, self._columns, self._advance), brought)):
            for (name, target), found in groupby(batch, lambda pair: (pair[0].name, pair[0].collection)):
                items = [item for _, item in found]
                is_from_pubmed = any(isinstance(item, Deletion) or is_revision(item) for item in items)
                self.outcomes += self._library.store(items, target, source_of(name) if is_from_pubmed else "")
                self.collections[target] = None
            yield True

    def _advance(self, size: int) -> None:
        self.bytes_read += size
        self.on_read()


def ingest_files(
    job: Job,
    paths: Sequence[Path],
    collection: str | None,
    choice: Choice,
    workers: int | None = None,
    columns: ColumnChoice = BY_NAME,
    *,
    keep_place: bool = False,
    source: SourceFile | None = None,
    are_uploads: bool = False,
) -> IngestReport:
    """Everything is searchable when this returns. With no `collection`, `Naming` chooses them.

    `columns` says how tables are read. With `keep_place`, a resumed job passes over the files it stored.
    `source` stands for the files in the library's order of them, if they are not a user's own.
    """
    files = checked_files(paths)
    with Library(job.settings.home) as library:
        naming = Naming(collection, library, job.collection_now, are_uploads)
        intake = _Intake(job, library, files, naming, columns, keep_place, source)
        index = ready_index(job, library, choice)
        start, written = index.stamp.applied, 0
        is_small = intake.size < _SMALL_BYTES and library.count(start) <= BATCH_SIZE
        if keep_place:
            first = job.notes.get("start", int)
            start = start if first is None else min(first, start)
            job.notes.put("start", start)

        def show(newly_written: int = 0) -> None:
            nonlocal written
            written += newly_written
            job.report("Indexing", min(intake.bytes_read / max(intake.size, 1), 0.99), written)

        def read_more() -> bool:
            show()
            return intake.step()

        intake.on_read = show
        applied = apply_changes(job, library, index, workers or (1 if is_small else all_cores()), show, read_more)
        for failure in applied.failures:
            intake.tally.reject(refusal(failure))
        indexed = library.count(start) + applied.retried - len(applied.failures)
        job.report("Indexing", 1, indexed)
    vocabulary = load_vocabulary(job.settings, index.stamp.recipe.vocabulary)
    unknown = intake.tally.terms.unknown(vocabulary)
    # A fetch or a sync ingests many times, and gives the sum.
    if source is None and (warning := unknown.warning(mesh_of(job.settings, index.stamp.recipe.vocabulary))):
        intake.tally.warn(warning)
    if species := [one for one, count in applied.unlinked.most_common() if count >= _ADVISED_SHARE * indexed]:
        log.info("%s", gene_list_advice(species, vocabulary))
    return IngestReport(
        read=intake.tally.read,
        indexed=indexed,
        merged=intake.outcomes[Outcome.MERGED],
        unchanged=intake.outcomes[Outcome.UNCHANGED],
        withdrawn=intake.outcomes[Outcome.WITHDRAWN],
        deleted=intake.outcomes[Outcome.DELETED],
        rejected=intake.tally.rejected,
        problems=tuple(intake.tally.problems),
        warnings=tuple(intake.tally.warnings),
        collections=tuple(intake.collections),
        unknown=unknown,
        file_count=intake.tally.file_count,
        files=tuple(intake.tally.files),
    )
