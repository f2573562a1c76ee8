"""An article's text, cut into plain runs and mentions."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from majr_catalog.record.article import Article, Section
from majr_ingest.readers.sections import SUBSECTION


class Span(Protocol):
    """A mention, or anything else that has a place in the full text."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@dataclass(frozen=True)
class Run:
    """A stretch of text with its mentions. It may name several entities, as "breast and ovarian cancer" does."""

    text: str
    mentions: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Subsection:
    """The paragraphs under one title. `titles` leads down from that of their section, and is empty for a preamble."""

    titles: tuple[str, ...]
    paragraphs: list[list[Run]]


@dataclass(frozen=True)
class MarkedText:
    """An article's title, abstract and body as runs. Each of the abstract's and the body's sections has its title."""

    title: list[Run]
    sections: list[tuple[str, list[Run]]]
    body: list[tuple[str, list[Subsection]]]


def mark_text(article: Article, mentions: Sequence[Span]) -> MarkedText:
    """Cut an article into runs at its mentions, whose offsets count the characters of its full text."""
    ordered = sorted(mentions, key=lambda one: (one.start, -one.end))
    text, starts = article.full_text, [one.start for one in ordered]

    def marked(sections: Sequence[Section], start: int) -> Iterator[tuple[str, list[Run]]]:
        for section in sections:
            end = start + len(section.text)
            yield section.label, _runs(text, start, end, ordered[bisect_left(starts, start) : bisect_left(starts, end)])
            start = end + 1

    ((_, title),) = marked([Section(article.title)], 0)
    parts = (
        Subsection(tuple(filter(None, label.split(SUBSECTION))), [runs for _, runs in paragraphs])
        for label, paragraphs in groupby(marked(article.body, len(article.text) + 1), key=lambda one: one[0])
    )
    body = [(name, list(group)) for name, group in groupby(parts, key=lambda part: "".join(part.titles[:1]))]
    return MarkedText(title, list(marked(article.abstract, len(article.title) + 1)), body)


def mark_sentence(text: str, mentions: Sequence[Span]) -> list[Run]:
    return _runs(text, 0, len(text), sorted(mentions, key=lambda one: (one.start, -one.end)))


def _runs(text: str, start: int, end: int, mentions: Sequence[Span]) -> list[Run]:
    """Cut the text from `start` to `end` into runs. Mentions that overlap share one run, with the longest first."""
    groups: list[tuple[int, int, tuple[Span, ...]]] = []
    for mention in mentions:
        if groups and mention.start < groups[-1][1]:
            first, last, overlapping = groups[-1]
            groups[-1] = (first, min(max(last, mention.end), end), (*overlapping, mention))
        else:
            groups.append((mention.start, min(mention.end, end), (mention,)))
    runs = []
    for first, last, overlapping in groups:
        runs += [Run(text[start:first]), Run(text[first:last], overlapping)]
        start = last
    return [run for run in (*runs, Run(text[start:end])) if run.text]
