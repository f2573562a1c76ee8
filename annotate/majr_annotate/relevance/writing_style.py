"""Measures of an article's style, from which a model learns whether a review wants reports of results."""

import math
import re

from majr_catalog.record.article import Article

MEASURES = 6

_WORDS = re.compile(r"\w+")
_FIGURES = re.compile(r"\d+(?:\.\d+)?|[%=<]")
_PAST = re.compile(r"\b(?:was|were|had|did)\b")
_PRESENT = re.compile(r"\b(?:is|are|has|have|may|can|should)\b")
_USUAL_WORDS = 320


def style_of(article: Article) -> tuple[float, ...]:
    """Return the article's `MEASURES`.

    They are whether it has an abstract, its length, its shares of figures, of the past tense and of the present tense,
    and whether its title is translated.
    """
    text = article.text
    words = len(_WORDS.findall(text)) + 20
    shares = (math.sqrt(len(pattern.findall(text)) / words) for pattern in (_FIGURES, _PAST, _PRESENT))
    return bool(article.abstract), math.log(min(words, _USUAL_WORDS)), *shares, article.title.startswith("[")
