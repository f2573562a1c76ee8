"""The diseases by the signatures of their names, which finds them in any wording. `wordings.py` has the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from majr_annotate.entities.wordings import HEAD_BITS, head_of, rewordings, signature, stem_code, telling
from majr_catalog.home.files import atomically
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing
from majr_catalog.vocabulary.spelling import BREAK, term_key
from majr_catalog.vocabulary.word_cache import Integers

STARTER_SIGNATURES = Path(__file__).with_name("starter_signatures.npz")

MAX_WORDS = 6
_SLOTS = 1 << 20
# Other vocabularies lend loose terms, such as "silver staining". One counts if its head is that of this many diseases.
_COMMON_HEAD = 8
# Terms with these heads are only related to their disease: insulin sensitivity, job demands, renal inflammation.
_NO_HEADS = ("sensitivity", "stability", "demand", "cycling", "event", "outcome", "survival", "remain", "inflammation")
# A name with one of these would hide a second entity: "human breast cancers", "learning and memory impairment".
_TWO_ENTITIES = frozenset(["human", "and"])


@dataclass(frozen=True)
class MeshSignatures:
    """MeSH's diseases: the `signatures` of their terms without the head's bits, and `concepts` by sorted `keys`."""

    signatures: Integers
    keys: Integers
    concepts: NDArray[np.bytes_]


@cache
def starter_signatures() -> MeshSignatures:
    with np.load(STARTER_SIGNATURES) as arrays:
        return MeshSignatures(**arrays)


def save_signatures(signatures: MeshSignatures, path: Path) -> None:
    with atomically(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, signatures=signatures.signatures, keys=signatures.keys, concepts=signatures.concepts)


def collect_signatures(vocabulary: Vocabulary) -> MeshSignatures:
    """Return the signatures of the descriptors' terms. Of diseases that share one, the broadest has it, or none."""
    names = list(_names(vocabulary))
    own = {(head, one.id) for _, head, standing, one in names if standing < Standing.BORROWED}
    heads = Counter(head for head, _ in own)
    named: defaultdict[tuple[int, int], defaultdict[int, list[Concept]]] = defaultdict(lambda: defaultdict(list))
    for whole, head, standing, concept in names:
        if standing < Standing.BORROWED or heads[head] >= _COMMON_HEAD:
            named[whole, head][standing].append(concept)
    rows = sorted(
        (_key(*pair), pair[0], broadest.id)
        for pair, ranks in named.items()
        if (broadest := _above_all(ranks[min(ranks)]))
    )
    keys, signatures, concepts = zip(*rows, strict=True)
    return MeshSignatures(np.unique(np.array(signatures) >> HEAD_BITS), np.array(keys), np.array(concepts, np.bytes_))


def _names(vocabulary: Vocabulary) -> Iterator[tuple[int, int, Standing, Concept]]:
    """Yield the signature, the head's code, the standing and the descriptor of each phrase that names a disease."""
    for concept in map(vocabulary.__getitem__, sorted(set(vocabulary.tree.owners.values()))):
        for term in (vocabulary.spellings.get(concept.id) or ()) if concept.kind == Kind.DISEASE else ():
            # "Leukemia, Myeloid, Acute" is acute myeloid leukemia.
            words = " ".join(reversed(term_key(term.text).split(BREAK))).split()
            # MEN 2 is not "2 in men".
            is_usable = 1 < len(telling(words)) <= MAX_WORDS and not term.text.isupper()
            if is_usable and _TWO_ENTITIES.isdisjoint(words) and head_of(words) not in _NO_HEADS:
                yield signature(words), stem_code(head_of(words)), term.standing, concept


def _above_all(concepts: Sequence[Concept]) -> Concept | None:
    return next((one for one in concepts if all(one.id in (other.id, *other.ancestors) for other in concepts)), None)


def _key(whole: int, head: int) -> int:
    """Join a signature with its head's code, which tells a drug allergy from an allergy drug."""
    return whole + (head >> 1)


def _keyed(names: Mapping[str, str]) -> dict[int, str]:
    phrases = ((name.split(), value) for name, value in names.items() if " " in name)
    return {_key(signature(words), stem_code(head_of(words))): value for words, value in phrases}


class DiseaseWordings:
    """The diseases by their names' signatures. Names in `before` and `after` MeSH's are folded words."""

    def __init__(self, before: Mapping[str, str], after: Mapping[str, str]) -> None:
        self._mesh = starter_signatures()
        self._before, self._after = _keyed(before), _keyed(after)
        more = np.array([signature(name.split()) >> HEAD_BITS for name in (*before, *after) if " " in name], np.int64)
        self._signatures = np.sort(np.append(self._mesh.signatures, more), kind="stable")
        # Most stretches of a text fall on an empty slot, which spares them the search.
        self._is_taken = np.zeros(_SLOTS, np.bool)
        self._is_taken[self._signatures & (_SLOTS - 1)] = True

    def meanings(self, words: Sequence[str]) -> Iterator[str]:
        """Yield what folded words may stand for, best first: a value of `before` or `after`, or a descriptor's id."""
        if not self._is_taken[signature(words) >> HEAD_BITS & (_SLOTS - 1)]:
            return
        keys = self._mesh.keys
        for whole, head in rewordings(words) if len(words) <= 2 * MAX_WORDS else ():
            if (key := _key(whole, head)) in self._before:
                yield self._before[key]
            elif (at := keys.searchsorted(key)) < len(keys) and keys[at] == key:
                yield self._mesh.concepts[at].decode()
            elif key in self._after:
                yield self._after[key]

    def stretches(self, codes: Integers) -> tuple[Integers, Integers]:
        """Return the first and the last token of each stretch that may be a name, given the tokens' stem codes."""
        codes = codes >> HEAD_BITS
        sums, firsts, lasts = codes, [], []
        for more in range(1, MAX_WORDS):
            sums = sums[:-1] + codes[more:]
            places = np.flatnonzero(self._is_taken.take(sums & (_SLOTS - 1)))
            places = places[codes[places] != 0]
            found = self._signatures.take(self._signatures.searchsorted(sums[places]), mode="clip") == sums[places]
            firsts.append(places[found])
            lasts.append(places[found] + more)
        return np.concatenate(firsts), np.concatenate(lasts)
