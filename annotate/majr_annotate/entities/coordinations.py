"""The names that a list shortens: the sites of one disease, and the members of a family of genes."""

import re
from bisect import bisect_left

from majr_annotate.entities.members import members
from majr_annotate.entities.senses import SenseInventory
from majr_annotate.entities.spans import Sense, SpanSenses
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.spelling import BREAK, fold

_CONJUNCTIONS = (" and ", " or ", " and/or ")
# No site of a disease ends so: "gut bacteria and metabolic diseases", "progressive disease and leukemia".
_NO_SITE = re.compile(r"(?:ia|[^aiu]s|disease)$")


def add_coordinated(passage: Passage, found: SpanSenses, senses: SenseInventory) -> None:
    """Add each site of "breast, colon and ovarian cancer" as a disease."""
    for span in [span for span in found if passage.text.endswith(_CONJUNCTIONS, 0, span[0])]:
        if _is_disease(found[span]):
            _add_sites(passage, bisect_left(passage.words.starts, span[0]) - 1, found, senses)


def _add_sites(passage: Passage, at: int, found: SpanSenses, senses: SenseInventory) -> None:
    """Add the sites before the conjunction that is this token."""
    words = passage.words
    last = next(
        (
            one
            for one in range(at + 2, min(at + 5, len(words.ends)))
            if _is_disease(found.get((words.starts[at + 1], words.ends[one])))
        ),
        0,
    )
    if not last:
        return
    head = passage.text[words.starts[last] : words.ends[last]]
    site = at - 2 if words.tokens[at - 1] in (",", "and") else at - 1
    while site >= 0 and fold(words.tokens[site]) != BREAK and not _NO_SITE.search(words.tokens[site]):
        span = (words.starts[site], words.ends[site])
        sense = senses.read(f"{words.tokens[site]} {head}")
        if not sense or not _is_disease(sense) or span in found:
            break
        found[span] = sense
        site = site - 2 if words.tokens[site - 1] == "," else -1


def add_members(text: str, found: SpanSenses, senses: SenseInventory) -> None:
    """Add each gene of "BRCA1/2" or "MMP-2 and -9", in place of a family's name that covers them."""
    for span in [span for span, sense in found.items() if sense.genes or sense.kind is Kind.PROTEIN]:
        for place, name in members(text, *span):
            read = (senses.read(one) for one in (name, name.replace(" ", "")))
            if sense := next((one for one in read if one and one.genes), None):
                found[place] = sense
                if span[0] < place[0] < span[1]:
                    found.pop(span, None)


def _is_disease(sense: Sense | None) -> bool:
    return sense is not None and sense.kind == Kind.DISEASE
