"""A latent space of articles. Some axes are fitted to the training texts, and the others are those of `Meanings`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, places_of, to_bytes, top, unit
from majr_annotate.headings.learned.meanings import MeaningLexicon, Meanings, Wording, look_up, weigh_words
from majr_annotate.headings.learned.text_features import cue_count
from majr_annotate.headings.learned.thesaurus import Thesaurus

_DIMENSIONS = 160
_WORDS = 16_000
# Vectors are rounded to this many steps each way, which loses little and packs to half a byte.
STEPS = 11


@dataclass(frozen=True, slots=True)
class Locations:
    """Where each article lies: in the `whole` space, and by the meanings of its `text` and of its `title`."""

    whole: Array
    text: Array
    title: Array
    wording: Wording


@dataclass(frozen=True)
class Space:
    """The words' vectors. Each is its row of `directions` times its entry in `scales`."""

    cues: int
    words: Array
    directions: Array
    scales: Array
    meanings: Meanings

    @cached_property
    def _vectors(self) -> Array:
        vectors = self.directions * self.scales[:, None]
        return np.vstack([vectors, np.zeros(vectors.shape[1])], dtype=np.float32)

    @cached_property
    def _rows(self) -> Array:
        """Return each cue's row of vectors. A word in the title counts once more."""
        return np.tile(places_of(self.words, self.cues // 2), 2)

    def locate(self, cues: sparse.csr_array, thesaurus: Thesaurus) -> Locations:
        """Return where each row's article lies."""
        shape = (cues.shape[0], len(self._vectors))
        fitted = unit(sparse.csr_array((cues.data, self._rows[cues.indices], cues.indptr), shape=shape) @ self._vectors)
        wording = weigh_words(cues, thesaurus)
        title, text = map(self.meanings.add_up, (wording.title_words, wording.words + wording.title_words))
        return Locations(np.hstack([fitted, unit(text + 0.5 * title)]), text, title, wording)

    def locate_descriptors(self, thesaurus: Thesaurus) -> Array:
        """Return where each descriptor's words lie. It is all that is known of one that no record has."""
        terms, slots = np.nonzero(thesaurus.terms)
        cells = (thesaurus.term_descriptors[terms], self._rows[thesaurus.terms[terms, slots]])
        shape = (len(thesaurus.descriptors), len(self._vectors))
        own = unit(sparse.csr_array((thesaurus.shares[terms, slots], cells), shape=shape) @ unit(self._vectors))
        meant = self.meanings.of(len(thesaurus.words) + np.arange(len(own)))
        return np.hstack([unit(own + 0.5 * unit(thesaurus.parents @ own)), meant])


def fit_space(counts: sparse.csr_array, thesaurus: Thesaurus, lexicon: MeaningLexicon) -> Space:
    """Fit the space by a singular value decomposition. `counts` has the cues of each article."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    cues = cue_count(thesaurus)
    articles_with = np.bincount(counts.indices, minlength=cues)[: len(thesaurus.words)]
    words = np.sort(top(articles_with, min(_WORDS, int(np.count_nonzero(articles_with)))))
    weighted = normalize((counts[:, words] + counts[:, words + cues // 2]) * thesaurus.rarity[words])
    _, _, axes = randomized_svd(weighted.tocsr(), _DIMENSIONS + 1, n_iter=4, random_state=0)
    # The first axis is what all articles share.
    vectors = axes[1:].T * thesaurus.rarity[words, None]
    scales = (np.abs(vectors).max(axis=1) / STEPS).astype(np.float32)
    return Space(cues, words, to_bytes(vectors, STEPS), scales, look_up(lexicon, thesaurus))
