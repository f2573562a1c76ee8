"""Rewrites a query so that it finds today what it found in the first release, mistakes and all.

That release kept no list of a pool's members, so this is the only way to learn what a topic's reviewer saw.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from majr_catalog.query.parser import plain
from majr_catalog.vocabulary.matcher import STOP_WORDS as _LONG_STOP_WORDS

STOP_WORDS = _LONG_STOP_WORDS | set("a an as at be by do if in is it no of on or so to vs we".split())  # noqa: SIM905

_LABEL = re.compile(r"\s*[#(]? ?([0-9]{1,3})(?:[.):](?![0-9])|(?=\s))\s*+(?!(?i:and|or|not)(?![\w/-])|[)\[&|]|$)")
_ONLY_COMBINES = re.compile(r"(?i)(?:# ?[0-9]+|[0-9]{1,3}\b|and|or|not|[\s()&|/,{}‐-―-])*+(?:[0-9,]+\)?)?")
_DOI = r"(?i:doi:|https?://(?:dx\.)?doi\.org/)?10\.[0-9]{4,9}/(?:[^\s()\"\[\]]|\([^\s()\"\[\]]*\))+"
_WORD = rf'(?!(?:AND|OR|NOT)(?![^\s()"#&|])|# ?[0-9])(?:{_DOI}|[^\s()"\[\]&|]+)'
# What is passed over as it is, or else a run of words with its tag, if it has one.
_PIECE = re.compile(
    rf'"[^"]*"|\[[^\[\]]*\]|# ?[0-9]+|(?:AND|OR|NOT)\b|(?P<words>{_WORD}(?:\s+{_WORD})*)(?P<tag>\s*\[)?'
)
_IS_OPERATOR = re.compile(r"(?i)(?:and|or|not|and/or)\W*")
_HYPHENATED = re.compile(r"[^\W\d_][-‐-―][^\W\d_]")
# The release searched these as words.
_LATER_SUBSET = re.compile(
    r"(?i)has(?:keyword|cois|databanklist|correctedrepublished\w+)|(?:pubstatus|pmcbook|loattr)\w*"
)


def as_first_read(query: str) -> str:
    """Return the query with each doubtful part spelled out as the first release read it. Use it with `STOP_WORDS`."""
    rows = [row for row in plain(query).split("\n") if row.strip()]
    labels = [_LABEL.match(row) for row in rows]
    if not any(abs(int(one[1]) - int(two[1])) == 1 for one, two in pairwise(filter(None, labels))):
        rewritten = _rewritten(" ".join(rows))
        return f"({rewritten})" if len(rows) > 1 or any(labels) else rewritten
    lines: dict[int, str] = {}
    number = 0
    for row, label in zip(rows, labels, strict=True):
        if label and int(label[1]) not in lines:
            number, row = int(label[1]), row[label.end() :]
        lines[number] = f"{lines.get(number, '')} {row}".strip()
    return "\n".join(
        f"#{at} {text if _ONLY_COMBINES.fullmatch(text) else _rewritten(text)}" for at, text in lines.items()
    )


def _rewritten(search: str) -> str:
    def spelled_out(piece: re.Match[str]) -> str:
        if not piece["words"]:
            return piece[0]
        words, is_closed = piece["words"].split(), search[: piece.start()].rstrip().endswith((*'])"', *"0123456789"))
        if is_closed and (len(words) > 1 or not piece["tag"]) and _is_passed_over(words[0]):
            words = words[1:]
        if piece["tag"]:
            is_phrase = any(map(_IS_OPERATOR.fullmatch, words)) and not search[piece.end() :].lower().startswith("all")
            return f' "{" ".join(words)}"[' if is_phrase else f" {' '.join(words)}["
        return f" {' '.join(_untagged(words, is_alone=piece[0] == search.strip()))} "

    return " ".join(_PIECE.sub(spelled_out, search).split())


def _is_passed_over(word: str) -> bool:
    return word.lower() in ("and", "or", "not") or not any(map(str.isalnum, word))


def _untagged(words: list[str], is_alone: bool) -> Iterator[str]:
    """Yield the words, less those that are operators today. An `and` may be part of a heading, and changes nothing."""
    for at, word in enumerate(words):
        if _IS_OPERATOR.fullmatch(word):
            if word.lower() == "and" and 0 < at < len(words) - 1:
                yield word
        elif _LATER_SUBSET.fullmatch(word):
            yield f'"{word}"[tiab]'
        elif (_HYPHENATED.search(word) and "/" not in word) or (
            len(words) == 1 and not is_alone and word[4:].isdigit()
        ):
            yield f'"{word}"'
        else:
            yield word
