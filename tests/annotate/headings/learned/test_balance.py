import pytest

from majr_annotate.headings.learned.balance import find_balance
from majr_catalog.record.article import Article, NlmHeading, Section


def article(topic, year=2020):
    return Article(abstract=(Section("Text."),), date=str(year), nlm_headings=(NlmHeading(topic, starred=True),))


def test_crowded_and_old_records_count_less():
    balance = find_balance([*[article("Cartilage")] * 120, article("Liver"), article("Liver", 1980)])
    probes = [article("Liver"), article("Cartilage"), article("Liver", 1980), article("Liver", 2030)]
    assert [balance.importance(one) for one in probes] == pytest.approx([1, 30 / 120, 1 / 4, 1])
