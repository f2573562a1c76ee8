"""Links that a biologist would call plainly wrong, each with its right value."""

import pytest

from majr_annotate.entities.genes import GeneInventory
from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.meanings import meaning_rows
from majr_annotate.entities.pubtator import as_pubtator
from majr_annotate.entities.usage import CorpusUsage, usage_key
from majr_annotate.text.passage import read_passages
from majr_catalog.record.article import Article, Section

TOXICITY = "Drug-Related Side Effects and Adverse Reactions"


def names_in(text, vocabulary, kind=None):
    article = Article(title="", abstract=(Section(text),))
    mentions = link_entities(read_passages([article], vocabulary), vocabulary)[0]
    return {vocabulary.name(one.id) for one in mentions if kind in (None, one.kind)} - {"Humans", "Mice"}


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("chronic kidney disease", "Renal Insufficiency, Chronic"),
        ("CKD", "Renal Insufficiency, Chronic"),
        ("chronic obstructive pulmonary disease", "Pulmonary Disease, Chronic Obstructive"),
        ("COPD", "Pulmonary Disease, Chronic Obstructive"),
        ("arterial disease", "Vascular Diseases"),
        ("cognitive impairment", "Cognitive Dysfunction"),
        ("cognitive deficits", "Cognitive Dysfunction"),
        ("colon cancer", "Colonic Neoplasms"),
        ("cirrhosis", "Liver Cirrhosis"),
        ("liver cancer", "Liver Neoplasms"),
        ("liver injury", "Liver Diseases"),
        ("impaired renal function", "Kidney Diseases"),
        ("ischaemic stroke", "Ischemic Stroke"),
        ("cerebral ischemia", "Brain Ischemia"),
        ("lymph node metastasis", "Lymphatic Metastasis"),
        ("metastatic disease", "Neoplasm Metastasis"),
        ("tumorigenesis", "Carcinogenesis"),
        ("neuroinflammation", "Neuroinflammatory Diseases"),
        ("urothelial carcinoma", "Carcinoma, Transitional Cell"),
        ("visual impairment", "Vision Disorders"),
        ("depression", "Depressive Disorder"),
        ("KCl", "Potassium Chloride"),
        ("glutamate", "Glutamic Acid"),
        ("antibiotics", "Anti-Bacterial Agents"),
        ("statins", "Hydroxymethylglutaryl-CoA Reductase Inhibitors"),
        ("etanercept", "Etanercept"),
        ("amyloid-β (Aβ)", "Amyloid beta-Peptides"),
        ("MEK", "Mitogen-Activated Protein Kinase Kinases"),
        ("lipase", "Lipase"),
        ("glucose oxidase (GOx)", "Glucose Oxidase"),
        ("histone deacetylase (HDAC)", "Histone Deacetylases"),
        ("E-cadherin", "CDH1"),
        ("β-catenin", "CTNNB1"),
        ("Bcl-2", "BCL2"),
        ("p63", "TP63"),
        ("TGF-b1", "TGFB1"),
        ("adeno-associated virus", "Dependovirus"),
    ],
)
def test_a_term_has_its_meaning_of_today(vocabulary, term, name):
    assert names_in(f"Protein expression in patients with {term}.", vocabulary) == {name}


@pytest.mark.parametrize(
    "words",
    [
        "the syndrome",
        "500 mg BID",
        "JAMA",
        "5 mg mL-1",
        "Cd2+ ions",
        "KPC-2",
        "TNM stage",
        "ATR-FTIR",
        "bis(amido) ligands, a bad max and β = 1",
        "POD 3",
        "GDP per capita",
        "the Beck Depression Inventory",
        "the American Diabetes Association",
        "the CANARY trial",
        "Cox regression",
        "deformation",
        "functional impairment",
        "tissue damage",
        "genotoxicity",
        "bipolar plates",
        "intrinsic factors",
        "antioxidant activity",
        "impairment of function",
    ],
)
def test_words_that_only_look_like_an_entity_are_none(vocabulary, words):
    assert names_in(f"Protein expression was compared, and we noted {words}.", vocabulary) - {"Cadmium"} == set()


