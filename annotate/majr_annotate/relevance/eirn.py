"""The Enhanced Instance Retrieval Network of Lourenço et al. (2010). Equations have the paper's numbers.

Documents are the rows of a matrix of counts, whose columns are terms in the order of their ids.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array

# Two documents with their shared terms in the same places are at distance 0, which Eq. 11 would divide by.
EPSILON = 1e-6

# Sums that are equal on paper may differ by this share after rounding.
_ROUNDING = 1e-9
# Documents are compared with the cases in parts of this many pairs.
_PAIRS = 1 << 21


@dataclass(frozen=True)
class RetrievalNetwork:
    """A trained network. `cases` are the training documents, and `relevant` their classes.

    Of a document's terms it keeps `fixed`, or else those that make up the share `alpha` of their relevance.
    """

    cases: sparse.csr_array
    relevant: Array
    alpha: float = 1.0
    fixed: int | None = None

    def documents_with(self, relevant: bool) -> Array:
        """Return each term's n_r or n_i: the number of documents of that class that hold it."""
        return self._holding[int(relevant)]

    def probability(self, relevant: bool) -> Array:
        """Return p(T|class) for each term."""
        return self.documents_with(relevant) / max(int(np.sum(self.relevant == relevant)), 1)

    def term_confidence(self) -> Array:
        """Return each term's confidence (Eq. 6). It is negative for a term that speaks for relevance."""
        return self.probability(False) - self.probability(True)

    def positions(self, counts: sparse.csr_array) -> sparse.csr_array:
        """Return each kept term's place in its document, from 1 (Eq. 5). A term unseen in training is dropped."""
        n_i, n_r = self._holding
        cells = counts.tocoo()
        seen = (n_i + n_r)[cells.col] > 0
        row, term, count = cells.row[seen], cells.col[seen], cells.data[seen]
        # One division of whole numbers, so that equal relevances tie. p(T|d)'s denominator is the same for all.
        relevance = np.abs(n_i - n_r)[term] * count.astype(np.int64) / (n_i + n_r)[term]
        order = np.lexsort((term, -relevance, row))
        row, term, relevance = row[order], term[order], relevance[order]
        first = np.searchsorted(row, row)
        place = np.arange(len(row)) - first + 1
        kept = place <= (self.fixed or len(row))
        if self.fixed is None and self.alpha < 1:
            before = np.cumsum(relevance) - relevance
            kept = before - before[first] <= (self.alpha + _ROUNDING) * np.bincount(row, relevance)[row]
        return sparse.csr_array((place[kept], (row[kept], term[kept])), shape=counts.shape)

    @cached_property
    def document_confidence(self) -> Array:
        """Return each case's confidence (Eq. 9)."""
        cells, terms = self._links.tocoo(), np.diff(self._links.indptr)
        shares = np.where(
            self.relevant[cells.row], self.probability(True)[cells.col], self.probability(False)[cells.col]
        )
        weighted = shares * relevance_value(cells.data, terms[cells.row])
        confidence: Array = np.bincount(cells.row, weighted, len(terms)) / np.maximum(terms, 1)
        return confidence

    def scores(self, counts: sparse.csr_array) -> Array:
        """Return the share of each document's nearest cases that are relevant, or NaN if it shares no term with any."""
        if not (self.cases.shape[0] and counts.shape[0]):
            return np.full(counts.shape[0], np.nan)
        positions, step = self.positions(counts), max(_PAIRS // self.cases.shape[0], 1)
        return np.concatenate([self._vote(positions[at : at + step]) for at in range(0, counts.shape[0], step)])

    def _vote(self, positions: sparse.csr_array) -> Array:
        documents = positions.shape[0]
        shared = (positions.sign() @ self._links.sign().T).toarray()
        document, case = np.nonzero(shared == np.maximum(shared.max(axis=1, keepdims=True), 1))
        new, old = positions[document], self._links[case]
        here, there = new.multiply(old.sign()).tocoo(), old.multiply(new.sign()).tocoo()
        rv = relevance_value(here.data, np.diff(new.indptr)[here.row])
        distance = np.bincount(here.row, np.abs(here.data - there.data) * rv, len(case))  # Eq. 10
        similarity = self.document_confidence[case] / np.maximum(distance, EPSILON)  # Eq. 11
        mean = np.bincount(document, similarity)[document] / np.bincount(document)[document]
        # The paper keeps those above the mean, which leaves none when all are equal.
        votes = similarity >= mean * (1 - _ROUNDING)
        with np.errstate(invalid="ignore"):
            return np.bincount(document, votes & self.relevant[case], documents) / np.bincount(
                document, votes, documents
            )

    @cached_property
    def _holding(self) -> tuple[Array, Array]:
        n_i, n_r = (
            np.bincount(self.cases[self.relevant == one].indices, minlength=self.cases.shape[1])
            for one in (False, True)
        )
        return n_i, n_r

    @cached_property
    def _links(self) -> sparse.csr_array:
        return self.positions(self.cases)


def relevance_value(place: Array, terms: Array) -> Array:
    """Return the weight of the j-th of n terms (Eqs. 7 and 8), as 2^-j / (1 - 2^-n), which does not overflow."""
    return 0.5**place / (1 - 0.5**terms)
