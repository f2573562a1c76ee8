"""Variants that are written short because another mention gives the rest."""

import re
from collections.abc import Iterator, Sequence

from majr_annotate.variants.context import LinkedText
from majr_catalog.record.annotation import Variant
from majr_catalog.variants.forms import END, NUMBER
from majr_catalog.variants.residues import CODE, LETTER, letter_of

_OF_PROTEIN = re.compile(r"([A-Z])([0-9]+)([A-Z])")
_OF_DNA = re.compile(r"[cgm]\.(-?[0-9]+)[ACGT]>([ACGT])")
_OTHER_RESIDUE = re.compile(rf"/({LETTER}|{CODE}){END}(?![-+/][-+0-9])")
_ALLELE = re.compile(
    rf"(?:(?=-)|(?<![\w.]))(?:(?P<place>-?{NUMBER})(?: ?(?P<code>{CODE})|(?P<letter>[A-Z])(?P=letter)?)"
    rf"|(?P<first>{CODE})(?P<last>{NUMBER})){END}"
)


def with_alternatives(variants: Sequence[Variant], text: str) -> Iterator[Variant]:
    """Yield the variants, and after V600E the V600K of "V600E/K"."""
    for variant in variants:
        yield variant
        parts, end = _OF_PROTEIN.fullmatch(variant.change), variant.end
        while parts and (other := _OTHER_RESIDUE.match(text, end)):
            # R132H/H and R132H/R are genotypes.
            if (new := letter_of(other[1])) not in (parts[1], parts[3]):
                yield Variant(*other.span(1), f"{parts[1]}{parts[2]}{new}", variant.gene)
            end = other.end()


def alleles(variants: Sequence[Variant], context: LinkedText) -> Iterator[Variant]:
    """Yield each "677T" or "Met158" that is the new allele of just one of the article's variants."""
    known: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for one in variants:
        if parts := _OF_PROTEIN.fullmatch(one.change) or _OF_DNA.fullmatch(one.change):
            place, new = parts.groups()[-2:]
            known.setdefault((place, new), set()).add((one.change, one.gene))
    if not known:
        return
    taken = {at for one in variants for at in range(one.start, one.end)}
    for found in _ALLELE.finditer(context.text):
        place = found["place"] or found["last"]
        fitting = known.get((place, letter_of(found["code"] or found["letter"] or found["first"])), set())
        if len(fitting) == 1 and taken.isdisjoint(range(*found.span())):
            yield Variant(*found.span(), *next(iter(fitting)))
