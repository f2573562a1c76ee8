"""An article's text with its sentences and vocabulary matches: what entities and headings both start from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from majr_annotate.text.abbreviations import Abbreviation, find_abbreviations, resolve_abbreviations
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import Match, find_terms
from majr_catalog.vocabulary.spelling import Words, split_words

_SENTENCE_END = re.compile(
    r"[.!?](?<!\bvs\.)(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bFig\.)(?<!\bSt\.)[)\"'”]?\s+"
    r"(?=[A-Z0-9(\[α-ω]|[a-z]+[A-Z0-9])"
)


@dataclass(frozen=True, slots=True)
class Passage:
    """It holds none of NLM's headings, so no stage can predict a record's headings from themselves."""

    text: str
    title_end: int
    sentence_starts: tuple[int, ...]
    abbreviations: tuple[Abbreviation, ...]
    matches: tuple[Match, ...]
    words: Words

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1


def read_passages(articles: Sequence[Article], vocabulary: Vocabulary) -> list[Passage]:
    return [_passage(article, vocabulary) for article in articles]


def _passage(article: Article, vocabulary: Vocabulary) -> Passage:
    text = article.text
    parts = [article.title, *(section.text for section in article.abstract)]
    part_starts = list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0))
    starts = sorted({*part_starts, *(end.end() for end in _SENTENCE_END.finditer(text))})
    words = split_words(text)
    matches = find_terms(text, vocabulary, words)
    for seam in part_starts[1:]:
        matches = [match for match in matches if not match.start < seam < match.end]
    abbreviations = find_abbreviations(text)
    matches = resolve_abbreviations(text, abbreviations, matches)
    return Passage(text, len(article.title), tuple(starts), tuple(abbreviations), tuple(matches), words)
