"""How words are used in articles, which no vocabulary says: the counts that `training.py` makes."""

from functools import cache
from pathlib import Path

import msgspec

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.spelling import term_key

STARTER_USAGE = Path(__file__).with_name("starter_usage.json")


class MeaningCount(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A term's most frequent meaning. Of `seen` annotated articles that use it, `meant` use it for `concept`."""

    kind: Kind
    concept: str
    meant: int
    seen: int

    @property
    def holds(self) -> bool:
        return self.meant > 0.4 * self.seen

    @property
    def refutes(self) -> bool:
        """Say whether the term is mostly no entity. One article is too few to say so."""
        return not self.holds and self.seen > 1


class CorpusUsage(msgspec.Struct, frozen=True, eq=False):
    """How corpora use words. `genes` and `entities` (compounds and diseases) are under `usage_key`.

    `long_forms` has the most frequent meaning of each short form that articles define, with its share in percent.
    `in_ncbi` has the NCBI Gene ids that annotators gave to the starter's mouse and rat genes, which come with none.
    `gene_articles` counts the annotated articles on each human gene or its orthologues. `acronyms` mostly stand in
    articles that are not about genes. `drug_classes` are the classes of compounds that annotators do not take
    for chemicals. `words` are those usually written in lower case, and `verbs` those of them that are also seen
    inflected.
    """

    credit: str = ""
    genes: dict[str, MeaningCount] = {}
    entities: dict[str, MeaningCount] = {}
    long_forms: dict[str, tuple[str, int]] = {}
    in_ncbi: dict[str, str] = {}
    gene_articles: dict[str, int] = {}
    drug_classes: frozenset[str] = frozenset()
    acronyms: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    verbs: frozenset[str] = frozenset()

    def meaning(self, key: str, vocabulary: Vocabulary) -> MeaningCount | None:
        """Return how a term is used for a compound or a disease, unless the vocabulary lacks that concept."""
        return _usable(self.entities.get(key), key, vocabulary)

    def gene(self, key: str, vocabulary: Vocabulary) -> MeaningCount | None:
        """Return how a term is used for a gene, unless the vocabulary lacks that gene."""
        return _usable(self.genes.get(key), key, vocabulary)


def _usable(used: MeaningCount | None, key: str, vocabulary: Vocabulary) -> MeaningCount | None:
    if used is None or (len(key) <= 2 and used.meant < 2):
        return None
    return used if not used.holds or vocabulary.concepts.get(used.concept) else None


def usage_key(surface: str) -> str:
    """Return the term's key, in capitals for an acronym or a formula, so that "NO" and "no" are counted apart."""
    key = term_key(surface).rstrip()
    if len(surface) <= 2 or (len(surface) <= 4 and not (surface[1:].islower() and surface.isalpha())):
        return surface
    return key.upper() if " " not in key and not surface[1:].islower() else key


@cache
def starter_usage() -> CorpusUsage:
    return msgspec.json.decode(STARTER_USAGE.read_bytes(), type=CorpusUsage)
