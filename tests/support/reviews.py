"""A made-up review, in which the trials of metformin are the relevant articles."""

import csv
import random

from majr_catalog.state.store import State
from majr_catalog.state.topics import find_topic, list_topics
from majr_topics.labels.snapshots import read_decisions
from tests.support.records import record

_WANTED = ("Metformin in type 2 diabetes", "Patients with diabetes took metformin or placebo in a randomized trial.")
_OTHERS = [
    ("Aspirin after stroke", "Aspirin and warfarin were compared in a cohort with stroke."),
    ("Asthma in mice", "Mice with asthma were given dexamethasone."),
    ("Insulin signalling in diabetes", "We review insulin and glucose in rats with diabetes."),
]
_FILLER = "outcome baseline weekly clinic dose safety survey method women older national cost risk serum".split()  # noqa: SIM905


def review_rows(count=60, seed=0):
    """Each a title, an abstract and whether it is relevant: every sixth is."""
    draw = random.Random(seed)
    for number in range(count):
        title, abstract = _WANTED if number % 6 == 5 else draw.choice(_OTHERS)
        words = draw.sample(_FILLER, 6)
        yield f"{title}: {' '.join(words[:3])}.", f"{abstract} {' '.join(words[3:]).capitalize()}.", number % 6 == 5


def write_review(path, rows, header=("title", "abstract", "label_included"), **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows([header, *((title, text, int(label)) for title, text, label in rows)])
    return path


def review_records(count=60):
    """Row 0 has the PMID 101."""
    return [record(101 + row, title, abstract) for row, (title, abstract, _) in enumerate(review_rows(count))]


def is_relevant(pmid):
    return (int(pmid) - 101) % 6 == 5


def decisions_of(settings, name):
    with State(settings.home) as state:
        return read_decisions(state, find_topic(list_topics(state, archived=True), name))


def outcomes(settings, name):
    return {article: decision.outcome for article, decision in decisions_of(settings, name).items()}
