"""One list of headings against one record's own. Each measure is a ratio, so that records can be pooled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from majr_annotate.headings.defaults import LIST_LENGTH
from majr_catalog.vocabulary.check_tags import CHECK_TAGS

RANKS = (5, 10, 15, 20, 25)

MEASURES = {
    "major_recall": f"Major recall at {LIST_LENGTH}",
    "recall": "Recall",
    "precision": "Precision",
    "f2": "F2",
    "subject_f2": "F2 without check tags",
    **{f"major_precision_at_{rank}": f"Major precision at {rank}" for rank in RANKS},
    "major_f1": "F1 of those marked major",
}

# A numerator and a denominator. Where the denominator is 0, the record has no say.
Ratio = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A suggested heading. `major` is None where a system does not mark major headings."""

    id: str
    major: bool | None = None


def measure(gold: Mapping[str, bool], suggestions: Sequence[Suggestion]) -> dict[str, Ratio]:
    """Score one list. `gold` says whether each of the record's descriptors is major. A repeat counts once."""
    marks: dict[str, bool | None] = {}
    for suggestion in suggestions:
        marks.setdefault(suggestion.id, suggestion.major)
    listed = list(marks)[:LIST_LENGTH]
    majors = {ui for ui, major in gold.items() if major}
    starred = {ui for ui in listed if marks[ui]}
    hits = len(gold.keys() & listed)
    subjects, listed_subjects = set(gold).difference(CHECK_TAGS), set(listed).difference(CHECK_TAGS)
    has_majors = float(bool(majors))
    return {
        "major_recall": (len(majors.intersection(listed)) / max(len(majors), 1), has_majors),
        "recall": (hits / len(gold), 1),
        "precision": (hits / max(len(listed), 1), 1),
        # 5PR / (4P + R), with the counts put in.
        "f2": (5 * hits / (4 * len(gold) + len(listed)), 1),
        "subject_f2": (5 * len(subjects & listed_subjects) / max(4 * len(subjects) + len(listed_subjects), 1), 1),
        **{f"major_precision_at_{k}": (len(majors.intersection(listed[:k])) / k, has_majors) for k in RANKS},
        "major_f1": (2 * len(starred & majors), has_majors * (len(starred) + len(majors))),
    }


def ceiling(majors: Sequence[int], rank: int) -> float:
    """Return the mean major precision at `rank` if major headings came first. `majors` counts each record's."""
    counts = [min(count, rank) for count in majors if count]
    return sum(counts) / (rank * max(len(counts), 1))
