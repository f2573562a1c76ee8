"""JSON whose decimals keep their spelling."""

import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False).encode


class Number(str):
    """A number with a point or an exponent, as it was written."""

    __slots__ = ()

    @property
    def is_rounded(self) -> bool:
        """Say whether a double is too coarse for it."""
        return Decimal(self) != Decimal(repr(float(self)))

    @property
    def is_respelled(self) -> bool:
        """Say whether Java may write it another way, as it does `1.10` and `0.00001`."""
        value = float(self)
        return self != repr(value) or not (value == 0 or 1e-3 <= abs(value) < 1e7)


def numbers_in(value: object) -> Iterator[Number]:
    """Yield every `Number` in a JSON value, however deep."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Number):
            yield value
        elif isinstance(value, dict | list):
            waiting.extend(value.values() if isinstance(value, dict) else value)


def exact_json(value: object) -> str:
    """Return the value as one line of JSON, with each `Number` as it was read."""
    if isinstance(value, dict):
        return "{" + ",".join([f"{exact_json(key)}:{exact_json(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(exact_json, value)) + "]"
    return value if isinstance(value, Number) else _encode(value)


def exact_loads(text: str | bytes) -> Any:
    """Decode JSON, with a `Number` in the place of each float, and of the one integer that Python would respell."""
    # Not msgspec, which refuses a whole page if one document holds half of a surrogate pair.
    return json.loads(
        text, parse_float=Number, parse_int=lambda digits: Number("-0") if digits == "-0" else int(digits)
    )
