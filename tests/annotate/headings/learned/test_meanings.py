"""Word vectors, from a sentence model to the features. A table of made-up vectors stands in for the model."""

from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from majr_annotate.arrays import ArticlePairs, unit
from majr_annotate.headings.learned.distillation import distil_lexicon
from majr_annotate.headings.learned.meanings import MeaningLexicon, Wording, describe_meanings, look_up
from majr_annotate.headings.learned.thesaurus import build_thesaurus
from majr_annotate.headings.learned.words import stem


def test_a_stem_gets_its_commonest_words_vector_and_lies_near_what_that_means(tiny):
    def embed(texts):
        read = [{"hepatocytes": "Liver", "nephrons": "Kidney"}.get(text, text) for text in texts]
        return np.array([np.random.default_rng(list(text.encode())).normal(size=200) for text in read])

    texts = ["One hepatocyte of 12.", "Hepatocytes and nephrons.", "Rat hepatocytes, gut, skin, bone, lung and heart."]
    lexicon = distil_lexicon(texts, tiny, embed)
    vectors = dict(zip(lexicon.keys, unit(lexicon.vectors.astype(float)), strict=True))
    assert vectors[stem("hepatocyte")] @ vectors[tiny.descriptor("Liver").id] > 0.8
    assert vectors[stem("hepatocyte")] @ vectors[tiny.descriptor("Kidney").id] < 0.3
    assert not {"12", "of", ""} & vectors.keys()


def test_a_model_hands_on_the_vectors_that_its_thesaurus_knows(tiny):
    thesaurus, liver = build_thesaurus(tiny, Counter(), 100), tiny.descriptor("Liver").id
    given = MeaningLexicon((liver, "unheard", "spleen"), np.array([[1, 2], [3, 4], [5, 6]], np.int8))
    kept = look_up(given, thesaurus).lexicon(thesaurus)
    assert dict(zip(kept.keys, kept.vectors.tolist(), strict=True)) == {liver: [1, 2], "spleen": [5, 6]}


def test_candidates_share_a_word_by_their_nearness_and_their_chances(tiny):
    thesaurus = build_thesaurus(tiny, Counter(), 100)
    meanings = look_up(MeaningLexicon(("spleen",), np.array([[7, 0]], np.int8)), thesaurus)
    words = sparse.csr_array(([1.0], ([0], [thesaurus.words.index("spleen")])), shape=(1, len(thesaurus.words)))
    vectors, chances = np.array([[1, 0], [1, 0], [0, 1]], np.float32), np.array([0.73, 0.23, 0.9], np.float32)
    found = describe_meanings(
        ArticlePairs(np.arange(3), 1, 3), vectors, chances, chances, Wording(words, words), meanings
    )
    assert found["nearest_title_word"] == pytest.approx([2, 2, 0])
    assert found["title_word_owned"] == pytest.approx([2 * 0.75, 2 * 0.25, 0], abs=0.01)
    assert found["outdone"] == pytest.approx([0, 2 * 0.73**0.5, 0])
