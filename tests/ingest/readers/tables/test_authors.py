import pytest
from hypothesis import given
from hypothesis import strategies as st

from majr_catalog.record.article import Author
from majr_ingest.readers.tables.authors import read_authors


def test_people_before_a_group_stay_apart():
    authors = read_authors("Alpha NC, de Beta EA Jr, Gamma M; The Test Study Group.")
    assert [one.cited for one in authors] == ["Alpha NC", "de Beta EA Jr", "Gamma M", "The Test Study Group"]


@pytest.mark.parametrize(
    ("cell", "cited"),
    [
        ("Lee Y.-N.; Dos Santos H.B.", ["Lee YN", "Dos Santos HB"]),
        ("E De Dominicis; Edward D Frohlich; Jan van der Berg", ["De Dominicis E", "Frohlich ED", "van der Berg J"]),
        ("W. Zhang, J. Li and L. S. Kong", ["Zhang W", "Li J", "Kong LS"]),
        ("Smith, J., Jones, B. C., & Ünal, Ö.", ["Smith J", "Jones BC", "Ünal Ö"]),
        ("Bloomgarden, Z T", ["Bloomgarden ZT"]),
        ("Baker, Robert W", ["Baker RW"]),
        ("Mary Hill, Rob Wit", ["Hill M", "Wit R"]),
        ("Smith JA Jr, Jones B, et al.", ["Smith JA Jr", "Jones B"]),
        ("Heart and Stroke Study Group", ["Heart and Stroke Study Group"]),
    ],
)
def test_authors_are_read_in_each_spelling(cell, cited):
    assert [author.cited for author in read_authors(cell)] == cited


def test_an_author_keeps_a_fore_name_and_a_group_is_known():
    assert read_authors("Hill, Mary K; GOUT Investigators") == (
        Author("Hill", "Mary K", "MK"),
        Author("GOUT Investigators", is_group=True),
    )


@given(st.text("aB. ,;-&()1", max_size=20))
def test_every_author_has_a_name(cell):
    assert all(author.name for author in read_authors(cell))


@pytest.mark.parametrize(
    ("cell", "cited"),
    [
        ("Mary K. HillJörn McKayYi Li", ["Hill MK", "McKay J", "Li Y"]),
        ("Mary McKay Hill", ["Hill MM"]),
        ("MaryAnn VanHill", ["VanHill M"]),
    ],
)
def test_names_with_nothing_between_them_are_parted(cell, cited):
    assert [author.cited for author in read_authors(cell)] == cited
