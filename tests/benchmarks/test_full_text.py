import pytest

from benchmarks.full_text import Overlap, only_article, overlap, twins
from majr_catalog.record.article import Article, Section


def test_an_overlap_counts_each_entity_once_wherever_it_stands(vocabulary):
    pdf = Article(title="Asthma", body=(Section("Asthma, malaria and quinine."),))
    twin = Article(title="Gout", body=(Section("Asthma and asthma."),))
    counted = overlap(pdf, twin, vocabulary)
    assert (counted, counted.found, counted.confirmed) == (Overlap(in_twin=2, in_pdf=3, in_both=1), 1 / 2, 1 / 3)


@pytest.mark.public_data
def test_each_pdf_gives_its_twins_title_doi_and_nine_in_ten_of_its_entities(public_data, vocabulary):
    pairs = [(only_article(pdf), only_article(twin)) for pdf, twin in twins(public_data)]
    assert len(pairs) == 3
    for pdf, twin in pairs:
        counted = overlap(pdf, twin, vocabulary)
        assert (pdf.title, pdf.doi) == (twin.title, twin.doi)
        assert bool(pdf.abstract) == bool(twin.abstract)
        assert counted.found >= 0.9
        assert counted.confirmed >= 0.95
