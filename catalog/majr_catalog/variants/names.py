"""What a variant is called, and the keys under which an index finds it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from majr_catalog.record.annotation import Variant
from majr_catalog.vocabulary.compiled import Vocabulary

# Proteins that articles name changes in, and that stand for no one listed gene: histones, and those of viruses. Some
# of these names are a listed gene's alias as well, as H3 is FGFR1's.
UNLISTED_PROTEIN = re.compile(
    r"(?:[Hh]istone )?H(?:[134]|2[AB])(?:\.[0-9])?|(?i:(?:SARS-CoV-2 )?spike|nsp-?[0-9]+|orf[0-9]+[ab]?)"
    r"|[SE]|RBD|RdRp|[HN]A|RT|rt|PB[12]|NS[1-5][AB]?|VP[1-4]|p17|p24|gp(?:41|120)"
)

_SPECIES = re.compile(r"(.+?)( \([^()]+\))?$")
_RESIDUE = re.compile(r"[A-Z][0-9]+")


@dataclass(frozen=True)
class NamedVariant:
    """A place where an article names a variant, with the variant's name. `gene` is an id, or "" if none is known."""

    start: int
    end: int
    name: str
    change: str
    gene: str


def named_variants(variants: Iterable[Variant], vocabulary: Vocabulary) -> list[NamedVariant]:
    return [NamedVariant(one.start, one.end, variant_name(one, vocabulary), one.change, one.gene) for one in variants]


def variant_name(variant: Variant, vocabulary: Vocabulary) -> str:
    """Return a name such as "BRAF V600E", "Braf V600E (mouse)" or "D614G". It is the value of the facet too."""
    if not variant.gene:
        return variant.change
    return _SPECIES.sub(lambda name: f"{name[1]} {variant.change}{name[2] or ''}", vocabulary.name(variant.gene))


def search_key(gene: str = "", change: str = "") -> str:
    """Return the key of a change in a gene. With one of the two left out, it is the key of any such variant."""
    return f"{gene} {change}".strip()


def search_keys(variants: Iterable[Variant]) -> list[str]:
    """Return the keys of an article's variants. V600E has those of its residue, V600, as well."""
    keys: set[str] = set()
    for gene, change in {(one.gene, one.change) for one in variants}:
        residue = _RESIDUE.match(change)
        for wanted in ("", change, residue[0] if residue else ""):
            keys |= {search_key(gene, wanted), wanted}
    return sorted(keys - {""})
