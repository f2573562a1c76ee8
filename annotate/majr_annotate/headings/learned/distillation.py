"""Takes a vector for each common word and each descriptor from a sentence model, which prediction then never needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from majr_annotate.arrays import Array, to_bytes, unit
from majr_annotate.headings.learned.meanings import MeaningLexicon
from majr_annotate.headings.learned.thesaurus import descriptor_ids
from majr_annotate.headings.learned.words import WORD, stem
from majr_catalog.vocabulary.compiled import Vocabulary

_WORDS = 24_000
_DIMENSIONS = 128
_STEPS = 7


def distil_lexicon(
    texts: Iterable[str], vocabulary: Vocabulary, embed: Callable[[Sequence[str]], Array]
) -> MeaningLexicon:
    """Return vectors for the descriptors, and for the texts' commonest stems, each by its commonest word."""
    spellings: dict[str, str] = {}
    for word, _ in Counter(word for text in texts for word in dict.fromkeys(WORD.findall(text.lower()))).most_common():
        if (stemmed := stem(word)) and not word.isdigit():
            spellings.setdefault(stemmed, word)
        if len(spellings) == _WORDS:
            break
    # "Pneumonia, Viral" is read as "Viral Pneumonia".
    names = {ui: " ".join(reversed(vocabulary.name(ui).split(", "))) for ui in descriptor_ids(vocabulary)}
    vectors = np.vstack([_centred(embed(list(part.values()))) for part in (spellings, names)])
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :_DIMENSIONS]
    return MeaningLexicon((*spellings, *names), to_bytes(vectors @ axes, _STEPS))


def _centred(vectors: Array) -> Array:
    """Take away what all the vectors share, such as being a single word."""
    return unit(unit(vectors) - unit(vectors).mean(axis=0))
