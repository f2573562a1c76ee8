"""Diseases and compounds in wordings that no vocabulary lists."""

import random

import numpy as np
import pytest

from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.signatures import DiseaseWordings, collect_signatures, save_signatures
from majr_annotate.entities.wordings import signature, stem_code
from majr_annotate.text.passage import read_passages
from majr_catalog.record.article import Article
from majr_catalog.vocabulary.compiled import Vocabulary, compile_vocabulary
from majr_catalog.vocabulary.concepts import Standing, Term
from majr_catalog.vocabulary.kinds import descriptor_concept

LIVER_INJURY = "Chemical and Drug Induced Liver Injury"


def names_in(vocabulary, kind, *titles):
    linked = link_entities(read_passages([Article(title=title) for title in titles], vocabulary), vocabulary)
    return {vocabulary.name(one.id) for mentions in linked for one in mentions if one.kind == kind}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Retention of urine", {"Urinary Retention"}),
        ("Ureteric obstruction", {"Ureteral Obstruction"}),
        ("Enlargement of the liver", {"Hepatomegaly"}),
        ("Decreased cardiac output", {"Cardiac Output, Low"}),
        ("Impaired memory", {"Memory Disorders"}),
        ("Sleeping difficulties", {"Sleep Wake Disorders"}),
        ("Acute abdominal pain", {"Abdominal Pain"}),
        ("Middle East respiratory syndrome", {"Middle East respiratory syndrome"}),
        ("Impaired blood flow, and how to combat the disease", set()),
        ("A global problem and family problems, with a score of 2 in men", set()),
        ("Factors affecting disease, and drug withdrawal", set()),
        ("Gut bacteria and metabolic diseases", {"Metabolic Diseases"}),
        ("Proteus mirabilis infection", {"Proteus Infections"}),
        ("Haloperidol-induced parkinsonism. The parkinsonism passed.", {"Parkinson Disease, Secondary"}),
        ("Levodopa in parkinsonism", {"Parkinsonian Disorders"}),
        ("Acute hepatitis after treatment with isoniazid", {LIVER_INJURY}),
        ("Allergy to penicillin", {"Drug Hypersensitivity"}),
        ("Allergy to nickel", {"Hypersensitivity"}),
        ("Capsaicin-induced hypersensitivity", {"Hypersensitivity"}),
    ],
)
def test_a_disease_is_found_in_any_wording_and_by_its_cause(vocabulary, text, names):
    assert names_in(vocabulary, "disease", text) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Zn2+, K(+), Fe(III) and Cu", {"Zinc", "Potassium", "Iron", "Copper"}),
        ("CaCl2, MgSO4 and NaOH", {"Calcium Chloride", "Magnesium Sulfate", "Sodium Hydroxide"}),
        ("SiO2 and Fe3O4", {"Silicon Dioxide", "Ferrosoferric Oxide"}),
        ("Li found 90 mm Hg and Cd8+ cells in KO mice", set()),
        ("The anions NO2- and O2•− on Al2 O3", set()),
        ("Kainate and nitroglycerine", {"Kainic Acid", "Nitroglycerin"}),
        ("Cephalothin sodium", {"Cephalothin"}),
        ("Lidocaine sodium channel block", {"Lidocaine", "Sodium"}),
    ],
)
def test_a_compound_is_found_by_its_formula_or_its_salt(vocabulary, text, names):
    assert names_in(vocabulary, "compound", text) == names


def test_a_name_does_not_run_from_one_article_into_the_next(vocabulary):
    assert names_in(vocabulary, "disease", "Of the ureteric", "obstruction") == set()


def test_a_name_is_found_in_any_order_wherever_it_stands():
    wordings, chance = DiseaseWordings({"blue knee ache": "Pain"}, {}), random.Random(1)
    for _ in range(50):
        name, before = chance.sample(["blue", "knee", "ache"], 3), ["xq"] * chance.randrange(4)
        codes = np.array([stem_code(word) for word in (*before, *name, *["xq"] * chance.randrange(4))])
        assert (len(before), len(before) + 2) in zip(*wordings.stretches(codes), strict=True)
        assert list(wordings.meanings(name)) == (["Pain"] if name[-1] == "ache" else [])


def test_a_wording_that_two_diseases_share_goes_to_the_broader_or_to_neither(tmp_path):
    places = {"D1": "C01", "D2": "C01.1", "D3": "C02"}
    terms = {"Renal Cyst": "D2", "Cyst, Kidney": "D1", "Hepatic Cyst": "D2", "Liver Cyst": "D3"}
    concepts = [descriptor_concept(ui, ui, (place,)) for ui, place in places.items()]
    compile_vocabulary([*concepts, *(Term(text, ui, Standing.SYNONYM) for text, ui in terms.items())], tmp_path / "v")
    save_signatures(collect_signatures(Vocabulary(tmp_path / "v")), tmp_path / "signatures.npz")
    with np.load(tmp_path / "signatures.npz") as saved:
        assert saved["concepts"].tolist() == [b"D1"]
    assert signature(["renal", "cyst"]) == signature(["cyst", "of", "the", "kidney"])
