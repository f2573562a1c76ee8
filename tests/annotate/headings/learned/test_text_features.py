import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_annotate.headings.learned.text_features import FeatureReader
from majr_annotate.headings.learned.thesaurus import build_thesaurus
from majr_annotate.headings.learned.words import read_text, stem
from majr_annotate.text.passage import read_passages
from majr_catalog.record.article import Article, Section
from majr_catalog.vocabulary.word_cache import WordCache


@pytest.fixture(scope="module")
def features(tiny):
    """Each candidate's features, by its name. All words are equally rare."""
    reader = FeatureReader(build_thesaurus(tiny, Counter(), 100), tiny)

    def read(title, abstract=""):
        reading, _, _ = reader.read(read_passages([Article(title=title, abstract=(Section(abstract),))], tiny), [()])
        return {
            tiny.name(reader.ids[number]): dict(zip(reading.names, column.tolist(), strict=True))
            for number, column in zip(reading.descriptors, reading.features.T, strict=True)
        }

    return read


@pytest.mark.parametrize(
    "forms",
    [("arthroscopic", "Arthroscopy"), ("stenosis", "stenotic"), ("tumours", "Tumor"), ("bacteria", "bacterial")],
)
def test_derived_forms_share_a_stem(forms):
    assert stem(forms[0]) == stem(forms[1]) != ""


def test_a_terms_words_are_found_apart(features):
    found = features("The kidney.", "It was then transplanted.")["Kidney Transplantation"]
    assert [found[name] for name in ("term_count", "cover", "title_cover", "in_sentences")] == [0, 1, 0.5, 0]


def test_mesh_itself_shows_which_words_stand_in_for_others(features):
    found = features("Renal transplants.")["Kidney Transplantation"]
    assert (found["covered"], found["literal_cover"]) == (1, 0.5)


def test_a_match_inside_a_longer_one_is_not_whole(features):
    found = features("Kidney transplantation.")
    assert (found["Kidney"]["term_in_title"], found["Kidney"]["whole_in_title"]) == (1, 0)
    assert found["Kidney Transplantation"]["whole_in_title"] == 1


def test_a_parent_in_the_tree_is_a_candidate(features):
    assert features("The liver.")["Viscera"]["child_in_title"] == 1


def test_medranks_scores_are_among_the_features(features):
    # The star of test_medrank.py.
    found = features("Liver and aspirin.", "Aspirin and kidney. Aspirin and spleen.")
    assert [found[name]["medrank"] for name in ("Aspirin", "Liver", "Spleen")] == pytest.approx(
        [1, 0.3615, 0.3615], 0.01
    )
    assert found["Liver"]["medrank_from_title"] > found["Spleen"]["medrank_from_title"]


@given(st.lists(st.text(max_size=30), min_size=1, max_size=3))
def test_words_and_offsets_are_those_of_the_regular_expression(tiny, titles):
    text = read_text(read_passages([Article(title=title) for title in titles], tiny), WordCache(len))
    expected = [(word[0], *word.span()) for word in re.finditer(r"[^\W_]+", " \n".join(titles))]
    assert list(zip(text.tokens, text.tokens.starts, text.tokens.ends, strict=True)) == expected


@pytest.mark.parametrize(
    ("title", "abstract", "is_found"),
    [
        ("Aspirin after stroke: the RETINA study.", "", False),
        ("Aspirin after stroke.", "We enrolled adults from Renal Transplant Induction And Aspirin (RETINA).", False),
        ("Aspirin After Stroke in Older Adults: The RETINA Study.", "", False),
        ("Aligning short reads with Retina.", "We wrote the Retina software for this task.", False),
        ("Aspirin after stroke.", "This confirms what Retina et al. have found.", False),
        ("ASPIRIN AND THE RETINA.", "We enrolled many adults with diabetes.", True),
        ("The RETINA study of aspirin.", "We looked at each retina.", True),
    ],
)
def test_a_name_is_not_the_word_that_it_spells(features, title, abstract, is_found):
    assert ("Retina" in features(title, abstract)) == is_found


def test_an_acronym_keeps_what_it_stands_for(features):
    found = features("Grafts.", "Each got renal and experimental transplant in a day (RETINA). RETINA did well.")
    assert "Retina" not in found
    assert found["Kidney Transplantation"]["in_sentences"] == pytest.approx(np.log1p(2))


@pytest.mark.parametrize(
    ("sentence", "shares"),
    [
        ("We followed the advice of the National Kidney Foundation.", [1, 1]),
        ("We wrote this with the Kidney program.", [1, 0]),
        ("Kidney Biopsy in Older Adults.", [0, 0]),
        ("Aspirin and the Kidney in Older Adults.", [0, 0]),
        ("We asked the National Kidney Foundation about each kidney.", [0.5, 0.5]),
    ],
)
def test_capitals_inside_a_sentence_mark_a_name(features, sentence, shares):
    found = features(sentence)["Kidney"]
    assert [found["capitalised"], found["in_longer_name"]] == shares
