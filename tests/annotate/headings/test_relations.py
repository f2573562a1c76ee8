import pytest

from majr_annotate.headings.methods import load_method
from majr_annotate.headings.relations import load_relations
from majr_catalog.errors import InputError


def test_weight_flows_from_source_to_target(tmp_path, vocabulary, passage_of):
    # The source scores 1, and the target 1 + 0.85. Liver is related to nothing in this article.
    table = tmp_path / "relations.csv"
    table.write_text("source,target\nAspirin,Headache\nLiver,Kidney\n")
    (headings,) = load_method("relations", vocabulary, table).rank(
        [passage_of("Aspirin, headache, liver")], [()], [()], 25
    )
    assert [(one.name, one.weight) for one in headings] == [("Headache", 1000), ("Aspirin", 541), ("Liver", 541)]


def test_names_and_ids_meet_and_repeats_add_up(tmp_path, vocabulary):
    table = tmp_path / "relations.tsv"
    table.write_text("subject\tobject\tweight\naspirin\tHeadache\t2\nMESH:D001241\tD006261\t0.5\n")
    assert load_relations(table, vocabulary).targets == {"D001241": {"D006261": 2.5}}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Aspirin,Blorp,1", "line 2: the target 'Blorp' is not a MeSH name"),
        ("Aspirin,Headache,-1", "line 2: the weight '-1' is not a positive number"),
        ("Aspirin,Headache,nan", "line 2: the weight 'nan'"),
        ("", "holds no relations"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, vocabulary, rows, message):
    table = tmp_path / "relations.csv"
    table.write_text(f"source,target,weight\n{rows}\n")
    with pytest.raises(InputError, match=message):
        load_relations(table, vocabulary)
