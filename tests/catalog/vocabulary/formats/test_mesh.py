import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.errors import InputError
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.formats.mesh import read_descriptors
from tests.support.lexicons import descriptor, mesh, qualifier, supplement, texts

ASPIRIN = descriptor("D001241", "Aspirin", ["D02.455"], ["Acetylsalicylic Acid"], actions=["D000894"])


def test_a_descriptor_has_its_trees_terms_and_actions(lexicon):
    read = lexicon(mesh(ASPIRIN))
    assert read.concepts == {
        "D001241": Concept("D001241", "Aspirin", Kind.COMPOUND, ("D001241",), ("D02.455",), actions=("D000894",))
    }
    assert texts(read, "D001241") == ["Aspirin", "Acetylsalicylic Acid"]


def test_a_supplementary_concept_has_its_headings_without_their_stars(lexicon):
    read = lexicon(mesh(supplement("C000009", "x", ["*D000004", "D000005"])))
    assert read.concepts["C000009"].headings == ("D000004", "D000005")


def test_a_qualifier_knows_those_above_it(lexicon):
    records = [("Q1", "a", "AA", ["Y1"]), ("Q2", "b", "BB", ["Y1.5"]), ("Q3", "c", "CC", ["Y1.5.2", "Y10"])]
    read = lexicon(mesh(*(qualifier(*record) for record in records)))
    assert [(one.abbreviation, one.above) for one in read.qualifiers] == [
        ("AA", ()),
        ("BB", ("Q1",)),
        ("CC", ("Q1", "Q2")),
    ]


@given(st.lists(st.text("aZ&<>é'\"-", min_size=1, max_size=8), min_size=1, max_size=4, unique=True))
def test_terms_survive_escaping(terms):
    read = read_descriptors(io.BytesIO(mesh(descriptor("D000001", terms[0], terms=terms[1:])).encode()))
    assert texts(read, "D000001") == terms


def test_a_file_that_ends_between_records_is_refused(lexicon):
    with pytest.raises(InputError, match="cut short"):
        lexicon(mesh(ASPIRIN).removesuffix("</DescriptorRecordSet>\n"))


def test_a_record_with_no_id_is_named_by_number_and_line(lexicon):
    with pytest.raises(InputError, match=r"record 2 \(line 4\) lacks a valid DescriptorUI"):
        lexicon(mesh(ASPIRIN, descriptor("", "Nameless")))


def test_an_outside_entity_is_never_read(lexicon, saved):
    doctype = f'<!DOCTYPE DescriptorRecordSet [<!ENTITY x SYSTEM "{saved("private", "words").as_uri()}">]>'
    with pytest.raises(InputError, match="uses the entity &x;"):
        lexicon(mesh(ASPIRIN.replace("Acetylsalicylic", "&x;"), doctype=doctype))


def test_the_dtd_is_never_read(lexicon, saved):
    doctype = f'<!DOCTYPE DescriptorRecordSet SYSTEM "{saved("broken.dtd", "<!not a DTD").as_uri()}">'
    assert list(lexicon(mesh(ASPIRIN, doctype=doctype)).concepts) == ["D001241"]