@pytest.mark.parametrize(
    ("text", "kind", "names"),
    [
        ("COX-1 and COX-2 make prostaglandins.", "gene", {"PTGS1", "PTGS2"}),
        ("The mitochondrial COX1 gene of patients.", "gene", {"MT-CO1"}),
        ("Mitochondrial damage, inflammation and COX-1 in mice.", "gene", {"Ptgs1 (mouse)"}),
        ("Expression of BID and caspase-8.", "gene", {"BID", "CASP8"}),
        ("Phosphorylated ERK1/2.", "gene", {"MAPK3", "MAPK1"}),
        ("Expression of cyclin D1 and D2, and of hOGG1.", "gene", {"CCND1", "CCND2", "OGG1"}),
        ("Neurofibromatosis type 1 (NF1) comes from the NF1 gene.", None, {"Neurofibromatosis 1", "NF1"}),
        ("IL-1α/β rose.", "gene", {"IL1A", "IL1B"}),
        ("Expression of Nav1.5.", "gene", {"SCN5A"}),
        ("Expression of IL-6 and 5 mg of a drug.", "gene", {"IL6"}),
        ("Patients on TNF inhibitors.", None, {"Tumor Necrosis Factor Inhibitors", "TNF"}),
        ("Plasmodium berghei and Plasmodium berghei raised IL-6 in mice.", "gene", {"Il6 (mouse)"}),
        ("Fatigue, swelling and fracture of a steel composite.", "disease", set()),
        (
            "Fatigue, swelling and fracture in patients with steel nails.",
            "disease",
            {"Fatigue", "Edema", "Fractures, Bone"},
        ),
        ("The toxicity of cadmium at each dose in soil.", "disease", set()),
        ("The toxicity of cisplatin in patients.", "disease", {TOXICITY}),
        ("Isoniazid-induced hepatitis.", "disease", {"Chemical and Drug Induced Liver Injury"}),
        ("POD is the delirium that follows surgery.", "disease", {"Emergence Delirium", "Delirium"}),
        ("They were pain-free, or Pain-Free.", "compound", set()),
        ("Patients on COX-2 inhibitors.", "gene", {"PTGS2"}),
        ("Angiotensin-converting enzyme 2 and citrate synthase.", "compound", set()),
        ("The swelling of a hydrogel in mice.", "disease", set()),
        ("The HIV study.", None, {"HIV"}),
    ],
)
def test_the_article_decides_what_a_word_means(vocabulary, text, kind, names):
    assert names_in(text, vocabulary, kind) == names


def test_a_short_form_is_not_what_its_long_form_mentions_last(vocabulary):
    article = Article(title="People living with HIV (PLWH). PLWH age.")
    mentions = link_entities(read_passages([article], vocabulary), vocabulary)[0]
    assert [article.text[one.start : one.end] for one in mentions] == ["HIV"]


def test_a_class_of_drugs_has_its_own_pubtator_type(vocabulary):
    article = Article(title="Aspirin and beta-blockers")
    written = as_pubtator(article, link_entities(read_passages([article], vocabulary), vocabulary)[0], 1)
    rows = [line.split("\t")[4:] for line in written.splitlines() if "\t" in line]
    assert rows == [["Chemical", "MESH:D001241"], ["ChemicalClass", "MESH:D000319"]]


def test_each_listed_meaning_is_in_the_starter_and_no_term_has_two(vocabulary):
    genes, meanings = GeneInventory(vocabulary, CorpusUsage()), {}
    for source, name, terms in meaning_rows():
        assert genes.with_symbol(name) if source == "gene" else vocabulary.descriptor(name).name == name, name
        assert {meanings.setdefault(usage_key(term), name) for term in terms} == {name}
