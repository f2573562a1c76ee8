"""Labels in and out. The files that stand for ASReview's are written after its documentation."""

import csv
import io
import json
from dataclasses import replace

import pytest
import rispy
from hypothesis import given, settings
from hypothesis import strategies as st

from majr_catalog.errors import InputError
from majr_catalog.library.store import Library
from majr_catalog.pool.members import pool_members
from majr_topics.labels.judging import give_labels
from majr_topics.labels.prisma import Prisma, count_prisma
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label
from majr_topics.screening.new_topic import split_keys
from tests.support.label_files import label_home


@pytest.fixture(scope="module")
def home(tmp_path_factory, cluster_url):
    with label_home(tmp_path_factory.mktemp("labels"), cluster_url) as made:
        yield made


def said(decisions):
    def key(label):
        return label and (label.reviewer, label.verdict, label.note, label.created)

    return {
        article: (one.outcome, sorted(map(key, one.standing)), key(one.settlement))
        for article, one in decisions.items()
        if one.standing or one.settlement
    }


NOTES = st.sampled_from(
    ["", "=1+1", "'=x", 'a "b", c;\nER  - ', "β <p>", "NA", "ASReview_irrelevant", "asreview_note: x", "one\n\n-two"]
)
LABELS = st.tuples(
    st.integers(0, 2),
    st.sampled_from(["relevant", "maybe", "irrelevant", "skip", "none"]),
    st.sampled_from(["A", "B; C", "-D"]),
    NOTES,
    st.sampled_from(["screening", "screening", "settlement"]),
)


@settings(max_examples=30)
@given(st.lists(LABELS, max_size=8), st.sampled_from(["csv", "ris"]), st.integers(1, 2))
def test_every_reviewers_label_survives_the_round_trip(home, labels, format, reviews):
    topic, ids = home.topic(reviews=reviews), ["1", "2", home.poster]
    give_labels(home.state, topic, [Label(ids[at], *rest, "2020-01-02T03:04:05+00:00") for at, *rest in labels])
    given = read_decisions(home.state, topic)
    text = home.export(topic, format)
    decisions, problems = home.take(text, home.topic(reviews=reviews))
    assert (said(decisions), problems) == (said(given), [])
    again = home.take(text, topic)[0]
    assert sum(len(one.history) for one in again.values()) == sum(len(one.history) for one in given.values())


def test_the_exports_follow_asreviews_conventions(home):
    topic = home.topic(collections=("pubmed",))
    give_labels(home.state, topic, [Label("1", "irrelevant", "A"), Label("2", "relevant", "B", "=keep")])
    rows = list(csv.DictReader(io.StringIO(home.export(topic, "csv"))))
    assert [(row["pmid"], row["asreview_label"], row["asreview_user_name"]) for row in rows] == [
        *(("2", "1", "B"), ("3", "", ""), ("1", "0", "A"))
    ]
    assert (rows[0]["title"], rows[0]["asreview_note"]) == ("'=Second.", "'=keep")
    notes = [one["notes"] for one in rispy.loads(home.export(topic, "ris").replace("\r", ""))]
    assert [one[0] for one in notes] == ["ASReview_relevant", "ASReview_not_seen", "ASReview_irrelevant"]
    assert f"asreview_note: {json.dumps('=keep')}" in notes[0]
    assert len(rispy.loads(home.export(topic, "ris", "relevant").replace("\r", ""))) == 1


def edited(text, **cells):
    (row,) = csv.DictReader(io.StringIO(text))
    writer = csv.DictWriter(output := io.StringIO(), row)
    writer.writeheader()
    writer.writerow(row | cells)
    return output.getvalue()


@pytest.mark.parametrize("into_the_same", [True, False])
@pytest.mark.parametrize(
    ("reviewers", "cells", "outcome", "standing", "settler"),
    [
        ("A", {"asreview_label": "1"}, "relevant", [("A", "relevant", "a")], None),
        ("A", {"asreview_label": "1", "asreview_user_name": ""}, "relevant", [("A", "relevant", "a")], None),
        (
            *("A", {"asreview_label": "1", "asreview_user_name": "C"}),
            *("disputed", [("A", "irrelevant", "a"), ("C", "relevant", "")], None),
        ),
        ("AB", {"asreview_label": "1"}, "relevant", [("A", "irrelevant", "a"), ("B", "irrelevant", "b")], "Me"),
        ("A", {"asreview_note": "new"}, "irrelevant", [("A", "irrelevant", "new")], None),
        (
            *("AB", {"asreview_note": "a | b, more"}),
            *("irrelevant", [("A", "irrelevant", "a"), ("B", "irrelevant", "b, more")], None),
        ),
    ],
)
def test_a_label_or_note_that_was_changed_in_an_export_comes_back(
    home, reviewers, cells, outcome, standing, settler, into_the_same
):
    topic = home.topic()
    give_labels(home.state, topic, [Label("1", "irrelevant", name, name.lower()) for name in reviewers])
    text = edited(home.export(topic, "csv", "labelled"), **cells)
    decision = home.take(text, topic if into_the_same else None)[0]["1"]
    assert (decision.outcome, decision.settlement and decision.settlement.reviewer) == (outcome, settler)
    assert sorted((one.reviewer, one.verdict, one.note) for one in decision.standing) == standing


