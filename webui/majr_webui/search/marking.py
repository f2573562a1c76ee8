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
    """One text may name several entities, as "breast and ovarian cancer" does."""

    text: str
    mentions: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Part:
    """The paragraphs under one title. `titles` leads down from that of their section, and is empty for a preamble."""

    titles: tuple[str, ...]
    paragraphs: list[list[Run]]


@dataclass(frozen=True)
class MarkedText:
    """`body` has each of the body's sections under its title."""

    title: list[Run]
    sections: list[tuple[str, list[Run]]]
    body: list[tuple[str, list[Part]]]


def mark_text(article: Article, mentions: Sequence[Span]) -> MarkedText:
    ordered = sorted(mentions, key=lambda one: (one.start, -one.end))
    text, starts = article.full_text, [one.start for one in ordered]

    def marked(sections: Sequence[Section], start: int) -> Iterator[tuple[str, list[Run]]]:
        for section in sections:
            end = start + len(section.text)
            yield section.label, _runs(text, start, end, ordered[bisect_left(starts, start) : bisect_left(starts, end)])
            start = end + 1

    ((_, title),) = marked([Section(article.title)], 0)
    parts = (
        Part(tuple(filter(None, label.split(SUBSECTION))), [runs for _, runs in paragraphs])
        for label, paragraphs in groupby(marked(article.body, len(article.text) + 1), key=lambda one: one[0])
    )
    body = [(name, list(group)) for name, group in groupby(parts, key=lambda part: "".join(part.titles[:1]))]
    return MarkedText(title, list(marked(article.abstract, len(article.title) + 1)), body)


def _runs(text: str, start: int, end: int, mentions: Sequence[Span]) -> list[Run]:
    """Mentions that overlap share one run, with the longest first."""
    groups: list[tuple[int, int, tuple[Span, ...]]] = []
    for mention in mentions:
        first, last, fellows = groups.pop() if groups and mention.start < groups[-1][1] else (mention.start, 0, ())
        groups.append((first, min(max(last, mention.end), end), (*fellows, mention)))
    runs = []
    for first, last, fellows in groups:
        runs += [Run(text[start:first]), Run(text[first:last], fellows)]
        start = last
    return [run for run in (*runs, Run(text[start:end])) if run.text]
