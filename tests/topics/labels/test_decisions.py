import pytest

from majr_catalog.errors import InputError, NotFoundError
from majr_catalog.library.decisions import merge, undo
from majr_catalog.library.store import Library
from majr_catalog.record.article import Article
from majr_catalog.state.store import State
from majr_catalog.state.topics import change_topic, create_topic
from majr_topics.labels.decisions import agreement
from majr_topics.labels.files.imports import give_import, list_imports, undo_import
from majr_topics.labels.judging import give_labels, undo_label, undoable
from majr_topics.labels.snapshots import read_decisions
from majr_topics.labels.store import Label, read_labels
from majr_topics.screening.training import is_training_due

RECORDS = [Article(pmid="1", title="Metformin in obesity."), Article(title="Metformin and weight: a poster.")]


class Review:
    def __init__(self, state, library):
        self.state, self.library, self.topic = state, library, create_topic(state, "T")
        library.store(RECORDS, "pool", "")
        self.poster = library.find(RECORDS[1])

    def give(self, verdict, reviewer="A", article="1", source="screening", note=""):
        give_labels(self.state, self.topic, [Label(article, verdict, reviewer, note, source)])
        return self.outcomes()[self.library.article_id(article)]

    def decisions(self):
        return read_decisions(self.state, self.topic)

    def outcomes(self):
        return {key: one.outcome for key, one in self.decisions().items()}

    def undo(self, reviewer="A"):
        undo_label(self.state, self.topic, undoable(self.decisions().values(), reviewer).number, reviewer)
        return self.outcomes()["1"]


@pytest.fixture
def review(tmp_path):
    with State(tmp_path) as state, Library(tmp_path) as library:
        yield Review(state, library)


def test_undo_goes_back_step_by_step_and_the_history_keeps_all(review):
    assert [review.give(one) for one in ("skip", "irrelevant", "relevant")] == ["open", "irrelevant", "relevant"]
    assert [review.undo(), review.undo(), review.undo()] == ["irrelevant", "open", "open"]
    assert undoable(review.decisions().values(), "A") is None
    assert [label.verdict for label in review.decisions()["1"].history[:3]] == ["skip", "irrelevant", "relevant"]


def test_a_request_sent_twice_counts_once(review):
    for verdict in ("irrelevant", "relevant", "relevant"):
        review.give(verdict)
    for _ in range(2):
        undo_label(review.state, review.topic, 2, "A")
    assert (review.outcomes(), len(read_labels(review.state, review.topic))) == ({"1": "irrelevant"}, 3)


def test_nobody_undoes_anothers_label(review):
    review.give("relevant")
    assert undoable(review.decisions().values(), "B") is None
    with pytest.raises(InputError, match="B has given no label"):
        undo_label(review.state, review.topic, 1, "B")


def test_a_disagreement_lasts_until_it_is_settled_and_a_label_against_that_opens_it_again(review):
    assert [review.give("relevant"), review.give("irrelevant", "B")] == ["relevant", "disputed"]
    assert review.give("irrelevant", "C", source="settlement") == "irrelevant"
    assert [(one.reviewer, one.verdict) for one in review.decisions()["1"].votes] == [
        ("A", "relevant"),
        ("B", "irrelevant"),
    ]
    assert agreement(review.decisions().values()) == (1, 0)
    assert review.give("relevant", "D") == "disputed"


@pytest.mark.parametrize("again", ["zoé strauss", " ZOE\u0301\u00a0 Strauß", "Ｚｏé Strauss"])
def test_a_name_in_another_case_spacing_or_unicode_form_is_the_same_reviewer(review, again):
    assert [review.give("relevant", "Zoé  Strauss"), review.give("irrelevant", again)] == ["relevant", "irrelevant"]
    assert [label.reviewer for label in review.decisions()["1"].history] == ["Zoé Strauss"] * 2
    assert review.undo(again) == "relevant"


@pytest.mark.parametrize(
    ("second", "outcome"), [("relevant", "maybe"), ("maybe", "maybe"), ("irrelevant", "disputed"), ("skip", "waiting")]
)
def test_maybe_counts_as_relevant_and_disagrees_only_with_irrelevant(review, second, outcome):
    review.topic = change_topic(review.state, review.topic, reviews=2)
    assert [review.give("maybe"), review.give(second, "B")] == ["waiting", outcome]
    assert review.decisions()["1"].is_included


def test_a_note_keeps_its_line_breaks(review):
    review.give("relevant", note=" Rats\x00 only \r\n\r\nNo  placebo\n")
    assert review.decisions()["1"].first.note == "Rats only\n\nNo placebo"


def test_a_settlement_does_not_overrule_the_labels_of_a_record_that_is_merged_later(review):
    review.give("relevant", article=review.poster)
    for verdict, reviewer, source in (
        ("relevant", "A", "page"),
        ("irrelevant", "B", "page"),
        ("irrelevant", "B", "settlement"),
    ):
        review.give(verdict, reviewer, source=source)
    merge(review.library, "1", review.poster)
    assert review.outcomes() == {"1": "disputed"}
    assert review.give("irrelevant", "B", source="settlement") == "irrelevant"
    undo(review.library, "1")
    assert review.outcomes() == {"1": "irrelevant", review.poster: "relevant"}


def test_an_undone_import_brings_back_what_stood_before_and_leaves_what_came_since(review):
    review.give("relevant", note="Mine")
    rows = [Label(article, "irrelevant", "A", source="import") for article in ("1", review.poster)]
    made = give_import(review.state, review.topic, rows, "labels.csv", "A")
    assert give_import(review.state, review.topic, rows, "labels.csv", "A") is None
    review.give("maybe", article=review.poster)
    for _ in range(2):
        undo_import(review.state, review.topic, made.number, "B")
    assert review.outcomes() == {"1": "relevant", review.poster: "maybe"}
    assert (review.decisions()["1"].of("A").note, len(read_labels(review.state, review.topic))) == ("Mine", 6)
    assert [(one.labels, one.is_undone) for one in list_imports(review.state, review.topic)] == [(2, True)]


def test_labels_follow_a_merge_and_return_when_it_is_undone(review):
    review.give("relevant")
    review.give("irrelevant", article=review.poster)
    merge(review.library, "1", review.poster)
    assert review.outcomes() == {"1": "disputed"}
    assert review.give("relevant", article=review.poster) == "relevant"
    undo(review.library, "1")
    assert review.outcomes() == {"1": "relevant", review.poster: "irrelevant"}


@pytest.mark.parametrize(
    "bad", [Label("77", "relevant", "A"), Label("1", "relevant", " "), Label("1", "relevant", "A", "x" * 10_001)]
)
def test_one_bad_label_stores_none(review, bad):
    with pytest.raises((InputError, NotFoundError)):
        give_labels(review.state, review.topic, [Label(review.poster, "relevant", "A"), bad])
    assert review.outcomes() == {}


def test_training_is_due_at_twenty_labels_of_both_classes_and_when_they_double(review):
    review.library.store([Article(pmid=str(pmid), title=f"Study {pmid}") for pmid in range(101, 150)], "pool", "")
    due = []
    for count in range(1, 45):
        review.give("relevant" if count == 21 else "irrelevant", article=str(100 + count))
        if is_training_due(review.state, review.topic):
            due.append(count)
            review.topic = change_topic(review.state, review.topic, trained_to=count)
    assert due == [21, 42]
