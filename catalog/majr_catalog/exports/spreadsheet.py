"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from majr_catalog.exports.fields import entity_names, labelled_abstract, listed, one_line, publication_date, starred
from majr_catalog.record.annotation import Annotated, Kind
from majr_catalog.record.article import Article
from majr_catalog.record.designs import added_designs
from majr_catalog.record.finding import stated_findings
from majr_catalog.search.corpus import Corpus
from majr_catalog.variants.names import variant_name

# Excel reads a file with no byte-order mark in the system's legacy encoding.
BYTE_ORDER_MARK = "\ufeff"

# Excel's cells hold 32,767 characters. It spills the rest into new rows, where it could start a formula.
MAX_CELL = 32_000
_FORMULA_STARTS = ("=", "+", "-", "@")


CITATION_COLUMNS: dict[str, Callable[[Article], str]] = {
    "id": lambda article: article.id,
    "pmid": lambda article: article.pmid,
    "doi": lambda article: article.doi,
    "pmcid": lambda article: article.pmcid,
    "title": lambda article: article.title,
    "abstract": labelled_abstract,
    "authors": lambda article: listed([author.cited for author in article.authors]),
    "journal": lambda article: article.journal or article.journal_abbreviation,
    "year": lambda article: str(article.year or ""),
    "date": publication_date,
    "volume": lambda article: article.volume,
    "issue": lambda article: article.issue,
    "pages": lambda article: article.pages,
    "types": lambda article: "; ".join(article.types),
    "keywords": lambda article: listed(article.keywords),
    "headings": lambda article: "; ".join(map(starred, article.nlm_headings)),
}


def write(articles: Iterable[Annotated], corpus: Corpus) -> Iterator[str]:
    topics = [topic.id for topic in corpus.topics if topic.model]
    own = ["predicted_major_headings", *(kind.plural for kind in Kind), *(f"topic:{one}" for one in topics)]
    yield BYTE_ORDER_MARK + csv_row([*CITATION_COLUMNS, *own, "retracted", "variants", "relations", "predicted_types"])
    vocabulary = corpus.vocabulary
    for annotated in articles:
        scores = {one.id: f"{one.score:.4f}" for one in annotated.topics if one.score is not None}
        variants = Counter(variant_name(one, vocabulary) for one in annotated.variants)
        yield csv_row(
            [
                *(cell(annotated.article) for cell in CITATION_COLUMNS.values()),
                "; ".join(heading.name for heading in annotated.headings if heading.major),
                *("; ".join(names.values()) for names in entity_names(annotated, vocabulary).values()),
                *(scores.get(topic, "") for topic in topics),
                f"{annotated.article.retracted:d}",
                "; ".join(name for name, _ in variants.most_common()),
                "; ".join(finding.statement(vocabulary.name) for finding in stated_findings(annotated.relations)),
                "; ".join(design.type for design in added_designs(annotated)),
            ]
        )


def csv_row(cells: Iterable[str], keep_lines: Collection[int] = ()) -> str:
    """Return a row of CSV in which no cell runs as a formula. Only the cells at `keep_lines` have line breaks."""
    texts = (
        "\n".join(map(one_line, cell.splitlines())).strip() if at in keep_lines else one_line(cell)
        for at, cell in enumerate(cells)
    )
    line = io.StringIO()
    csv.writer(line).writerow(map(_inert, texts))
    return line.getvalue()


def _inert(text: str) -> str:
    """Return the text cut to fit a cell, and behind an apostrophe if a spreadsheet would run it as a formula."""
    if len(text) > MAX_CELL:
        text = f"{text[:MAX_CELL]} [cut]"
    # East Asian versions of Excel also start a formula on the full-width signs.
    return f"'{text}" if unicodedata.normalize("NFKC", text[:1]).startswith(_FORMULA_STARTS) else text
