"""Old records are brought up to date before a model learns from them."""

from collections import Counter

import pytest

from majr_annotate.headings.learned.balance import find_balance
from majr_annotate.headings.learned.corpus import read_examples
from majr_annotate.headings.learned.practices import Practices, find_ended_habits, year_introduced
from majr_annotate.headings.learned.text_features import FeatureReader
from majr_annotate.headings.learned.thesaurus import build_thesaurus
from majr_catalog.record.article import Article, NlmHeading
from majr_catalog.vocabulary.compiled import Vocabulary, compile_vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing, Term

MESH = {
    "D011024": ("Viral Pneumonia", "C01.1"),
    "D000086382": ("COVID-19", "C01.1.1"),
    "D008175": ("Lung Neoplasms", "C04.1"),
    "D000077192": ("Adenocarcinoma of Lung", "C04.1.1"),
    "D000818": ("Animals", "B01"),
    "D017686": ("Rainbow Trout", "B01.1"),
    "D008969": ("Molecular Sequence Data", "L01.1"),
    "D010802": ("Phylogeny", "G05.1"),
    "D001418": ("Baclofen", "D02.1"),
}


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    """Return a function from records, each a year, a title and headings, to the headings that training learns."""
    folder = tmp_path_factory.mktemp("mesh")
    concepts = [Concept(ui, name, None, (ui,), (tree,)) for ui, (name, tree) in MESH.items()]
    compile_vocabulary([*concepts, *(Term(one.name, one.id, Standing.NAME) for one in concepts)], folder)
    vocabulary = Vocabulary(folder)
    reader = FeatureReader(build_thesaurus(vocabulary, Counter(), 100), vocabulary)

    def update(*records):
        articles = [
            Article(title=title, date=year, nlm_headings=tuple(NlmHeading(h.lstrip("*"), "", "*" in h) for h in given))
            for year, title, given in records
        ]
        examples = list(read_examples(articles, reader, find_balance(articles)))
        practices = Practices(reader.thesaurus, find_ended_habits(examples))
        return [
            {"*" * int(majors[at]) + vocabulary.name(reader.ids[at]) for at in headings.nonzero()[0]}
            for one in map(practices.update, examples)
            for headings, majors in zip(one.headings.toarray(), one.majors.toarray(), strict=True)
        ]

    return update


@pytest.mark.parametrize(
    ("year", "title", "then", "today"),
    [
        ("2020", "Telemedicine for COVID-19.", {"*Viral Pneumonia"}, {"*COVID-19"}),
        ("2020", "The new plague.", {"*Viral Pneumonia", "COVID-19"}, {"*COVID-19"}),
        ("2020", "COVID-19 or another viral pneumonia?", {"*Viral Pneumonia"}, {"*Viral Pneumonia"}),
        ("2020", "Influenza in the lung.", {"*Viral Pneumonia"}, {"*Viral Pneumonia"}),
        ("2022", "Influenza after COVID-19.", {"*Viral Pneumonia"}, {"*Viral Pneumonia"}),
        ("", "Telemedicine for COVID-19.", {"*Viral Pneumonia"}, {"*Viral Pneumonia"}),
        ("2017", "Adenocarcinoma of lung.", {"*Lung Neoplasms"}, {"*Lung Neoplasms", "*Adenocarcinoma of Lung"}),
        ("1979", "Adenocarcinoma of lung.", {"*Lung Neoplasms"}, {"*Lung Neoplasms"}),
        ("1992", "Food for rainbow trout.", {"Animals"}, {"Animals"}),
    ],
)
def test_a_newer_descriptor_takes_the_place_of_what_stood_in_for_it(updated, year, title, then, today):
    assert updated((year, title, then)) == [today]


HABIT = [("2010", "A new species.", {"*Phylogeny", "Molecular Sequence Data"})] * 20


def test_a_habit_that_has_ended_is_dropped_unless_the_text_names_it(updated):
    named = ("2010", "Sharing molecular sequence data.", {"*Phylogeny", "Molecular Sequence Data"})
    first, *_, last = updated(*HABIT, *[("2018", "A new species.", {"*Phylogeny"})] * 20, named)
    assert (first, last) == ({"*Phylogeny"}, named[2])


@pytest.mark.parametrize(
    "later",
    [
        pytest.param([("2018", "Spasms.", {"*Baclofen"})] * 50, id="other topics"),
        pytest.param([("2018", "A new species.", {"*Phylogeny"})] * 3, id="too few to tell"),
        pytest.param([("2018", *HABIT[0][1:]), ("2018", "A new species.", {"*Phylogeny"})] * 30, id="only rarer"),
    ],
)
def test_a_habit_stays_unless_later_records_show_that_it_ended(updated, later):
    assert updated(*HABIT, *later)[0] == HABIT[0][2]


@pytest.mark.parametrize(("others", "is_kept"), [(0, False), (40, True)])
def test_a_starred_heading_is_dropped_only_if_the_habit_was_strong(updated, others, is_kept):
    starred = [("2010", "A new species.", {"Phylogeny", "*Molecular Sequence Data"})] * 20
    plain = [(year, "A new species.", {"Phylogeny"}) for year in ["2010"] * others + ["2018"] * 60]
    assert ("*Molecular Sequence Data" in updated(*starred, *plain)[0]) == is_kept


def test_a_descriptors_number_gives_its_year():
    # Humans, Young Adult, Infliximab, Gabapentin and COVID-19.
    ids = ("D006801", "D055815", "D000069285", "D000077206", "D000086382")
    assert list(map(year_introduced, ids)) == [0, 2009, 2016, 2019, 2021]
