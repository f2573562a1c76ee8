"""Sentences with what they say, from three sources: model-labelled abstracts, written sentences and DrugProt."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from majr_annotate.relations.cues import Cue
from majr_annotate.relations.model import Effect, Stance
from majr_annotate.relations.statements import Reading, possible_effects, turned
from majr_annotate.relations.training.corpora import MarkedArticle, bare
from majr_annotate.relations.training.fitting import ClassLabels
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.record.article import Article, Section

LABELLED = Path(__file__).with_name("labelled_sentences.tsv")
WRITTEN = Path(__file__).with_name("written_sentences.txt")
_DRAWS = 24
_WRITTEN_WEIGHT, _DRUGPROT_WEIGHT = 0.4, 0.12

_KINDS = {"C": Kind.COMPOUND, "G": Kind.GENE, "D": Kind.DISEASE}
_LABEL = re.compile(r"(\d+)([tciabs~])(\d+)([-?]?)")
_EFFECTS = {"t": Effect.LOWERS, "i": Effect.LOWERS, "c": Effect.RAISES, "a": Effect.RAISES, "b": Effect.BINDS}
_STANCES = {"": Stance.AFFIRMED, "-": Stance.DENIED, "?": Stance.QUESTIONED}
_PASSIVE = {Effect.LOWERS: Effect.LOWERED, Effect.RAISES: Effect.RAISED}
_DRUGPROT = {
    **dict.fromkeys(["INHIBITOR", "ANTAGONIST", "INDIRECT-DOWNREGULATOR", "AGONIST-INHIBITOR"], Effect.LOWERS),
    **dict.fromkeys(["ACTIVATOR", "AGONIST", "INDIRECT-UPREGULATOR", "AGONIST-ACTIVATOR"], Effect.RAISES),
    "DIRECT-REGULATOR": Effect.BINDS,
}

# By the starts of a subject and an object. None is for a pair that could be read either way.
Said = dict[tuple[int, int], tuple[Effect, Stance] | None]


@dataclass(frozen=True)
class LabelledText:
    """A text with its mentions. A pair that is not in `said` is unrelated, unless the text `is_drugprot`.

    That corpus marks only compounds that act on genes, and none that is denied or asked about.
    """

    article: Article
    mentions: Sequence[Mention]
    said: Said
    weight: float = 1.0
    is_drugprot: bool = False


def _said(labels: str, lists: Mapping[str, Sequence[Mention]]) -> Said:
    said: Said = {}
    for subjects, letter, objects, stance in _LABEL.findall(labels):
        value = None if letter == "~" else (_EFFECTS.get(letter, Effect.ASSOCIATED), _STANCES[stance])
        for subject, target in product(subjects, objects):
            said |= {(one.start, other.start): value for one, other in product(lists[subject], lists[target])}
    return said


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def labelled_texts(sample: Mapping[str, Article]) -> Iterator[LabelledText]:
    """Yield the articles of the sample, by PMID, with the mentions of their labelled sentences alone."""
    mentions: dict[str, list[Mention]] = defaultdict(list)
    said: dict[str, Said] = defaultdict(dict)
    for pmid, named, labels in (line.split("\t") for line in _lines(LABELLED)):
        lists = {}
        for number, members in enumerate(named.split(), 1):
            cells = (member.split(",") for member in members[1:].split("+"))
            lists[str(number)] = [Mention(int(start), int(end), _KINDS[members[0]], name) for start, end, name in cells]
            mentions[pmid] += lists[str(number)]
        said[pmid] |= _said(labels, lists)
    return (LabelledText(sample[pmid], mentions[pmid], said[pmid]) for pmid in mentions if pmid in sample)


def written_texts() -> Iterator[LabelledText]:
    """Yield seeded draws from each written sentence, as a title or within an abstract."""
    draw, names = random.Random(0), {}
    for line in _lines(WRITTEN):
        pattern, is_sentence, labels = line.partition(" =>")
        if not is_sentence:
            name, _, names[name] = line.partition(" = ")
            continue
        for _ in range(_DRAWS):
            text = pattern
            while "$" in text:
                text = re.sub(r"\$([a-z]+)", lambda found: names[found[1]], text)
            while "{" in text:
                text = re.sub(r"\{([^{}]*)\}", lambda found: draw.choice(found[1].split("|")), text)
            parts = ["Text."] * draw.randrange(4) + [" ".join(text.split())] + ["Text."] * draw.randrange(4)
            article = Article(title=parts[0], abstract=tuple(map(Section, parts[1:])))
            lists = {
                found[2]: [Mention(*found.span(), _KINDS[found[1]], f"{found[0]}:{draw.random()}")]
                for found in re.finditer(r"\b([CGD])(\d)\b", article.text)
            }
            yield LabelledText(article, [one for (one,) in lists.values()], _said(labels, lists), _WRITTEN_WEIGHT)


def from_drugprot(marked: MarkedArticle) -> LabelledText:
    starts = {bare(one.id): one.start for one in marked.mentions}
    said: Said = {
        (starts[subject], starts[target]): (_DRUGPROT[name], Stance.AFFIRMED)
        for name, subject, target in marked.relations
        if name in _DRUGPROT and subject in starts and target in starts
    }
    text = marked.article.text.lower()
    mentions = [Mention(one.start, one.end, one.kind, text[one.start : one.end]) for one in marked.mentions]
    return LabelledText(marked.article, mentions, said, _DRUGPROT_WEIGHT, is_drugprot=True)


def sentence_labels(texts: Sequence[LabelledText], reading: Reading) -> tuple[ClassLabels, ClassLabels]:
    """Return the effect and the stance of each pair of lists. One pair of their members speaks for all."""
    entities, lists, size = reading.entities, reading.lists, len(reading.lists.first)
    owners = entities.articles[entities.of_mentions[reading.text.members[lists.first]]]
    effects, stances, is_known = np.zeros(size, int), np.zeros(size, int), np.zeros(size, bool)
    is_known[reading.of_lists] = True
    for first, second, row in zip(reading.first[::-1], reading.second[::-1], reading.of_lists[::-1], strict=True):
        said, key = texts[owners[row]].said, (entities.mentions[first].start, entities.mentions[second].start)
        if value := said.get(key):
            effects[row], stances[row] = value
        elif value := said.get(key[::-1]):
            effects[row], stances[row] = _PASSIVE.get(value[0], value[0]), value[1]
        elif key in said or key[::-1] in said:
            is_known[row] = False
    possible = possible_effects(reading)
    for fallback in (Effect.ASSOCIATED, Effect.NONE):
        effects[~possible[np.arange(size), effects]] = fallback
    allowed = turned(np.eye(len(Effect), dtype=bool)[effects], reading)

    is_drugprot = np.array([one.is_drugprot for one in texts])[owners]
    is_unmarked = is_drugprot & (effects == Effect.NONE)
    allowed[is_unmarked, Effect.ASSOCIATED] = True
    roles = reading.text.cues[lists.left] + reading.text.cues[lists.right]
    is_known &= ~is_unmarked | ((roles == Cue.COMPOUND + Cue.GENE) & ~lists.negated & ~lists.questioned)
    weights = (np.array([one.weight for one in texts])[owners] * is_known).astype(np.float32)
    of_stances = np.eye(len(Stance), dtype=bool)[stances]
    has_stance = (effects != Effect.NONE) & ~is_drugprot
    return ClassLabels(allowed, possible, weights), ClassLabels(
        of_stances, np.ones_like(of_stances), weights * has_stance
    )
