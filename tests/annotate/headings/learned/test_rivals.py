"""Microbes and infections that the starter model has hardly met, with the starter vocabulary."""

import pytest

from majr_annotate.annotator import Annotator
from majr_annotate.headings.learned.infections import Infections
from majr_annotate.headings.methods import load_method
from majr_catalog.record.article import Article, Section

MERS = (
    "Transmission of MERS-CoV in a hospital outbreak in Saudi Arabia.",
    "Middle East respiratory syndrome coronavirus (MERS-CoV) causes severe disease. We traced 23 patients with "
    "MERS-CoV infection in an outbreak in three hospitals. Fifteen died.",
)
SARS = (
    "Clinical features of severe acute respiratory syndrome in Hong Kong in 2003.",
    "We describe 138 patients with SARS. Fever and lymphopenia were common. A novel coronavirus was isolated.",
)
SARS_VIRUS = ("The spike protein of SARS-CoV binds ACE2.", "We expressed the spike of this coronavirus.")
PIGLETS = (
    "Porcine epidemic diarrhea virus in piglets.",
    "This coronavirus causes diarrhea in piglets. We sequenced the spike gene of 20 isolates from an outbreak.",
)
OC43 = (
    "Human coronavirus OC43 infection in children.",
    "Coronavirus OC43 was found by PCR in 5% of children with respiratory infections.",
)
PANDEMIC = ("Telemedicine during the pandemic.", "We surveyed patients during the pandemic and the lockdown of 2020.")
COMPARED = ("COVID-19 compared with SARS and MERS.", "SARS-CoV-2, SARS-CoV and MERS-CoV are coronaviruses.")
COVID = {"COVID-19", "SARS-CoV-2", "COVID-19 Testing", "COVID-19 Vaccines"}


@pytest.fixture(scope="module")
def method(vocabulary):
    return load_method("learned", vocabulary)


def article_of(title, abstract=""):
    return Article(title=title, abstract=(Section(abstract),))


@pytest.mark.parametrize(
    ("text", "likely", "absent"),
    [
        (MERS, {"Middle East Respiratory Syndrome Coronavirus", "Coronavirus Infections"}, COVID),
        (SARS, {"Severe Acute Respiratory Syndrome"}, COVID),
        (SARS_VIRUS, {"Severe acute respiratory syndrome-related coronavirus"}, COVID),
        (PIGLETS, {"Porcine epidemic diarrhea virus", "Coronavirus Infections"}, COVID),
        (OC43, {"Coronavirus OC43, Human", "Coronavirus Infections"}, COVID),
    ],
)
def test_a_named_coronavirus_rules_out_the_others(method, vocabulary, text, likely, absent):
    (found,) = Annotator(vocabulary, method).headings([article_of(*text)])
    assert likely <= {one.name for one in found if one.likely}
    assert not absent & {one.name for one in found}


@pytest.mark.parametrize(
    ("text", "likely", "unlikely"),
    [
        (PANDEMIC, {"COVID-19"}, {"Coronavirus Infections", "Pneumonia, Viral"}),
        (COMPARED, {"COVID-19", "SARS-CoV-2"}, {"Coronavirus Infections", "Pneumonia, Viral"}),
        (SARS, {"Severe Acute Respiratory Syndrome"}, {"Coronavirus Infections"}),
        (("Plasmid replication in Escherichia coli.",), {"Escherichia coli"}, {"Escherichia coli Infections"}),
    ],
)
def test_the_rules_go_no_further(method, vocabulary, text, likely, unlikely):
    (found,) = Annotator(vocabulary, method).headings([article_of(*text)])
    assert {one.name for one in found if one.likely} & (likely | unlikely) == likely


def test_the_pathogen_is_the_evidence_for_its_infection(method, vocabulary):
    article = article_of(*PIGLETS)
    (found,) = Annotator(vocabulary, method).headings([article])
    (infection,) = (one for one in found if one.name == "Coronavirus Infections")
    assert [article.text[start:end] for start, end in infection.evidence] == ["Porcine epidemic diarrhea virus"]


def test_a_pathogen_has_the_infection_that_mesh_indexes_it_under(method, vocabulary):
    expected = {
        "Coronavirus OC43, Human": "Coronavirus Infections",
        "Metapneumovirus": "Paramyxoviridae Infections",
        "Staphylococcus aureus": "Staphylococcal Infections",
        "Measles virus": "Measles",
        "SARS-CoV-2": "COVID-19",
        "Tobacco Mosaic Virus": "",
        "Bacteriophages": "",
    }
    infections, reader = Infections(method.model.thesaurus), method.reader
    found = {name: infections.of(reader.numbers[vocabulary.descriptor(name).id]) for name in expected}
    assert {name: vocabulary.name(reader.ids[at]) if at >= 0 else "" for name, at in found.items()} == expected
