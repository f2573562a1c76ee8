"""The likeliest candidates, each seen beside the others.

Indexers choose the most specific heading, give one heading for one idea, and star only a few. So a candidate's
chance depends on those of its ancestors, its descendants, its rivals for the same words, and its usual companions.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, ArticlePairs, Columns, best_of_each, entries, from_cells, highest, ranked
from majr_annotate.headings.learned.candidates import Candidates
from majr_annotate.headings.learned.meanings import describe_meanings, positive_cosines
from majr_annotate.headings.learned.network import Network, to_chances
from majr_annotate.headings.learned.statistics import CHANCES, Rates

SHORTLIST = 48

# A name, and for each related pair: the candidate, the other, and the strength.
_Relation = tuple[str, Array, Array, Array]


@dataclass(frozen=True, slots=True)
class Shortlist:
    """The candidates that the second network scores, with a column of `features` each."""

    cells: ArticlePairs
    terms: Array
    names: tuple[str, ...]
    features: Array


def shortlist(candidates: Candidates, first: Network, rates: Rates, length: int = SHORTLIST) -> Shortlist:
    logits = first.logits_by_article(candidates.names, candidates.features, candidates.cells.bounds)
    heading, major = to_chances(logits)
    kept = np.sort(best_of_each(candidates.cells.articles, heading + 4 * major, length))
    count = len(candidates.cells.bounds) - 1
    cells = ArticlePairs(candidates.cells.keys[kept], count, candidates.cells.width)
    size, articles, known, terms = len(kept), cells.articles, candidates.known[kept], candidates.terms[kept]
    heading, major = heading[kept], major[kept]

    order, ranks = ranked(articles, major)
    major_ranks = np.empty(size, np.float32)
    major_ranks[order] = ranks
    expected_majors = np.bincount(articles, major, count)[articles]
    meant = candidates.meanings.of(known + len(rates.thesaurus.words))
    columns = {
        "first_heading": logits[kept, 0],
        "first_major": logits[kept, 1],
        "first_heading_chance": heading,
        "first_major_chance": major,
        "major_share": major / (expected_majors + 1e-6),
        "major_gap": highest(articles, major, count)[articles] - major,
        "major_rank": np.log1p(major_ranks),
        "expected_headings": np.log1p(np.bincount(articles, heading, count))[articles],
        "expected_majors": np.log1p(expected_majors),
        **_nearness(cells, known, heading, major, rates),
        **describe_meanings(cells, meant, heading, major, candidates.wording, candidates.meanings),
    }
    for name, ones, others, strengths in _relations(cells, known, terms, rates):
        headings = strengths * heading.take(others)
        columns[f"{name}_headings"] = np.log1p(4 * np.bincount(ones, headings, size).astype(np.float32))
        columns[f"{name}_majors"] = np.log1p(
            4 * np.bincount(ones, strengths * major.take(others), size).astype(np.float32)
        )
        columns[f"{name}_best"] = highest(ones, headings, size)
    features = np.empty((len(candidates.names) + len(columns), size), np.float32)
    # In its default mode, `take` fills a buffer first.
    candidates.features.take(kept, axis=1, out=features[: len(candidates.names)], mode="clip")
    features[len(candidates.names) :] = list(columns.values())
    return Shortlist(cells, terms, (*candidates.names, *columns), features)


def _nearness(cells: ArticlePairs, known: Array, heading: Array, major: Array, rates: Rates) -> Columns:
    """Return the chances of the other candidates, weighted by how near they lie in the latent space."""
    centroids = rates.statistics.centroids.take(known, axis=0).astype(np.float32)
    centroids *= rates.centroid_scales[known, None]
    chances = np.column_stack([heading, major])
    near, nearest = np.empty((2, len(known), 2), np.float32)
    for start, end in pairwise(cells.bounds.tolist()):
        cosines = positive_cosines(centroids[start:end])
        near[start:end] = cosines @ chances[start:end]
        nearest[start:end] = np.square(np.square(cosines)) @ chances[start:end]
    others = np.bincount(cells.articles, major)[cells.articles] - major
    return {
        "near_headings": np.log1p(4 * near[:, 0]),
        "near_majors": np.log1p(4 * near[:, 1]),
        "nearest_headings": np.log1p(4 * nearest[:, 0]),
        "nearest_majors": np.log1p(4 * nearest[:, 1]),
        "centrality": near[:, 1] / (others + 1e-3),
    }


def _relations(cells: ArticlePairs, known: Array, terms: Array, rates: Rates) -> Iterator[_Relation]:
    thesaurus = rates.thesaurus
    for name, reverse, matrix in (
        ("ancestors", "descendants", thesaurus.ancestors),
        ("parents", "children", thesaurus.parents),
        ("implying", "implied", rates.statistics.companions),
    ):
        ones, others, values = cells.among(matrix, cells.articles, known)
        strengths = CHANCES.take(values) if name == "implying" else values
        yield name, ones, others, strengths
        yield reverse, others, ones, strengths

    ones, others, shared = _sharing(cells, *entries(thesaurus.parents, known), len(thesaurus.descriptors))
    yield "siblings", ones, others, np.minimum(shared, 1)

    terms = np.where(terms >= 0, terms, thesaurus.names[known])
    words, shares = thesaurus.terms.take(terms, axis=0), thesaurus.shares.take(terms, axis=0)
    owners, slots = np.nonzero(words)
    ones, others, shared = _sharing(cells, owners, words[owners, slots], shares[owners, slots], len(thesaurus.words))
    yield "words_within", ones, others, shared * shared
    yield "words_around", others, ones, shared * shared
    yield "words_taken", ones, others, (shared > 0.99).astype(np.float32)


def _sharing(
    cells: ArticlePairs, owners: Array, members: Array, weights: Array, width: int
) -> tuple[Array, Array, Array]:
    """Return the pairs of one article's candidates that share members, with the first one's weight for those."""
    keys, columns = np.unique(cells.articles[owners] * width + members, return_inverse=True)
    weighted = from_cells(owners, columns, weights, (len(cells), len(keys)))
    pairs: sparse.coo_array = (weighted @ weighted.sign().T).tocoo()
    apart = pairs.row != pairs.col
    return pairs.row[apart].astype(np.intp), pairs.col[apart].astype(np.intp), pairs.data[apart]
