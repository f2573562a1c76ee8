import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Article
from majr_ingest.readers import pubtator
from majr_ingest.readers.formats import read_file
from majr_ingest.readers.records import Rejection, Remark

TWO = "7|t|A  title.\n7|a|It has a|t|bar. \n7\t0\t1\tA\tGene\t1\n7\tCID\tD1\tD2\n\nPMC9|t|Second\nPMC9|a|\n"


def read(data):
    return list(pubtator.read(io.BytesIO(data)))


@pytest.mark.parametrize(
    "data",
    [
        TWO.encode(),
        gzip.compress(TWO.encode()),
        TWO.replace("\n", "\r\n").encode("utf-8-sig"),
        TWO.replace("\n\n", "\n").encode(),
    ],
    ids=["plain", "gzip", "windows", "no gaps"],
)
def test_texts_are_kept_as_they_stand_and_annotations_are_passed_over(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    assert [(one.pmid, one.source_id, one.text) for one in read_file(tmp_path / "file")] == [
        ("7", "7", "A  title. It has a|t|bar. "),
        ("", "PMC9", "Second "),
    ]


@pytest.mark.parametrize(
    ("bad", "cause", "line"),
    [
        (b"1|a|No title\n", "no line that starts with 1|t|", 1),
        (b"1|t|Caf\xc3\xa9 \xff\n", "damaged character", 1),
        (b"1|t|A title\nthat was wrapped\n", "Keep each text on one line", 2),
    ],
)
def test_a_bad_record_is_named_and_the_next_is_read(bad, cause, line):
    rejection, article = read(bad + b"2|t|Good\n")
    assert cause in rejection.cause
    assert (rejection.record, rejection.line, article.title) == (1, line, "Good")


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r\n")))
def test_a_title_keeps_its_length(title):
    assert len(read(f"1|t|{title}\n".encode())[0].title) == len(title)


@given(st.lists(st.sampled_from([b"1|t|", b"2|a|", b"\n", b"\t", b"x", b"\xff"])).map(b"".join))
def test_any_bytes_give_articles_or_rejections(data):
    assert all(isinstance(item, Article | Rejection | Remark) for item in read(data))
