import pytest

from majr_annotate.entities.linker import link_entities
from majr_annotate.entities.species import gene_list_advice, species_without_genes
from majr_annotate.text.passage import read_passages
from majr_catalog.home.settings import load_settings
from majr_catalog.record.article import Article, Section
from majr_catalog.vocabulary.changes import add_files
from majr_catalog.vocabulary.store import load_vocabulary

STRINGENT = (
    "In Escherichia coli, RelA and SpoT make (p)ppGpp. E. coli lacking relA, spoT and dksA grew slowly on glucose."
)


def mentions_in(text, vocabulary):
    article = Article(title="", abstract=(Section(text),))
    return link_entities(read_passages([article], vocabulary), vocabulary)[0]


def linked(text, vocabulary, kind=None):
    """The title is empty, so offsets into `text` are one less."""
    mentions = mentions_in(text, vocabulary)
    return {text[one.start - 1 : one.end - 1]: vocabulary.name(one.id) for one in mentions if kind in (None, one.kind)}


@pytest.fixture(scope="module")
def with_coli(tmp_path_factory, vocabulary):
    folder = tmp_path_factory.mktemp("coli")
    rows = [
        f"511145\t{number}\t{symbol}\t-" for number, symbol in [(947244, "relA"), (948159, "spoT"), (944850, "dksA")]
    ]
    (folder / "coli.gene_info").write_text("\n".join(["#tax_id\tGeneID\tSymbol\tSynonyms", *rows, ""]))
    settings = load_settings(home=folder / "home")
    add_files(settings, [folder / "coli.gene_info"])
    return load_vocabulary(settings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("TGF-β1 and IL-1beta rose.", {"TGF-β1": "TGFB1", "IL-1beta": "IL1B"}),
        ("Carriers of BRCA1/2 mutations.", {"BRCA1": "BRCA1", "2": "BRCA2"}),
        ("SARS-CoV-2 binds ACE2 in patients, and non-structural protein 3 (Nsp3) has a Mac1 domain.", {"ACE2": "ACE2"}),
        ("Expression of MMP-2 and -9.", {"MMP-2": "MMP2", "9": "MMP9"}),
        ("The WAS gene was set to have a large impact.", {"WAS": "WAS"}),
        ("Gene expression rose with BMI (95% CI, 1 to 2; SD 3) in April, by PCR.", {}),
        ("Gene expression and the COPD assessment test (CAT). CAT expression.", {}),
        ("Catalase (CAT) fell.", {"Catalase": "CAT", "CAT": "CAT"}),
        ("NRF2 expression in patients.", {"NRF2": "NFE2L2"}),
        ("Gene expression varied along PC1 and PC2.", {}),
        ("Polycystin-1 (PC1) in patients.", {"Polycystin-1": "PKD1", "PC1": "PKD1"}),
        ("Protein levels in PC-3 cells.", {}),
        ("IL‑6 and ACE2 protein.", {"IL‑6": "IL6", "ACE2": "ACE2"}),
        ("The mcr-1 gene of Klebsiella in patients, patients and patients.", {}),
        ("Phosphorylated HER2 in rats.", {"HER2": "Erbb2 (rat)"}),
        ("Phosphorylated p38 in rats.", {"p38": "Mapk14 (rat)"}),
        ("Gene expression and a CCK-8 assay.", {}),
        ("SARS-CoV-2 binds ACE2.", {"ACE2": "ACE2"}),
        ("TP53 in patients.", {"TP53": "TP53"}),
        ("STAT3 in rats.", {"STAT3": "Stat3 (rat)"}),
        ("Mice and more mice had Stat3 and human TP53. The mice grew.", {"Stat3": "Stat3 (mouse)", "TP53": "TP53"}),
        ("Expression of SOS1 and ABI1 in Arabidopsis.", {}),
        ("RelA protein of Staphylococcus aureus from patients.", {}),
        ("The cagA gene was found in patients.", {}),
    ],
)
def test_genes_are_linked_by_shape_context_and_species(vocabulary, text, expected):
    assert linked(text, vocabulary, "gene") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Breast and ovarian cancer.", {"Breast": "Breast Neoplasms", "ovarian cancer": "Ovarian Neoplasms"}),
        ("Endothelial dysfunction at 2 kcal/mole in the FOX trial, and in a fox.", {"fox": "Foxes"}),
        ("A hydatidiform mole in the RAT.", {"hydatidiform mole": "Hydatidiform Mole", "RAT": "Rats"}),
        ("Anaemic women.", {"Anaemic": "Anemia", "women": "Humans"}),
        ("A carcinoma of the stomach.", {"carcinoma of the stomach": "Stomach Neoplasms"}),
        ("MS and multiple sclerosis (MS).", {"MS": "Multiple Sclerosis", "multiple sclerosis": "Multiple Sclerosis"}),
        ("S. aureus grew.", {"S. aureus": "Staphylococcus aureus"}),
        ("Wistar rats.", {"rats": "Rats"}),
        ("Sevoflurane and gemcitabine.", {"Sevoflurane": "Sevoflurane", "gemcitabine": "Gemcitabine"}),
        ("Common proteins lead to acquired disease in animals, the gold standard.", {}),
        ("MDA-MB-231 cells fit a luminal type.", {}),
        ("Cells in fetal bovine serum.", {}),
        ("Hepatitis is frequent.", {"Hepatitis": "Hepatitis"}),
        ("Dopamine receptors.", {"Dopamine": "Dopamine", "Dopamine receptors": "Receptors, Dopamine"}),
    ],
)
def test_other_entities_are_linked_in_their_wordings(vocabulary, text, expected):
    assert linked(text, vocabulary) == expected


