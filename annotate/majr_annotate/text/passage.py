"""An article's text with its sentences and vocabulary matches: what entities and headings both start from."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from majr_annotate.text.abbreviations import Abbreviation, find_abbreviations, resolve_abbreviations
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import Match, find_spans
from majr_catalog.vocabulary.spelling import Words, split_words
from majr_catalog.vocabulary.word_cache import Letters

_SENTENCE_END = re.compile(
    r"[.!?](?<!\bvs\.)(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bFig\.)(?<!\bSt\.)[)\"'”]?\s+"
    r"(?=[A-Z0-9(\[α-ω]|[a-z]+[A-Z0-9])"
)


@dataclass(frozen=True, slots=True)
class Passage:
    """An article's title and abstract. It holds none of NLM's headings, so no stage can copy those."""

    text: str
    title_end: int
    sentence_starts: tuple[int, ...]
    abbreviations: tuple[Abbreviation, ...]
    matches: tuple[Match, ...]
    words: Words

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1


def read_passages(articles: Sequence[Article], vocabulary: Vocabulary) -> list[Passage]:
    """Return each article's passage. The texts are matched as one, which shares the cost of numpy's calls."""
    texts = [article.text for article in articles]
    origins = list(accumulate((len(text) + 1 for text in texts), initial=0))
    # Tokens take this character, unlike a space, as they take the end of a text.
    joined = Letters("\0".join(texts))
    words = split_words(joined)
    starts, ends = find_spans(joined, words, vocabulary)
    # No match runs from a title or a section into the next.
    seams = np.array([origin + start for origin, one in zip(origins, articles, strict=False) for start in _parts(one)])
    within = seams.searchsorted(starts, "right") == seams.searchsorted(ends - 1, "right")
    starts, ends = starts[within], ends[within]

    match_ranges = pairwise(starts.searchsorted(origins).tolist())
    word_ranges = pairwise(words.tokens.starts.searchsorted(origins).tolist())
    passages = []
    for article, text, origin, (first, after), own in zip(
        articles, texts, origins, match_ranges, word_ranges, strict=False
    ):
        spans = zip((starts[first:after] - origin).tolist(), (ends[first:after] - origin).tolist(), strict=True)
        matches = [Match(start, end, text[start:end]) for start, end in spans]
        passages.append(_passage(article, text, matches, words.part(*own, text, origin)))
    return passages


def _parts(article: Article) -> list[int]:
    """Return where the title and each section of the abstract start."""
    parts = [article.title, *(section.text for section in article.abstract)]
    return list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0))


def _passage(article: Article, text: str, matches: list[Match], words: Words) -> Passage:
    starts = sorted({*_parts(article), *(end.end() for end in _SENTENCE_END.finditer(text))})
    abbreviations = find_abbreviations(text)
    matches = resolve_abbreviations(text, abbreviations, matches)
    return Passage(text, len(article.title), tuple(starts), tuple(abbreviations), tuple(matches), words)
