from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.vocabulary.table import DiskTable, write_table
from tests.support.lexicons import ids

KEYS = st.text("abé ", min_size=1, max_size=3)


def test_the_tree_can_be_walked_from_its_top(added):
    vocabulary = added()
    assert ids(vocabulary.children("D000001")) == ["D000002"]
    assert vocabulary.children("D000002") == []


def test_synonyms_come_by_standing_without_the_name(added):
    assert added().synonyms("D000002") == ["Sugar Sickness", "diabetes"]


def test_completion_gives_each_concept_once_shortest_term_first(added):
    vocabulary = added(terms="term,kind\nMetformin,compound\n")
    assert ids(vocabulary.starting_with("Met")) == ["D000005", "Own:metformin", "D000001"]
    assert ids(vocabulary.starting_with("met", limit=1)) == ["D000005"]
    assert ids(vocabulary.starting_with("diab")) == ["D000002"]
    assert vocabulary.starting_with(" ") == []


def test_completion_does_not_read_an_unfinished_word_as_a_numeral(added):
    vocabulary = added(terms="term,kind\ndiabetes insipidus,disease\n")
    assert ids(vocabulary.starting_with("Diabetes I")) == ["Own:diabetes-insipidus"]


def test_majr_has_its_own_qualifiers(added):
    qualifiers = added().qualifiers
    assert qualifiers.named("ad") == qualifiers.named("Administration and Dosage") == qualifiers.named("Q000008")
    assert [one.abbreviation for one in qualifiers.below(qualifiers.named("SN"))] == ["EP", "EH", "MO", "SD"]
    assert qualifiers.named("asthma") is None


@settings(max_examples=40)
@given(st.dictionaries(KEYS, st.integers(0, 9)), st.dictionaries(KEYS, st.none() | st.integers(0, 9)), KEYS)
def test_a_table_over_another_acts_as_their_merged_dictionary(tmp_path_factory, lower, upper, text):
    folder = tmp_path_factory.mktemp("tables")
    write_table(folder / "lower", lower)
    write_table(folder / "upper", upper)
    table = DiskTable(folder / "upper", int, DiskTable(folder / "lower", int))
    merged = {key: value for key, value in (lower | upper).items() if value is not None}
    assert sorted((key, table.get(key)) for key in table.keys()) == sorted(merged.items())  # noqa: SIM118
    assert (len(table), table.get(text)) == (len(merged), merged.get(text))
