"""How files would be read. It needs no engine and stores nothing."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from majr_catalog.library.store import Library
from majr_catalog.record.article import Article, Deletion
from majr_ingest.files.naming import Naming
from majr_ingest.files.tally import REPORTED, FileReport, Tally, checked_files
from majr_ingest.readers.formats import read_members
from majr_ingest.readers.tables.columns import ColumnChoice, Layout

_SHOWN_ARTICLES = 3


@dataclass
class FilePreview(FileReport):
    """How a file is read: a layout for its table or for each of its sheets, and its first few articles."""

    deletions: int = 0
    tables: list[Layout] = field(default_factory=list)
    articles: list[Article] = field(default_factory=list)


@dataclass(frozen=True)
class Preview:
    """What an ingest would report."""

    read: int
    rejected: int
    problems: list[str]
    warnings: list[str]
    file_count: int
    files: list[FilePreview]


def dry_run(
    paths: Sequence[Path], collection: str | None, columns: Mapping[str, str], home: Path | None = None
) -> Preview:
    """Read the files, and return what an ingest into `home` would find and where it would put it."""
    with Library(home) if home and (home / "library.sqlite").exists() else nullcontext() as library:
        return _preview(paths, Naming(collection, library, is_dry_run=True), columns)


def _preview(paths: Sequence[Path], naming: Naming, columns: Mapping[str, str]) -> Preview:
    tally = Tally(naming, tell=lambda message: None)
    # By a file's number. Those past the reported ones share the last.
    previews: dict[int, FilePreview] = defaultdict(lambda: FilePreview("", "", ""))

    def current() -> FilePreview:
        return previews[min(tally.file_count - 1, REPORTED)]

    choice = ColumnChoice(
        columns, lambda layout: current().tables.append(layout) if tally.file_count <= REPORTED else None
    )
    for path, brought in checked_files(paths):
        for _, item in tally.count(read_members(path, choice), brought):
            if isinstance(item, Deletion):
                current().deletions += 1
            elif len(current().articles) < _SHOWN_ARTICLES:
                article = item.article()
                current().articles.append(replace(article, body=article.body[:1]))
    files = [replace(previews[number], **asdict(file)) for number, file in enumerate(tally.files)]
    return Preview(tally.read, tally.rejected, tally.problems, tally.warnings, tally.file_count, files)
