"""Puts added taxa under broader ones, so that a search for a group finds its species."""

from functools import cache

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.draft import Draft
from majr_catalog.vocabulary.species import taxon_id

_PREFIX = taxon_id("")
# No lineage is longer, so a file whose parents form a loop ends here.
_MAX_DEPTH = 100


def place_taxa(draft: Draft) -> None:
    """Give each taxon the nearest one above it that the vocabulary has.

    A taxon that MeSH has no id for is also put under the descriptor of its name's first word, such as its genus.
    """
    lineage = memoryview(draft.lineage).cast("I")

    @cache
    def descriptor(name: str) -> tuple[str, ...]:
        found = draft.base.descriptor(name)
        return (found.id,) if found and any(tree.startswith("B") for tree in found.trees) else ()

    def nearest_above(number: int) -> tuple[str, ...]:
        for _ in range(_MAX_DEPTH):
            if number >= len(lineage) or lineage[number] in (0, number):
                break
            number = lineage[number]
            if draft.concept(taxon_id(number)):
                return (taxon_id(number),)
        return ()

    for taxon in {*draft.concepts, *(draft.base.concepts.keys(_PREFIX) if lineage else ())}:
        if taxon.startswith(_PREFIX) and (concept := draft.concept(taxon)) and concept.kind == Kind.ORGANISM:
            number = taxon.removeprefix(_PREFIX)
            above = nearest_above(int(number)) if number.isdecimal() else ()
            in_mesh = () if concept.headings else descriptor(concept.name.partition(" ")[0])
            draft.place(taxon, above + in_mesh)
