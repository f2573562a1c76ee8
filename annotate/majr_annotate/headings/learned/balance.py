"""How much each training record counts, so that a pile of topical or old records teaches about MEDLINE at large."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from majr_catalog.record.article import Article

# Indexing rules change. A record counts half as much for each such span of years before the recent ones.
_HALF_LIFE = 20
_WEIGHT_HALF_LIFE = 55
_TITLE_ONLY = 0.55
# The share of records that one major heading may have before they count as a crowd.
_CROWD = 0.003
_MIN_CROWD = 30


@dataclass(frozen=True)
class Balance:
    """The skew of a sample. `crowds` says how many times too common each major heading is in each decade."""

    recent: int
    crowds: Mapping[tuple[int, str], float]

    def importance(self, article: Article) -> float:
        """Return a record's weight for the networks. In a crowd, associations are surer than for a new article."""
        if not _topics(article):
            # It was most likely stripped of its stars, and would teach that nothing is major.
            return 0
        kind = 1 if article.abstract else _TITLE_ONLY
        return float(kind * 0.5 ** (self._age(article) / _HALF_LIFE) / self._crowding(article))

    def weight(self, article: Article) -> float:
        """Return a record's weight for the statistics, which are short of records, and so discount them less."""
        return float(0.5 ** (self._age(article) / _WEIGHT_HALF_LIFE) / self._crowding(article) ** 0.5)

    def _age(self, article: Article) -> int:
        return max(self.recent - (article.year or self.recent), 0)

    def _crowding(self, article: Article) -> float:
        return max((self.crowds.get(topic, 1) for topic in _topics(article)), default=1)


def find_balance(sample: Sequence[Article]) -> Balance:
    years = [article.year for article in sample if article.year]
    decades = Counter(map(_decade, sample))
    topics = Counter(topic for article in sample for topic in _topics(article))
    crowds = {topic: count / max(_MIN_CROWD, _CROWD * decades[topic[0]]) for topic, count in topics.items()}
    recent = int(np.percentile(years, 80)) if years else 0
    return Balance(recent, {topic: crowd for topic, crowd in crowds.items() if crowd > 1})


def _decade(article: Article) -> int:
    return (article.year or 0) // 10


def _topics(article: Article) -> list[tuple[int, str]]:
    return [(_decade(article), heading.name) for heading in article.nlm_headings if heading.major]
