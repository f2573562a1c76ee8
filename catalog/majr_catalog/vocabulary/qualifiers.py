"""MeSH's qualifiers, which PubMed calls subheadings. The starter MeSH has none, so majr keeps its own table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class MeshQualifier:
    """A MeSH qualifier. `above` has the ids of the qualifiers whose explosion includes this one."""

    id: str
    name: str
    abbreviation: str
    above: tuple[str, ...] = ()


class Qualifiers:
    def __init__(self, qualifiers: Sequence[MeshQualifier]) -> None:
        self._all = sorted(qualifiers, key=lambda qualifier: qualifier.name)
        self._named = {_key(text): one for one in qualifiers for text in (one.id, one.abbreviation, one.name) if text}

    def __iter__(self) -> Iterator[MeshQualifier]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def named(self, text: str) -> MeshQualifier | None:
        """Return the qualifier with this name, abbreviation or id, in any letter case, with "and" or "&"."""
        return self._named.get(_key(text))

    def below(self, qualifier: MeshQualifier) -> list[MeshQualifier]:
        """Return the qualifiers under this one, at any depth."""
        return [one for one in self._all if qualifier.id in one.above]


def _key(text: str) -> str:
    return " ".join(text.casefold().replace("&", " and ").split())


# Each line has an abbreviation, the number in the id, and a name. Indentation gives the tree.
_OUTLINE = """
AN 032 analysis
    BL 097 blood
    CF 134 cerebrospinal fluid
    IP 302 isolation & purification
    UR 652 urine
AH 033 anatomy & histology
    BS 098 blood supply
    CY 166 cytology
        PA 473 pathology
        UL 648 ultrastructure
    EM 196 embryology
        AB 002 abnormalities
    IR 294 innervation
CH 737 chemistry
    AG 819 agonists
    AA 031 analogs & derivatives
    AI 037 antagonists & inhibitors
    CS 138 chemical synthesis
CL 145 classification
DI 175 diagnosis
    DG 000981 diagnostic imaging
    PA 473 pathology
DE 187 drug effects
ED 193 education
ES 941 ethics
ET 209 etiology
    CI 139 chemically induced
    CO 150 complications
        SC 556 secondary
    CN 151 congenital
    EM 196 embryology
    GE 235 genetics
    IM 276 immunology
    MI 382 microbiology
        VI 821 virology
    PS 469 parasitology
    TM 635 transmission
HI 266 history
IN 293 injuries
IS 295 instrumentation
MT 379 methods
OG 458 organization & administration
    EC 191 economics
    LJ 331 legislation & jurisprudence
    ST 592 standards
    SD 600 supply & distribution
    TD 639 trends
PY 472 pathogenicity
PD 494 pharmacology
    AD 008 administration & dosage
    AE 009 adverse effects
        PO 506 poisoning
        TO 633 toxicity
    AG 819 agonists
    AI 037 antagonists & inhibitors
    PK 493 pharmacokinetics
PH 502 physiology
    GE 235 genetics
    GD 254 growth & development
    IM 276 immunology
    ME 378 metabolism
        BI 096 biosynthesis
        BL 097 blood
        CF 134 cerebrospinal fluid
        DF 172 deficiency
        EN 201 enzymology
        PK 493 pharmacokinetics
        UR 652 urine
    PP 503 physiopathology
PX 523 psychology
RE 528 radiation effects
SN 706 statistics & numerical data
    EP 453 epidemiology
        EH 208 ethnology
        MO 401 mortality
    SD 600 supply & distribution
TU 627 therapeutic use
    AD 008 administration & dosage
    AE 009 adverse effects
    PO 506 poisoning
TH 628 therapy
    DH 178 diet therapy
    DT 188 drug therapy
    NU 451 nursing
    PC 517 prevention & control
    RT 532 radiotherapy
    RH 534 rehabilitation
    SU 601 surgery
        TR 637 transplantation
VE 662 veterinary
"""


def _outlined() -> tuple[MeshQualifier, ...]:
    path: list[str] = []
    names: dict[str, tuple[str, str]] = {}
    above: dict[str, set[str]] = defaultdict(set)
    for line in _OUTLINE.strip().splitlines():
        abbreviation, number, name = line.split(maxsplit=2)
        ui = f"Q000{number}"
        del path[line.index(abbreviation) // 4 :]
        names[ui] = name, abbreviation
        above[ui].update(path)
        path.append(ui)
    return tuple(MeshQualifier(ui, *names[ui], tuple(sorted(above[ui]))) for ui in names)


OWN_QUALIFIERS = _outlined()
