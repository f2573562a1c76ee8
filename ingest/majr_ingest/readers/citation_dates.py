"""Dates as spreadsheets and reference managers write them."""

import datetime
import re
from collections.abc import Iterable

from majr_ingest.readers.dates import iso_date

_YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


class DateOrder:
    """What a file's dates show about whether the day or the month stands first."""

    def __init__(self) -> None:
        self._seen: set[bool] = set()

    def see(self, dates: Iterable[str]) -> None:
        for found in filter(None, map(_YEAR_LAST.match, dates)):
            one, other = int(found[1]), int(found[3])
            if min(one, other) <= 12 < max(one, other) <= 31:
                self._seen.add(one > 12)

    @property
    def day_first(self) -> bool | None:
        """Tell whether the day stands first. Return None if no date tells, or if they disagree."""
        return next(iter(self._seen)) if len(self._seen) == 1 else None


def is_ambiguous(date: str) -> bool:
    """Tell whether either number may be the month. Nobody who writes a date with points puts the month first."""
    found = _YEAR_LAST.match(date)
    return bool(found and found[2] != "." and int(found[1]) != int(found[3]) and int(found[1]) <= 12 >= int(found[3]))


def read_date(year_text: str, rest: str, order: DateOrder) -> str:
    """Return as much of an ISO date as is certain. `rest` is a whole date, or the month and day of the year."""
    year = year_text and iso_date(_year_first(year_text, "", order))
    if not rest:
        return year
    date = iso_date(_year_first(rest, year[:4], order))
    # Of a range such as `Jan-Feb`, the start.
    if not date and (found := re.fullmatch(r"(?i)([a-z]{3,9}\.?|\d\d?)([ /]\d\d?)?(?:[-/][a-z]{3,9}.*)?", rest)):
        date = iso_date(f"{year[:4]} {found[1]}{found[2] or ''}")
    return date if date.startswith(year) else year


def _year_first(text: str, year: str, order: DateOrder) -> str:
    """Return a spreadsheet's serial date, or one with its year last, with its year first."""
    if re.fullmatch(r"[1-5]\d{4}", text):
        return (_SPREADSHEET_EPOCH + datetime.timedelta(int(text))).isoformat()
    found = _YEAR_LAST.match(text)
    if not found:
        return text
    one, other = int(found[1]), int(found[3])
    if not year.endswith(found[4]):
        year = found[4]
    day_first = order.day_first if is_ambiguous(text) else other <= 12
    if day_first is None:
        return year
    return f"{year}-{other}-{one}" if day_first else f"{year}-{one}-{other}"
