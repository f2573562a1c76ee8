"""NCBI Taxonomy: names.dmp, nodes.dmp, and the archive that holds both."""

import codecs
import re
import tarfile
from array import array
from collections.abc import Iterator
from itertools import groupby, repeat
from pathlib import PurePosixPath
from typing import IO

from majr_catalog.decoding import as_utf8
from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.lexicon import Lexicon
from majr_catalog.vocabulary.species import taxon_id

_NAMES, _NODES = "NCBI Taxonomy names", "NCBI Taxonomy nodes"

_SYNONYMS = frozenset(
    [
        "synonym",
        "genbank synonym",
        "equivalent name",
        "common name",
        "genbank common name",
        "acronym",
        "genbank acronym",
    ]
)
# Most taxa are placeholders and isolates, which no article calls by these names. Others carry an authority.
_UNWRITTEN = re.compile(
    r" (?:sp|cf|aff|nr|gen)\.|[(/\"]| 1[7-9]\d\d\b| 20\d\d$|^(?:not|other|root$|all$)\b"
    r"|un(?:cultured|classified|identified)|environmental sample|metagenome|incertae sedis| (?:bacterium|vector) "
)
# Short names of genera are often words: Cancer, Data, Major.
_SHORTEST_WORD = 8
# A virus is written about under a name below its species, as SARS-CoV-2 is.
_VIRAL_DIVISIONS = ("3", "9")
_MAX_DEPTH = 10
_MAX_NUMBER = 50_000_000


def read_names(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon([_NAMES])
    for number, rows in groupby(_rows(stream, 4), key=lambda cells: cells[0]):
        name, synonyms = "", []
        for _, text, _, role, *_ in rows:
            if role == "scientific name":
                name = text
            elif role in _SYNONYMS:
                synonyms.append(text)
        taxon = taxon_id(number)
        if name and not _UNWRITTEN.search(name):
            lexicon.concepts[taxon] = Concept(taxon, name, Kind.ORGANISM)
            lexicon.name(taxon, filter(_is_written, [name]), Standing.NAME)
        if taxon in lexicon.concepts or not name:
            # In a file that was sorted anew, a synonym may come before its name. One with no name is dropped later.
            lexicon.name(taxon, filter(_is_written, synonyms), Standing.SYNONYM)
    return lexicon


def read_nodes(stream: IO[bytes]) -> Lexicon:
    lexicon = Lexicon([_NODES])
    species, parents, lineage = set(), {}, array("I")
    for number, parent, rank, _, division, *_ in _rows(stream, 5):
        if not parent.isdecimal():
            raise InputError(f"taxon {number} has no number for its parent")
        lexicon.taxa += 1
        if max(int(number), int(parent)) > _MAX_NUMBER:
            raise InputError(f"taxon {number} or its parent has a number above {_MAX_NUMBER:,}, which is the limit")
        lineage.extend(repeat(0, int(number) + 1 - len(lineage)))
        lineage[int(number)] = int(parent)
        if division in _VIRAL_DIVISIONS:
            continue
        if rank == "species":
            species.add(int(number))
        else:
            parents[int(number)] = int(parent)
    for taxon, above in parents.items():
        for _ in range(_MAX_DEPTH):
            above = parents.get(above, above)
        if above in species:
            lexicon.species[taxon_id(taxon)] = taxon_id(above)
    lexicon.lineage = lineage.tobytes()
    return lexicon


def read_taxdump(stream: IO[bytes]) -> Lexicon:
    """Read the archive as it streams by. Nothing in it is unpacked to disk."""
    readers = {"names.dmp": read_names, "nodes.dmp": read_nodes}
    found = {}
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in readers and member.isfile() and (file := archive.extractfile(member)):
                try:
                    found[name] = readers[name](as_utf8(file))
                except InputError as error:
                    raise InputError(f"in its {name}, {error}") from error
    while stream.read(1 << 20):  # Only at its end does gzip check its sum.
        pass
    if len(found) < len(readers):
        raise InputError("the archive lacks names.dmp or nodes.dmp. If it is not NCBI's taxdump, add the files in it")
    lexicon = found["names.dmp"]
    lexicon.species, lexicon.lineage = found["nodes.dmp"].species, found["nodes.dmp"].lineage
    lexicon.covers = [_NAMES, _NODES]
    return lexicon


def _is_written(name: str) -> bool:
    return (len(name) >= _SHORTEST_WORD or not name.isalpha() or name.isupper()) and not _UNWRITTEN.search(name)


def _rows(stream: IO[bytes], width: int) -> Iterator[list[str]]:
    for number, line in enumerate(codecs.iterdecode(stream, "utf-8"), 1):
        if row := line.strip():
            cells = row[:-2].split("\t|\t", width)
            if not row.endswith("\t|") or len(cells) < width or not cells[0].isdecimal():
                raise InputError(f"line {number} is damaged or cut short. Download the file again")
            yield cells
