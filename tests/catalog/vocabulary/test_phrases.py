import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.vocabulary.phrases import MAX_WORDS, PhraseFilter, write_phrases
from majr_catalog.vocabulary.spelling import word_code

WORDS = st.lists(st.sampled_from(["a", "b", "c", "|"]), max_size=4)


def key(words):
    return "".join(f"{word} " for word in words)


def runs(phrases, words):
    return set(zip(*phrases.find(np.array([word_code(word) for word in words], np.int64)), strict=True))


@settings(max_examples=40)
@given(st.lists(WORDS), st.lists(WORDS), WORDS, WORDS)
def test_no_key_of_either_layer_is_missed_and_no_run_holds_a_break(tmp_path_factory, lower, upper, start, end):
    below, above, text = tmp_path_factory.mktemp("below"), tmp_path_factory.mktemp("above"), start + end
    write_phrases(below, list(map(key, lower)))
    write_phrases(above, list(map(key, upper)))
    unbroken = {
        (first, last) for last in range(len(text)) for first in range(last) if "|" not in text[first : last + 1]
    }
    keys = {(first, last) for first, last in unbroken if text[first : last + 1] in lower + upper}
    assert keys <= runs(PhraseFilter(above, PhraseFilter(below)), text) <= unbroken


def test_the_longest_key_is_found_and_few_other_runs_pass(tmp_path):
    text = [f"w{number}" for number in range(2000)]
    write_phrases(tmp_path, [key(text[:MAX_WORDS]), *(key([word, "other"]) for word in text)])
    found = runs(PhraseFilter(tmp_path), text)
    assert (0, MAX_WORDS - 1) in found
    assert len(found) < 5
