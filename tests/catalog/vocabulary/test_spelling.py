import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.vocabulary.spelling import TOKEN, fold, split_words, term_key, word_code
from majr_catalog.vocabulary.word_cache import Letters


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("IL-6", "IL6"),
        ("TNF-α", "TNFalpha"),
        ("NF-κB", "NF-kappaB"),
        ("µ opioid receptor", "mu-opioid receptor"),
        ("tumours", "Tumor"),
        ("oesophageal haemorrhage", "Esophageal Hemorrhage"),
        ("sulphate", "sulfate"),
        ("Sjögren’s syndrome", "Sjogren Syndrome"),
        ("Sjo\u0308gren and me\u0301nie\u0300re", "Sjögren and Ménière"),
        ("type II diabetes", "Type 2 Diabetes"),
        ("metastases", "metastasis"),
        ("neuropathies", "neuropathy"),
        ("viruses", "virus"),
    ],
)
def test_spellings_of_one_term_share_a_key(one, other):
    assert term_key(one) == term_key(other)


@pytest.mark.parametrize(("one", "other"), [("IL-6", "IL-16"), ("TNF-α", "TNF-β"), ("ras", "RA"), ("four", "for")])
def test_different_terms_keep_different_keys(one, other):
    assert term_key(one) != term_key(other)


def test_a_full_stop_breaks_a_phrase_unless_it_follows_an_initial():
    assert term_key("E. coli grew. Cells") == "e coli grew | cell "


@given(st.text(alphabet="aB1α -.,'s(é\n") | st.text())
def test_words_are_the_matches_of_the_token_pattern(text):
    words = split_words(Letters(text))
    expected = [(*token.span(), word_code(fold(token[0]))) for token in TOKEN.finditer(text)]
    assert list(zip(words.starts, words.ends, words.codes, strict=True)) == expected
