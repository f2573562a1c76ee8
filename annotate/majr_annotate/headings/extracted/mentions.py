"""What another extractor's file says of each article, before it is looked up in the vocabulary."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import msgspec

from majr_catalog.errors import InputError

# A file is held in memory, since a table's rows come in any order.
MAX_LINES = 1_000_000

# A spreadsheet or a data frame may have taken a PMID for a quantity.
_PMID = re.compile(r"(?:PMID:? ?)?([0-9]+)(?:[.,]0+)?", re.IGNORECASE)
_ROUNDED = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+", re.IGNORECASE)


class ExtractedMention(msgspec.Struct, frozen=True, gc=False):
    """One occurrence of a concept. `identifier` and `type` are as the file has them, and `names` the surest first."""

    identifier: str
    names: tuple[str, ...]
    type: str
    sentence: int | str
    position: int
    confidence: float | None = None


class ExtractedRelation(msgspec.Struct, frozen=True, gc=False):
    """A relation between two of an article's mentions, by their identifiers."""

    type: str
    first: str
    second: str
    weight: float


@dataclass
class ExtractedConcepts:
    """A file's mentions and relations by article. `cautions` say what is missing from it, and what was done instead."""

    mentions: dict[str, list[ExtractedMention]] = field(default_factory=lambda: defaultdict(list))
    relations: dict[str, list[ExtractedRelation]] = field(default_factory=lambda: defaultdict(list))
    cautions: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, article: str, found: ExtractedMention | ExtractedRelation, place: str) -> None:
        self.size += 1
        check_size(self.size, place)
        if isinstance(found, ExtractedMention):
            self.mentions[article].append(found)
        else:
            self.relations[article].append(found)


def check_size(lines: int, place: str) -> None:
    if lines > MAX_LINES:
        raise InputError(f"{place}: the file has more than the limit of {MAX_LINES:,} lines. Split it.")


def article_id(text: str, place: str) -> str:
    """Return an article's id as majr has it."""
    if not text.strip():
        raise InputError(f"{place}: the article's id is missing. Every line needs one.")
    if _ROUNDED.fullmatch(text):
        raise InputError(f"{place}: a spreadsheet has rounded the id {text!r}. Save that column as text.")
    pmid = _PMID.fullmatch(text.strip())
    return pmid[1] if pmid else " ".join(text.split())
