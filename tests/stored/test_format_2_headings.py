"""A model of headings that the first release trained on `indexed_articles(400)`. The file is never made again."""

from pathlib import Path

import pytest

from majr_annotate.annotator import Annotator
from majr_annotate.headings.methods import load_method
from majr_catalog.record.article import Article, Section
from tests.support.indexed import tiny_vocabulary


def test_it_gives_the_headings_that_it_gave_then(tmp_path):
    tiny = tiny_vocabulary(tmp_path)
    method = load_method("learned", tiny, Path(__file__).with_name("format-2-headings.npz"))
    article = Article(
        title="Heparin and the retina.", abstract=(Section("We studied larvae. None had taken aspirin."),)
    )
    (headings,) = Annotator(tiny, method).headings([article])
    assert [(one.name, one.major, one.likely, one.evidence) for one in headings[:4]] == [
        ("Retina", True, True, ((16, 22),)),
        ("Heparin", True, True, ((0, 7),)),
        ("Zebrafish", False, True, ((35, 41),)),
        ("Aspirin", False, False, ((58, 65),)),
    ]
    assert [one.weight for one in headings[:4]] == pytest.approx([997, 652, 1, 1], abs=1)
