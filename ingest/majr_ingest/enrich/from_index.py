"""Brings an index of the user's own into the library. That index is only read."""

import re
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import ClassVar

from majr_catalog.batches import batches
from majr_catalog.engine.foreign.definition import values_at
from majr_catalog.engine.foreign.index import Address, ForeignHit, ForeignIndex
from majr_catalog.errors import InputError
from majr_catalog.home.settings import Settings
from majr_catalog.library.collections import name_from
from majr_catalog.library.packing import Packed
from majr_catalog.library.store import Library
from majr_catalog.lines import MAX_RECORD_BYTES, TOO_LARGE
from majr_catalog.record.article import Article, Origin
from majr_catalog.wording import for_operator
from majr_ingest.enrich.checks import listed
from majr_ingest.files.dry_run import FilePreview, Preview
from majr_ingest.files.naming import Naming
from majr_ingest.files.storing import IngestTotals, job_tally, store_and_index
from majr_ingest.files.tally import Tally
from majr_ingest.indexing.recipes import Choice
from majr_ingest.jobs.runner import Job
from majr_ingest.readers.citations import Citation, read_citations
from majr_ingest.readers.json_lines import json_cell
from majr_ingest.readers.members import Opened
from majr_ingest.readers.records import Rejection, Remark, clean
from majr_ingest.readers.tables.cells import row_citation
from majr_ingest.readers.tables.columns import ESSENTIAL, ColumnChoice, Columns, Header, find_columns

_SHOWN = 3
_ID = "_id"


@dataclass(frozen=True)
class IngestIndex:
    """An import of a user's index. `columns` maps each of majr's fields to the index's field that holds it."""

    kind: ClassVar[str] = "ingest-index"

    index: str
    query: str = ""
    collection: str | None = None
    choice: Choice = field(default_factory=Choice)
    workers: int | None = None
    columns: Mapping[str, str] = field(default_factory=dict)

    def run(self, job: Job) -> IngestTotals:
        job.report(f"Checking {self.index}")
        reader = _Reader(self, job.settings)
        tally = job_tally(job, self._naming(job.collection_now))
        with Library(job.settings.home) as library, closing(reader.items()) as items:

            def steps() -> Iterator[float]:
                for batch in batches(tally.count(items, Path())):
                    tally.store(library, [item for _, item in batch], batch[0][0].collection)
                    yield tally.read / max(reader.total, 1)

            return store_and_index(job, library, tally, steps(), reader.total, self.choice, self.workers)

    def dry_run(self, settings: Settings) -> Preview:
        reader = _Reader(self, settings)
        tally = Tally(self._naming(), tell=lambda message: None)
        first: list[Article] = []
        for _, record in tally.count(reader.items(), Path()):
            if isinstance(record, Packed) and len(first) < _SHOWN:
                first.append(record.article())
        layout = reader.header.layout()
        layout = replace(layout, unused=[path for path in layout.unused if "." not in path])
        preview = FilePreview(**asdict(tally.files[0]), tables=[layout], articles=first)
        return Preview(tally.read, tally.rejected, tally.problems, tally.warnings, 1, [preview])

    def _naming(self, present_name: Callable[[str], str] = str) -> Naming:
        return Naming(present_name(name_from(self.index)) if self.collection is None else self.collection)


@dataclass(frozen=True)
class _Rejected(Rejection):
    """A rejected document, which is known by its id, in `file`, and not by its place."""

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}."


