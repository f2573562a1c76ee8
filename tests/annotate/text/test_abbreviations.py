import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_annotate.text.abbreviations import find_abbreviations, uses


def defined(text):
    return {one.short: text[one.start : one.end] for one in find_abbreviations(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rats with acute renal failure (ARF) died.", {"ARF": "acute renal failure"}),
        ("We gave doxorubicin (DOX; 5 mg/kg).", {"DOX": "doxorubicin"}),
        ("A dose of angiotensin II (Ang II) was given.", {"Ang II": "angiotensin II"}),
        ("Clots in the superior sagittal sinus (SSS).", {"SSS": "superior sagittal sinus"}),
        ("Levels of BDNF (brain-derived neurotrophic factor) fell.", {"BDNF": "brain-derived neurotrophic factor"}),
        ("Heart rate (HR) and the hazard ratio (HR).", {"HR": "Heart rate"}),
        ("Most rats (n = 12) were male (P < 0.05), as in Boston (USA).", {}),
        ("It was acute. Renal failure (ARF) followed.", {}),
    ],
)
def test_a_short_form_is_paired_with_the_words_that_spell_it(text, expected):
    assert defined(text) == expected


def test_a_short_form_is_used_in_either_number_but_not_inside_a_word():
    assert list(uses("NPs", "NP, NPs, SNP, NP-treated, NP2")) == [(0, 2), (4, 7), (14, 16)]


@given(st.lists(st.sampled_from(["ab", "Bc", "(AB)", "AB", "(a b)", "(", ")", ".", "İ", "", "[BC;"])).map(" ".join))
def test_a_long_form_starts_with_the_first_letter_of_its_short_form(text):
    assert all(long[0].lower() == short[0].lower() for short, long in defined(text).items())
