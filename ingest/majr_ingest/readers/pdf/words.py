"""Mends the words that typesetting broke: at the ends of lines, in ligatures, and under loose accents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import pairwise

from majr_ingest.readers.records import clean

_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_HYPHENS = "-‐\xad"
_SPELLED = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {0x2010: "-"}
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c"}
# Older TeX prints an accent, and then the letter under it.
_LOOSE_ACCENT = re.compile(rf"([{''.join(_ACCENTS)}])([aeiouyncszrAEIOUNCSZı])")
# Words that take a hyphen before them, and that end no ordinary word.
_SECOND_PARTS = frozenset(
    """associated based binding containing deficient dependent derived driven induced infected like linked mediated
    negative positive regulated related resistant sensitive specific treated""".split()  # noqa: SIM905
)
_PREFIXES = frozenset(("in", "un", "non", "dis", "up", "down", "over", "de", "pre", "inter", "hyper"))


def spelled_out(text: str) -> str:
    accented = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", accented.translate(_SPELLED))


class Joiner:
    """Joins lines. How the article spells a word elsewhere decides whether a hyphen at a line's end belongs to it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words: set[str] = set()
        is_broken = False
        for line in lines:
            words = _WORD.findall(line.lower())[is_broken:]
            is_broken = line[-1] in _HYPHENS
            for word in words[: len(words) - is_broken]:
                parts = word.split("-")
                self._words.update(parts, map("-".join, pairwise(parts)))

    def join(self, lines: Sequence[str]) -> str:
        pieces = [self._ended(line, following) for line, following in pairwise(lines)]
        return clean("".join((*pieces, *lines[-1:])).replace("\xad", ""))

    def _ended(self, line: str, following: str) -> str:
        if line[-1] in "/–—" and line[-2:-1].strip():
            return line
        before, after = re.search(r"[^\W_]+$", line[-41:-1]), re.match(r"[^\W_]+", following)
        if line[-1] not in _HYPHENS or not line[-2:-1].strip():
            return f"{line} "
        if not (before and after) or line[-1] == "\xad":
            return line
        left, right = before[0].lower(), after[0].lower()
        if f"{left}-{right}" in self._words:
            return line
        if left + right in self._words:
            return line[:-1]
        # As in "pre- and postoperative".
        if right in ("and", "or") and (left in self._words or left in _PREFIXES):
            return f"{line} "
        return line if self._is_compound(before[0], after[0]) else line[:-1]

    def _is_compound(self, left: str, right: str) -> bool:
        if not (left.isalpha() and left[-1].islower() and len(left) > 1 and right.isalpha() and right.islower()):
            return True
        if left.lower() in _PREFIXES:
            return False
        are_words = min(len(left), len(right)) > 3 and left.lower() in self._words and right in self._words
        return are_words or right in _SECOND_PARTS
