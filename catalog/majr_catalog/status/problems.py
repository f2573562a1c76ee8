"""What in a home needs a person, each with its cause and the next step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from majr_catalog.index.drift import Drift
from majr_catalog.state.jobs import JobRow
from majr_catalog.wording import advice, counted, for_operator


@dataclass(frozen=True)
class Problem:
    kind: Literal["engine", "index", "job", "database"]
    message: str


def index_problem(drift: Drift) -> Problem:
    if drift.kind in ("ahead", "foreign"):
        step = "Name the right home with --home, or replace the index with `majr reindex --force`."
    else:
        step = "`majr engine repair` refills it from the library."
    return Problem("index", f"{drift} {for_operator(step)}")


def refusal_problem(refused: int) -> Problem:
    said = f"The engine refused {counted(refused, 'article')}."
    return Problem("index", f"{said} Each job that adds articles tries again, and says why.")


def job_problems(failed: Sequence[JobRow]) -> Iterator[Problem]:
    """Yield one problem for each kind of job among those that failed, which are given with the latest first."""
    for kind in dict.fromkeys(job.kind for job in failed):
        last, *earlier = (job for job in failed if job.kind == kind)
        outcome = "was interrupted" if last.status == "interrupted" else "failed"
        also = f", after {counted(len(earlier), 'earlier failure')}" if earlier else ""
        next_step = advice(
            terminal=f"Go on with `majr jobs resume {last.id}`, or dismiss it with `majr status --dismiss {last.id}`.",
            site="Its page says more.",
        )
        sentences = (f"Job {last.id} ({kind}, {last.updated}) {outcome}{also}.", last.message, next_step)
        yield Problem("job", " ".join(filter(None, sentences)))
