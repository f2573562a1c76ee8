import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_annotate.annotator import find_mentions
from majr_annotate.relations.finder import find_relations, likely_relations
from majr_annotate.text.passage import read_passages
from majr_catalog.record.annotation import Kind, Predicate
from majr_catalog.record.article import Article, Section


def abstract(text, title="A report."):
    return Article(title=title, abstract=(Section(text),))


def relations_of(articles, vocabulary):
    return find_relations(read_passages(articles, vocabulary), find_mentions(articles, vocabulary), vocabulary)


def in_words(article, relations):
    def words(mention):
        return article.text[mention.start : mention.end].lower()

    return {f"{words(one.subject)} {'not ' * one.denied}{one.predicate} {words(one.object)}" for one in relations}


def stated(text, vocabulary):
    """The findings with a sign, and all denials."""
    [found] = relations_of([abstract(text)], vocabulary)
    shown = (one for one in found if one.stated and (one.denied or one.predicate != Predicate.ASSOCIATED))
    return in_words(abstract(text), shown)


def printed(article, vocabulary):
    return in_words(article, likely_relations([article], find_mentions([article], vocabulary), vocabulary)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Secukinumab is highly effective for plaque psoriasis.", ["secukinumab treats psoriasis"]),
        ("Daily aspirin significantly reduced the risk of stroke.", ["aspirin treats stroke"]),
        ("Rofecoxib increased the risk of stroke in the elderly.", ["rofecoxib causes stroke"]),
        ("We used mice with imiquimod-induced psoriasis.", ["imiquimod causes psoriasis"]),
        (
            "Oral curcumin markedly attenuated imiquimod-induced psoriasis in BALB/c mice.",
            ["curcumin treats psoriasis", "imiquimod causes psoriasis"],
        ),
        (
            "Three patients with melanoma treated with ipilimumab developed severe colitis.",
            ["ipilimumab treats melanoma", "ipilimumab causes colitis"],
        ),
        ("Bedaquiline is effective against rifampicin-resistant malaria.", ["bedaquiline treats malaria"]),
        ("Vitamin D deficiency causes rickets.", []),
        (
            "Cisplatin (5 mg/kg) caused nausea, vomiting and anemia.",
            ["cisplatin causes nausea", "cisplatin causes vomiting", "cisplatin causes anemia"],
        ),
        ("Aspirin not only relieved headache but was cheap.", ["aspirin treats headache"]),
        ("Gefitinib potently inhibits EGFR phosphorylation.", ["gefitinib inhibits egfr"]),
        ("Curcumin attenuated STAT3 expression in hepatocytes.", ["curcumin inhibits stat3"]),
        ("Budesonide eased wheezing.", ["budesonide treats wheezing"]),
        ("Budesonide quelled wheezing.", []),
        ("Montelukast sodium improved asthma.", ["montelukast treats asthma"]),
        ("Compared with benralizumab, mepolizumab caused more severe edema.", ["mepolizumab causes edema"]),
        ("Hypercalcemia was refractory to treatment with zoledronic acid.", []),
        ("Treatment of diarrhea with ciprofloxacin is contraindicated.", []),
        ("Phosphorylation at serine 269 increased MMP9 expression.", []),
        ("Arginine 500 mg improved hypertension.", ["arginine treats hypertension"]),
        ("Osimertinib inhibits EGFR T790M.", ["osimertinib inhibits egfr"]),
        ("Rapamycin activated CD4 T cells.", []),
        ("Linoleic acid metabolism improved colitis.", []),
        ("Prednisone raises the risk of severe COVID-19.", []),
        ("Prednisone reduced the risk of severe COVID-19.", ["prednisone treats covid-19"]),
        ("Warfarin raises the risk of severe hemorrhage.", ["warfarin causes hemorrhage"]),
        ("STAT3 expression was up-regulated by JAK2.", ["jak2 activates stat3"]),
        ("MDM2 protein directly binds to TP53.", ["mdm2 binds tp53"]),
        ("Knockdown of JAK2 markedly reduced STAT3 phosphorylation.", ["jak2 activates stat3"]),
        ("PTEN silencing increased AKT1 activity.", ["pten inhibits akt1"]),
        ("Inhibition of JAK2 suppressed STAT3 expression.", ["jak2 activates stat3"]),
    ],
)
def test_a_sentence_states_its_relations_with_their_direction(text, expected, vocabulary):
    assert stated(text, vocabulary) == set(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We gave the PARP inhibitor olaparib.", ["olaparib inhibits parp"]),
        ("We gave the EGFR tyrosine kinase inhibitor gefitinib.", ["gefitinib inhibits egfr"]),
        ("We gave the EGFR-TKI osimertinib.", ["osimertinib inhibits egfr"]),
        ("We tested the anti-PD-1 antibody nivolumab.", ["nivolumab inhibits pd-1"]),
        ("We gave the EGFR inhibitor erlotinib and cisplatin.", ["erlotinib inhibits egfr"]),
        ("We gave cisplatin and erlotinib, an oral EGFR inhibitor.", ["erlotinib inhibits egfr"]),
        (
            "We gave the CDK4 inhibitor palbociclib and the JAK inhibitor baricitinib.",
            ["palbociclib inhibits cdk4", "baricitinib inhibits jak"],
        ),
        (
            "Pembrolizumab (PD-1 inhibitor) and cetuximab (EGFR inhibitor) were given.",
            ["pembrolizumab inhibits pd-1", "cetuximab inhibits egfr"],
        ),
        (
            "GLP-1 receptor agonists such as dulaglutide or liraglutide were given.",
            ["dulaglutide activates glp-1 receptor", "liraglutide activates glp-1 receptor"],
        ),
        (
            "The PARP inhibitor olaparib did not improve survival in breast cancer.",
            ["olaparib inhibits parp", "olaparib not treats breast cancer"],
        ),
        ("We gave ruxolitinib (a potent inhibitor of JAK2).", ["ruxolitinib inhibits jak2"]),
        ("We gave the PI3K/mTOR inhibitor dactolisib.", ["dactolisib inhibits pi3k", "dactolisib inhibits mtor"]),
        ("SGLT2 inhibitors reduced heart failure.", ["sglt2 inhibitors treats heart failure"]),
        ("We asked whether curcumin is a STAT3 inhibitor.", []),
        ("We gave cisplatin (without a PARP inhibitor).", []),
    ],
)
def test_a_drug_acts_on_the_target_that_it_is_named_by(text, expected, vocabulary):
    assert stated(text, vocabulary) == set(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Semaglutide non-significantly reduced stroke.", ["semaglutide not treats stroke"]),
        ("Aspirin did not reduce the incidence of stroke.", ["aspirin not treats stroke"]),
        ("Hydroxychloroquine failed to improve survival in COVID-19.", ["hydroxychloroquine not treats covid-19"]),
        ("Metformin did not cause hypoglycemia.", ["metformin not causes hypoglycemia"]),
        ("We found no association between APOE genotype and glaucoma.", ["apoe not associated glaucoma"]),
        ("Gefitinib did not inhibit KRAS activity.", ["gefitinib not inhibits kras"]),
        (
            "Ibuprofen, but not caffeine, relieved headache.",
            ["ibuprofen treats headache", "caffeine not treats headache"],
        ),
        (
            "Melatonin did not prevent cisplatin-induced vomiting.",
            ["melatonin not treats vomiting", "cisplatin causes vomiting"],
        ),
    ],
)
def test_a_denied_finding_is_denied_and_is_never_printed(text, expected, vocabulary):
    assert stated(text, vocabulary) == set(expected)
    denied = {(one.split()[0], one.split()[-1]) for one in expected if " not " in one}
    assert not denied & {(one.split()[0], one.split()[-1]) for one in printed(abstract(text), vocabulary)}


