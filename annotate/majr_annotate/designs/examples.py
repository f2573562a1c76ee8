"""What records say of their own designs, as examples to learn from.

NLM's types of recent decades are the standard. Other records only help: older ones lack the later types, and many
publishers never give a type.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

from majr_annotate.designs.cues import find_cues, lower_text
from majr_annotate.designs.rules import apply_rules
from majr_catalog.record.article import Article
from majr_catalog.record.designs import CASE_REPORTS, DESIGNS, META_ANALYSIS, REVIEW, SYSTEMATIC_REVIEW, TRIAL

# NLM had no Meta-Analysis before this year, and was sparing with Review.
_RECENT_FROM = 1990
# Of the helping records that have no design, one in this many is enough.
_KEPT_ONE_IN = 4

# The cue by which a title declares a design.
_DECLARING = {
    TRIAL: "title: a trial",
    SYSTEMATIC_REVIEW: "title: systematic review",
    META_ANALYSIS: "title: meta-analysis",
    REVIEW: "title: literature review",
    CASE_REPORTS: "title: a case",
}
# Publishers all but never give these types. A text that lacks the word is taken not to have the design.
_TELLING_WORDS = {TRIAL: "random", SYSTEMATIC_REVIEW: "systematic", META_ANALYSIS: "meta-an"}


class TypeSource(Enum):
    """Whose types an example has. The value is what it counts for in training."""

    NLM = 1.0
    PUBLISHER = 0.4
    EARLY_NLM = 0.2


@dataclass(frozen=True)
class TypedArticle:
    """An article, and whether it has each design. `designs` leaves out those for which that is unknown."""

    article: Article
    source: TypeSource
    designs: dict[str, bool]


def examples_of(typed: Iterable[Article], sample: Sequence[Article]) -> list[TypedArticle]:
    """Return examples from records that all have NLM's types, and from a `sample` of PubMed, where only some do."""
    given: defaultdict[str, set[str]] = defaultdict(set)
    for article in sample:
        if not article.nlm_headings:
            given[article.journal].update(article.types)
    sampled = (_indexed(one) if one.nlm_headings else _unindexed(one, given[one.journal]) for one in sample)
    return [TypedArticle(one, TypeSource.NLM, _with_reviews(_by_types(one))) for one in typed] + [
        one
        for one in sampled
        if one.source is TypeSource.NLM
        or any(one.designs.values())
        or zlib.crc32(one.article.pmid.encode()) % _KEPT_ONE_IN == 0
    ]


def _by_types(article: Article) -> dict[str, bool]:
    return {design: design in article.types for design in DESIGNS}


def _indexed(article: Article) -> TypedArticle:
    designs = _by_types(article)
    if (article.year or 0) >= _RECENT_FROM:
        return TypedArticle(article, TypeSource.NLM, _with_reviews(designs))
    return TypedArticle(article, TypeSource.EARLY_NLM, {name: designs[name] for name in (TRIAL, REVIEW, CASE_REPORTS)})


def _unindexed(article: Article, given_by_journal: set[str]) -> TypedArticle:
    """Take the publisher's types and what the title declares. A missing type counts if the journal gives it."""
    text = lower_text(article)
    cues = find_cues(text)
    declared = apply_rules({design: 1.0 for design, cue in _DECLARING.items() if cue in cues}, text, cues)
    designs = {}
    for design in DESIGNS:
        if design in declared or design in article.types:
            designs[design] = True
        elif design in _TELLING_WORDS:
            if _TELLING_WORDS[design] not in text.text or (design == TRIAL and REVIEW in article.types):
                designs[design] = False
        elif design in given_by_journal:
            designs[design] = False
    return TypedArticle(article, TypeSource.PUBLISHER, _with_reviews(designs))


def _with_reviews(designs: dict[str, bool]) -> dict[str, bool]:
    """Count a systematic review as a review. NLM calls only some meta-analyses reviews, so that is left open."""
    if designs.get(SYSTEMATIC_REVIEW):
        return designs | {REVIEW: True}
    if designs.get(META_ANALYSIS) and not designs.get(REVIEW):
        return {name: has for name, has in designs.items() if name != REVIEW}
    return designs
