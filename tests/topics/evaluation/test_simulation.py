import gzip
import json

import pytest

from majr_annotate.relevance.rankers import prepare_ranker
from majr_catalog.record.annotation import Annotated
from majr_catalog.record.article import Article, Section
from majr_catalog.state.topics import Learning
from majr_topics.evaluation.reviews import read_review
from majr_topics.evaluation.simulation import measure, replay
from tests.support.reviews import review_rows, write_review

ROWS = list(review_rows(30))


def simulated(majr, file, *options):
    result = majr("topic", "simulate", file, "--label-column", "label_included", "--json", *options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize("learning", [Learning(), Learning("eirn", terms="words")])
def test_a_label_is_asked_for_once_and_only_when_its_row_is_screened(learning, vocabulary):
    pool = [Annotated(Article(title=title, abstract=(Section(text),))) for title, text, _ in ROWS]
    asked, screened = [], []
    steps = replay(prepare_ranker(pool, learning, vocabulary), lambda row: asked.append(row) or ROWS[row][2], [5, 0])
    for row, _ in steps:
        screened.append(row)
        assert asked == screened
    assert (screened[:2], sorted(screened)) == ([5, 0], list(range(30)))


def test_labels_that_are_still_unread_do_not_move_the_order(majr, tmp_path):
    order = simulated(majr, write_review(tmp_path / "true.csv", ROWS), "--prior=5", "--prior=0")["order"]
    turned = [(title, text, label != (row not in order[:4])) for row, (title, text, label) in enumerate(ROWS)]
    other = simulated(majr, write_review(tmp_path / "turned.csv", turned), "--prior=5", "--prior=0")["order"]
    assert other[:5] == order[:5]
    assert other != order


def test_the_relevant_rows_come_first_and_no_row_is_merged_or_dropped(majr, tmp_path):
    file = write_review(tmp_path / "review.csv", [*ROWS, ("", "", False), ROWS[0]])
    result = simulated(majr, file, "--question", "Does metformin work?", "--plot", tmp_path / "curve.svg")
    assert (sorted(result["order"][:5]), sorted(result["order"])) == ([5, 11, 17, 23, 29], list(range(32)))
    assert (result["loss"], result["wss95"]) == (0, pytest.approx(27 / 32 - 0.05))
    assert "Relevant articles found" in (tmp_path / "curve.svg").read_text()
    assert "Loss: 0.000" in majr("topic", "simulate", file, "--prior=5").stdout


def test_a_file_that_is_sorted_by_label_gives_nothing_away(majr, tmp_path):
    file = write_review(tmp_path / "sorted.csv", [("Same.", "", row < 20) for row in range(40)])
    assert 0.25 < simulated(majr, file)["loss"] < 0.75


def test_loss_and_work_saved_by_hand():
    # After the prior, relevant at places 2 and 4 of 5. The curve lies 1, 1, 1, 0 and 0 below the best, of 2 * 3.
    result = measure(list(enumerate([True, False, True, False, True, False])), 1, 0.95)
    assert (result.loss, result.wss95) == (0.5, pytest.approx(1 / 5 - 0.05))
    assert measure([(0, True), (1, False)], 1, 0.95).loss is None


def test_a_review_as_people_save_it_reads_the_same(tmp_path):
    clean = read_review(write_review(tmp_path / "clean.csv", ROWS), None)
    file = write_review(tmp_path / "saved.csv", ROWS, ("Title", "ABSTRACT", "Final Decision"), delimiter=";")
    text = file.read_text().replace(";1\n", ";Yes\n;;\n").replace(";0\n", ";0,0\n")
    file.write_bytes(gzip.compress(f"\ufeffMy review\n\n{text}".encode()))
    assert read_review(file, "final decision") == clean


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("title,label\nOne,1\nTwo,\n", [], "line 3: it has no label"),
        ("title,label\nOne,2\n", [], "line 2: the label '2' is not"),
        ("title,label\nOne,1\n", ["--prior=1"], "no row 1"),
        ("title,label\nOne,1\n", ["--prior=-1"], "no row -1"),
        ("title,label\nOne,1\n", ["--label-column=kept"], "names the columns"),
        ("title,label\n", [], "no rows"),
        ("title,label\nOne,1\n", ["--model=eirn+", "--alpha=0.5"], "options of --model eirn"),
    ],
)
def test_mistakes_are_messages(majr, tmp_path, text, options, message):
    (tmp_path / "review.csv").write_text(text)
    result = majr("topic", "simulate", tmp_path / "review.csv", *options)
    assert (result.exit_code > 0, message in result.stderr) == (True, True)


@pytest.mark.public_data
def test_a_real_review_is_screened_faster_than_asreview_screens_it(majr, public_data):
    lines = (public_data / "screening/asreview.tsv").read_text().splitlines()
    _, *priors, loss = next(line.split("\t") for line in lines if line.startswith("Estrogens"))
    result = simulated(majr, public_data / "screening/Estrogens.csv.gz", *(f"--prior={row}" for row in priors))
    assert result["loss"] < 0.93 * float(loss)
    assert result["stop"]["recall"] >= 0.95
