"""The ways in which extractors write a concept's identifier and its type."""

import re
from functools import lru_cache

from majr_catalog.record.annotation import Kind

UMLS_ID = re.compile(r"UMLS:C[0-9]{7}")

_KINDS = {
    **dict.fromkeys(("gene", "genes", "protein", "geneorgeneproduct", "familyname", "ggp"), Kind.GENE),
    **dict.fromkeys(
        ("chemical", "chemicalentity", "chemicalclass", "simplechemical", "compound", "drug"), Kind.COMPOUND
    ),
    **dict.fromkeys(("disease", "diseaseorphenotypicfeature"), Kind.DISEASE),
    **dict.fromkeys(("species", "organism", "organismtaxon", "taxon", "genus", "strain"), Kind.ORGANISM),
}
_OUTSIDE_MESH = re.compile("mutation|variant|allele|acidchange|^snp$|^cellline$|^chromosome$|^refseq$|^genomicregion$")
_NONE = frozenset(("", "-", "-1", "none", "null", "na", "n/a", "#n/a", "nan"))
_SEPARATOR = re.compile(r"[|,;+]")
# Each with majr's prefix for it. A UMLS id has seven digits, and a MeSH id six or nine.
_FORMS = [
    (re.compile(pattern, re.IGNORECASE), prefix)
    for pattern, prefix in (
        (r"(?:(?:mesh|msh)[:_] ?|https?://\S{1,60}/)?([CD](?:[0-9]{6}|[0-9]{9}))", ""),
        (r"(?:umls:|cui:)?(C[0-9]{7})", "UMLS:"),
        (r"(?:ncbi ?gene|gene ?id|gene|entrez)[:_] ?([0-9]+)", "NCBIGene:"),
        (r"(?:(?:ncbi ?taxon|taxonomy|taxid|tax)[:_] ?|(?:ncbi:)?txid)([0-9]+)", "NCBITaxon:"),
    )
]
# GNormPlus writes a gene's species after it, and a star before a species that it inferred.
_NUMBER = re.compile(r"(?:\*|NCBI:)?([0-9]+)(?:\.0|\(Tax:[0-9]+\))?")
_PREFIXED = re.compile(r"[A-Za-z]{2,20}:[A-Za-z]?[0-9][\w.-]*|CVCL_\w+")
_NUMBERED_BY = {Kind.GENE: "NCBIGene:", Kind.ORGANISM: "NCBITaxon:"}


def kind_of_type(name: str) -> Kind | None:
    return _KINDS.get(_letters(name))


def is_outside_mesh(type_name: str) -> bool:
    """Tell whether a type is one that MeSH has no concepts of, such as a sequence variant or a cell line."""
    return bool(_OUTSIDE_MESH.search(_letters(type_name)))


def is_blank(cell: str) -> bool:
    """Tell whether a cell is empty, or holds what programs write for a missing value."""
    return cell.lower() in _NONE


@lru_cache(maxsize=1 << 14)
def read_identifiers(text: str, kind: Kind | None = None) -> tuple[str, ...]:
    """Return the ids in a cell as majr spells them, or none if it holds anything else, such as a name.

    A bare number is NCBI's for a gene or a species if `kind` says which, and otherwise stays bare.
    """
    parts = [part for part in map(str.strip, _SEPARATOR.split(text)) if not is_blank(part)]
    ids = [_identifier(part, kind) for part in parts]
    return tuple(dict.fromkeys(ids)) if all(ids) else ()


def _identifier(text: str, kind: Kind | None) -> str:
    for form, prefix in _FORMS:
        if found := form.fullmatch(text):
            return prefix + found[1].upper()
    if number := _NUMBER.fullmatch(text):
        return (_NUMBERED_BY.get(kind, "") if kind else "") + number[1]
    return text if _PREFIXED.fullmatch(text) else ""


@lru_cache(maxsize=256)
def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))
