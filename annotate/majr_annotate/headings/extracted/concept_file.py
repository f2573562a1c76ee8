"""A file of another extractor's concepts, read and mapped, with a report of what could not be."""

from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path

from majr_annotate.headings.concepts import ConceptList
from majr_annotate.headings.extracted.lists import ListMaker
from majr_annotate.headings.extracted.mapping import MappingOutcome
from majr_annotate.headings.extracted.mentions import ExtractedConcepts, check_size
from majr_annotate.headings.extracted.pubtator import is_pubtator, read_pubtator
from majr_annotate.headings.extracted.table import read_concept_table
from majr_catalog.decoding import as_utf8
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.lines import text_lines
from majr_catalog.record.article import Article
from majr_catalog.tables.table import MAX_TITLE_LINES
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.wording import counted

_EXAMPLES = 3
_EXAMPLE_LENGTH = 40


class ConceptFile:
    """Each article's concepts in `lists`, under its id. `report` says how they were read."""

    def __init__(self, path: Path, vocabulary: Vocabulary) -> None:
        extraction, maker = _read(path), ListMaker(vocabulary)
        self.path = path
        self.lists = {
            article: maker.make(mentions, extraction.relations.pop(article, ()))
            for article, mentions in extraction.mentions.items()
        }
        maker.loose_relations += sum(map(len, extraction.relations.values()))
        self.has_relations = maker.links > 0
        self.report = "\n".join([*_mapping_report(path, maker, len(self.lists)), *extraction.cautions])
        self._none = maker.make((), ())
        if not maker.outcomes:
            raise InputError(f"{path} holds no concepts.")
        if not any(outcome.is_mapped for outcome in maker.outcomes):
            raise InputError(self.report)

    def id_of(self, article: Article) -> str | None:
        """Return the id under which this file has a record: its PMID, its own id or its DOI."""
        return next((one for one in (article.pmid, article.source_id, article.doi) if one in self.lists), None)

    def lists_of(self, articles: Sequence[Article]) -> list[ConceptList]:
        """Return each record's concepts. One that the file lacks has none."""
        return [self.lists.get(self.id_of(article) or "", self._none) for article in articles]


def _read(path: Path) -> ExtractedConcepts:
    if not path.is_file():
        raise InputError(f"{path} is not a plain file. Save the concepts in one.")
    with open_unpacked(path, str(path)) as file:
        # Counting is quick, and reading is not. A workbook's rows are counted as they are read.
        ends = 0
        while block := file.read(1 << 20):
            ends += block.count(b"\n")
            check_size(ends, str(path))
        file.seek(0)
        lines = text_lines(as_utf8(file))
        opening = list(islice(lines, MAX_TITLE_LINES))
        if is_pubtator(opening):
            return read_pubtator(chain(opening, lines), str(path))
    return read_concept_table(path)


def _mapping_report(path: Path, maker: ListMaker, articles: int) -> list[str]:
    totals = {outcome: counts.total() for outcome, counts in maker.outcomes.items()}
    mapped = sum(total for outcome, total in totals.items() if outcome.is_mapped)
    lines = [
        f"{path}: {counted(sum(totals.values()), 'mention')} of concepts in {counted(articles, 'article')}.",
        f"Mapped to MeSH: {mapped:,} ({totals.get(MappingOutcome.BY_ID, 0):,} by identifier, "
        f"{totals.get(MappingOutcome.BY_NAME, 0):,} by name).",
    ]
    if unmapped := sum(totals.values()) - mapped:
        lines.append(f"Not mapped, so in the graph but never a heading: {unmapped:,}.")
    for outcome in sorted((one for one in totals if not one.is_mapped), key=lambda one: -totals[one]):
        examples = ", ".join(repr(name[:_EXAMPLE_LENGTH]) for name, _ in maker.outcomes[outcome].most_common(_EXAMPLES))
        lines.append(f"  {totals[outcome]:,}: {outcome.value}, such as {examples}")
    if maker.links or maker.loose_relations:
        loose = f", and {maker.loose_relations:,} left out since no mention has the identifier at one of their ends"
        lines.append(f"Relations: {maker.links:,}{loose if maker.loose_relations else ''}.")
    return lines
