"""Indexes articles with chosen annotations, and runs queries on them."""

from contextlib import contextmanager
from unittest.mock import patch

from majr_catalog.engine.client import engine_at
from majr_catalog.index.document import to_document
from majr_catalog.index.formats import FORMAT
from majr_catalog.index.store import Recipe, create_index, put
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.matching import matching
from majr_catalog.search.request import SearchRequest
from tests.support.engine import own_index


def in_format(index_format):
    """Within it, new indexes are made as the release with this format made them."""
    return patch("majr_catalog.index.store.FORMAT", index_format)


@contextmanager
def corpus_with(annotated, vocabulary, home, url, topics=(), index_format=FORMAT):
    with own_index(home, url) as settings:
        with in_format(index_format):
            index = create_index(engine_at(url, settings), settings.index, "", Recipe("", ""))
        assert index.write([put(to_document(one, vocabulary, 0, index_format)) for one in annotated]) == []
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
