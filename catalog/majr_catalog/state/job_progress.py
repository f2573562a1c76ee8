"""How far a job has come, and how long it has left."""

from collections import deque
from dataclasses import dataclass

from majr_catalog.wording import counted

# Long enough to span a sync's pauses for downloading.
_WINDOW_SECONDS = 300
_LEAST_SECONDS = 2


@dataclass(frozen=True)
class JobProgress:
    """How far a job's present step has come.

    `fraction` is None while the size of the step is unknown. `done` counts articles, and `rate` those a second.
    """

    step: str
    fraction: float | None = None
    done: int = 0
    rate: float | None = None
    seconds_left: int | None = None

    @property
    def figures(self) -> str:
        """Return the numbers in words, such as `40%, 1,200 articles, 300 a second, 6 s left`."""
        parts = (
            self.fraction is not None and f"{self.fraction:.0%}",
            self.done and counted(self.done, "article"),
            self.rate and f"{self.rate:,.{0 if self.rate >= 10 else 1}f} a second",
            self.seconds_left and f"{_duration(self.seconds_left)} left",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


class Pace:
    """Works out the rate and the time left, from the last five minutes of the step."""

    def __init__(self) -> None:
        self._step = ""
        self._seen: deque[tuple[float, float, int]] = deque()

    def measure(self, step: str, fraction: float | None, done: int, at: float) -> JobProgress:
        if step != self._step or (self._seen and done < self._seen[-1][2]):
            self._step = step
            self._seen.clear()
        if not self._seen or at - self._seen[-1][0] >= 1:
            self._seen.append((at, fraction or 0, done))
        while len(self._seen) > 2 and at - self._seen[0][0] > _WINDOW_SECONDS:
            self._seen.popleft()
        start, first_fraction, first_done = self._seen[0]
        if (seconds := at - start) < _LEAST_SECONDS:
            return JobProgress(step, fraction, done)
        gained = (fraction or 0) - first_fraction
        left = round((1 - fraction) * seconds / gained) if fraction and gained > 0 else None
        return JobProgress(step, fraction, done, round((done - first_done) / seconds, 1) if done else None, left)


def _duration(seconds: int) -> str:
    for size, unit in ((86400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds} s"
