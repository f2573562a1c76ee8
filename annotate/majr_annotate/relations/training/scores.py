"""Scores relations against a corpus that marks them for whole articles."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from majr_annotate.entities.pubtator import corpus_id
from majr_annotate.relations.model import Sign
from majr_annotate.relations.training.corpora import MarkedArticle
from majr_catalog.record.annotation import Kind, Mention

# An article's number in its corpus, two ids and a sign.
SignedPair = tuple[int, frozenset[str], Sign]


class Predicted(NamedTuple):
    """A relation in the article with this number."""

    article: int
    subject: Mention
    object: Mention
    sign: Sign
    chance: float


@dataclass(frozen=True)
class Scores:
    """The F1 of pairs and of pairs with their signs, and that of causes in the articles that mark nothing else."""

    pair: float
    signed: float
    causes: float


def marked_pairs(corpus: Sequence[MarkedArticle]) -> set[SignedPair]:
    return {(number, pair, sign) for number, one in enumerate(corpus) for pair, sign in one.signs.items()}


def scorable(corpus: Sequence[MarkedArticle], found: Iterable[Predicted]) -> dict[SignedPair, float]:
    """Return the chance of each relation that its corpus could have marked."""
    return {
        (one.article, pair, one.sign): one.chance
        for one in found
        if "" not in (pair := frozenset(map(corpus_id, (one.subject, one.object)))) and len(pair) == 2
        if not corpus[one.article].marks_only_causes or (one.sign == Sign.UP and one.object.kind == Kind.DISEASE)
    }


def score(corpus: Sequence[MarkedArticle], found: Iterable[SignedPair]) -> Scores:
    both = (marked_pairs(corpus), set(found))

    def f1(only_causes: bool, width: int) -> float:
        gold, own = ({row[:width] for row in rows if corpus[row[0]].marks_only_causes == only_causes} for rows in both)
        return 2 * len(gold & own) / max(len(gold) + len(own), 1)

    return Scores(pair=f1(False, 2), signed=f1(False, 3), causes=f1(True, 3))
