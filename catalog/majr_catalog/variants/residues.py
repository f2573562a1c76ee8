"""Amino acids and bases: the patterns of their names, and their one-letter codes."""

import re

from Bio.Data.IUPACData import protein_letters, protein_letters_3to1

STOP = "X"

# Biopython has the codes, and no names.
_NAMES = {
    "alanine": "Ala",
    "arginine": "Arg",
    "asparagine": "Asn",
    "aspartic acid": "Asp",
    "aspartate": "Asp",
    "cysteine": "Cys",
    "glutamine": "Gln",
    "glutamic acid": "Glu",
    "glutamate": "Glu",
    "glycine": "Gly",
    "histidine": "His",
    "isoleucine": "Ile",
    "leucine": "Leu",
    "lysine": "Lys",
    "methionine": "Met",
    "phenylalanine": "Phe",
    "proline": "Pro",
    "serine": "Ser",
    "threonine": "Thr",
    "tryptophan": "Trp",
    "tyrosine": "Tyr",
    "valine": "Val",
}
_LETTERS: dict[str, str] = {
    **{code.lower(): letter for code, letter in protein_letters_3to1.items()},
    **{name: protein_letters_3to1[code] for name, code in _NAMES.items()},
    **dict.fromkeys(("*", "ter", "term", "stop", "termination"), STOP),
}
_BASES = {
    "adenine": "A",
    "adenosine": "A",
    "cytosine": "C",
    "cytidine": "C",
    "guanine": "G",
    "guanosine": "G",
    "thymine": "T",
    "thymidine": "T",
}

LETTER = f"[{protein_letters}]"
CODE = f"(?:{'|'.join(protein_letters_3to1)})"
NAME = f"(?ai:{'|'.join(_NAMES)})"
STOP_SIGN = r"(?:\*|X|(?ai:term?|stop))"
BASE = f"(?:[ACGT]|(?ai:{'|'.join(_BASES)}))"

_ONE_RESIDUE = re.compile(f"Ter|{CODE}|.")


def letter_of(residue: str) -> str:
    """Return the one-letter code of an amino acid or a stop, in any spelling."""
    return _LETTERS.get(residue.lower(), residue.upper())


def letters_of(residues: str) -> str:
    """Return the one-letter codes of a run of amino acids, such as AsnProGly."""
    return "".join(map(letter_of, _ONE_RESIDUE.findall(residues)))


def base_of(base: str) -> str:
    return _BASES.get(base.lower(), base.upper())


def translated(codon: str) -> str:
    """Return the amino acid or the stop that a codon stands for in the standard genetic code."""
    # Importing this builds the tables of every genetic code, and few texts need one.
    from Bio.Data.CodonTable import unambiguous_dna_by_name

    return str(unambiguous_dna_by_name["Standard"].forward_table.get(codon, STOP))
