import pytest

from majr_annotate.annotator import find_mentions
from majr_annotate.variants.finder import find_variants
from majr_catalog.record.article import Article, Section
from majr_catalog.variants.names import variant_name


def named(vocabulary, text, body=""):
    article = Article(title=text, body=(Section(body),) if body else ())
    variants = find_variants(article, find_mentions([article], vocabulary)[0])
    return "; ".join(variant_name(one, vocabulary) for one in variants)


@pytest.mark.parametrize(
    "words",
    [
        *("BRAF V600E", "BRAFV600E", "BRAF(V600E)", "BRAF-V600E", "BRAF\xa0V600E", "BRAF p.(Val600Glu)", "V600E BRAF"),
        *("BRAFVal600Glu", "BRAF:p.V600E", "the V600E mutation in the BRAF gene", "BRAF with Val600Glu"),
    ],
)
def test_a_gene_and_its_change_are_one_value_however_they_are_joined(vocabulary, words):
    assert named(vocabulary, f"Patients had {words}.") == "BRAF V600E"


def test_a_gene_that_is_joined_to_its_change_is_a_mention(vocabulary):
    (mentions,) = find_mentions([Article(title="SOD1G93A and TMEM16A")], vocabulary)
    assert [(one.start, one.end, vocabulary.name(one.id)) for one in mentions] == [(0, 4, "SOD1"), (13, 20, "ANO1")]


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "EGFR mutations (L858R, T790M) and KRAS G12C": "EGFR L858R; EGFR T790M; KRAS G12C",
        "We typed rs1800795 and rs1800796 of IL6, and rs1800629 of TNF.": "IL6 rs1800795; IL6 rs1800796; TNF rs1800629",
        "BRAF V600E/K mutations": "BRAF V600E; BRAF V600K",
        "JAK2 V617F is common. V617F activates STAT3.": "JAK2 V617F; JAK2 V617F",
        "TP53 mutations in glioma. The commonest was R175H.": "TP53 R175H",
        "MTHFR C677T polymorphism. The 677T allele was rare, and 677C common.": "MTHFR c.677C>T; MTHFR c.677C>T",
        "CCR5Δ32 and EGFR exon 19 deletions": "CCR5 Δ32; EGFR exon 19 deletion",
        "hSOD1G93A and ΔF508-CFTR": "SOD1 G93A; CFTR F508del",
        "HBB c.20A>T and CYP2C19*2 (681G>A)": "HBB c.20A>T; CYP2C19 c.681G>A",
        "KRAS mutations and the viral oncogene. G12D is the commonest.": "KRAS G12D",
        "The SOD1 A4V mutation": "SOD1 A4V",
    }.items(),
)
def test_a_change_is_tied_to_its_gene(vocabulary, text, expected):
    assert named(vocabulary, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "The N501Y mutation of SARS-CoV-2 tightens its binding to ACE2.": "N501Y",
        "ACE2 variants and COVID-19. The D614G mutation spread.": "D614G",
        "H3K27M and H3.3 G34R mutations in gliomas with TP53 mutations": "K27M; G34R",
        "IL6 and TNF polymorphisms (rs1800795, rs1800629)": "rs1800795; rs1800629",
        "We typed rs1800795 and rs1800629 in IL6 and TNF.": "rs1800795; rs1800629",
        "KRAS mutations and TP53 mutations in cancer. One patient had Q61H.": "Q61H",
        "TP53 mutations in cancer. The L858R mutant activated AKT1.": "L858R",
        "TP53 mutations in cancer. One had the Xyz9 R12W mutation.": "R12W",
        "The D614G strain of SARS-CoV-2": "D614G",
        "V600E in melanoma": "V600E",
        "IL1A polymorphisms in dementia. We also typed rs1611115 of XYZ9.": "rs1611115",
        "POLG mutations and ataxia. One patient had m.3243A>G.": "m.3243A>G",
        "ACE2 variants bind SARS-CoV-2 with N501Y, in the N501Y-ACE2 complex.": "N501Y; N501Y",
        "A 4-bp deletion was found.": "",
    }.items(),
)
def test_no_gene_is_given_where_it_could_be_wrong(vocabulary, text, expected):
    assert named(vocabulary, text) == expected


@pytest.mark.parametrize(
    "words",
    [
        *("T47D", "NCI-H295R", "HEK293T", "MCF10A", "K12R cells", "strain M145A", "H2A", "E2F", "T2D", "C57BL/6"),
        *("H1N1", "A549", "S100A", "S100P", "RAD51C", "CD40L", "TMEM16A", "IL-10 G/A", "A1359A", "Figure S12A", "Δ32"),
    ],
)
def test_cell_lines_strains_and_names_are_no_variants_even_among_mutations(vocabulary, words):
    assert named(vocabulary, f"The mutation rs671 was studied, and so was {words} in turn.") == "rs671"


def test_a_bare_code_is_no_variant_in_an_article_that_is_not_about_any(vocabulary):
    assert named(vocabulary, "Welding of A572M plates") == ""
    assert named(vocabulary, "Bacillus novus sp. nov. from a patient: K102T is the type") == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "The KRAS G12C and SNCA A53T mutations": "KRAS G12C; SNCA A53T",
        "The MTHFR C677T and A1298C mutations": "MTHFR c.677C>T; MTHFR c.1298A>C",
        "The OPRM1 A118G polymorphism": "OPRM1 c.118A>G",
        "The A3243G mutation of mitochondrial DNA": "m.3243A>G",
        "The G1681A mutation in exon 7 depletes mitochondrial DNA": "c.1681G>A",
        "The catalytic mutants C145A and H41A": "C145A; H41A",
        "A polymorphism, A673T (p.Ala673Thr)": "A673T; A673T",
        "759C/T variants of HTR2C (-759C/T)": "HTR2C c.-759C>T; HTR2C c.-759C>T",
        "The TNF-308G>A polymorphism": "TNF c.-308G>A",
        "The MTHFR-677C>T (C677T) polymorphism": "MTHFR c.677C>T; MTHFR c.677C>T",
    }.items(),
)
def test_the_article_decides_what_a_doubtful_spelling_means(vocabulary, text, expected):
    assert named(vocabulary, text) == expected


def test_a_body_has_variants_too_and_takes_no_gene_from_afar(vocabulary):
    body = "Filler. " * 400 + "The V600E tumors grew. The D816V mutant did not. Buffer K25M was used."
    assert named(vocabulary, "BRAF V600E in melanoma.", body) == "BRAF V600E; BRAF V600E; D816V"