@pytest.mark.parametrize("source", ["page", "settlement"])
@pytest.mark.parametrize("second", [5, 6])
def test_an_old_export_takes_back_no_later_decision(home, source, second):
    topic, moment = home.topic(), "2020-01-02T03:04:0{}+00:00".format
    give_labels(home.state, topic, [Label(one, "relevant", "A", "", source, moment(5)) for one in "12"])
    old = home.export(topic, "csv", "labelled")
    give_labels(home.state, topic, [Label("1", "irrelevant", "A", "", source, moment(second))])
    assert home.plan(old, topic).carry_out().summary() == (
        "Labelled 0. 1 had these labels already. 1 kept a later label than the file's. "
        "The topic now has 1 relevant and 1 irrelevant."
    )


KEYS = [
    "8092558",
    "10.1000/xyz",
    "r0123456789abcdef",
    "10.1002/(SICI)1:2<3::AID>3.0.CO;2-5",
    "https://doi.org/10.1/a,b",
]


@given(st.lists(st.sampled_from(KEYS), max_size=5), st.sampled_from([",", ";", ", ", "\n"]))
def test_a_list_of_pmids_dois_and_ids_is_split_between_them(keys, separator):
    assert split_keys(separator.join(keys)) == keys


def test_asreviews_table_is_matched_by_doi_and_title_and_its_row_numbers_are_no_pmids(home):
    decisions, problems = home.take(
        "id,title,doi,asreview_label,asreview_note,asreview_time\n"
        "2,,https://doi.org/10.1000/one,1.0,Good,2025-09-07 12:00:00+02:00\n"
        "3,A POSTER with no identifier.,,0,,\n"
        "9,Reply,,1,,\n"
        "1,Never ingested,,1,,\n"
        "5,Never ingested or seen,,,,\n"
    )
    assert {key: one.outcome for key, one in decisions.items()} == {"1": "relevant", home.poster: "irrelevant"}
    assert (decisions["1"].first.note, decisions["1"].first.created) == ("Good", "2025-09-07T10:00:00+00:00")
    assert problems == [
        "labels, line 4: 2 articles of the pool have the title 'Reply'. Add a PMID or DOI.",
        "labels, line 5: no article of the pool has the title 'Never ingested'. "
        "Ingest it first, or give its PMID or DOI.",
    ]


def test_the_files_own_id_tells_two_of_one_title_apart(home):
    (article,) = home.take("record_id,title,included\n4,Reply,1\n")[0]
    assert home.corpus.article(article).article.abstract_text == "Another reply."


def test_a_title_does_not_match_an_article_with_another_pmid(home):
    assert home.take("pmid,title,label\n77,First study.,1\n")[0] == {}


def test_ris_notes_as_zotero_keeps_them(home):
    def entry(title, *notes):
        return "".join(["TY  - JOUR\n", f"TI  - {title}\n", *(f"N1  - <p>{note}</p>\n" for note in notes), "ER  - \n"])

    text = entry("First study", "ASReview_irrelevant", 'asreview_note: "Rats"') + entry("Lost", "ASReview_relevant")
    decisions, problems = home.take(text + entry("=Second", "ASReview_not_seen"))
    assert [(key, one.outcome, one.first.note) for key, one in decisions.items()] == [("1", "irrelevant", "Rats")]
    assert [one.partition(". ")[0] for one in problems] == [
        "labels, record 2 (line 6): no article of the pool has the title 'Lost'"
    ]
    with pytest.raises(InputError, match="has no labels"):
        home.take(entry("First study"))


def test_a_table_as_people_save_it_keeps_its_good_rows(home):
    text = "\ufeffMy labels\r\n\r\nPMID;Kept\r\n1.0;No\r\n;\r\n3;later\r\n2;1\r\n2;0\r\nx1;YES\r\n"
    decisions, problems = home.take(text, column="kept")
    assert {key: one.outcome for key, one in decisions.items()} == {"1": "irrelevant"}
    expected = ["line 6: the label 'later'", "line 9: its PMID 'x1'", "Article 2 is given as both"]
    assert all(words in problem for words, problem in zip(expected, problems, strict=True))


def test_the_prisma_counts(home):
    topic = home.topic()
    labels = [("1", "relevant", "A"), ("2", "irrelevant", "A"), ("3", "relevant", "A"), ("3", "irrelevant", "B")]
    give_labels(home.state, topic, [*(Label(*one) for one in labels), Label(home.poster, "skip", "A")])
    decisions = read_decisions(home.state, topic)
    with Library(home.state.home) as library:
        whole, part = (
            count_prisma(one, pool_members(one, home.corpus), decisions, library)
            for one in (topic, replace(topic, query="reply", collections=("embase",)))
        )
    assert whole == Prisma({"embase": 4, "pubmed": 3}, 1, 6, 3, 3, excluded=1, disputed=1, included=1, from_elsewhere=0)
    assert part == Prisma({"embase": 2}, 0, 2, 2, 0, excluded=0, disputed=0, included=0, from_elsewhere=1)
