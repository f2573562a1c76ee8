"""What indexed records teach about each descriptor, in the form that prediction reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, places_of
from majr_annotate.headings.learned.text_features import SIGNS
from majr_annotate.headings.learned.thesaurus import Thesaurus

# How many records' worth of trust a broader rate gets, against a descriptor's own counts.
_PRIOR_RECORDS = 3


@dataclass(frozen=True)
class Regression:
    """A ridge regression from the commonest cues to the commonest headings, such as the check tags."""

    cues: Array
    descriptors: Array
    # A row for each cue. Each column is to be multiplied by its scale.
    weights: Array
    scales: Array
    intercepts: Array


@dataclass(frozen=True)
class HeadingStatistics:
    """What training counted. The first axis of each kind of `outcomes` is: all cases, headings, major ones."""

    outcomes: Array
    sign_outcomes: Array
    term_outcomes: Array
    # For the words of a candidate's term: when the text lacked each, and when it had it.
    word_outcomes: Array
    # The chance of a heading, or of a major heading, given one cue. Scaled to bytes: see `CHANCES`.
    associations: sparse.csr_array
    major_associations: sparse.csr_array
    # The chance of one heading given another.
    companions: sparse.csr_array
    # Where in the latent space each descriptor's articles lie.
    centroids: Array
    # A ridge regression from that space to every heading. Its weights are `whitening @ centroid * length`.
    whitening: Array
    centroid_lengths: Array
    regression: Regression


# Bytes hold the square root of a chance, which keeps small chances apart.
CHANCES = ((np.arange(256) / 256) ** 2).astype(np.float32)


def to_chance_bytes(chances: Array) -> Array:
    scaled: Array = np.minimum(np.round(256 * np.sqrt(chances)), 255)
    return scaled.astype(np.uint8)


class Rates:
    """The statistics as features. A descriptor with few records leans on its neighbours in the tree."""

    def __init__(self, statistics: HeadingStatistics, thesaurus: Thesaurus) -> None:
        self.statistics = statistics
        self.thesaurus = thesaurus
        regression, associations = statistics.regression, statistics.associations
        # A last column of zeros stands for the descriptors that have no regression.
        self.regression_weights = np.pad(regression.weights * regression.scales, ((0, 0), (0, 1)))
        self.regression_columns = places_of(regression.descriptors, len(thesaurus.descriptors))
        # The power lets one strong cue outvote many weak ones.
        votes = (CHANCES**1.5).take(associations.data)
        self.votes = sparse.csr_array((votes, associations.indices, associations.indptr), shape=associations.shape)
        squares = np.einsum("ij,ij->i", statistics.centroids, statistics.centroids, dtype=np.float32)
        self.centroid_scales = 1 / np.sqrt(squares + 1e-6)

    @cached_property
    def table(self) -> Array:
        """Return a row for each descriptor, of `SIGN_RATES`, `PRIORS` and the thesaurus's traits."""
        seen, right, starred = self.statistics.sign_outcomes.transpose(0, 2, 1)
        signs = [_logit(self._rate(right, seen)), _logit(self._rate(starred, seen)), np.log1p(seen)]
        records, headings, majors = self.statistics.outcomes
        priors = [
            np.log((headings + 0.3) / records),
            np.log((majors + 0.3) / records),
            _logit(self._rate(majors, headings)),
            np.log((self._around(headings) + 1) / records),
            np.log((headings + 0.3) / (headings + self.thesaurus.ancestors.T @ headings + 1)),
            self.regression_columns < len(self.statistics.regression.descriptors),
            # Some headings, such as COVID-19, are hardly ever given unless the text names them.
            _logit(self._rate(right, np.maximum(right, headings[:, None])))[:, _NAMING],
            _logit(self._rate(starred, np.maximum(starred, majors[:, None])))[:, _NAMING],
        ]
        return np.ascontiguousarray(np.column_stack([*signs, *priors, self.thesaurus.traits]), np.float32)

    @cached_property
    def words(self) -> Array:
        """Return log odds against the average word's: of a heading and of a major one, when lacked and when had."""
        seen, right = self.statistics.word_outcomes[0], self.statistics.word_outcomes[1:]
        overall = (right.sum(axis=2, keepdims=True) + 0.5) / (seen.sum(axis=1, keepdims=True) + 1)
        odds: Array = (_logit((right + 1) / (seen + 1 / overall)) - _logit(overall)).astype(np.float32)
        return odds

    def _around(self, counts: Array) -> Array:
        """Return the counts of everything under each descriptor's parents, but for its own."""
        parents = self.thesaurus.parents
        subtrees = counts + self.thesaurus.ancestors.T @ counts
        each = np.maximum(np.diff(parents.indptr), 1)
        around: Array = np.maximum(((parents @ subtrees).T / each).T - counts, 0)
        return around

    def _rate(self, successes: Array, trials: Array) -> Array:
        overall = (successes.sum(axis=0) + 0.5) / (trials.sum(axis=0) + 1)
        nearby = (self._around(successes) + _PRIOR_RECORDS * overall) / (self._around(trials) + _PRIOR_RECORDS)
        rate: Array = (successes + _PRIOR_RECORDS * nearby) / (trials + _PRIOR_RECORDS)
        return rate


_NAMING = [SIGNS.index(sign) for sign in ("whole_count", "title_covered", "covered")]
PRIORS = (
    *("prior", "major_prior", "major_rate", "prior_nearby", "share_of_subtree", "has_regression"),
    *(f"{kind}_with_{SIGNS[sign]}" for kind in ("headings", "majors") for sign in _NAMING),
)
SIGN_RATES = tuple(f"{sign}_{rate}" for rate in ("heading_rate", "major_rate", "seen") for sign in SIGNS)


def _logit(rates: Array) -> Array:
    clipped = rates.clip(1e-3, 1 - 1e-3)
    logits: Array = np.log(clipped / (1 - clipped))
    return logits
