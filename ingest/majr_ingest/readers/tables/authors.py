"""A list of authors in one cell, as each vendor spells it."""

import re
from dataclasses import replace
from itertools import pairwise

from majr_catalog.record.article import Author

# `III` could be initials, unless it follows some.
_SUFFIX = re.compile(r",? (Jr|Sr|\d(?:st|nd|rd|th)|(?:(?<=[A-Z.] )|(?<=[A-Z.], ))(?:III?|IV))\.?(?=,|$)")
_GROUP = re.compile(
    r"\b(?:group|consortium|committee|investigators|collaborat\w+|society|association|network|team|organi[sz]ation"
    r"|institutes?|council|study|trialists|panel|force|college|academy|centers?|centres?|initiative|project)\b",
    re.IGNORECASE,
)
_MAX_INITIALS = 4
# A capital may follow these within one name, as in `McKay` and `DeWitt`.
_PREFIXES = ("Mc", "Mac", "De", "Del", "Di", "Da", "La", "Le", "Van", "Von", "Jo", "Fitz")


def read_authors(cell: str) -> tuple[Author, ...]:
    # Scopus puts its number for an author after the name.
    cell = re.sub(r" ?\(\d+\)|,? et al\.?$|,? ?…$", "", cell)
    return tuple(_author(name) for name in (name.strip(" ,") for name in _names(cell)) if name.strip(". "))


def read_author(text: str) -> tuple[Author, ...]:
    """Return the authors in a field that should hold one. In EndNote, a last or doubled comma marks a group."""
    if text.endswith(",") or ",," in text:
        name = text.removesuffix(",").replace(",,", ",").strip()
        return (Author(name, is_group=True),) if name.strip(", ") else ()
    if ";" in text or (text.count(",") > 2 and not _GROUP.search(text)):
        return read_authors(text)
    if text.count(",") == 2 and (numeral := re.search(r", ?(III?|IV)\b(?=,|$)", text)):
        return (replace(_author(text.replace(numeral[0], "", 1)), suffix=numeral[1]),)
    return (_author(text),) if text.strip("., ") and not re.fullmatch(r"et al\.?|others", text) else ()


def _names(cell: str) -> list[str]:
    if re.search(r"[;|]", cell):
        return [name for part in re.split(r"[;|]", cell) for name in _as_cited(part)]
    if _GROUP.search(cell) and "," not in cell:
        return [cell]
    if "," not in cell and (names := _run_together(cell))[1:]:
        return names
    return [name for part in re.split(r" (?:and|&) ", cell) for name in _between_commas(part)]


def _run_together(text: str) -> list[str]:
    """Split names that have nothing between them, as Springer Link writes `Mary HillRob de Wit`."""
    cuts = [0]
    for word in list(re.finditer(r"\S+", text))[1:-1]:
        letters = word[0]
        seams = (at for at in range(1, len(letters)) if letters[at - 1].islower() and letters[at].isupper())
        if seam := next((at for at in seams if letters[:at] not in _PREFIXES), 0):
            cuts.append(word.start() + seam)
    return [text[start:end] for start, end in pairwise([*cuts, len(text)])]


def _as_cited(text: str) -> list[str]:
    """Split at commas if the names are as PubMed cites them: `Hill MK, Patel RR; The Group`."""
    names = _between_commas(text)
    families = [_SUFFIX.sub("", name).split() for name in names if "," not in name]
    return names if families[1:] and all(words[1:] and _are_initials(words[-1]) for words in families) else [text]


def _between_commas(text: str) -> list[str]:
    """Split at the commas that part authors, as in `Hill MK, Patel RR`, and not as in `Hill, Mary K`."""
    parts = [part.strip() for part in _SUFFIX.sub(r" \1", text).split(",") if part.strip()]
    if len(parts) == 2 and not any(map(_are_initials, parts[0].split())) and not _GROUP.search(text):
        both_whole = all(len(part.split()) > 1 for part in parts) and not _are_initials(parts[1].split()[-1])
        return parts if both_whole and parts[0][0].isupper() else [text]
    names: list[str] = []
    for part in parts:
        if names and _are_initials(_SUFFIX.sub("", part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _are_initials(text: str) -> bool:
    """Tell whether the text is initials, such as `MK`, `Y.-N.` or `L J`."""
    words = text.split()
    return bool(words) and all(
        word.isupper() and re.fullmatch(rf"(?:[^\W\d_][.-]*){{1,{_MAX_INITIALS}}}", word) for word in words
    )


def _author(text: str) -> Author:
    found = _SUFFIX.search(text)
    suffix = found[1] if found else ""
    name, comma, given = (part.strip() for part in _SUFFIX.sub("", text).partition(","))
    words = name.split()
    # `Force, Thomas` and `Council L` are people.
    is_given = _are_initials(given) or (len(words) == 1 and not _GROUP.search(given))
    if _GROUP.search(text) and not (is_given if comma else _are_initials(" ".join(words[-1:]))):
        return Author(text.removesuffix("."), is_group=True)
    if not comma:
        name, given = _family_and_given(words)
    if _are_initials(given):
        return Author(name, initials="".join(filter(str.isalpha, given)), suffix=suffix)
    initials = "".join(word if _are_initials(word) else word[0].upper() for word in re.findall(r"[^\W\d_]+", given))
    return Author(name or given, given if name else "", initials if name else "", suffix)


def _family_and_given(words: list[str]) -> tuple[str, str]:
    """Return the family name and the given names of a name that has no comma.

    Initials stand last in `De Dominicis E` and first in `E De Dominicis`. With none, the given name is first.
    """
    marks = [_are_initials(word) for word in words]
    if len(words) < 2:
        return " ".join(words).removesuffix("."), ""
    if marks[-1]:
        cut = max((place + 1 for place, mark in enumerate(marks) if not mark), default=1)
        return " ".join(words[:cut]), " ".join(words[cut:])
    if words[0].islower() and not words[-1].islower() and not any(marks):
        return " ".join(words), ""
    if any(marks):
        cut = max(place + 1 for place, mark in enumerate(marks) if mark)
    else:
        # A particle, as in `Jan van der Berg`, opens the family name.
        cut = next((place for place, word in enumerate(words) if place and word.islower()), len(words) - 1)
    return " ".join(words[cut:]).removesuffix("."), " ".join(words[:cut])
