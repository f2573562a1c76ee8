import pytest

from majr_catalog.home.paging import Paging
from majr_catalog.library.merges import View, list_duplicates
from majr_ingest.readers.formats import read_articles

pytestmark = pytest.mark.public_data


def test_one_search_saved_by_three_programs_is_ten_articles(library, public_data):
    for name in ("zotero", "scopus", "embase", "rayyan"):
        library.store(read_articles([public_data / f"formats/tables/{name}.csv"], pytest.fail), name, "")
    brought = sorted(article.collections for article in library.articles())
    assert brought == [("embase", "rayyan", "zotero")] * 10 + [("scopus",)] * 10


def test_a_review_without_identifiers_loses_only_its_one_duplicate(library, public_data):
    """Of all pairs, only these two have titles or abstracts with a TF-IDF cosine above 0.75."""
    library.store(read_articles([public_data / "screening/Bannach-Brown_2019.csv.gz"], pytest.fail), "c", "")
    (case,) = list_duplicates(library, View.MERGED, "", Paging()).cases
    assert [side.title[:44] for side in case.sides] == ["Design and synthesis of novel arylpiperazine"] * 2
