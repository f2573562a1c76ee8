import gzip
import json

import pytest

from tests.support.records import record, write_xml


@pytest.fixture
def gold(tmp_path):
    return write_xml(
        tmp_path / "gold.xml",
        record(1, "Aspirin and the liver.", headings=["*Aspirin", "Liver/*drug effects", "Rats", "Animals"]),
        record(2, "The kidney.", headings=["*Spleen", "Kidney"]),
        record(3, "Not indexed."),
    )


def test_methods_and_saved_predictions_stand_side_by_side(majr, gold, tmp_path):
    saved = tmp_path / "other.tsv.gz"
    saved.write_bytes(gzip.compress(b"id\theading\n1\taspirin\n1\tRats\n1\tNo Such Heading\n"))
    result = json.loads(majr("evaluate", gold, "--method", "frequency", "--predictions", saved, "--json").stdout)
    own, other = result["systems"]["frequency"], result["systems"]["other.tsv.gz"]
    assert result["records"] == 2
    assert result["ceilings"]["5"] == pytest.approx(0.3)
    assert [own[key]["value"] for key in ("major_recall", "precision", "major_f1")] == pytest.approx([0.5, 1, 2 / 3])
    assert [other[key]["value"] for key in ("major_recall", "precision")] == pytest.approx([0.25, 1 / 3])
    assert "major_f1" not in other
    assert own["recall"]["p"] is None
    assert other["recall"]["p"] == pytest.approx(1)


def test_what_suggest_prints_scores_as_its_method_does(majr, gold, tmp_path):
    (tmp_path / "saved.tsv").write_text(majr("suggest", gold, "--method", "window").stdout)
    result = majr("evaluate", gold, "--method", "window", "--predictions", tmp_path / "saved.tsv", "--json")
    own, saved = ({key: one["value"] for key, one in s.items()} for s in json.loads(result.stdout)["systems"].values())
    assert own == saved


def test_the_table_and_the_plot_name_each_method_and_the_ceiling(majr, gold, tmp_path):
    result = majr("evaluate", gold, "--plot", tmp_path / "plot.svg")
    names = ["learned", "window", "rri", "frequency", "Ceiling"]
    assert result.stdout.splitlines()[0].split() == ["2", "records", *names]
    assert "Wilcoxon test against learned" in result.stdout
    assert all(f"<!-- {name} -->" in (tmp_path / "plot.svg").read_text() for name in names)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"pmid,term\n", "bad.tsv needs a header line"),
        (b"id\theading\n1\tLiver\n2\n", "bad.tsv, line 3: it needs an id and a heading"),
        (b"id\theading\tmajor\n1\tLiver\tyes\n", "bad.tsv, line 2: `major` must be 1 or 0"),
        (b"\x1f\x8b broken", "bad.tsv is damaged or cut short"),
    ],
)
def test_bad_predictions_are_refused_with_their_place(majr, gold, tmp_path, content, message):
    (tmp_path / "bad.tsv").write_bytes(content)
    result = majr("evaluate", gold, "--method", "frequency", "--predictions", tmp_path / "bad.tsv")
    assert result.exit_code == 1
    assert message in result.stderr


def test_records_without_headings_are_refused(majr, tmp_path):
    result = majr("evaluate", write_xml(tmp_path / "new.xml", record(1)), "--method", "frequency")
    assert result.exit_code == 1
    assert "None of the records has NLM's headings" in result.stderr


@pytest.mark.parametrize("options", [("--method", "best"), ("--method", "rri=absent.npz"), ("--plot", "plot.docx")])
def test_wrong_usage_exits_with_2(majr, gold, options):
    assert majr("evaluate", gold, *options).exit_code == 2
