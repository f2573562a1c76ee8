"""The entities that the index's articles mean by names that the vocabulary lacks, or has only outside MeSH.

The linker takes "lung cancer" for Lung Neoplasms and "COPD" for the disease. Its marks in the articles tell that.
"""

from collections import Counter
from collections.abc import Sequence

from majr_catalog.engine.client import Json
from majr_catalog.index.document import from_document
from majr_catalog.record.annotation import Kind
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.multi_search import search_each
from majr_catalog.vocabulary.spelling import term_key

# So many names are looked up, each in so many articles.
_NAMES, _ARTICLES = 6, 10
_FIELDS = ["id", "title", "abstract", "mentions"]


def linked_names(names: Sequence[str], corpus: Corpus) -> dict[str, str]:
    """Return the compound or disease that each name is linked to, if it is in half of the articles that have it."""
    asked = list(dict.fromkeys(names))[:_NAMES]
    linked = {}
    for name, reply in zip(asked, search_each(list(map(_with_words, asked)), corpus.index), strict=True):
        hits = reply["hits"]["hits"] if isinstance(reply, dict) else []
        counts = Counter(entity for hit in hits for entity in _marked_as(name, hit["_source"]))
        for entity, count in counts.most_common(1):
            if 2 * count >= len(hits):
                linked[name] = entity
    return linked


def _with_words(name: str) -> Json:
    words = {"multi_match": {"query": name, "type": "phrase", "fields": ["title", "abstract"]}}
    query = {"bool": {"filter": [words]}}
    return {"query": query, "size": _ARTICLES, "sort": ["id"], "track_total_hits": False, "_source": _FIELDS}


def _marked_as(name: str, document: Json) -> list[str]:
    annotated, key = from_document(document), term_key(name)
    text = annotated.article.text
    fitting = (one for one in annotated.mentions if one.kind in (Kind.COMPOUND, Kind.DISEASE))
    return sorted({one.id for one in fitting if term_key(text[one.start : one.end]) == key})
