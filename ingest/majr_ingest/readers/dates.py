"""PubMed's spellings of a date."""

import datetime
import re
from functools import lru_cache

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTHS = {name: number for number, name in enumerate(_MONTH_NAMES, 1)}
_MONTHS |= {"win": 1, "spr": 4, "sum": 7, "fal": 10, "aut": 10}

_LONGEST_CACHED = 40

_YEAR = r"(?<!\d)(?P<year>[12]\d{3})"
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?<!\d)(?P<day>\d\d?)(?!\d)"
# The first that fits wins. In a range, such as `1998 Dec-1999 Jan`, that is the range's start.
_SPELLINGS = [
    re.compile(spelling, re.IGNORECASE)
    for spelling in (
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)$",
        rf"^{_YEAR}[ /.-](?P<month>0?[1-9]|1[0-2])(?:[ /.-]{_DAY}|/|$)",
        rf"^(?P<month>0?[1-9]|1[0-2])[/.-]{_YEAR}$",
        rf"^{_YEAR}[ /.-]+{_MONTH}(?:[ /.-]+{_DAY})?",
        rf"^{_DAY}(?:st|nd|rd|th)?[ ./-]*{_MONTH}[ ,/-]*{_YEAR}",
        rf"^{_MONTH}(?:[ /-]{_DAY})?\D*{_YEAR}",
        rf"{_YEAR}(?!\d)",
    )
]


def iso_date(text: str) -> str:
    """Return `1998 Dec 3` as `1998-12-03`. Parts that are missing, ambiguous or impossible are left off."""
    return _cached_date(text) if len(text) <= _LONGEST_CACHED else _date(text)


def _date(text: str) -> str:
    for spelling in _SPELLINGS:
        if found := spelling.search(text.strip()):
            parts = found.groupdict()
            return _valid_part(int(parts["year"]), parts.get("month") or "0", int(parts.get("day") or 0))
    return ""


# A record of PubMed has six dates, and a file has few different ones.
_cached_date = lru_cache(maxsize=1 << 14)(_date)


def _valid_part(year: int, month_text: str, day: int) -> str:
    month = _MONTHS.get(month_text.lower()) or int(month_text)
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:
        return f"{year}-{month:02}" if 1 <= month <= 12 else str(year)
