"""Chooses what a spelling means where it can mean several things: C677T is a change of DNA, and G12C one of protein."""

import re
from collections.abc import Sequence

from majr_annotate.variants.context import LinkedText
from majr_catalog.variants.forms import Readings
from majr_catalog.variants.spellings import Spelling

_MITOCHONDRIAL_LENGTH = 16_569
# That of titin.
_LONGEST_CODING = 110_000
# Few proteins are longer, and most genes are.
_LONG_PROTEIN = 1000
# One changed base makes these changes of protein. The other pairs of A, C, G and T take two, so that only an experiment
# makes them. The exception is A to G, which is far more often the bases.
_NATURAL = ("GA", "GC", "CG", "AT", "TA")

_MITOCHONDRIAL = re.compile(r"mtdna|mitochondrial (?:dna|genom|trna|1[26]s)|\bmt-[a-z]|heteroplasm|melas|merrf|lhon")
# Mitochondrial genes have no exons, while those of the nucleus, such as POLG, can damage mitochondrial DNA.
_NUCLEAR = re.compile(r"\bexons?\b|\bintrons?\b")
_OF_POLYMORPHISMS = re.compile(r"polymorphism|snp|\brs[0-9]")
_OF_DNA = re.compile(r"nucleotide|promoter|transition|transversion|rrna")
_ENGINEERED = re.compile(r"mutagenesis|phospho|cysteine|threonine|alanine|residue|catalytic|active.site")


def choose_readings(spellings: Sequence[Spelling], context: LinkedText) -> list[str]:
    """Return each spelling's value. Another spelling in the article that leaves less doubt decides first."""
    distinct = {one.readings for one in spellings}
    stated = {readings[0] for readings in distinct if len(readings) == 1}
    of_dna = {readings[0] for readings in distinct if _is_of_dna(readings[0])}
    # An article that writes L351A, and no change of DNA, means the protein by C311A too.
    has_protein_only = not of_dna and any(one[0].isupper() for one in stated)
    is_about_dna = context.is_about(_OF_POLYMORPHISMS) or (context.is_about(_OF_DNA) and not has_protein_only)
    unsigned = {one for readings in distinct if not readings[0].startswith("c.-") for one in readings}
    chosen: dict[Readings, str] = {}
    for readings in distinct:
        if known := next((one for one in readings if one in stated), None):
            chosen[readings] = known
        elif (upstream := readings[0].replace("c.", "c.-")) in stated and upstream != readings[0]:
            # Titles often lose the minus.
            chosen[readings] = upstream
        elif readings[0].startswith("c.-"):
            chosen[readings] = readings[-1] if readings[-1] in unsigned else readings[0]
        elif of_dna.isdisjoint(readings) and _is_of_protein(readings[0], context, is_about_dna):
            chosen[readings] = readings[0]
        else:
            chosen[readings] = _on_likeliest_sequence(readings, context)
    return [chosen[one.readings] for one in spellings]


def _is_of_dna(change: str) -> bool:
    return change[1] == "."


def _place(change: str) -> int:
    return int(re.findall("[0-9]+", change)[0])


def _on_likeliest_sequence(readings: Readings, context: LinkedText) -> str:
    place = _place(readings[0])
    sequence = "g." if place > _LONGEST_CODING else "c."
    if (
        _LONG_PROTEIN < place <= _MITOCHONDRIAL_LENGTH
        and context.is_about(_MITOCHONDRIAL)
        and not context.is_about(_NUCLEAR)
    ):
        sequence = "m."
    return next(one for one in readings if one.startswith(sequence))


def _is_of_protein(change: str, context: LinkedText, is_about_dna: bool) -> bool:
    if _place(change) >= _LONG_PROTEIN:
        return False
    if change[0] + change[-1] in _NATURAL:
        return _place(change) < 100 or not is_about_dna
    return not is_about_dna and (change[-1] == "A" or context.is_about(_ENGINEERED))
