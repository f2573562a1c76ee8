import pytest

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.matcher import find_terms
from majr_catalog.vocabulary.sources import STARTER, vocabulary_in_use
from tests.support.lexicons import ids


def test_a_term_joins_a_known_concept_or_makes_a_new_one(added):
    vocabulary = added(
        terms="term,id,kind,synonyms,species\nplumbum,mesh:d000004,,,\nMagic spot,,Compounds,ppGpp|MS1,\n"
        "fooA,Lab:1,gene,,E. coli\n"
    )
    assert [vocabulary.named(text)[0].name for text in ("plumbum", "ppGpp", "fooA")] == [
        "Lead",
        "Magic spot",
        "fooA (E. coli)",
    ]
    assert vocabulary["Own:magic-spot"].kind == Kind.COMPOUND


def test_a_users_term_wins_over_the_same_spelling_of_another_concept(added):
    assert ids(added(terms="term\tid\nLead\tD000002\n").named("lead")) == ["D000002", "D000004"]


def test_a_kind_makes_a_known_concept_an_entity_and_leaves_it_a_heading(added):
    metals = added(terms="term,id,kind\nmetallic element,D000005,compound\n")["D000005"]
    assert (metals.name, metals.kind, metals.is_descriptor) == ("Metals", Kind.COMPOUND, True)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("x,D999999,,", "no concept has the id D999999"),
        ("x,D999999,disease,", "no concept has the id D999999"),
        ("x,,,", "give a term, with the id"),
        ("x,,mineral,", "'mineral' is not a kind"),
        ("x,,gene,unicorn", "does not know the species 'unicorn'"),
        ("first,,disease,", "an earlier line gives first another kind"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_added(added, small, row, cause):
    with pytest.raises(InputError, match=f"terms: the table, line 3: .*{cause}"):
        added(terms=f"term,id,kind,species\nfirst,,compound,\n{row}\n")
    assert vocabulary_in_use(small) == STARTER


def test_a_stopped_term_is_not_found_in_text_but_still_names_its_heading(added):
    text = "Lead salt and leads in diabetes"
    assert len(find_terms(text, added())) == 4
    vocabulary = added(stops="# Stop list\n# Mostly the verb.\nlead\n2,4-D\n")
    assert [text[match.start : match.end] for match in find_terms(text, vocabulary)] == ["Lead salt", "diabetes"]
    assert vocabulary.descriptor("lead").id == "D000004"
