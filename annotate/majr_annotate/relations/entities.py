"""A batch's compounds, genes and diseases with their mentions, as arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.relations.cues import Cue
from majr_annotate.relations.targets import targeted
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.spelling import word_code

# Of each article. An abstract has about 20, and the limit bounds the memory for a book that is given as one.
MAX_MENTIONS = 300

# As in "montelukast sodium", which says nothing of sodium.
_SALTS = frozenset([" sodium", " potassium", " calcium", " magnesium", " acetate", " citrate", " sulfate"])
# As in "serine 473", which is a place in a protein.
_RESIDUE = re.compile(
    r"(?i)(?:serine|threonine|tyrosine|lysine|arginine|cysteine|histidine|(?:iso)?leucine)[ -]?"
    r"(?:residue|\d+\b(?!\.\d| ?[mµμ]?[gM]\b))"
)

ROLES = {Kind.COMPOUND: Cue.COMPOUND, Kind.GENE: Cue.GENE, Kind.PROTEIN: Cue.GENE, Kind.DISEASE: Cue.DISEASE}


@dataclass(frozen=True, slots=True)
class Entities:
    """An entity is a concept in one article. Its role is its `Cue`, and its branch is a code for its part of MeSH.

    Its system is the number at the top of that branch, such as 14 for the cardiovascular diseases.
    `mentions` are in text order, and `of_mentions` has the entity of each. `has_narrower` and `has_broader` say
    whether the article also names a concept under or above it in MeSH. An entity's `classes`, from its `class_starts`
    to the next one's, are the codes of all concepts above it and of its pharmacological actions.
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
    classes: Array
    class_starts: Array

    def __len__(self) -> int:
        return len(self.roles)


def gather_entities(
    passages: Sequence[Passage], mentions: Sequence[Sequence[Mention]], vocabulary: Vocabulary
) -> Entities:
    """Number the entities of each title and abstract. A body's mentions are left out."""
    kept: list[Mention] = []
    of_mentions: list[int] = []
    rows: list[tuple[int, ...]] = []
    classes: list[int] = []
    starts = [0]
    for article, (passage, found) in enumerate(zip(passages, mentions, strict=True)):
        own = _outermost(found, passage.text)
        kinds = {one.id: one.kind for one in own}
        numbers = {concept: number for number, concept in enumerate(kinds, len(rows))}
        facts = [_facts(vocabulary, concept) for concept in kinds]
        above = frozenset().union(*(ancestors for _, ancestors, _ in facts))
        for (concept, kind), (values, ancestors, codes) in zip(kinds.items(), facts, strict=True):
            rows.append((article, ROLES[kind], *values, concept in above, not kinds.keys().isdisjoint(ancestors)))
            classes += codes
            starts.append(len(classes))
        kept += own
        of_mentions += [numbers[one.id] for one in own]
    columns = (*np.array(rows, np.int64).reshape(-1, 8).T, np.array(classes, np.int64), np.array(starts))
    return Entities(kept, np.array(of_mentions, np.int64), *columns)


def _outermost(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """Drop a mention that lies within another, as "dopamine" does in "dopamine receptor". A drug beats a protein.

    A class of drugs gives way to its target where it only describes a drug, as in "the PARP inhibitor olaparib".
    """
    kept: list[Mention] = []
    targets: dict[int, Mention] = {}
    for one in sorted(mentions, key=lambda one: (one.start, -one.end, one.kind != Kind.COMPOUND)):
        if (
            one.start >= len(text)
            or one.kind not in ROLES
            or (one.kind == Kind.COMPOUND and _RESIDUE.match(text, one.start))
        ):
            continue
        if not kept or kept[-1].end <= one.start:
            if not (kept and kept[-1].kind == Kind.COMPOUND and text[kept[-1].end : one.end].lower() in _SALTS):
                kept.append(one)
        elif kept[-1].kind == Kind.COMPOUND and ROLES[one.kind] == Cue.GENE and one.end < kept[-1].end:
            targets.setdefault(len(kept) - 1, one)
    for at, target in targets.items():
        found = targeted(text, target.start, target.end, kept[max(at - 1, 0) : at], kept[at + 1 : at + 3])
        # In "EGFR tyrosine kinase inhibitor", the target is the gene before the class.
        before = kept[at - 1]
        is_next = at > 0 and text[before.end : kept[at].start] in (" ", "-")
        has_gene = is_next and ROLES[before.kind] == Cue.GENE and before.id != target.id
        if found and kept[at].id not in found.drugs and not has_gene:
            kept[at] = target
    return kept[:MAX_MENTIONS]


@lru_cache(maxsize=1 << 14)
def _facts(vocabulary: Vocabulary, concept_id: str) -> tuple[tuple[int, ...], tuple[str, ...], tuple[int, ...]]:
    """Return a concept's code, branch, system and depth in MeSH; its ancestors; and the codes of its classes."""
    concept = vocabulary.concepts.get(concept_id) or Concept(concept_id, "")
    first = min(concept.trees, default="")
    system = int(first[1:3]) if first[1:3].isdecimal() else 0
    depth = max((number.count(".") + 1 for number in concept.trees), default=0)
    classes = sorted({*concept.ancestors, *concept.headings, *concept.actions} - {concept_id})
    values = (word_code(concept_id), word_code(first[:7] or concept.taxon), system, depth)
    return values, concept.ancestors, tuple(map(word_code, classes))
