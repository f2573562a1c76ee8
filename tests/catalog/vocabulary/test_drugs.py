"""Which records are compounds, and what they are under."""

import pytest

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.drugs import BIOLOGICAL_PRODUCTS, CLASS_TERMS, classes_by_name
from majr_catalog.vocabulary.hierarchy import broader_ids, ontology_parents
from majr_catalog.vocabulary.kinds import is_drug_class


@pytest.mark.parametrize(
    "name",
    [
        *("adalimumab", "secukinumab", "etanercept", "insulin glargine", "insulin degludec", "epoetin", "epoetin beta"),
        *("filgrastim", "certolizumab", "anakinra", "rasburicase", "BNT162 vaccine", "bradykinin"),
    ],
)
def test_a_biologic_is_a_compound_and_a_protein(vocabulary, name):
    concept = vocabulary.named(name)[0]
    assert (concept.kind, concept.is_protein) == (Kind.COMPOUND, True)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((name, Kind.PROTEIN) for name in ("Insulin", "Erythropoietin", "Interleukin-2", "Angiotensinogen")),
        *((name, None) for name in ("Enzyme Inhibitors", "Biomarkers", "Pharmaceutical Preparations", "Vaccines")),
        *((name, None) for name in ("Recurrence", "Chronic Disease", "MicroRNAs", "Concept Formation")),
        ("Influenza Vaccines", Kind.COMPOUND),
        ("Renal Insufficiency, Chronic", Kind.DISEASE),
    ],
)
def test_a_descriptor_has_its_kind(vocabulary, name, kind):
    assert vocabulary.descriptor(name).kind == kind


@pytest.mark.parametrize(
    ("group", "member", "stranger"),
    [
        ("statins", "rosuvastatin calcium", "nystatin"),
        ("immune checkpoint inhibitors", "atezolizumab", "adalimumab"),
        ("NSAIDs", "naproxen", "morphine"),
        ("ACE inhibitors", "lisinopril", "losartan"),
        ("TNF inhibitors", "etanercept", "abatacept"),
        ("antibiotics", "amoxicillin", "quercetin"),
        ("beta-blockers", "atenolol", "stanozolol"),
        ("proton pump inhibitors", "omeprazole", "aripiprazole"),
    ],
)
def test_a_class_is_a_compound_above_its_members(vocabulary, group, member, stranger):
    concept = vocabulary.descriptor(group)
    assert is_drug_class(concept)
    is_under = [concept.id in broader_ids(vocabulary.named(name)[0].id, vocabulary) for name in (member, stranger)]
    assert is_under == [True, False]


def test_a_disease_of_mondos_is_in_mesh_even_if_its_parent_refers_to_a_withdrawn_record(vocabulary):
    assert vocabulary.descriptor("Neoplasms").id in broader_ids("MONDO:0005140", vocabulary)


def test_every_class_with_added_terms_is_a_class_in_mesh(vocabulary):
    assert [ui for ui in CLASS_TERMS if not is_drug_class(vocabulary[ui])] == [BIOLOGICAL_PRODUCTS]


@pytest.mark.parametrize("name", ["lycoparin B", "captopril disulfide reductase", "April", "N-acetyl lovastatin"])
def test_a_stem_counts_only_in_a_generic_name(name):
    assert classes_by_name(name) == ()


def test_a_mesh_record_takes_from_an_ontology_only_what_mesh_lacks_and_a_loop_ends():
    ontology = {"a": ["b"], "b": ["gone"], "gone": ["c"], "c": ["d"], "d": ["c"], "x": ["d", "e"], "y": ["e"]}
    concepts = {"a": "O:a", "b": "D1", "c": "D2", "d": "O:d", "e": "O:e", "x": "D3", "y": "D3"}
    assert ontology_parents(ontology, concepts) == {
        "O:a": ("D1",),
        "O:d": ("D2",),
        "O:e": (),
        "D1": ("O:d",),
        "D2": ("O:d",),
        "D3": ("O:e",),
    }
