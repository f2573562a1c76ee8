from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_annotate.annotator import Annotator, find_mentions
from majr_annotate.entities.pubtator import as_pubtator
from majr_annotate.headings.methods import load_method
from majr_catalog.record.article import Article, Section

# Enough to put what follows it in another piece than what stands before.
FAR = Section("Nothing more was seen that day. " * 100)


def in_body(vocabulary, abstract, *body):
    sections = tuple(Section(one) if isinstance(one, str) else one for one in body)
    article = Article(title="A study", abstract=(Section(abstract),), body=sections)
    mentions = [one for one in find_mentions([article], vocabulary)[0] if one.start >= len(article.text)]
    return [(article.full_text[one.start : one.end], one.id) for one in mentions]


def test_a_short_form_keeps_the_meaning_that_the_abstract_or_an_earlier_section_gave_it(vocabulary):
    found = in_body(vocabulary, "We saw mitral stenosis (MS).", "Some had atopic dermatitis (AD).", FAR, "MS and AD.")
    assert found[-2:] == [("MS", "D008946"), ("AD", "D003876")]


def test_a_genus_that_is_spelled_out_once_serves_the_whole_body(vocabulary):
    found = in_body(vocabulary, "", "We grew Entamoeba histolytica.", FAR, "E. histolytica died.")
    assert [text for text, _ in found] == ["Entamoeba histolytica", "E. histolytica"]
    assert found[0][1] == found[1][1]


@pytest.mark.parametrize(
    ("abstract", "methods", "gene"),
    [
        ("We bred mice.", "Nothing.", "MGI:104537"),
        ("We saw patients.", "We bred mice, mice and mice.", "NCBIGene:672"),
        ("Nothing.", "We bred mice.", "MGI:104537"),
    ],
)
def test_a_gene_is_of_the_abstracts_species_or_else_of_the_bodys(vocabulary, abstract, methods, gene):
    assert in_body(vocabulary, abstract, methods, FAR, "The Brca1 gene was lost.")[-1] == ("Brca1", gene)


@pytest.mark.parametrize(
    "body", [("The heart", "failure"), ("heart | failure",), ("Fetal bovine serum, goat anti-rabbit",)]
)
def test_neither_words_from_two_paragraphs_or_cells_nor_a_reagents_animal_are_a_mention(vocabulary, body):
    assert in_body(vocabulary, "", *body) == []


def test_a_body_changes_neither_the_abstracts_mentions_nor_the_headings(vocabulary):
    bare = Article(title="MS and BRCA1", abstract=(Section("Asthma came with the BRCA1 gene."),))
    full = replace(bare, body=(Section("Mice with mitral stenosis (MS) were bred. Mice ate."),))
    without, with_body = Annotator(vocabulary, load_method("window", vocabulary)).annotate([bare, full])
    assert without.headings == with_body.headings != ()
    assert (
        tuple(one for one in with_body.mentions if one.start < len(bare.text)) == without.mentions != with_body.mentions
    )


@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 700), min_size=1, max_size=3), min_size=1, max_size=4))
def test_every_mention_is_found_at_its_place_however_the_body_is_cut(vocabulary, gaps):
    body = [" ".join(f"{'so ' * gap}asthma" for gap in paragraph) for paragraph in gaps]
    assert in_body(vocabulary, "", *body) == [("asthma", "D001249")] * sum(map(len, gaps))


def test_pubtator_has_the_body_after_the_abstract(vocabulary):
    article = Article(pmid="1", title="One", abstract=(Section("Two."),), body=(Section("Then gout."),))
    written = as_pubtator(article, find_mentions([article], vocabulary)[0], 1)
    assert written == "1|t|One\n1|a|Two. Then gout.\n1\t14\t18\tgout\tDisease\tMESH:D006073\n\n"