def test_lead_is_a_metal_only_where_the_article_shows_it(vocabulary):
    assert linked("Lead exposure may lead to harm.", vocabulary) == {"Lead": "Lead"}


def test_an_initial_stands_for_the_genus_that_the_article_names(vocabulary):
    assert linked("Entamoeba coli is harmless. E. coli has cysts.", vocabulary, "organism")["E. coli"] == "Entamoeba"


def test_the_users_own_terms_come_before_other_meanings(settings, vocabulary, tmp_path):
    own = {
        "aspirin": ("Lab:1", "compound"),
        "severe asthma": ("Lab:2", "disease"),
        "COPD": ("Lab:3", "protein"),
        "BRCA1": ("Lab:4", "gene"),
        "stroke": ("D006261", ""),
    }
    rows = [f"{term},{concept},{kind}" for term, (concept, kind) in own.items()]
    (tmp_path / "own.csv").write_text("\n".join(["term,id,kind", *rows]))
    add_files(settings, [tmp_path / "own.csv"])
    text, expected = f"We studied {', '.join(own)}.", [concept for concept, _ in own.values()]
    assert {one.id for one in mentions_in(text, vocabulary)}.isdisjoint(expected)
    assert [one.id for one in mentions_in(text, load_vocabulary(settings))] == expected


def test_bacterial_genes_link_to_their_own_species(with_coli):
    found = {(STRINGENT[one.start - 1 : one.end - 1], one.id) for one in mentions_in(STRINGENT, with_coli)}
    assert found == {
        ("Escherichia coli", "NCBITaxon:562"),
        ("E. coli", "NCBITaxon:562"),
        ("RelA", "NCBIGene:947244"),
        ("relA", "NCBIGene:947244"),
        ("SpoT", "NCBIGene:948159"),
        ("spoT", "NCBIGene:948159"),
        ("dksA", "NCBIGene:944850"),
        ("(p)ppGpp", "D006158"),
        ("glucose", "D005947"),
    }
    assert species_without_genes(mentions_in(STRINGENT, with_coli), with_coli) is None


def test_a_deleted_gene_is_linked(with_coli):
    assert linked("The ΔspoT strain of E. coli.", with_coli, "gene") == {"spoT": "spoT (E. coli)"}


def test_one_bacterium_does_not_lend_its_genes_to_another_or_to_people(with_coli):
    assert linked("The relA gene of Bacillus subtilis.", with_coli, "gene") == {}
    assert linked("RelA protein in patients.", with_coli, "gene") == {"RelA": "RELA"}


def test_with_no_gene_list_nothing_is_linked_and_the_advice_names_the_species(vocabulary):
    assert linked(STRINGENT, vocabulary, "gene") == {}
    assert "(p)ppGpp" in linked(STRINGENT, vocabulary, "compound")
    species = species_without_genes(mentions_in(STRINGENT, vocabulary), vocabulary)
    assert 'majr vocab update --organism "Escherichia coli"' in gene_list_advice([species], vocabulary)
