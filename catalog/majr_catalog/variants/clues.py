"""Finds the few places in a text where a change may stand, since the forms are too slow to try on all of it.

Every change has a number, and what touches that number says which forms are worth trying. A new form needs a clue here.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from majr_catalog.variants import dna, prose, protein
from majr_catalog.variants.forms import Notation
from majr_catalog.variants.residues import CODE, LETTER


@dataclass(frozen=True, eq=False)
class Reach:
    """Forms to try, and how many characters they can take up before and after a number's first digit."""

    forms: Sequence[Notation]
    before: int
    after: int

    def windows(self, clues: Sequence[int]) -> list[tuple[int, int]]:
        """Return the stretches of text around the clues, joined where they overlap."""
        windows: list[tuple[int, int]] = []
        for at in clues:
            first = max(at - self.before, 0)
            if windows and first <= windows[-1][1]:
                first = windows.pop()[0]
            windows.append((first, at + self.after))
        return windows


def _after(*endings: str) -> str:
    """Return the pattern for a first digit that follows one of these patterns, each of which has one length."""
    return f"(?:{'|'.join(f'(?<={ending}.)' for ending in endings)})"


_IN_SYMBOLS = (*protein.FORMS, *dna.FORMS)
ALL_FORMS = (*_IN_SYMBOLS, *prose.SUBSTITUTIONS, *prose.INDELS)

_DELTAS = ("[Δ∆△]", "elta", "[Dd]el")
_PLACES = ("odon", "ition", "idue", "acid", "otide", r"\bnt", "base", "pair", "number")
_RESIDUES = (CODE, "ine", "acid", "mate", "tate", "phan")
_SIGN = "[-+−–]"

_TOUCHES_DELTA = _after(*(f"{delta}{gap}[A-Z]" for delta in _DELTAS for gap in ("", "[ -]")))
_TOUCHES_RESIDUE = _after(f"(?i:{CODE})", *_RESIDUES[1:], r"\bnt", "odon")
_FOLLOWS_WORD = _after(*(f"{word}." for word in (*_PLACES, *_RESIDUES)))
_FOLLOWS_SIGN = _after(f"ition.{_SIGN}", f"otide.{_SIGN}", rf"\bat.{_SIGN}", r"otide.c\.", r"\bnt\.", rf"{CODE}.\(")
_FOLLOWS_BASE = _after("[ACGT][-+−–(]", rf"[ACGT]\({_SIGN}", rf"[ACGT].\({_SIGN}")
_SWAP = rf"\)?,?\s?\(?\s?(?:[A-Z]{{1,4}}|[acgt]|{CODE})\s?(?:[-‐–—−]*\s?[>→＞⟶➔➝⇒]|/\s?[A-Z]|-?to\b)"
_INDEL = r"\s?[A-Z]?(?:(?:[Dd]el|[Ii]ns|[Dd]up)(?:ins|bp)?(?![a-z])|fs)"

# A pattern that starts with a digit runs through a text many times faster than one that starts with letters.
_CLUE = re.compile(
    rf"""[0-9](?<![0-9]{{2}})(?:
      (?<=[A-Za-zΔ∆△].)(?:
          (?P<short>(?<!p\...)(?<={LETTER}.)[A-Z](?!\)?\s(?:mut|subst|poly)|[a-z0-9]))
        | (?P<letters>(?<={LETTER}.)[0-9]*+(?:[A-Z*∗=](?![A-Z0-9])|stop|STOP|ter) | (?<=[Rr][Ss].) | {_TOUCHES_DELTA})
        | (?P<residue>{_TOUCHES_RESIDUE})
        | (?P<delta>{_after(*_DELTAS[:2], "[Ee]xon", "[Ee]x")}))
    | (?<=[a-z]\W.)(?:(?P<spaced>(?<=\brs..)) | (?P<place>{_FOLLOWS_WORD}) | (?P<exon>{_after("elta.", "[Ee]xon.")}))
    | (?<=[-+−–(.].)(?:(?P<signed>{_FOLLOWS_SIGN}) | (?P<bases>{_FOLLOWS_BASE}[0-9]*+\)?[-→>]*[ACGT]\b))
    | [0-9]*+(?:
          (?P<change>{_SWAP} | {_INDEL} | \s?{CODE})
        | (?P<size>[-‐\s]?(?:bp|kb|nt\b|base[-\s]?p|bases?\W(?:del|in|dup)|nucleotide)))
    )""",
    re.VERBOSE,
)
_REACHES: dict[str | None, Reach] = {
    **dict.fromkeys(("short", "letters", "spaced", "bases", "change"), Reach(_IN_SYMBOLS, 35, 80)),
    **dict.fromkeys(("residue", "place", "signed"), Reach(ALL_FORMS, 130, 80)),
    **dict.fromkeys(("delta", "exon", "size"), Reach(prose.INDELS, 30, 50)),
}


def find_clues(text: str) -> dict[Reach, list[int]]:
    """Return the places of the numbers that may be part of a change, under what to try there."""
    clues = list(_CLUE.finditer(text))
    # The likes of T2D and H2S are common, and count as changes only where the text has clearer ones.
    if all(clue.lastgroup == "short" for clue in clues):
        return {}
    places = defaultdict(list)
    for clue in clues:
        places[_REACHES[clue.lastgroup]].append(clue.start())
    return places
