"""A batch's compounds, genes and diseases with their mentions, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.relations.cues import Cue
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.spelling import word_code

# Of each article. An abstract has about 20, and the limit bounds the memory for a book that is given as one.
MAX_MENTIONS = 300

ROLES = {Kind.COMPOUND: Cue.COMPOUND, Kind.GENE: Cue.GENE, Kind.PROTEIN: Cue.GENE, Kind.DISEASE: Cue.DISEASE}


@dataclass(frozen=True, slots=True)
class Entities:
    """An entity is a concept in one article. Its role is its `Cue`, and its branch is a code for its part of MeSH.

    Its system is the number at the top of that branch, such as 14 for the cardiovascular diseases.
    `mentions` are in text order, and `of_mentions` has the entity of each. `has_narrower` and `has_broader` say
    whether the article also names a concept under or above it in MeSH.
    """

    mentions: list[Mention]
    of_mentions: Array
    articles: Array
    roles: Array
    codes: Array
    branches: Array
    systems: Array
    depths: Array
    has_narrower: Array
    has_broader: Array

    def __len__(self) -> int:
        return len(self.roles)


def gather_entities(
    passages: Sequence[Passage], mentions: Sequence[Sequence[Mention]], vocabulary: Vocabulary
) -> Entities:
    """Number the entities of each title and abstract. A body's mentions are left out."""
    kept: list[Mention] = []
    of_mentions: list[int] = []
    rows: list[tuple[int, ...]] = []
    for article, (passage, found) in enumerate(zip(passages, mentions, strict=True)):
        own = _outermost(found, len(passage.text))[:MAX_MENTIONS]
        kinds = {one.id: one.kind for one in own}
        numbers = {concept: number for number, concept in enumerate(kinds, len(rows))}
        facts = [_facts(vocabulary, concept) for concept in kinds]
        above = frozenset().union(*(ancestors for _, ancestors in facts))
        for (concept, kind), (values, ancestors) in zip(kinds.items(), facts, strict=True):
            rows.append((article, ROLES[kind], *values, concept in above, not kinds.keys().isdisjoint(ancestors)))
        kept += own
        of_mentions += [numbers[one.id] for one in own]
    return Entities(kept, np.array(of_mentions, np.int64), *np.array(rows, np.int64).reshape(-1, 8).T)


def _outermost(mentions: Sequence[Mention], length: int) -> list[Mention]:
    """Drop a mention that lies within another, as "dopamine" does in "dopamine receptor". A drug beats a protein."""
    kept, reached = [], 0
    for one in sorted(mentions, key=lambda one: (one.start, -one.end, one.kind != Kind.COMPOUND)):
        if reached <= one.start < length and one.kind in ROLES:
            kept.append(one)
            reached = one.end
    return kept


@lru_cache(maxsize=1 << 14)
def _facts(vocabulary: Vocabulary, concept_id: str) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return a concept's code, the code of its branch, its system and its depth in MeSH, and then its ancestors."""
    concept = vocabulary.concepts.get(concept_id)
    trees, ancestors = (concept.trees, concept.ancestors) if concept else ((), ())
    first = min(trees, default="")
    system = int(first[1:3]) if first[1:3].isdecimal() else 0
    depth = max((number.count(".") + 1 for number in trees), default=0)
    return (word_code(concept_id), word_code(first[:7] or (concept.taxon if concept else "")), system, depth), ancestors
