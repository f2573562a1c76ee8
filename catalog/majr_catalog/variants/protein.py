"""Changes of a protein in symbols. Their values have one-letter codes: V600E, R213X, R97fs, E746_A750del.

These patterns may start inside a word, since BRAF with V600E as a superscript comes as BRAFV600E.
"""

import re

from majr_catalog.variants.dna import on_any_sequence
from majr_catalog.variants.forms import ARROW, END, START, Needs, Notation, Readings
from majr_catalog.variants.residues import CODE, LETTER, STOP_SIGN, letter_of, letters_of

# Titin, the longest protein, has about 36,000 residues.
_PLACE = r"[1-9][0-9]{0,4}+"
_RESIDUE = f"(?:{CODE}|{LETTER})"
_PREFIX = r"(?:(?<![a-z])p\. ?(?P<bracket>\()?)"
_CLOSE = rf"{END}(?(bracket)\)?)"
_FIRST = f"(?P<old>{_RESIDUE})(?P<place>{_PLACE})"
_STRETCH = f"{_FIRST}(?:[_-](?P<last>{_RESIDUE})(?P<end>{_PLACE}))?"
_INSERTED = rf"(?P<inserted>(?:Ter|{_RESIDUE}|[*X]){{1,20}}+|{_PLACE})"
# After Ser473/Thr or Ala2 to Leu, a number shows that two places are meant.
NO_PLACE_AFTER = r"(?![-(]?[0-9])"


def substitution(found: re.Match[str]) -> Readings:
    old = letter_of(found["old"])
    return (f"{old}{found['place']}{old if found['new'] == '=' else letter_of(found['new'])}",)


def _in_letters(found: re.Match[str]) -> Readings:
    old, new = found["old"], found["new"]
    of_dna = on_any_sequence(f"{found['place']}{old}>{new}") if old != new and {old, new} <= set("ACGT") else ()
    return (*substitution(found), *of_dna)


def _frameshift(found: re.Match[str]) -> Readings:
    """Return HGVS's short form, since articles differ in how much of the new frame they give."""
    return (f"{letter_of(found['old'])}{found['place']}fs",)


def _stretch(found: re.Match[str]) -> str:
    last = f"_{letter_of(found['last'])}{found['end']}" if found["last"] else ""
    return f"{letter_of(found['old'])}{found['place']}{last}"


def _deletion(found: re.Match[str]) -> Readings:
    return (f"{_stretch(found)}del",)


def _indel(found: re.Match[str]) -> Readings:
    event = "delins" if found["event"].endswith("ins") and found["event"] != "ins" else found["event"]
    inserted = letters_of(found["inserted"] or "") if event.endswith("ins") else ""
    return (f"{_stretch(found)}{event}{inserted}",)


FORMS = (
    # p.Arg97ProfsTer23, R97fs
    Notation(
        rf"{_PREFIX}?{_FIRST}{_RESIDUE}? ?fs(?: ?(?:\*|X|Ter|x) ?(?:[0-9]+|\?)?|[0-9]+)?{_CLOSE}",
        _frameshift,
    ),
    # p.Phe508del, E746_A750del, D770_N771insNPG
    Notation(
        rf"{_PREFIX}?{_STRETCH} ?(?P<event>del(?:[A-Z]{{0,20}}ins)?|ins|dup){_INSERTED}?{_CLOSE}",
        _indel,
    ),
    # ΔF508, delE746-A750
    Notation(rf"(?:Δ|[Dd]elta|(?<![a-z])[Dd]el)[ -]?(?=[A-Za-z]+[0-9]{{2}}){_STRETCH}{END}", _deletion, Needs.CONTEXT),
    # p.V600E, p.(Val600Glu), p.Met326=
    Notation(
        rf"{_PREFIX}(?P<old>(?ai:{CODE})|{LETTER}) ?(?P<place>{_PLACE}) ?"
        rf"(?P<new>{STOP_SIGN}|(?ai:{CODE})|{LETTER}|=){_CLOSE}",
        substitution,
    ),
    # Val600Glu, val158met
    Notation(rf"(?P<old>(?ai:{CODE}))(?P<place>{_PLACE})(?P<new>(?ai:{CODE})|{STOP_SIGN}){END}", substitution),
    # Cys 23 Ser, Gly(388)Arg, Ile-146→Leu, but not the peptide des-1-Asp-2-Arg
    Notation(
        rf"{START}(?<![0-9]-)(?P<old>{CODE})(?:(?P<hyphen>-)| ?\(| )?(?P<place>{_PLACE})\)?"
        rf"(?: ?{ARROW} ?| |(?(hyphen)-))(?P<new>{CODE}|Ter|[Ss]top){END}{NO_PLACE_AFTER}(?!-{CODE}| [0-9])",
        substitution,
    ),
    # 192Q/R, 72Arg>Pro
    Notation(
        rf"{START}(?<![-+.,])(?P<place>{_PLACE})(?:(?= ?\(?{CODE}) ?\(?|(?![ACGT]\W+[ACGT])(?<=[0-9]{{2}}))"
        rf"(?P<old>{_RESIDUE}) ?(?:{ARROW}|/) ?(?P<new>{_RESIDUE}){END}",
        substitution,
        Needs.CONTEXT,
    ),
    # V600E, R213*
    Notation(rf"(?P<old>{LETTER})(?P<place>{_PLACE})(?P<new>{STOP_SIGN}|{LETTER}){END}", _in_letters, Needs.CONTEXT),
)
