"""Marks the entities that a query asks for, by whatever name an article gives them."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from majr_catalog.engine.client import Json
from majr_catalog.index.document import from_document
from majr_catalog.query.scope import WantedEntity
from majr_catalog.record.annotation import Mention
from majr_catalog.search.hits import SNIPPET_LENGTH, Hit, Piece
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.hierarchy import broader_ids

# The characters of context before a mention.
_LEAD = 100


def with_entities_marked(hit: Hit, document: Json, wanted: Sequence[WantedEntity], vocabulary: Vocabulary) -> Hit:
    """Mark the wanted entities in a hit. A snippet with nothing marked gives way to one that names the first."""
    annotated = from_document(document)
    text, title_length = annotated.article.text, len(annotated.article.title)
    asked = frozenset(wanted)
    mentions = [one for one in annotated.mentions if one.end <= len(text) and _is_wanted(one, asked, vocabulary)]
    if not mentions:
        return hit
    names = sorted({text[one.start : one.end] for one in mentions}, key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)")
    snippet = _marked(hit.snippet, pattern)
    first = next((one.start for one in mentions if one.start > title_length), None)
    if first is not None and not any(piece.marked for piece in snippet):
        snippet = _marked([Piece(_around(text[title_length + 1 :], first - title_length - 1))], pattern)
    return replace(hit, marked_title=_marked(hit.marked_title, pattern), snippet=snippet)


def _is_wanted(mention: Mention, wanted: frozenset[WantedEntity], vocabulary: Vocabulary) -> bool:
    groups = (mention.id, *broader_ids(mention.id, vocabulary))
    return WantedEntity(mention.id) in wanted or any(WantedEntity(one, mention.kind) in wanted for one in groups)


def _around(abstract: str, place: int) -> str:
    start = abstract.rfind(" ", 0, max(place - _LEAD, 0)) + 1
    shortened = textwrap.shorten(abstract[start : start + 2 * SNIPPET_LENGTH], SNIPPET_LENGTH, placeholder=" …")
    return f"… {shortened}" if start else shortened


def _marked(pieces: Sequence[Piece], pattern: re.Pattern[str]) -> tuple[Piece, ...]:
    """Return the pieces with the pattern's matches marked too. A match may run across several."""
    text = "".join(piece.text for piece in pieces)
    marks = [piece.marked for piece in pieces for _ in piece.text]
    for match in pattern.finditer(text):
        marks[match.start() : match.end()] = [True] * len(match[0])
    return tuple(_runs(text, marks))


def _runs(text: str, marks: Sequence[bool]) -> Iterator[Piece]:
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or marks[end] != marks[start]:
            yield Piece(text[start:end], marks[start])
            start = end
