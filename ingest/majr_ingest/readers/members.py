"""Where each file starts and ends among the items that are read, and what only the whole file can tell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from majr_catalog.library.packing import Packed
from majr_catalog.lines import CutShort
from majr_catalog.record.article import Article, Deletion
from majr_ingest.readers.records import Rejection, Remark
from majr_ingest.readers.untitled import Untitled

Record = TypeVar("Record", bound=Article | Packed)


@dataclass(frozen=True)
class Opened:
    """The items after this come from the file or member `name`. `format` is empty if it is unknown."""

    name: str
    format: str


@dataclass(frozen=True)
class Closed:
    """The file `name` has ended. `fault` is why not all of it could be read, and `doubts` are about its encoding."""

    name: str
    fault: str = ""
    doubts: tuple[str, ...] = ()


def completed(
    items: Iterable[Opened | Closed | Record | Deletion | Rejection | Remark],
) -> Iterator[Opened | Record | Deletion | Rejection | Remark]:
    """Yield the items of one path in their order, with each deletion's date and each file's closing remarks.

    A record may come packed only if it has a title.
    """
    name, latest, untitled = None, "", Untitled()
    last: object = None
    for item in items:
        if isinstance(item, Closed):
            yield from _closing(item, untitled, last)
            continue
        if isinstance(item, Opened):
            name, latest, untitled = item.name, "", Untitled()
        elif isinstance(item, Deletion):
            item = replace(item, as_of=latest)
        elif isinstance(item, Rejection):
            # An archive's own fault comes with no `Opened`.
            if name is None or not (item.file + ",").startswith(f"{name},"):
                name = item.file
                yield Opened(name, "")
        elif not isinstance(item, Remark):
            latest = max(latest, item.revised)
            if isinstance(item, Article):
                untitled.see(item)
        yield item
        last = item


def _closing(file: Closed, untitled: Untitled, last: object) -> Iterator[Remark | Rejection]:
    yield from (Remark(text, file=file.name) for text in (*file.doubts, *untitled.warnings()))
    # The reader has reported a cut that falls inside a record.
    is_told = isinstance(last, Rejection) and isinstance(last.cause, CutShort)
    if file.fault and not (is_told and isinstance(file.fault, CutShort)):
        yield Rejection(file.fault, file=file.name)
