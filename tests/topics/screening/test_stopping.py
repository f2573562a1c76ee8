import random
from fractions import Fraction
from math import comb, floor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from majr_catalog.state.topics import Learning, Topic
from majr_topics.evaluation.simulation import first_stop
from majr_topics.labels.decisions import decide
from majr_topics.labels.store import Label
from majr_topics.screening.progress import progress_of, stopping_advice
from majr_topics.screening.stopping import chance_of_missing, irrelevant_needed
from majr_topics.screening.worklist import Worklist


def published(drawn, found, unscreened, recall):
    """The least p-value of every run of latest labels, counted out."""
    chances = [Fraction(1)]
    for size in range(1, len(drawn) + 1):
        hits, urn = sum(drawn[-size:]), unscreened + size
        wanted = floor(found / Fraction(str(recall)) - (found - hits) + 1)
        ways = sum(comb(wanted, k) * comb(urn - wanted, size - k) for k in range(hits + 1)) if wanted <= urn else 0
        chances.append(Fraction(ways, comb(urn, size)))
    return float(min(chances))


def test_by_hand():
    # With 10 found, one more would put recall below 95%. It escapes 90 draws of 100 one time in ten.
    assert chance_of_missing([False] * 90, 10, 10, 0.95) == pytest.approx(0.1)
    assert irrelevant_needed([False] * 90, 10, 11, 0.95) == 6
    # With 19 found it takes two, since 19 of 20 is enough.
    assert chance_of_missing([False] * 90, 19, 10, 0.95) == pytest.approx(10 / 100 * 9 / 99)


@given(
    st.lists(st.booleans(), min_size=1, max_size=25),
    st.integers(0, 60),
    st.integers(0, 30),
    st.integers(0, 40),
    st.sampled_from([0.7, 0.8, 0.9, 0.95]),
)
def test_it_equals_the_published_test_wherever_that_is_low(start, dry, known, unscreened, recall):
    drawn = start + [False] * dry
    test = (drawn, sum(drawn) + known, unscreened, recall)
    assert min(chance_of_missing(*test), 0.45) == pytest.approx(min(published(*test), 0.45))


def test_it_keeps_its_promise_when_the_order_is_no_better_than_chance():
    draw, labels = random.Random(1), [True] * 30 + [False] * 90
    stops = [first_stop(draw.sample(labels, len(labels)), 0, 0.8) for _ in range(60)]
    assert sum(stop.recall < 0.8 for stop in stops) <= 6
    assert all(stop.screened < len(labels) for stop in stops)


def progress(*more, source="screening", members=None, **topic):
    """A pool of 100, with 10 relevant articles and then 86 irrelevant ones judged."""
    labels = [
        Label(str(n), "relevant" if n < 10 else "irrelevant", "A", source=source, arrivals=100) for n in range(96)
    ]
    numbered = [replace(one, number=n) for n, one in enumerate([*labels, *more], 1)]
    pool = {str(n): n + 1 for n in range(100)} | (members or {})
    worklist = Worklist.empty("A", pool).updated(decide(numbered, {}, topic.get("reviews", 1)))
    return progress_of(Topic("t", "T", **topic), worklist)


def test_a_long_dry_run_ends_screening():
    assert (progress().chance, progress().can_stop) == (pytest.approx(4 / 90), True)
    assert "the 10 that you have found are at least 95%" in stopping_advice(progress())


def test_with_eirn_the_advice_promises_nothing():
    words = stopping_advice(progress(learning=Learning("eirn")))
    assert ("often met too early" in words, "confidence" in words) == (True, False)


@pytest.mark.parametrize(
    ("found", "words"),
    [
        (lambda: progress(source="import"), "Keep going"),
        (lambda: progress(Label("97", "skip", "A")), "judge the 1 skipped"),
        (lambda: progress(reviews=2), "the 96 awaiting a second reviewer"),
        (lambda: progress(Label("95", "relevant", "B")), "Keep going"),
        (lambda: progress(members={"99": 101}), "came after screening began"),
        (lambda: progress(widened_at=96), "Keep going"),
    ],
    ids=["imported labels", "a skip", "a second reviewer", "a late dispute", "a new article", "a wider pool"],
)
def test_what_is_no_fair_sample_does_not_end_it(found, words):
    assert not found().can_stop
    assert words in stopping_advice(found())
