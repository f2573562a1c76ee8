"""What `majr ingest --dry-run` prints."""

import textwrap
from collections.abc import Iterator

from majr_catalog.record.article import Article
from majr_catalog.record.citation import cited_authors, cited_source
from majr_ingest.files.dry_run import Preview
from majr_ingest.readers.tables.columns import Layout

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_WIDTH = 110


def preview_lines(preview: Preview) -> Iterator[str]:
    for file in preview.files:
        yield file.name
        yield f"  Format: {file.format or 'unknown'}. Collection: {file.collection}."
        deletions = f" Deletions: {file.deletions:,}." if file.deletions else ""
        yield f"  Records read: {file.read:,}. Rejected: {file.rejected:,}.{deletions}"
        for layout in file.tables:
            yield from _layout(layout)
        for number, article in enumerate(file.articles, 1):
            yield from _article(number, article)
        yield ""
    if unlisted := preview.file_count - len(preview.files):
        yield f"Files not listed: {unlisted:,}."
    yield f"Records read: {preview.read:,}. Records or files rejected: {preview.rejected:,}. Nothing was stored."


def _layout(layout: Layout) -> Iterator[str]:
    facts = (
        layout.sheet and f"Sheet: {layout.sheet!r}.",
        layout.separator and f"Separator: {_SEPARATORS[layout.separator]}.",
        f"Header: line {layout.header_line}." if layout.header_line else "Keys:",
    )
    yield f"  {' '.join(filter(None, facts))}"
    yield from (f"    {field:<20} <- {', '.join(names)}" for field, names in layout.fields.items())
    if layout.unused:
        yield textwrap.fill(", ".join(layout.unused), _WIDTH, initial_indent="    Unused: ", subsequent_indent=" " * 6)


def _article(number: int, article: Article) -> Iterator[str]:
    identifiers = {"PMID": article.pmid, "DOI": article.doi, "PMCID": article.pmcid, "id": article.source_id}
    lines = (
        cited_authors(article),
        cited_source(article),
        ", ".join(f"{name} {value}" for name, value in identifiers.items() if value),
        f"Abstract: {article.abstract_text}" if article.abstract else "No abstract",
        f"Full text: {article.body[0].text}" if article.body else "",
    )
    yield f"  {number}. {_short(article.title or 'No title')}"
    yield from (f"     {_short(line)}" for line in lines if line)


def _short(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[: _WIDTH - 1]}…"
