"""Words as the `words` analyzer in `mappings/` makes them, for queries that the engine does not analyze."""

import re
import unicodedata
from functools import lru_cache

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma
    tau upsilon phi chi psi omega"""
# Letters that Unicode does not take apart into a plain letter and an accent.
_SPELLED = {
    **dict(zip("αβγδεζηθικλμνξοπρςστυφχψω", _GREEK.split(), strict=True)),
    **dict(zip("ðıŋĸəǝɛɔŉ", "dinqaeeon", strict=True)),
    "µ": "mu",
    "ß": "ss",
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    "\xad": "",
}
_PLAIN_WORD = re.compile(r"[a-z0-9*]+")


def words(text: str, wildcards: bool = False) -> list[str]:
    """Return the text's words in lower case, with no accents and with Greek letters spelled out.

    With `wildcards`, each `*` stays in its word.
    """
    text = text if wildcards else text.replace("*", " ")
    if text.isascii():
        return _PLAIN_WORD.findall(text.lower())
    return "".join(map(_folded, unicodedata.normalize("NFC", text))).split()


def name_key(text: str, wildcards: bool = False) -> str:
    """Return a name as it is indexed whole and looked up, whatever its case and punctuation."""
    return " ".join(words(text, wildcards))


@lru_cache(maxsize=4096)
def _folded(letter: str) -> str:
    if letter != "*" and unicodedata.category(letter)[0] in "PSZ":
        return " "
    lower = letter.lower()[0]
    if lower in _SPELLED:
        return _SPELLED[lower]
    name = unicodedata.name(lower, "")
    if accented := re.match("LATIN SMALL LETTER ([A-Z]{1,2}) WITH (?!SMALL)", name):
        return accented[1].lower()
    plain = unicodedata.normalize("NFKD", lower)
    # The engine leaves ordinal signs, Roman numerals and mathematical letters as they are.
    return plain if plain.isascii() and name.startswith(("LATIN", "FULLWIDTH", "SUPERSCRIPT", "SUBSCRIPT")) else lower
