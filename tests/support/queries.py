"""Indexes articles with chosen annotations, and runs queries on them."""

from contextlib import contextmanager

from majr_catalog.engine.client import engine_at
from majr_catalog.index.document import to_document
from majr_catalog.index.store import Recipe, create_index, put
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.matching import matching
from majr_catalog.search.request import SearchRequest
from tests.support.engine import own_index


@contextmanager
def corpus_with(annotated, vocabulary, home, url, topics=()):
    with own_index(home, url) as settings:
        index = create_index(engine_at(url, settings), settings.index, "", Recipe("", ""))
        assert index.write([put(to_document(one, vocabulary)) for one in annotated]) == []
        index.refresh()
        yield Corpus(index, vocabulary, tuple(topics), settings)


def found(corpus, query, **options):
    """The ids of all the articles that the query finds."""
    body = {"query": matching(SearchRequest(query, **options), corpus), "size": 10_000, "sort": ["_doc"]}
    body |= {"stored_fields": "_none_", "docvalue_fields": ["id"], "track_total_hits": False}
    ids = set()
    while hits := corpus.index.search(body)["hits"]["hits"]:
        ids.update(hit["fields"]["id"][0] for hit in hits)
        if len(hits) < body["size"]:
            break
        body["search_after"] = hits[-1]["sort"]
    return ids
