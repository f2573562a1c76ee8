"""A text's words, cut to stems so that derived forms meet: `arthroscopic` and `Arthroscopy`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import Stemmer

from majr_annotate.arrays import Array
from majr_annotate.text.abbreviations import uses
from majr_annotate.text.passage import Passage
from majr_catalog.vocabulary.matcher import STOP_WORDS
from majr_catalog.vocabulary.spelling import term_key
from majr_catalog.vocabulary.word_cache import Letters, Substrings, WordCache

WORD = re.compile(r"[^\W_]+")
_STOP_WORDS = STOP_WORDS | {"an", "as", "at", "be", "by", "in", "is", "it", "of", "on", "or", "s", "to", "we"}
# Greek and Latin endings that the English stemmer leaves: stenosis and stenotic, atrium and atrial.
_ENDING = re.compile(r"(?<=[a-z]{4})(?:(?<=[oey])(?:sis|si|tic|t|s)|ial|ium|ia|ic|al|ar|um|us|is|[aeiy])$")


def is_stop_word(word: str) -> bool:
    return word.lower() in _STOP_WORDS and not (len(word) > 2 and word.isupper())


def stem(word: str) -> str:
    """Return a word's stem, which for a stop word is ""."""
    if is_stop_word(word):
        return ""
    # A stemmer must not be shared between threads, and without its cache costs little to make.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(term_key(word).replace(" ", ""))
    return _ENDING.sub("", stemmed)


_cached_stem = lru_cache(1 << 17)(stem)


def stems(text: str) -> list[str]:
    """Return the stems of a text that training reads, without its stop words."""
    return list(filter(None, map(_cached_stem, WORD.findall(text))))


@dataclass(frozen=True, slots=True)
class Text:
    """A batch of passages laid end to end. All offsets count from the start of the first."""

    # Where each passage starts, and lastly where another would.
    bases: Array
    title_ends: Array
    sentence_starts: Array
    # Every word as it is written.
    tokens: Substrings
    # The words that the thesaurus knows, in text order.
    numbers: Array
    starts: Array
    ends: Array

    def __len__(self) -> int:
        return len(self.title_ends)

    def articles_at(self, offsets: Array) -> Array:
        articles: Array = self.bases.searchsorted(offsets, side="right") - 1
        return articles

    def sentences_at(self, offsets: Array, articles: Array) -> Array:
        """Return the number of each offset's sentence within its article, where the title starts sentence 0."""
        firsts = self.sentence_starts.searchsorted(self.bases)
        sentences: Array = self.sentence_starts.searchsorted(offsets, side="right") - 1 - firsts[articles]
        return sentences

    def progress_at(self, offsets: Array, articles: Array) -> Array:
        """Return how far through its article each offset is, from 0 to 1."""
        progress: Array = ((offsets - self.bases[articles]) / np.diff(self.bases)[articles]).astype(np.float32)
        return progress


def read_text(passages: Sequence[Passage], numbers: WordCache) -> Text:
    """Number the passages' words, passing over those numbered 0. An abbreviation also stands for its long form."""
    bases = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])
    letters = Letters("\n".join([passage.text for passage in passages]))
    # These are the matches of `WORD`, found many times faster.
    edges = np.flatnonzero(np.diff(letters.alphanumeric, prepend=False))
    tokens = letters.substrings(edges[::2], edges[1::2])
    origins = list(zip(bases.tolist(), passages, strict=False))
    long_words, long_places = _long_forms(origins, letters, tokens)
    found = np.concatenate([numbers.get(tokens), numbers.get(long_words)])
    places = np.concatenate([np.arange(len(tokens)), long_places])
    known = np.flatnonzero(found)
    order = known[places[known].argsort(kind="stable")]
    sentences = np.array([base + start for base, passage in origins for start in passage.sentence_starts])
    title_ends = bases[:-1] + [passage.title_end for passage in passages]
    at = places[order]
    return Text(bases, title_ends, sentences, tokens, found[order], tokens.starts[at], tokens.ends[at])


def _long_forms(
    passages: Sequence[tuple[int, Passage]], letters: Letters, tokens: Substrings
) -> tuple[Substrings, Array]:
    """Return the words that the uses of abbreviations stand for, each with the place of its use among the tokens."""
    found: list[int] = []
    for base, passage in passages:
        for one in passage.abbreviations:
            if one.short.isalnum():
                words = [word.span() for word in WORD.finditer(letters.text, base + one.start, base + one.end)]
                for start, end in uses(one.short, passage.text):
                    if passage.text[start:end] == one.short and passage.text[start - 1 : start] != "(":
                        for word in words:
                            found += (*word, base + start)
    starts, ends, used_at = np.array(found, np.int64).reshape(-1, 3).T
    return letters.substrings(starts, ends), tokens.starts.searchsorted(used_at)
