"""NCBI's gene_info files and HGNC's tables."""

import re
from collections import Counter
from typing import IO

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE, RAT, Concept, Standing
from majr_catalog.vocabulary.formats.columns import parts, rows_of
from majr_catalog.vocabulary.lexicon import Lexicon
from majr_catalog.vocabulary.species import species_of, taxon_id

MAX_TAXA = 100

# The columns of HGNC's custom downloads, and their names in its complete set.
_HGNC_COLUMNS = {
    "hgnc id": "hgnc_id",
    "approved symbol": "symbol",
    "approved name": "name",
    "alias symbols": "alias_symbol",
    "previous symbols": "prev_symbol",
    "ncbi gene id": "entrez_id",
    "ncbi gene id(supplied by ncbi)": "entrez_id",
}

# What a spreadsheet makes of SEPT2 or MARCH1.
_DATE = re.compile(r"\d{1,2}-[A-Z][a-z]{2}(-\d+)?|\d+[/.-]\d+[/.-]\d+")


def gene_list_of(species: str) -> str:
    """Return what a species' gene list covers, in the words of `Lexicon.covers`."""
    return f"genes of {species}"


def read_gene_info(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon()
    strains: Counter[str] = Counter()
    for line, row in rows_of(stream, ("tax_id", "geneid", "symbol", "synonyms")):
        if not (row["tax_id"].isdecimal() and row["geneid"].isdecimal() and row["symbol"]):
            raise InputError(f"line {line} lacks a taxon number, a gene number or a symbol")
        if row["symbol"] == "NEWENTRY" or row.get("type_of_gene") == "biological-region":
            continue
        taxon = taxon_id(row["tax_id"])
        strains[taxon] += 1
        if len(strains) > MAX_TAXA:
            raise InputError(
                f"it has genes of more than {MAX_TAXA} taxa, which is the limit. Add one species' own file, "
                "keep only the header and that species' rows, or use `majr vocab update --organism`"
            )
        _check_symbol(row["symbol"], line)
        _add_gene(lexicon, row, taxon)
    _drop_repeats(lexicon, strains)
    lexicon.drop_shared_descriptions()
    lexicon.covers = sorted({gene_list_of(species_of(strain)) for strain in strains})
    return lexicon


def read_hgnc(stream: IO[bytes]) -> Lexicon:
    """Read HGNC's approved genes. One with no NCBI Gene number is left out, since that number is its id."""
    lexicon = Lexicon(["HGNC"])
    for line, row in rows_of(stream, ("hgnc_id", "symbol", "entrez_id"), _HGNC_COLUMNS, ragged=True):
        number = row["entrez_id"]
        if not re.fullmatch(r"(HGNC:)?\d+", row["hgnc_id"]) or not re.fullmatch(r"\d*", number) or not row["symbol"]:
            raise InputError(f"line {line} lacks a valid hgnc_id, symbol or entrez_id")
        status = row.get("status", "approved").lower()
        if status != "approved" and "withdrawn" not in status:
            raise InputError(f"line {line} has the status {row['status']!r}, which is neither Approved nor Withdrawn")
        if number and status == "approved":
            _check_symbol(row["symbol"], line)
            symbols = parts(
                "|".join(row.get(column, "") for column in ("alias_symbol", "prev_symbol")).replace(",", "|")
            )
            gene = Concept(f"NCBIGene:{int(number)}", row["symbol"], Kind.GENE, taxon=HUMAN)
            lexicon.add(gene, [row.get("name", "")], [*symbols, *parts(row.get("alias_name", ""))])
    return lexicon


def _check_symbol(symbol: str, line: int) -> None:
    if _DATE.fullmatch(symbol):
        raise InputError(f"line {line} has the date {symbol} for a symbol. Add the file as it was downloaded")


def _add_gene(lexicon: Lexicon, row: dict[str, str], taxon: str) -> None:
    def values(*columns: str) -> list[str]:
        return list(dict.fromkeys(parts("|".join([row.get(column, "") for column in columns]))))

    symbol, *more = values("symbol_from_nomenclature_authority", "symbol") or [row["geneid"]]
    gene = Concept(f"NCBIGene:{int(row['geneid'])}", symbol, Kind.GENE, taxon=taxon)
    if species_of(taxon) in (HUMAN, MOUSE, RAT) and (row.get("type_of_gene") == "unknown" or symbol.startswith("Tg(")):
        # Markers, transgenes and the loci of traits are described in everyday words, such as "anxiety".
        lexicon.add(gene)
        return
    names = values("description", "full_name_from_nomenclature_authority")
    lexicon.add(
        gene, names, (text for text in values("synonyms", "locustag", "other_designations") if text not in names)
    )
    lexicon.name(gene.id, more, Standing.NAME)
    for reference in values("dbxrefs"):
        if reference.startswith(("MGI:", "RGD:")):
            lexicon.successors[reference.replace("MGI:MGI:", "MGI:")] = gene.id


def _drop_repeats(lexicon: Lexicon, strains: Counter[str]) -> None:
    """Keep only the fullest strain's gene for a symbol that several have: human ND1, not Neanderthal ND1."""
    symbols = [(term.text, lexicon.concepts[term.concept]) for term in lexicon.terms if term.standing == Standing.NAME]
    owners: dict[tuple[str, str], str] = {}
    for symbol, gene in sorted(symbols, key=lambda named: -strains[named[1].taxon]):
        if owners.setdefault((species_of(gene.taxon), symbol.casefold()), gene.taxon) != gene.taxon:
            lexicon.concepts.pop(gene.id, None)
    lexicon.terms = [term for term in lexicon.terms if term.concept in lexicon.concepts]
