"""Findings: their ids, their words, and their way into a document and back."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.index.document import from_document, to_document
from majr_catalog.record.annotation import Annotated, Kind, Mention, Predicate, Relation
from majr_catalog.record.article import Article
from majr_catalog.record.finding import VERBS, Finding, finding_of, read_finding

DRUG, GENE = Mention(0, 4, Kind.COMPOUND, "X1"), Mention(9, 13, Kind.GENE, "NCBIGene:1")
DISEASE = Mention(20, 25, Kind.DISEASE, "D.2")
RELATIONS = (
    Relation(DRUG, Predicate.TREATS, DISEASE, 0.61, 0, 30),
    Relation(DRUG, Predicate.TREATS, DISEASE, 0.9, 0, 26),
    Relation(DRUG, Predicate.INHIBITS, GENE, 0.7, 0, 14, denied=True),
    Relation(GENE, Predicate.ASSOCIATED, DISEASE, 0.95, 0, 30, stated=False),
)
ANNOTATED = Annotated(Article(id="1", title="A title"), relations=RELATIONS)


def test_a_document_indexes_each_stated_finding_once_and_gives_back_every_relation(vocabulary):
    document = msgspec.json.decode(msgspec.json.encode(to_document(ANNOTATED, vocabulary)))
    assert document["relations"] == ["X1|treats|D.2", "X1|not_inhibits|NCBIGene:1"]
    assert document["related"] == ["D.2", "NCBIGene:1", "X1"]
    assert list(document["relation_chances"].values()) == [90, 70]
    assert from_document(document).relations == RELATIONS


def test_a_document_of_format_1_has_no_relations(vocabulary):
    assert to_document(ANNOTATED, vocabulary, index_format=1) == to_document(
        Annotated(ANNOTATED.article), vocabulary, index_format=1
    )


@pytest.mark.parametrize("predicate", Predicate)
def test_only_binding_and_association_are_the_same_both_ways(predicate):
    there, back = (finding_of(Relation(*ends, 1, 0, 1)) for ends in ((DRUG, predicate, GENE), (GENE, predicate, DRUG)))
    assert (there.subject, there == back) == ("X1", predicate in ("binds", "associated"))


def test_a_denied_finding_says_so_and_disagrees_only_with_what_it_denies():
    denied = Finding("a", "not_treats", "b")
    assert denied.statement(str.upper) == "A does not treat B"
    assert denied.rivals() == [Finding("a", "treats", "b")]
    assert [one.relation for one in Finding("a", "treats", "b").rivals()] == ["not_treats", "causes"]


@pytest.mark.parametrize("relation", VERBS)
def test_disagreement_is_mutual(relation):
    finding = Finding("a", relation, "b")
    assert [finding in rival.rivals() for rival in finding.rivals()] in ([True], [True, True])


@given(st.text("aZ1:. |", min_size=1), st.sampled_from(list(VERBS)), st.text("aZ1:. |", min_size=1))
def test_an_id_is_read_back(subject, relation, target):
    assert read_finding(Finding(subject, relation, target).id) == (subject, relation, target)


@pytest.mark.parametrize("text", ["", "a|treats|", "|treats|b", "a|cures|b", "a treats b"])
def test_other_text_is_no_finding(text):
    assert read_finding(text) is None
