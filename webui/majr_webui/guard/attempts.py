"""The limits on wrong passwords. They never look at whether a name has an account."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from werkzeug.exceptions import TooManyRequests

from majr_catalog.state.accounts import account_key

WINDOW_SECONDS = 300
MAX_COUNTS = 30_000

# One address cannot use up a name's attempts, and nobody can use up those of a browser that has signed in before.
_LIMITS = {"name at address": 5, "address": 20, "name": 50, "known browser": 5}


@dataclass
class _AttemptCount:
    ends: float
    used: int = 0


@dataclass
class Attempt:
    is_right: bool = False


class Attempts:
    """The recent wrong passwords, counted by name and by address."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        # The first to end stands first. Python's hashes are salted, and keep a key small however long the name.
        self._counts: OrderedDict[int, _AttemptCount] = OrderedDict()

    @contextmanager
    def attempt(self, name: str, address: str, is_known: bool = False) -> Iterator[Attempt]:
        """Count an attempt to sign in, or refuse it if a limit is reached.

        It counts from its start, so that many at once do not all get through. A right one is taken off the count.
        """
        name = account_key(name)
        subjects = {"name at address": (name, address), "address": address, "name": name}
        chosen = {"known browser": name} if is_known else subjects
        counts = self._take({hash((kind, subject)): _LIMITS[kind] for kind, subject in chosen.items()})
        yield (attempt := Attempt())
        if attempt.is_right:
            with self._lock:
                for count in counts:
                    count.used -= 1

    def _take(self, limits: dict[int, int]) -> list[_AttemptCount]:
        with self._lock:
            now, counts = self._clock(), self._counts
            while counts and next(iter(counts.values())).ends <= now:
                counts.popitem(last=False)
            full = [counts[key].ends for key, limit in limits.items() if key in counts and counts[key].used >= limit]
            if full:
                seconds = math.ceil(max(full) - now)
                wait = "a minute" if seconds <= 60 else f"{math.ceil(seconds / 60)} minutes"
                raise TooManyRequests(f"Too many passwords were wrong. Try again in {wait}.", retry_after=seconds)
            taken = [counts.setdefault(key, _AttemptCount(now + WINDOW_SECONDS)) for key in limits]
            for count in taken:
                count.used += 1
            while len(counts) > MAX_COUNTS:
                counts.popitem(last=False)
            return taken
