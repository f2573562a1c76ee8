"""Where things stand in a topic's two charts. The templates draw them as SVG."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from majr_topics.screening.term_map import MappedTerm

WIDTH, HEIGHT = 600, 280
SIDE = 460

_LETTER = 6.6
_LINE = 11
_MARK = 6
_MOST_NAMED = 24
_LONGEST_NAME = 26
_SHARES = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 1)

Tick = tuple[float, str]


@dataclass(frozen=True)
class RecallChart:
    """The recall curve as an SVG path that stops at `end`, with the ticks of both axes."""

    curve: str
    end: tuple[float, float]
    across: list[Tick]
    up: list[Tick]
    width: int = WIDTH
    height: int = HEIGHT


@dataclass(frozen=True)
class Point:
    """The terms that stand at one place, by their numbers. `name` is written beside it, on the side `anchor` says."""

    x: float
    y: float
    terms: list[int]
    confidence: float
    name: str = ""
    anchor: str = "start"


@dataclass(frozen=True)
class TermChart:
    points: list[Point]
    ticks: list[Tick]
    side: int = SIDE


def recall_chart(found: Sequence[int], pool: int) -> RecallChart:
    """Return the chart of the relevant articles found. Early on it shows only the start of a large pool."""
    across = _round_steps(min(max(2 * len(found), 50), max(pool, 1)))
    up = _round_steps(max(found[-1] if found else 0, 4))

    def place(screened: int, relevant: int) -> tuple[float, float]:
        return round(WIDTH * screened / across[-1], 1), round(HEIGHT * (1 - relevant / up[-1]), 1)

    steps = [place(at + 1, count) for at, count in enumerate(found) if count > (found[at - 1] if at else 0)]
    end = place(len(found), found[-1] if found else 0)
    return RecallChart(
        f"M0 {HEIGHT}" + "".join(f"H{x}V{y}" for x, y in (*steps, end)),
        end,
        [(place(one, 0)[0], f"{one:,}") for one in across],
        [(place(0, one)[1], f"{one:,}") for one in up],
    )


def _round_steps(most: int) -> list[int]:
    step = next(one * 10**power for power in range(9) for one in (1, 2, 5) if one * 10**power * 6 >= most)
    return list(range(0, most + step, step))


def term_chart(terms: Sequence[MappedTerm]) -> TermChart:
    """Place the terms, and name the strongest where there is room. The axes go by square roots, as most are rare."""
    places = defaultdict(list)
    for number, term in enumerate(terms):
        places[_scaled(term.p_irrelevant), SIDE - _scaled(term.p_relevant)].append(number)
    points: list[Point] = []
    taken = [(x - _MARK, x + _MARK, y) for x, y in places]
    for (x, y), numbers in sorted(places.items(), key=lambda item: -abs(terms[item[1][0]].confidence)):
        first = terms[numbers[0]]
        name = first.name if len(first.name) <= _LONGEST_NAME else f"{first.name[: _LONGEST_NAME - 1]}…"
        if len(numbers) > 1:
            name += f" +{len(numbers) - 1}"
        length = _LETTER * len(name) + _MARK
        sides = {"start": (x + _MARK, x + _MARK + length, y), "end": (x - _MARK - length, x - _MARK, y)}
        side = next((side for side, box in sides.items() if _is_free(box, taken)), None)
        if side and len(taken) < len(places) + _MOST_NAMED:
            taken.append(sides[side])
            points.append(Point(x, y, numbers, first.confidence, name, side))
        else:
            points.append(Point(x, y, numbers, first.confidence))
    return TermChart(points, [(_scaled(share), f"{share:.0%}") for share in _SHARES])


def _scaled(share: float) -> float:
    return round(SIDE * math.sqrt(share), 1)


def _is_free(box: tuple[float, float, float], taken: Sequence[tuple[float, float, float]]) -> bool:
    """Return whether a name fits in a box, which is its left edge, its right edge and the height of its middle."""
    left, right, y = box
    is_covered = any(abs(y - at) < _LINE and left < end and start < right for start, end, at in taken)
    return left >= 0 and right <= SIDE + 20 and not is_covered
