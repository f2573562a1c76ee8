"""The formats of an export, by name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields

from majr_catalog.errors import InputError
from majr_catalog.exports import bibtex, json_lines, pubmed_format, ris, spreadsheet
from majr_catalog.index.document import ANNOTATION_FIELDS
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article
from majr_catalog.search.corpus import Corpus

Writer = Callable[[Iterable[Annotated], Corpus], Iterator[str]]

_RECORD = (*(field.name for field in fields(Article) if field.name != "body"), "abstract_sections")
_ANNOTATED = (*_RECORD, *ANNOTATION_FIELDS)


@dataclass(frozen=True)
class ExportFormat:
    """A format that articles are exported in. `fields` are those of a document that its writer needs."""

    title: str
    extension: str
    media_type: str
    write: Writer
    needs_pmid: bool = False
    fields: tuple[str, ...] = _RECORD


def _each(record: Callable[[Article], str]) -> Writer:
    """Return a writer of citations. It sees no annotation, so it cannot pass a predicted heading off as NLM's."""
    return lambda articles, corpus: (record(annotated.article) for annotated in articles)


FORMATS = {
    "ris": ExportFormat("RIS", "ris", "application/x-research-info-systems", _each(ris.record)),
    "pubmed": ExportFormat("PubMed format", "nbib", "application/nbib", _each(pubmed_format.record), needs_pmid=True),
    "csv": ExportFormat("CSV", "csv", "text/csv", spreadsheet.write, fields=_ANNOTATED),
    "bibtex": ExportFormat("BibTeX", "bib", "application/x-bibtex", _each(bibtex.record)),
    "jsonl": ExportFormat(
        "JSON Lines", "jsonl", "application/x-ndjson", json_lines.write, fields=(*_ANNOTATED, "body", "body_sections")
    ),
    "pmid": ExportFormat(
        "PMIDs", "txt", "text/plain", _each(lambda article: f"{article.pmid}\n"), needs_pmid=True, fields=("id", "pmid")
    ),
}


def find_format(name: str) -> ExportFormat:
    if name not in FORMATS:
        raise InputError(f"`format` must be one of {', '.join(FORMATS)}, not {name[:40]!r}.")
    return FORMATS[name]
