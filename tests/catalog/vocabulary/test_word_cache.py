import re

import numpy as np

from majr_catalog.vocabulary.word_cache import Letters, WordCache


def words_of(text):
    starts, ends = np.array([word.span() for word in re.finditer(r"\S+", text)]).T
    return Letters(text).substrings(starts, ends)


def test_a_word_is_computed_once_wherever_it_stands_and_in_whichever_text():
    asked = []
    cache = WordCache(lambda word: asked.append(word) or len(word))
    assert cache.get(words_of("β-cell β-cell")).tolist() == [6, 6]
    assert cache.get(words_of("   β-cell")).tolist() == [6]
    assert asked == ["β-cell"]


def test_words_that_share_a_slot_keep_their_own_values():
    # Of 20,000 words in 262,144 slots, about 700 find theirs taken.
    numbers, cache = list(range(20_000)), WordCache(int)
    for order in (numbers, numbers[::-1]):
        assert cache.get(words_of(" ".join(map(str, order)))).tolist() == order