@pytest.mark.parametrize(
    "text",
    [
        "Our aim was to test whether aspirin prevents stroke.",
        "We hypothesised that metformin would reduce obesity.",
        "Does caffeine cause migraine?",
        "It remains unknown whether gefitinib inhibits KRAS.",
        "The effect of aspirin on stroke was examined.",
        "To compare aspirin with placebo for migraine.",
    ],
)
def test_an_aim_or_a_question_is_no_finding(text, vocabulary):
    assert relations_of([abstract(text)], vocabulary) == [()]


def test_what_a_genes_inhibitor_does_is_not_put_down_to_the_gene(vocabulary):
    article = abstract("A JAK2 inhibitor suppressed STAT3 expression.")
    assert in_words(article, relations_of([article], vocabulary)[0]) in (
        {"jak2 activates stat3"},
        {"jak2 associated stat3"},
    )


def test_a_trials_title_does_not_outweigh_its_negative_result(vocabulary):
    article = abstract(
        "Aspirin did not prevent stroke.", title="Aspirin for the prevention of stroke: a randomised trial."
    )
    assert in_words(article, relations_of([article], vocabulary)[0]) == {"aspirin not treats stroke"}


def test_a_relation_is_given_once_with_its_clearest_sentence(vocabulary):
    article = abstract(
        "Many with asthma had tried budesonide. Budesonide effectively relieved asthma.  Nothing else did."
    )
    [[relation]] = relations_of([article], vocabulary)
    assert article.text[relation.start : relation.end] == "Budesonide effectively relieved asthma."


