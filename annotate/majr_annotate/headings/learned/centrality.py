"""MEDRank's scores as features: the `window` graph, with descriptors for its nodes."""

import numpy as np

from majr_annotate.arrays import Array, Columns, highest
from majr_annotate.headings.concepts import CONFIDENCE
from majr_annotate.headings.learned.matched import Hits, Route
from majr_annotate.headings.learned.words import Text
from majr_annotate.headings.medrank import edges_in_window
from majr_annotate.headings.textrank import solve_pagerank
from majr_catalog.vocabulary.concepts import Standing

GRAPH_FEATURES = ("medrank", "medrank_share", "medrank_from_title")

_CONFIDENCES = np.array([CONFIDENCE[standing] for standing in Standing])
# The second walk jumps this much more often to the title's concepts, and so finds what stands near them.
_TITLE_PULL = 10
# Enough for two decimal places.
_STEPS = 35


def describe_centrality(text: Text, hits: Hits, places: Array, size: int) -> Columns:
    """Return the graph's features for `size` candidates. `places` gives the candidate of each hit."""
    whole = np.flatnonzero((hits.routes <= Route.MAPPED) & ~hits.inside)
    listed = whole[np.diff(hits.starts[whole], prepend=-1) > 0]
    candidates, firsts, nodes = np.unique(places[listed], return_index=True, return_inverse=True)
    articles = hits.articles[listed[firsts]]
    confidence = highest(nodes, _CONFIDENCES[hits.standings[listed]], len(candidates))
    pull = np.where(np.bincount(nodes, hits.in_title[listed]) > 0, _TITLE_PULL, 1)
    edges = edges_in_window(nodes, text.sentence_starts.searchsorted(hits.starts[listed], side="right"))
    plain, from_title = solve_pagerank(np.column_stack([confidence, confidence * pull]), edges, _STEPS).T
    scores = np.zeros((len(GRAPH_FEATURES), size), np.float32)
    scores[:, candidates] = (
        plain / highest(articles, plain, len(text))[articles],
        np.log1p(plain * np.bincount(articles)[articles] / np.bincount(articles, plain)[articles]),
        from_title / highest(articles, from_title, len(text))[articles],
    )
    return dict(zip(GRAPH_FEATURES, scores, strict=True))
