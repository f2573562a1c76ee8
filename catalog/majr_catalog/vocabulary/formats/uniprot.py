"""UniProt's tables, with the column names of its present site and of the one before 2022."""

import re
from typing import IO

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.formats.columns import rows_of
from majr_catalog.vocabulary.lexicon import Lexicon
from majr_catalog.vocabulary.species import organism_called, species_of, taxon_id

_ACCESSION = re.compile(r"[A-Z]\d[A-Z\d]{3}\d(?:[A-Z][A-Z\d]{2}\d)?(?:-\d+)?")
_RENAMED = {"organism (id)": "organism id", "gene names (primary )": "gene names (primary)"}
_PARTS = re.compile(r" \[(?:Cleaved into|Includes):.*")
_NO_NAME = re.compile(r"EC [\d.n-]+|Fragments?|Deleted\.?|Merged into .*")


def read_uniprot(stream: IO[bytes]) -> Lexicon:
    """Read a table of proteins. One that the table gives no name goes by its gene's symbol."""
    lexicon = Lexicon()
    for line, row in rows_of(stream, ["entry"], _RENAMED, ragged=True):
        if not _ACCESSION.fullmatch(row["entry"]):
            raise InputError(f"line {line}: {row['entry']!r} is not a UniProt accession")
        columns = sorted((column for column in row if column.startswith("gene names")), key=_primary_first)
        symbols = list(dict.fromkeys(re.findall(r"[^\s;]+", " ".join(row[column] for column in columns))))
        if names := _protein_names(row.get("protein names", "")) or symbols[:1]:
            protein = Concept(f"UniProt:{row['entry']}", names[0], Kind.PROTEIN, taxon=_taxon(row, line))
            lexicon.add(protein, names[1:], symbols)
    lexicon.drop_shared_descriptions()
    taxa = {species_of(protein.taxon) for protein in lexicon.concepts.values()}
    lexicon.covers = [] if "" in taxa else sorted(f"proteins of {taxon}" for taxon in taxa)
    return lexicon


def _primary_first(column: str) -> tuple[bool, bool]:
    return "primary" not in column, column != "gene names"


def _taxon(row: dict[str, str], line: int) -> str:
    if number := row.get("organism id"):
        if not number.isdecimal():
            raise InputError(f"line {line}: {number!r} is not a taxon's number")
        return taxon_id(number)
    model = organism_called(row.get("organism", "").partition(" (")[0])
    return model.id if model else ""


def _protein_names(cell: str) -> list[str]:
    """Split `Name (Other) (EC 1.1.1.1)`. A name can hold parentheses itself, as `Na(+)/H(+) antiporter` does."""
    rest, others = _PARTS.sub("", cell), []
    while rest.endswith(")"):
        start = _opening(rest)
        if start < 1 or rest[start - 1] != " ":
            break
        others.append(rest[start + 1 : -1])
        rest = rest[:start].rstrip()
    return [name for name in (rest, *reversed(others)) if name and not _NO_NAME.fullmatch(name)]


def _opening(text: str) -> int:
    """Return where the parenthesis that ends `text` opens, or -1."""
    depth = 0
    for at in reversed(range(len(text))):
        depth += (text[at] == ")") - (text[at] == "(")
        if not depth:
            return at
    return -1
