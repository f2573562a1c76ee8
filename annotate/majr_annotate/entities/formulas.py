"""Compounds as chemists also write them: "Zn2+" for zinc, "CaCl2" for calcium chloride, "kainate" for its acid."""

import re

_ELEMENTS = dict(
    pair.split()
    for pair in """Ag silver, Al aluminum, Au gold, Ba barium, Be beryllium, Bi bismuth, Ca calcium, Cd cadmium,
        Ce cerium, Co cobalt, Cr chromium, Cs cesium, Cu copper, Eu europium, Fe iron, Gd gadolinium, Hg mercury,
        K potassium, La lanthanum, Li lithium, Mg magnesium, Mn manganese, Mo molybdenum, Na sodium, Ni nickel, Pb lead,
        Pd palladium, Pt platinum, Ru ruthenium, Sb antimony, Se selenium, Si silicon, Sn tin, Sr strontium,
        Ti titanium, Tl thallium, Zn zinc, Zr zirconium, NH4 ammonium""".split(",")  # noqa: SIM905
)
# With no charge, other symbols are as often names or short forms: Li, Al, Cr for creatinine, Ag for antigen.
_ALONE = frozenset(["Au", "Ca", "Cd", "Cu", "Fe", "Hg", "Mg", "Mn", "Na", "Ni", "Pb", "Ti", "Zn"])
_ANIONS = {
    "Cl": "chloride",
    "Br": "bromide",
    "F": "fluoride",
    "CN": "cyanide",
    "OH": "hydroxide",
    "SO4": "sulfate",
    "NO2": "nitrite",
    "NO3": "nitrate",
    "CO3": "carbonate",
    "HCO3": "bicarbonate",
    "PO4": "phosphate",
    "O": "oxide",
    "S": "sulfide",
}
_CHARGE = r"\(?\d?\+\)?|\((?:II|III|IV|VI)\)"
# An element's symbol with its charge.
ION = rf"[A-Z][a-z]?(?:{_CHARGE})"
_FORMULA = re.compile(
    rf"(?P<element>{'|'.join(_ELEMENTS)})(?:(?P<charge>{_CHARGE})|(?P<atoms>[23]?)(?P<anion>{'|'.join(_ANIONS)})(?P<count>[2-4]?))?"
)
_SHORTEST_WORD = 7
# These name a group, or begin an enzyme's name.
_NO_ANIONS = frozenset(["adenylate", "carboxylate", "guanylate", "phenolate"])


def formula_name(surface: str) -> str:
    """Return the name of an element's symbol, an ion, or the formula of a simple salt or oxide, or else ""."""
    if not (formula := _FORMULA.fullmatch(surface)):
        return ""
    element = _ELEMENTS[formula["element"]]
    if not formula["anion"]:
        # Cd3+ and Cd8+ are a mouse's T cells.
        is_ion = formula["charge"] and (element != "cadmium" or formula["charge"].strip("(+)") in ("2", "II"))
        return element if is_ion or surface in _ALONE else ""
    # KO and KS are short forms.
    if surface.isupper() and surface.isalpha() and formula["anion"] not in ("OH", "CN"):
        return ""
    if element == "iron":
        # Magnetite, Fe3O4, has both kinds of iron.
        element = "ferrosoferric" if formula["atoms"] == "3" else "ferric" if formula["count"] == "3" else "ferrous"
    is_dioxide = (formula["atoms"], formula["anion"], formula["count"]) == ("", "O", "2")
    return f"{element} {'dioxide' if is_dioxide else _ANIONS[formula['anion']]}"


def other_spelling(word: str) -> str:
    """Return the acid of an anion, or "nitroglycerine" without its final e. Return "" for other words."""
    if len(word) < _SHORTEST_WORD or word in _NO_ANIONS:
        return ""
    if word.endswith("ate"):
        return f"{word[:-3]}ic acid"
    return word[:-1] if word.endswith("ine") and len(word) > _SHORTEST_WORD else ""
