"""How an article is written. A few labels are enough to learn that a review wants reports of results, or not."""

import math
import re

from majr_catalog.record.article import Article

MEASURES = 6

_WORDS = re.compile(r"\w+")
_FIGURES = re.compile(r"\d+(?:\.\d+)?|[%=<]")
_PAST = re.compile(r"\b(?:was|were|had|did)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have|may|can|should)\b")
_USUAL_WORDS = 320


def manner_of(article: Article) -> tuple[float, ...]:
    """Whether it has an abstract, its length, its share of figures and of each tense, and whether it is translated."""
    text = article.text
    words = len(_WORDS.findall(text)) + 20
    shares = (math.sqrt(len(pattern.findall(text)) / words) for pattern in (_FIGURES, _PAST, _PRESENT))
    return bool(article.abstract), math.log(min(words, _USUAL_WORDS)), *shares, article.title.startswith("[")