class _Reader:
    """Reads each document as a table's row, whose columns are the dotted paths of its fields."""

    def __init__(self, task: IngestIndex, settings: Settings) -> None:
        self._index = ForeignIndex(settings, task.index, task.query)
        self._choice = ColumnChoice(task.columns)
        definitions = self._index.definitions.values()
        for definition in definitions:
            if definition.is_majrs:
                step = for_operator("To copy articles to another home, use `majr export`.")
                raise InputError(f"The index {definition.name!r} is majr's own. {step}")
            if definition.source == "disabled":
                raise InputError(
                    f"The index {definition.name!r} has its `_source` disabled, so it has nothing to read."
                )
        self.total = self._index.count()
        mapped = [path for definition in definitions for path in definition.fields]
        # With `dynamic: false`, documents hold fields that the mapping lacks.
        opaque = [path for path in task.columns.values() if any(one.is_opaque_at(path) for one in definitions)]
        unmapped = [key for hit in self._index.first() for key in hit.source]
        names = list(dict.fromkeys((_ID, *mapped, *opaque, *unmapped)))
        self.header = Header(0, names, self._columns(names))
        self._known = set(names)
        for wanted, name in task.columns.items():
            if name and wanted not in self.header.columns:
                raise InputError(f"{task.index!r} has no field {name!r} for {wanted}. Its fields are: {listed(names)}.")
        if not self.header.columns.keys() & ESSENTIAL:
            step = for_operator("Name one, as in --column title=FIELD.")
            raise InputError(
                f"{task.index!r} has no field named like a title, abstract, PMID or DOI. {step} "
                f"Its fields are: {listed(names)}."
            )

    def items(self) -> Generator[Opened | Article | Rejection | Remark, None, None]:
        yield Opened(self._index.name, "Index")
        # Each citation gives one article or one rejection, in their order.
        addresses: deque[Address] = deque()

        def citations(pages: Iterator[list[ForeignHit]]) -> Iterator[Citation | Rejection]:
            for number, hit in enumerate((hit for page in pages for hit in page), 1):
                addresses.append(hit.address)
                yield self._citation(hit, number)

        with closing(self._index.pages()) as pages:
            for item in read_citations(citations(pages), Origin.JSON_LINES):
                if isinstance(item, Remark):
                    yield replace(item, file=self._index.name)
                elif isinstance(item, Rejection):
                    yield _Rejected(item.cause, item.record, file=str(addresses.popleft()))
                else:
                    own_id = clean(addresses.popleft().id)
                    yield item if "source_id" in self._choice.names else replace(item, source_id=own_id)

    def _columns(self, names: list[str]) -> Columns:
        """Return the places of majr's fields. Names match loosely, but one that the user spelled exactly wins."""
        exact = {field: [names.index(name)] for field, name in self._choice.names.items() if name in names}
        own_id = {} if "source_id" in self._choice.names else {"source_id": [0]}
        return {**find_columns(names, self._choice), **own_id, **exact}

    def _citation(self, hit: ForeignHit, number: int) -> Citation | Rejection:
        header = self.header
        if new := [key for key in hit.source if key not in self._known]:
            header = Header(0, [*header.names, *new], self._columns([*header.names, *new]))
        cells = [""] * len(header.names)
        for place in {place for places in header.columns.values() for place in places}:
            cells[place] = self._cell(hit, header.names[place])
        cells[0] = hit.address.id
        try:
            size = sum(len(cell.encode()) for cell in cells if cell)
        except UnicodeEncodeError:
            return Rejection("its text holds half of a surrogate pair", number)
        return (
            Rejection(TOO_LARGE, number) if size > MAX_RECORD_BYTES else row_citation(cells, header.columns, number, 0)
        )

    def _cell(self, hit: ForeignHit, path: str) -> str:
        text = json_cell(list(values_at(hit.source, path)))
        definition = self._index.definitions.get(hit.address.index)
        mapped = definition.fields.get(path, {}) if definition else {}
        # A date field also takes the time since 1970. Up to eight digits are a year, or a date with no hyphens.
        if mapped.get("type") in ("date", "date_nanos") and re.fullmatch(r"-\d{1,13}|\d{9,14}", text):
            seconds = int(text) / (1 if "epoch_second" in mapped.get("format", "") else 1000)
            formats = mapped.get("format", "epoch_millis")
            if "epoch_" in formats and abs(seconds) < 1e10:
                return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).date().isoformat()
        return text
