from dataclasses import replace

import pytest

from majr_annotate import annotator
from majr_annotate.annotator import Annotator
from majr_annotate.headings.methods import load_medrank, load_method
from majr_catalog.record.annotation import Kind, Mention, Predicate, Relation
from majr_catalog.record.article import Article

TEXT = "Aspirin, headache, IL6, BRAF, BRAF and liver"
ASPIRIN, HEADACHE = Mention(0, 7, Kind.COMPOUND, "D001241"), Mention(9, 17, Kind.DISEASE, "D006261")
IL6, BRAF = Mention(19, 22, Kind.GENE, "NCBIGene:3569"), Mention(24, 28, Kind.GENE, "NCBIGene:673")
MENTIONS = [ASPIRIN, HEADACHE, IL6, BRAF, Mention(30, 34, Kind.GENE, "NCBIGene:673")]


@pytest.fixture
def weights(vocabulary, passage_of):
    def rank(*relations):
        found = [Relation(*relation, 0, len(TEXT)) for relation in relations]
        (headings,) = load_medrank("relations", vocabulary).rank([passage_of(TEXT)], [MENTIONS], [found], 25)
        return {one.name: one.weight for one in headings}

    return rank


def test_weight_flows_from_subject_to_object_by_the_relations_chances(weights):
    # Aspirin scores 1, and passes 0.85 on: three quarters to the headache, and a quarter to the gene.
    found = weights((ASPIRIN, Predicate.TREATS, HEADACHE, 0.6), (ASPIRIN, Predicate.INHIBITS, IL6, 0.2))
    best = 1 + 0.85 * 0.75
    assert found == {
        "Headache": 1000,
        "Interleukin-6": round(1000 * (0.9 + 0.85 * 0.25) / best),
        "Aspirin": round(1000 / best),
        "Liver": round(1000 / best),
    }


def test_an_association_leads_both_ways(weights):
    found = weights((ASPIRIN, Predicate.ASSOCIATED, HEADACHE, 0.5))
    assert (found["Aspirin"], found["Headache"], found["Liver"]) == (1000, 1000, 150)


def test_a_gene_that_the_text_names_by_no_mesh_term_joins_the_graph_with_all_its_mentions(weights):
    found = weights((ASPIRIN, Predicate.INHIBITS, BRAF, 0.5))
    assert (found["Proto-Oncogene Proteins B-raf"], found["Aspirin"]) == (1000, round(1000 / 2.85))


@pytest.mark.parametrize(
    ("method", "table", "needed"),
    [("window", False, set()), ("relations", True, set()), ("relations", False, {"mentions", "relations"})],
)
def test_headings_run_only_the_stages_that_the_method_reads(vocabulary, tmp_path, monkeypatch, method, table, needed):
    ran = set()
    for name, stage in annotator.STAGES.items():

        def run(*given, name=name, stage=stage):
            ran.add(name)
            return stage.run(*given)

        monkeypatch.setitem(annotator.STAGES, name, replace(stage, run=run))
    (tmp_path / "own.csv").write_text("source,target\nAspirin,Headache\n")
    loaded = load_method(method, vocabulary, tmp_path / "own.csv" if table else None)
    Annotator(vocabulary, loaded).headings([Article(title=TEXT)])
    assert ran == {"headings", *needed}
