"""Reads a table's column of confidences. They may be on any one scale, since only their ratios count."""

import math
import re

from majr_catalog.errors import InputError

_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")


class Confidences:
    """A reader of one table's confidences, which counts the `empty` cells and remembers the `highest` value."""

    def __init__(self) -> None:
        self.empty = 0
        self.highest = 0.0
        self._one_or_thousand = ""

    def read(self, text: str, place: str) -> float | None:
        """Return the confidence in a cell, or None if it is empty."""
        if not text:
            self.empty += 1
            return None
        value = _number(text, place)
        self.highest = max(self.highest, value)
        if text == "1.000":
            self._one_or_thousand = self._one_or_thousand or place
        if self._one_or_thousand and self.highest >= 100:
            raise InputError(
                f"{self._one_or_thousand}: beside a confidence of {self.highest:g}, '1.000' could be 1000 or 1. "
                "Write it without the point."
            )
        return value


def _number(text: str, place: str) -> float:
    if _THOUSANDS.fullmatch(text):
        raise InputError(
            f"{place}: the confidence {text!r} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Write it without the comma."
        )
    try:
        value = float(text.removesuffix("%").replace(",", ".").replace("−", "-")) / (100 if "%" in text else 1)
    except ValueError:
        value = math.nan
    # MetaMap's XML and JSON put a minus before its scores.
    if -1000 <= value <= -100 and value.is_integer():
        return -value
    if not 0 <= value <= 1e9:
        raise InputError(f"{place}: the confidence {text!r} is not a positive number, such as 0.85 or 861.")
    return value
