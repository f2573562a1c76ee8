"""Changes of DNA in symbols, and rs numbers. Their values follow HGVS: c.677C>T, c.-308G>A, m.3243A>G, c.35del."""

import re

from majr_catalog.variants.forms import ARROW, END, NUMBER, START, Needs, Notation, Readings

# Coding, mitochondrial and genomic.
_SEQUENCES = "cmg"
_ROMAN = {"I": "1", "II": "2", "III": "3", "IV": "4"}
# In c.370-371insA the hyphen joins two places, and in c.370-2del it counts into an intron.
_LONGEST_RANGE = 200

GROUPED_NUMBER = rf"(?:[1-9][0-9]{{0,2}}(?:,[0-9]{{3}}){{1,2}}(?![0-9])|{NUMBER})"
_HGVS_PLACE = rf"(?:[-*+] ?)?{GROUPED_NUMBER}(?: ?[-+] ?{NUMBER})?"
_INTRON = rf"IVS[- ]?(?:{NUMBER}|IV|I{{1,3}}) ?(?:nt ?)?[-+] ?{NUMBER}"
# With no prefix, IL-10-1082 must be read as the place -1082 of IL-10.
_BARE_PLACE = (
    rf"(?:(?<![^ (])[-+] |[-+]){GROUPED_NUMBER}|\([-+]{NUMBER}\)|{START}(?<![-+.])(?<![0-9],)"
    rf"(?:(?=[0-9]{{2}}){NUMBER}(?:[-+]| [-+] ){NUMBER}|{GROUPED_NUMBER})"
)
_PREFIX = rf"{START}(?:(?P<sequence>[cgmn])\. ?|(?P<mitochondrial>mt\.? ?)|c(?=[0-9]))"
_STATED = rf"(?:{_PREFIX}|{START}(?=IVS))(?P<place>{_INTRON}|{_HGVS_PLACE})"
_BARE = rf"(?:{START}nt\.? ?(?=[0-9]))?(?P<place>{_BARE_PLACE}|(?<=nt){NUMBER})"
_BASES = "[ACGT]{1,60}+"


def on_any_sequence(change: str) -> Readings:
    """Return the readings of a change that has no prefix. Only a gene's places have signs and introns."""
    if change.startswith("IVS"):
        return (change,)
    return tuple(f"{one}.{change}" for one in ("c" if re.search("[-+*]", change) else _SEQUENCES))


def plain_place(place: str) -> str:
    """Return a place with no spaces, brackets or commas, and an intron's number in digits."""
    place = re.sub(r"[ ,()]|nt|(?<=IVS)-", "", place).removeprefix("+")
    return re.sub(r"(?<=^IVS)[IV]+", lambda number: _ROMAN[number[0]], place)


def _readings(found: re.Match[str], change: str) -> Readings:
    groups = found.groupdict()
    sequence = "m" if groups.get("mitochondrial") else groups.get("sequence")
    return (f"{sequence}.{change}",) if sequence and not change.startswith("IVS") else on_any_sequence(change)


def _substitution(found: re.Match[str]) -> Readings:
    old, new = found["old"].upper(), found["new"].upper()
    if old == new:
        return ()
    change = f"{plain_place(found['place'])}{old}>{new}"
    # The hyphen of TNF-308G>A is a minus, and that of MTHFR-677C>T is not.
    if found[0].startswith("-") and found.string[: found.start()][-1:].isalnum():
        return (f"c.{change}", f"c.{change[1:]}")
    return _readings(found, change)


def indel(places: str, event: str, content: str = "") -> str:
    """Return an indel without the deleted or duplicated bases, as HGVS has it, unless only they tell its length."""
    says_nothing = "_" in places or content in ("1", *"ACGT")
    return f"{places}{event}{'' if event in ('del', 'dup') and says_nothing else content}"


def _indel(found: re.Match[str]) -> Readings:
    places = "_".join(plain_place(one) for one in (found["place"], found["end"]) if one)
    if (both := re.fullmatch("([0-9]+)-([0-9]+)", places)) and 0 < int(both[2]) - int(both[1]) <= _LONGEST_RANGE:
        places = f"{both[1]}_{both[2]}"
    if found["inserted"]:
        return _readings(found, indel(places, "delins", found["inserted"]))
    return _readings(found, indel(places, found["event"].lower(), found["content"] or ""))


def _swap(signs: str, bases: str = "[ACGT]{1,4}") -> str:
    return rf",? ?(?P<bracket>\( ?)?(?P<old>{bases}) ?(?:{signs}) ?(?P<new>{bases}){END}(?(bracket)\)?)"


_INDEL = (
    rf"(?: ?_ ?(?P<end>{_HGVS_PLACE}))? ?(?P<event>[Dd]el|[Ii]ns|[Dd]up)(?: ?(?P<content>{_BASES}|(?<! ){NUMBER}))?"
    rf"(?:(?<!ins)ins ?(?P<inserted>{_BASES}|{NUMBER})|bp)?{END}"
)

FORMS = (
    Notation(rf"(?:(?<![a-z])rs ?|{START}R[Ss](?=[0-9]{{4}}))(?P<number>[1-9][0-9]{{2,9}})(?![0-9]|[.,][0-9]{{1,3}}\b)",
         lambda found: (f"rs{found['number']}",)),
    # c.1799T>A, IVS3+1G>A
    Notation(_STATED + _swap(f"{ARROW}|/|-?to-?", "(?:[ACGT]{1,4}|[acgt])"), _substitution),
    # 677C>T, -308 (G→A)
    Notation(_BARE + _swap(ARROW), _substitution),
    # -308G/A
    Notation(rf"(?![-+]?[0-9] ){_BARE}" + _swap("/|-to-|(?<=[0-9][ACGT] )to", "[ACGT]"), _substitution, Needs.CONTEXT),
    # c.G1714A, m.A3243G
    Notation(rf"{_PREFIX}(?P<old>[ACGT])(?P<place>-?{NUMBER})(?P<new>[ACGT]){END}", _substitution),
    # G-308A, C(-260)T
    Notation(
        rf"{START}(?P<old>[ACGT])(?P<place>[-+][1-9][0-9]{{1,4}}| ?\([-+]?{NUMBER}\))(?: ?{ARROW} ?)?"
        rf"(?P<new>[ACGT]){END}",
        _substitution,
        Needs.CONTEXT,
    ),
    # c.68_69delAG, c.5266dupC
    Notation(_STATED + _INDEL, _indel),
    # 35delG, 1494del6
    Notation(rf"{_BARE}(?=[ _0-9+-]*+(?:[Dd]el|[Ii]ns|[Dd]up)(?: ?[ACGT]|[0-9]|ins)|_){_INDEL}", _indel),
)  # fmt: skip
