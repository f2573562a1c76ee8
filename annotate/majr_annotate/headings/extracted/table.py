"""Reads a table with a row for each occurrence of a concept, as people save MetaMap's or scispaCy's output."""

import re
from collections.abc import Sequence
from pathlib import Path
from sys import intern

from majr_annotate.headings.extracted.confidences import Confidences
from majr_annotate.headings.extracted.identifiers import is_blank, read_identifiers
from majr_annotate.headings.extracted.mentions import ExtractedConcepts, ExtractedMention, article_id
from majr_catalog.errors import InputError
from majr_catalog.tables.rows import ColumnNames, NoHeaderError, WholeRow, whole_rows
from majr_catalog.wording import counted

# The names that a column may have, best first, without their underscores.
_COLUMNS = {
    "id": ("pmid", "pubmedid", "docid", "documentid", "articleid", "doc", "id", "document", "article"),
    "sentence": ("sentence", "sentenceid", "sentencenumber", "sentenceindex", "sentid", "sent", "utterance"),
    "position": ("position", "start", "startchar", "startpos", "begin", "offset"),
    "confidence": ("confidence", "score", "candidatescore", "similarity", "probability"),
    "type": ("type", "entitytype", "label"),
}
# All of these are read, so that a name can stand in for an id that leads nowhere.
_CONCEPT_COLUMNS = (
    *("meshid", "meshui", "mesh", "concept", "conceptid", "identifier", "kbid", "cui", "candidatecui", "umlscui"),
    *("heading", "preferredname", "candidatepreferred", "canonicalname", "conceptname", "name"),
)
# The article's own words are ambiguous, so they are read only in a row that has no name for its concept.
_WORDS_COLUMNS = ("term", "entity", "mention", "text")
_WHOLE = re.compile(r"[0-9]{1,9}(?=(?:[.,]0{1,2})?$)")
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])[.,\s'](?=[0-9]{3}(?![0-9]))")


def read_concept_table(path: Path) -> ExtractedConcepts:
    """Read CSV, TSV or XLSX with columns for the article's id and the concept, and any of the optional ones."""
    extraction, columns, empty = ExtractedConcepts(), None, 0
    missing: set[str] = set()
    confidences = Confidences()
    try:
        for number, row in enumerate(whole_rows(path, _is_header)):
            if columns is None or columns.header is not row.header:
                columns = _Columns(row.header, confidences)
                missing |= {"sentence", "position"} - columns.places.keys()
            article = article_id(columns.cell(row, "id"), row.place)
            if mention := columns.mention(row, number):
                extraction.add(article, mention, row.place)
            else:
                empty += 1
    except NoHeaderError as error:
        raise InputError(
            f"{path} is neither a PubTator file nor a table whose header names the columns id and concept. "
            "Export it in PubTator format, or add such a header."
        ) from error
    cautions = {
        "There is no column `sentence`, so `window` takes each article as one sentence.": "sentence" in missing,
        "There is no column `position`, so the rows' order is taken for the text's.": "position" in missing,
        f"Left out, for naming no concept or a confidence of 0: {counted(empty, 'row')}.": empty,
        f"Given their article's lowest confidence, for having none: {counted(confidences.empty, 'row')}.": (
            confidences.empty and confidences.highest
        ),
    }
    extraction.cautions += [caution for caution, applies in cautions.items() if applies]
    return extraction


def _is_header(keys: Sequence[str]) -> bool:
    names = {key.replace("_", "") for key in keys}
    return not names.isdisjoint(_COLUMNS["id"]) and not names.isdisjoint(_CONCEPT_COLUMNS + _WORDS_COLUMNS)


class _Columns:
    """The places of the known columns under one header."""

    def __init__(self, header: ColumnNames, confidences: Confidences) -> None:
        self.header = header
        self._confidences = confidences
        keys = [key.replace("_", "") for key in header.keys]
        chosen = {role: next((name for name in names if name in keys), "") for role, names in _COLUMNS.items()}
        concepts, words = ([name for name in names if name in keys] for names in (_CONCEPT_COLUMNS, _WORDS_COLUMNS))
        for name in filter(None, (*chosen.values(), *concepts, *words)):
            if keys.count(name) > 1:
                written = header.names[keys.index(name)]
                raise InputError(f"{header.place}: two columns are called {written}. Rename one.")
        self.places = {role: keys.index(name) for role, name in chosen.items() if name}
        self._concepts = [keys.index(name) for name in concepts]
        self._words = [keys.index(name) for name in words]

    def cell(self, row: WholeRow, role: str) -> str:
        text = row.cells[self.places[role]] if role in self.places else ""
        return "" if text != "-1" and is_blank(text) else text

    def mention(self, row: WholeRow, number: int) -> ExtractedMention | None:
        """Return a row's mention, or None if it has none. `number` is its place if no column gives one."""
        cells = _filled(row, self._concepts)
        if all(map(read_identifiers, cells)):
            cells += _filled(row, self._words)
        if not cells or (confidence := self._confidences.read(self.cell(row, "confidence"), row.place)) == 0:
            return None
        sentence, position = self.cell(row, "sentence"), self.cell(row, "position")
        if "sentence" in self.places and not sentence:
            raise InputError(f"{row.place}: the sentence is missing. Give it in every row, or remove that column.")
        if "position" in self.places:
            if not (whole := _WHOLE.match(_THOUSANDS_MARK.sub("", position))):
                raise InputError(f"{row.place}: the position {position!r} is not a whole number, such as 0 or 1250.")
            number = int(whole[0])
        numbered = _WHOLE.match(sentence)
        return ExtractedMention(
            identifier=next(filter(read_identifiers, cells), ""),
            names=tuple(cell for cell in cells if not read_identifiers(cell)),
            type=intern(self.cell(row, "type")),
            sentence=int(numbered[0]) if numbered else intern(sentence),
            position=number,
            confidence=confidence,
        )


def _filled(row: WholeRow, places: list[int]) -> list[str]:
    return [intern(row.cells[at]) for at in places if not is_blank(row.cells[at])]
