"""What a way of writing a change consists of."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

# The values that a spelling can stand for. C677T is a change of protein or of DNA, and only its article can tell.
Readings = tuple[str, ...]

START = r"(?<![A-Za-z0-9])"
END = r"(?![A-Za-z0-9])"
NUMBER = r"[1-9][0-9]{0,8}+"
ARROW = r"(?:-{0,3} ?>|→)"


class Needs(Enum):
    """What an article must have for a spelling to count as a variant."""

    NOTHING = auto()
    # V600E has the shape of T47D, which is a cell line.
    CONTEXT = auto()
    # "A 4-bp deletion" names no variant unless its gene is known.
    GENE = auto()
    # Δ32 is a variant only right after a gene's name.
    GENE_BEFORE = auto()


@dataclass(frozen=True)
class Notation:
    """One way of writing a change. `read` gives no readings for a match that turns out to be none."""

    source: str
    read: Callable[[re.Match[str]], Readings]
    needs: Needs = Needs.NOTHING

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Return the compiled pattern. Most commands never read a variant, and so do not pay for it."""
        return re.compile(self.source)
