"""Reads the annotation and relation lines of a PubTator file. Its texts only say where the sentences begin."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from sys import intern

from majr_annotate.headings.extracted.identifiers import is_blank
from majr_annotate.headings.extracted.mentions import ExtractedConcepts, ExtractedMention, ExtractedRelation, article_id
from majr_annotate.text.passage import find_sentence_starts
from majr_catalog.errors import InputError
from majr_catalog.lines import MAX_RECORD_BYTES, NOT_UTF8, TOO_LARGE, UNDECODED
from majr_catalog.record.article import Article, Section
from majr_catalog.wording import counted

_TEXT = re.compile(r"([^|\t]{1,200})\|([taTA])\|(.*)")
_OFFSET = re.compile(r"[0-9]{1,9}")
_CHANCE = re.compile(r"[01](?:\.[0-9]+)?")
_FIRST_LINE = re.compile(r"[^|\t,;<]{1,200}\|[tT]\|")
_ANNOTATION = re.compile(r"[^\t]+\t[0-9]+\t[0-9]+\t[^\t]*\t")


@dataclass
class _Text:
    id: str = ""
    title: str = ""
    abstract: str = ""

    @cached_property
    def whole(self) -> str:
        return f"{self.title} {self.abstract}"

    @cached_property
    def sentence_starts(self) -> tuple[int, ...]:
        return find_sentence_starts(Article(title=self.title, abstract=(Section(self.abstract),)), self.whole)

    def find(self, words: str, start: int, end: int) -> int | None:
        """Return where an annotation's words begin, or None if they are not at its offsets.

        Spaces after the title may or may not have been counted.
        """
        shifts = (0, len(self.title) - len(self.title.rstrip()))
        fitting = (by for by in shifts if self.whole[start + by : end + by].strip() == words)
        return next((start + by for by in fitting), None)


def is_pubtator(opening: list[str]) -> bool:
    """Tell whether a file's first lines hold a title line, or begin with an annotation."""
    first = next((line for line in opening if line.strip()), "")
    return bool(_ANNOTATION.match(first)) or any(map(_FIRST_LINE.match, opening))


def read_pubtator(lines: Iterable[str], name: str) -> ExtractedConcepts:
    """Read the lines of a file that messages call `name`. What stands above the first record is a preamble."""
    reader = _PubtatorReader()
    for number, line in enumerate(lines, 1):
        reader.read(line.rstrip("\n").rstrip("\t\x1a"), f"{name}, line {number}")
    cautions = reader.extraction.cautions
    if reader.without_text:
        cautions.append(
            f"No text stands above {counted(reader.without_text, 'annotation')}, so each of their articles counts as "
            "one sentence."
        )
    if reader.misplaced:
        cautions.append(
            f"The offsets of {counted(len(reader.misplaced), 'annotation')} do not fit the text, first at "
            f"{reader.misplaced[0]}. They count, but perhaps in the wrong sentence."
        )
    if reader.repeated:
        cautions.append(f"{counted(reader.repeated, 'record')} had the id of an earlier one, and replaced it.")
    return reader.extraction


class _PubtatorReader:
    def __init__(self) -> None:
        self.extraction = ExtractedConcepts()
        self.without_text = self.repeated = 0
        self.misplaced: list[str] = []
        self._text = _Text()

    def read(self, line: str, place: str) -> None:
        if len(line) > MAX_RECORD_BYTES or UNDECODED.search(line):
            raise InputError(f"{place}: {TOO_LARGE if len(line) > MAX_RECORD_BYTES else NOT_UTF8}.")
        if text := _TEXT.match(line):
            self._read_text(article_id(text[1], place), text[2].lower() == "t", text[3])
            return
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) >= 5 and _OFFSET.fullmatch(cells[1]) and _OFFSET.fullmatch(cells[2]):
            self._read_annotation(cells, place)
        elif len(cells) >= 4 and cells[1][:1].isalpha():
            chance = float(cells[4]) if len(cells) > 4 and _CHANCE.fullmatch(cells[4]) else 1
            relation = ExtractedRelation(intern(cells[1]), cells[2], cells[3], chance)
            self.extraction.add(article_id(cells[0], place), relation, place)
        elif self.extraction.mentions and any(cells) and not line.startswith("#"):
            raise InputError(
                f"{place}: this is neither ID|t|title, ID|a|abstract, an annotation nor a relation. An annotation has "
                "an id, a start, an end, its words, a type and an identifier, with tabs between them."
            )

    def _read_text(self, article: str, is_title: bool, text: str) -> None:
        if not is_title:
            self._text = _Text(article, self._text.title, text) if article == self._text.id else _Text()
            return
        self._text = _Text(article, text)
        self.repeated += article in self.extraction.mentions
        self.extraction.mentions[article] = []
        self.extraction.relations.pop(article, None)

    def _read_annotation(self, cells: list[str], place: str) -> None:
        article, start, end, words = article_id(cells[0], place), int(cells[1]), int(cells[2]), cells[3]
        identifier, seventh = [*cells[5:7], "", ""][:2]
        # `majr annotate` writes another database's id in the seventh column.
        if is_blank(identifier) and ":" in seventh:
            identifier = seventh
        sentence = 0
        if article == self._text.id:
            found = self._text.find(words, start, end)
            sentence = bisect_right(self._text.sentence_starts, start if found is None else found)
            if found is None:
                self.misplaced.append(place.rpartition(", ")[2])
        else:
            self.without_text += 1
        mention = ExtractedMention(intern(identifier), (intern(words),), intern(cells[4]), sentence, start)
        self.extraction.add(article, mention, place)