def test_a_relation_across_sentences_is_printed_but_not_stated(vocabulary):
    article = abstract(
        "A man was given amiodarone. Two days later he developed hepatitis.", title="An adverse reaction."
    )
    [[relation]] = relations_of([article], vocabulary)
    assert (printed(article, vocabulary), relation.stated) == ({"amiodarone causes hepatitis"}, False)
    assert article.text[relation.start : relation.end] == article.abstract_text


def test_a_body_is_not_read(vocabulary):
    article = Article(title="Aspirin.", body=(Section("Cisplatin caused vomiting."),))
    assert len(find_mentions([article], vocabulary)[0]) == 3
    assert relations_of([article], vocabulary) == [()]


def test_an_endless_sentence_states_nothing(vocabulary):
    drugs = ["aspirin", "heparin", "warfarin", "cisplatin", "metformin", "ibuprofen", "caffeine"]
    endless = " ".join(f"{drug} caused nausea and" for drug in drugs * 10)
    [found] = relations_of([abstract(endless)], vocabulary)
    assert found
    assert not any(one.stated for one in found)


@pytest.mark.parametrize(("before", "expected"), [(298, {"cisplatin causes vomiting"}), (299, set())])
def test_only_the_first_300_mentions_are_read(before, expected, vocabulary):
    assert stated("We saw asthma. " * before + "Cisplatin caused vomiting.", vocabulary) == expected


WORDS = """aspirin cisplatin Metformin stroke nausea asthma EGFR TP53 STAT3 inhibitor inhibitors knockdown gene reduced
    caused induced binds activates not only but and , . ; ? ( ) -/- + whether of by was down regulated 12 é
    a PARP antibody anti- non significant risk than sodium""".split()  # noqa: SIM905
TEXTS = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@settings(max_examples=25)
@given(st.lists(st.builds(abstract, TEXTS, TEXTS), min_size=1, max_size=4))
def test_any_relation_is_well_formed_and_the_same_in_any_batch(vocabulary, articles):
    together = relations_of(articles, vocabulary)
    assert together == [relations_of([one], vocabulary)[0] for one in articles]
    for article, relations in zip(articles, together, strict=True):
        pairs = [frozenset((one.subject.id, one.object.id)) for one in relations if one.stated]
        assert len(pairs) == len(set(pairs))
        for one in relations:
            assert one.subject.id != one.object.id
            assert 0 < one.chance <= 1
            assert all(
                one.start <= end.start < end.end <= one.end <= len(article.text) for end in (one.subject, one.object)
            )
            if one.predicate in (Predicate.TREATS, Predicate.CAUSES):
                assert (one.subject.kind, one.object.kind) == (Kind.COMPOUND, Kind.DISEASE)
            elif one.predicate != Predicate.ASSOCIATED:
                assert one.object.kind in (Kind.GENE, Kind.PROTEIN)
                assert one.subject.kind != Kind.DISEASE


def test_annotate_prints_relations_only_when_asked(majr, tmp_path):
    (tmp_path / "one.pubtator").write_text("7|t|Imiquimod-induced psoriasis.\n7|a|Aspirin did not reduce stroke.\n")
    plain = majr("annotate", tmp_path / "one.pubtator").stdout.splitlines()
    lines = majr("annotate", "--relations", tmp_path / "one.pubtator").stdout.splitlines()
    added = {tuple(cells[:4]): float(cells[4]) for line in lines if line not in plain and (cells := line.split("\t"))}
    assert 0.3 < added["7", "causes", "MESH:D000077271", "MESH:D011565"] <= 1
    assert not any(ends == ["MESH:D001241", "MESH:D020521"] for _, _, *ends in added)
