"""An article's text with its sentences and vocabulary matches: what entities and headings both start from."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from majr_annotate.text.abbreviations import Abbreviation, find_abbreviations, uses
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import Match, find_spans
from majr_catalog.vocabulary.spelling import Words, split_words
from majr_catalog.vocabulary.word_cache import Integers, Letters, Substrings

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
    # Where terms stand, in order, and the words that spell each: the same, or an abbreviation's long form.
    matched: Substrings
    spellings: Substrings
    words: Words

    @property
    def matches(self) -> list[Match]:
        return [Match(*span, self.spellings[at]) for at, span in enumerate(self.matched.spans())]

    def sentence_at(self, offset: int) -> int:
        return bisect_right(self.sentence_starts, offset) - 1


def read_passages(articles: Sequence[Article], vocabulary: Vocabulary) -> list[Passage]:
    """Return each article's passage. The texts are matched as one, which shares the cost of numpy's calls."""
    if not articles:
        return []
    texts = [article.text for article in articles]
    origins = list(accumulate((len(text) + 1 for text in texts), initial=0))
    # Tokens take this character, unlike a space, as they take the end of a text.
    joined = Letters("\0".join(texts))
    words = split_words(joined)
    starts, ends = find_spans(joined, words, vocabulary)
    # No match runs from a title or a section into the next.
    seams = np.array([origin + start for origin, one in zip(origins, articles, strict=False) for start in _parts(one)])
    within = seams.searchsorted(starts, "right") == seams.searchsorted(ends - 1, "right")
    abbreviations = [tuple(find_abbreviations(text)) for text in texts]
    spans = _with_short_forms(starts[within], ends[within], zip(origins, texts, abbreviations, strict=False))

    match_bounds, word_bounds = spans[0].searchsorted(origins), words.tokens.starts.searchsorted(origins)
    matched = joined.substrings(*spans[:2]).divide(texts, origins, match_bounds)
    spellings = joined.substrings(*spans[2:]).divide(texts, origins, match_bounds)
    own_words = map(Words, words.tokens.divide(texts, origins, word_bounds), np.split(words.codes, word_bounds[1:-1]))
    return [
        Passage(text, len(article.title), find_sentence_starts(article, text), *found)
        for article, text, *found in zip(articles, texts, abbreviations, matched, spellings, own_words, strict=True)
    ]


def _with_short_forms(
    starts: Integers, ends: Integers, texts: Iterable[tuple[int, str, Sequence[Abbreviation]]]
) -> Integers:
    """Add each use of a short form whose long form is a match. Each text comes with its origin and its definitions.

    The result has a column for each match, in order: its start and its end, and those of the words that spell it.
    """
    matches = set((starts << 32 | ends).tolist())
    long_forms: dict[tuple[int, int], tuple[int, int]] = {}
    for origin, text, abbreviations in texts:
        for one in abbreviations:
            long_form = (origin + one.start, origin + one.end)
            if (long_form[0] << 32 | long_form[1]) in matches or long_form in long_forms:
                used = ((origin + start, origin + end) for start, end in uses(one.short, text))
                long_forms.update(dict.fromkeys(used, long_forms.get(long_form, long_form)))
    added = np.array(list(long_forms.items()), np.int64).reshape(-1, 4).T
    spans = np.hstack([added, [starts, ends, starts, ends]])
    # Where a short form is a term itself, its long form comes first and wins.
    return spans[:, np.unique(spans[0] << 32 | spans[1], return_index=True)[1]]


def _parts(article: Article) -> list[int]:
    """Return where the title and each section of the abstract start."""
    parts = [article.title, *(section.text for section in article.abstract)]
    return list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0))


def find_sentence_starts(article: Article, text: str) -> tuple[int, ...]:
    """Return where each sentence of `text`, which is the article's title and abstract, begins."""
    return tuple(sorted({*_parts(article), *(end.end() for end in _SENTENCE_END.finditer(text))}))
