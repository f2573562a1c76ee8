"""An article's text and mentions, for looking up what stands around a change."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from majr_catalog.record.annotation import Kind, Mention

# No rule looks further than this for the ends of a sentence, so that the time stays linear.
_LONGEST_SENTENCE = 500
_SENTENCE_END = re.compile(r"[.!?] (?=[A-Z][^.])")

# What stands between two changes of a list, or between two names of one change.
LIST_GAP = re.compile(r"[\])]?(?: ?\([^()A-Z]{0,30}\))?(?:[,;]? ?(?:and/or|and|or|[+&/])? ?|-|: ?)[\[(]?(?:the )?")


class LinkedText:
    """A text with its mentions, which are in text order. The title and the abstract end at `head_end`."""

    def __init__(self, text: str, head_end: int, mentions: Sequence[Mention]) -> None:
        self.text = text
        self.head_end = head_end
        self.mentions = mentions
        # Genes and proteins.
        self.products = [one for one in mentions if one.kind in (Kind.GENE, Kind.PROTEIN)]
        self._is_about: dict[re.Pattern[str], bool] = {}

    def is_about(self, words: re.Pattern[str]) -> bool:
        """Say whether the title or the abstract, in lower case, has any of these words."""
        if words not in self._is_about:
            self._is_about[words] = words.search(self.text[: self.head_end].lower()) is not None
        return self._is_about[words]

    def before(self, at: int, length: int) -> str:
        return self.text[max(at - length, 0) : at]

    def product_before(self, at: int) -> Mention | None:
        """Return the last gene or protein that ends at or before `at`."""
        index = bisect_right(self.products, at, key=lambda one: one.end)
        return self.products[index - 1] if index else None

    def product_after(self, at: int) -> Mention | None:
        index = bisect_left(self.products, at, key=lambda one: one.start)
        return self.products[index] if index < len(self.products) else None

    def mention_at(self, at: int) -> Mention | None:
        """Return the mention that holds this character."""
        index = bisect_right(self.mentions, at, key=lambda one: one.start)
        return next((one for one in self.mentions[max(index - 2, 0) : index] if at < one.end), None)

    def sentence(self, start: int, end: int) -> tuple[int, int]:
        """Return where the sentence around a span starts and ends."""
        first, last = max(start - _LONGEST_SENTENCE, 0), end + _LONGEST_SENTENCE
        starts = [first, *(stop.end() for stop in _SENTENCE_END.finditer(self.text, first, start + 2))]
        stop = _SENTENCE_END.search(self.text, end, last)
        return starts[-1], stop.end() if stop else last

    def sentence_text(self, start: int, end: int) -> str:
        first, last = self.sentence(start, end)
        return self.text[first:last].lower()

    def are_listed(self, end: int, start: int) -> bool:
        """Say whether no more than a list's punctuation stands between one span's end and the next one's start."""
        return start - end < 45 and LIST_GAP.fullmatch(self.text, end, start) is not None
