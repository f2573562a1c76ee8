"""What users write themselves: a table of terms, and a stop list."""

import re
from typing import IO

from msgspec.structs import replace

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.tables.rows import NamedRow, table_rows
from majr_catalog.vocabulary.concepts import HUMAN, Concept, Standing
from majr_catalog.vocabulary.formats.columns import parts
from majr_catalog.vocabulary.lexicon import Lexicon
from majr_catalog.vocabulary.species import organism_called, taxon_id

_TERM = {"term": ("term", "terms", "name", "synonym")}
_OTHERS = {
    "id": ("id", "concept_id", "identifier", "mesh_id"),
    "kind": ("kind", "type", "class"),
    "name": ("preferred_name", "name"),
    "synonyms": ("synonyms", "synonym"),
    "species": ("species", "taxon"),
}
_STOP = {"stop": ("stop", "stop_list", "stoplist", "stop_word", "stop_words", "stopword", "stopwords")}

_KINDS = {name: kind for kind in Kind for name in (kind.value, kind.plural)} | {
    "chemical": Kind.COMPOUND,
    "drug": Kind.COMPOUND,
    "species": Kind.ORGANISM,
}
_PREFIXES = {
    prefix.lower(): prefix for prefix in ("NCBIGene", "NCBITaxon", "UniProt", "CHEBI", "MONDO", "DOID", "FPLX")
}


def read_terms(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon(own=True)
    for row in table_rows(stream, "the table", _TERM, _OTHERS):
        term, name = (" ".join(row.cells[column].split()) for column in ("term", "name"))
        if not term or not (row.cells["id"] or row.cells["kind"]):
            raise InputError(f"{row.place}: give a term, with the id of a known concept or the kind of a new one")
        concept_id = _id(row.cells["id"] or "-".join(re.findall(r"\w+|\+", (name or term).casefold())), row)
        if row.cells["kind"]:
            _define(lexicon, concept_id, name or term, row)
        if not row.cells["kind"] or concept_id.isalnum():
            lexicon.references.setdefault(concept_id, row.place)
        lexicon.name(concept_id, dict.fromkeys([term, name, *parts(row.cells["synonyms"])]), Standing.NAME)
    return lexicon


def read_stop_list(stream: IO[bytes]) -> Lexicon:
    entries = (row.cells["stop"] for row in table_rows(stream, "the list", _STOP))
    return Lexicon(stopped=list(dict.fromkeys(entry for entry in entries if entry and not entry.startswith("#"))))


def _id(text: str, row: NamedRow) -> str:
    if row.cells["id"] and (mesh := re.fullmatch(r"(?i)(?:mesh:\s*)?([CD]\d{6,})", text)):
        return mesh[1].upper()
    prefix, colon, rest = (part.strip() for part in text.partition(":"))
    return f"{_PREFIXES.get(prefix.lower(), prefix)}:{rest}" if colon else f"Own:{text}"


def _define(lexicon: Lexicon, concept_id: str, name: str, row: NamedRow) -> None:
    kind = _KINDS.get(row.cells["kind"].lower())
    if not kind:
        raise InputError(f"{row.place}: {row.cells['kind']!r} is not a kind. Use one of {', '.join(Kind)}")
    concept = Concept(concept_id, name, kind, taxon=_taxon(row, kind))
    first = lexicon.concepts.setdefault(concept_id, concept)
    if replace(concept, name=first.name) != first:
        raise InputError(f"{row.place}: an earlier line gives {first.name} another kind or species. Give each an id")


def _taxon(row: NamedRow, kind: Kind) -> str:
    species = row.cells["species"]
    if kind not in (Kind.GENE, Kind.PROTEIN) or not species:
        return HUMAN if kind == Kind.GENE else ""
    species = species.removesuffix(".0")  # As pandas writes a column of numbers that has gaps.
    if model := organism_called(species):
        return model.id
    if not (number := species.removeprefix("NCBITaxon:")).isdecimal():
        raise InputError(f"{row.place}: majr does not know the species {species!r}. Give its NCBI Taxonomy number")
    return taxon_id(number)
