"""What the shape and the case of a gene's symbol say about it."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache

from majr_catalog.vocabulary.concepts import Standing, Term
from majr_catalog.vocabulary.spelling import word_codes

# Folded words that stand beside a gene's symbol, and that an article about genes or proteins has somewhere.
GENE_WORDS = word_codes(
    """gene protein mrna expression overexpression expressing mutation mutant allele polymorphism genotype locus
    promoter knockout knockdown sirna phosphorylation phosphorylated kinase receptor signaling enzyme transcription
    deletion operon upregulation downregulation cytokine"""
)

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_GREEK = re.compile("alpha|beta|gamma|delta|epsilon|kappa|[αβγδεκ]")
_LATIN = str.maketrans("αβγδεκ", "abgdek")
_AFTER_LETTERS = re.compile(r"[\W\d_].*", re.DOTALL)
_SPACED_NUMBER = re.compile(r" \d{1,2}")
_ROMAN = re.compile("[IVX-]+")
# A dot may stand between digits, as in Nav1.5.
_NOT_IN_SYMBOL = re.compile(r"[^\w.-]|(?<!\d)\.|\.(?!\d)")
_LATIN_FOR_GREEK = re.compile(r"^[abg](?=-[A-Za-z]{3})|(?<=[A-Za-z]{2}[- ])[abg](?=\d?$)|(?<=-\d)[abg]$|k(?=B$)")
_IN_GREEK = {"a": "α", "b": "β", "g": "γ", "k": "κ"}
_NAME = re.compile(r"(?!alpha|gamma|delta|kappa)[a-z]{5}")
_PROTEIN_WORD = re.compile(r"[a-z]{4,}(?<!prote)(?<!doma)in|receptor")

# How the name of a gene or a protein ends.
GENE_PRODUCT = re.compile(
    r"(?:receptor|factor|protein|gene|ligand|antigen|transporter|channel|homolog|subunit|peptide|hormone|molecule"
    r"|(?<!dise)(?<!ph)(?<!rele)(?<!cre)(?<!b)(?<!\bc)ase|[^a ]{3}in|\d|alpha|beta|gamma|[α-ω])s?$",
    re.IGNORECASE,
)

# Demerec's rule: relA is a bacterial gene, and RelA its protein.
BACTERIAL_GENE = re.compile(r"[a-z]{3}[A-Z]\d?")
BACTERIAL_PROTEIN = re.compile(r"[A-Z][a-z]{2}[A-Z]\d?")


class Trust(IntEnum):
    """What it takes to believe that some words name a gene."""

    SURE = 0
    # The article must be about genes or proteins.
    LIKELY = 1
    # A word such as "gene" or "expression" must stand beside it.
    DOUBTFUL = 2
    NEVER = 3


def is_name(text: str) -> bool:
    """Say whether the text is words, such as "insulin" or "caspase-3", and not a symbol."""
    return " " in text or (len(text) > 4 and _NAME.search(text) is not None)


@lru_cache(maxsize=4096)
def latinised(surface: str) -> str:
    """Return a symbol as nomenclature committees write it: TGF-β1 is TGFB1."""
    if surface.isupper() and surface.isalnum():
        return surface
    latin = _GREEK.sub(lambda letter: letter[0][0].translate(_LATIN), surface)
    return _NOT_ALPHANUMERIC.sub("", latin).upper()


def with_greek(surface: str) -> str:
    """Return a name with the Greek letter that plain text has lost: TGF-b1 is TGF-β1."""
    if surface[1:2] != "-" and not surface.rstrip("0123456789").endswith(("a", "b", "g", "kB")):
        return surface
    return _LATIN_FOR_GREEK.sub(lambda letter: _IN_GREEK[letter[0]], surface)


def trust_in(surface: str, term: Term, words: Collection[str]) -> Trust:
    """Return how far `surface`, which has the key of a gene's term, can be that term. `words` are ordinary ones."""
    if is_name(term.text):
        return _trust_in_name(surface, term, words)
    stem = _AFTER_LETTERS.sub("", surface)
    if len(stem) > 2 and stem.lower() not in words and _SPACED_NUMBER.fullmatch(surface, len(stem)):
        return Trust.LIKELY if term.standing == Standing.NAME and not stem.islower() else Trust.NEVER
    if not stem or _ROMAN.fullmatch(surface) or not _spells(surface, term.text) or _NOT_IN_SYMBOL.search(surface):
        return Trust.NEVER
    official = term.standing == Standing.NAME
    if official and (BACTERIAL_GENE.fullmatch(surface) or BACTERIAL_PROTEIN.fullmatch(surface)):
        return Trust.SURE
    if stem.lower() in words and not (stem[1:] != stem[1:].lower() or len(stem) <= 3 < len(surface)):
        return Trust.DOUBTFUL if official and surface == term.text and len(surface) == 3 else Trust.NEVER
    if any(letter.isdigit() for letter in surface):
        if len(stem) < 2:
            return Trust.DOUBTFUL
        return Trust.SURE if official else Trust.LIKELY
    # An alias in other capitals than its own is often a name: March, Afro.
    is_word = surface.lower() in words or (not official and surface.istitle() and surface != term.text)
    return _trust_in_letters(surface, official, is_word)


def _trust_in_name(surface: str, term: Term, words: Collection[str]) -> Trust:
    """Return the trust in a gene's name. Gene lists hold everyday phrases too: "pulmonary function", "period 2"."""
    parts = surface.lower().replace("-", " ").split()
    is_everyday = all(part in words or (len(part) == 1 and len(parts) == 2) for part in parts)
    if term.standing == Standing.ALIAS:
        is_protein = len(parts) > 1 and _PROTEIN_WORD.fullmatch(parts[-1])
        return Trust.NEVER if is_everyday and not is_protein else Trust.LIKELY
    is_trait = is_everyday and len(parts) > 1 and not any(map(GENE_PRODUCT.search, parts))
    return Trust.DOUBTFUL if is_trait else Trust.SURE


def _trust_in_letters(surface: str, official: bool, is_word: bool) -> Trust:
    if is_word or surface.islower():
        return Trust.DOUBTFUL
    if official:
        return Trust.LIKELY
    return Trust.LIKELY if len(surface) > 3 else Trust.DOUBTFUL


def _spells(surface: str, symbol: str) -> bool:
    """Say whether the words spell a symbol. Keys fold plurals and British spellings, but AIDS is not AID."""
    found, wanted = latinised(surface), latinised(symbol)
    return found == wanted or not wanted.isalpha()
