"""A text's words, cut to stems so that derived forms meet: `arthroscopic` and `Arthroscopy`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np
import Stemmer

from majr_annotate.arrays import Array
from majr_annotate.text.passage import Passage
from majr_catalog.vocabulary.matcher import STOP_WORDS
from majr_catalog.vocabulary.spelling import term_key

_WORD = re.compile(r"[^\W_]+")
_ASCII_IN_WORD = np.array([chr(letter).isalnum() for letter in range(128)])
_STOP_WORDS = STOP_WORDS | {"an", "as", "at", "be", "by", "in", "is", "it", "of", "on", "or", "s", "to", "we"}
# Greek and Latin endings that the English stemmer leaves: stenosis and stenotic, atrium and atrial.
_ENDING = re.compile(r"(?<=[a-z]{4})(?:(?<=[oey])(?:sis|si|tic|t|s)|ial|ium|ia|ic|al|ar|um|us|is|[aeiy])$")


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """A stop word has the stem ""."""
    if word.lower() in _STOP_WORDS and not (len(word) > 2 and word.isupper()):
        return ""
    # A stemmer must not be shared between threads, and without its cache costs little to make.
    stemmed: str = Stemmer.Stemmer("english", 0).stemWord(term_key(word).replace(" ", ""))
    return _ENDING.sub("", stemmed)


def stems(text: str) -> list[str]:
    return list(filter(None, map(stem, _WORD.findall(text))))


@dataclass(frozen=True, slots=True)
class Text:
    """A batch of passages laid end to end. All offsets count from the start of the first."""

    # Where each passage starts, and lastly where another would.
    bases: Array
    title_ends: Array
    sentence_starts: Array
    # Every word as it is written, with its offsets.
    tokens: Sequence[str]
    token_starts: Array
    token_ends: Array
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
        """Counted within each article, where the title starts sentence 0."""
        firsts = self.sentence_starts.searchsorted(self.bases)
        sentences: Array = self.sentence_starts.searchsorted(offsets, side="right") - 1 - firsts[articles]
        return sentences

    def progress_at(self, offsets: Array, articles: Array) -> Array:
        """How far through its article each offset is, from 0 to 1."""
        progress: Array = ((offsets - self.bases[articles]) / np.diff(self.bases)[articles]).astype(np.float32)
        return progress


def read_text(passages: Sequence[Passage], number_of: Callable[[str], int]) -> Text:
    """`number_of` gives 0 for a word to pass over. An abbreviation also stands for the words of its long form."""
    bases = np.cumsum([0, *(len(passage.text) + 1 for passage in passages)])
    joined = "".join([f"{passage.text}\n" for passage in passages])
    tokens, starts, ends = _split(joined)
    numbers, long_places = list(map(number_of, tokens)), []
    firsts = starts.searchsorted(bases).tolist()
    for passage, first, last in zip(passages, firsts, firsts[1:], strict=False):
        if long_forms := {one.short: passage.text[one.start : one.end] for one in passage.abbreviations}:
            for place in compress(range(first, last), map(long_forms.__contains__, tokens[first:last])):
                if joined[starts[place] - 1] != "(":
                    words = _WORD.findall(long_forms[tokens[place]])
                    numbers += map(number_of, words)
                    long_places += [place] * len(words)
    found = np.fromiter(numbers, np.intp, len(numbers))
    places = np.concatenate([np.arange(len(tokens)), np.array(long_places, np.intp)])
    known = np.flatnonzero(found)
    order = known[places[known].argsort(kind="stable")]
    sentences = [
        base + start for base, one in zip(bases.tolist(), passages, strict=False) for start in one.sentence_starts
    ]
    title_ends = bases[:-1] + [passage.title_end for passage in passages]
    at = places[order]
    return Text(bases, title_ends, np.array(sentences), tokens, starts, ends, found[order], starts[at], ends[at])


def _split(text: str) -> tuple[list[str], Array, Array]:
    """`_WORD`'s matches with their starts and ends, found several times faster than it finds them."""
    letters = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    in_word = _ASCII_IN_WORD.take(letters, mode="clip")
    beyond = np.flatnonzero(letters > 127)
    in_word[beyond] = [chr(letter).isalnum() for letter in letters[beyond].tolist()]
    edges = np.flatnonzero(np.diff(in_word, prepend=False, append=False))
    return np.where(in_word, letters, ord(" ")).tobytes().decode("utf-32-le").split(), edges[::2], edges[1::2]
