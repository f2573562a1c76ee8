"""The stretches of an article's text that may name an entity, each with what it can mean."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from majr_annotate.entities.before_changes import genes_before_changes
from majr_annotate.entities.exceptions import NOT_ENTITIES
from majr_annotate.entities.meanings import meaning_rows
from majr_annotate.entities.members import members
from majr_annotate.entities.organisms import COMMON_NAMES
from majr_annotate.entities.senses import NO_ENTITY, Sense, SenseInventory
from majr_annotate.entities.usage import CorpusUsage
from majr_annotate.entities.wordings import HEADS, IMPAIRED, nouns_for
from majr_annotate.text.abbreviations import Abbreviation, uses
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import STOP_WORDS, stands_free
from majr_catalog.vocabulary.spelling import BREAK, Words, fold, term_key, word_code
from majr_catalog.vocabulary.word_cache import Integers, WordCache, join_substrings

Span = tuple[int, int]
SpanSenses = dict[Span, Sense]
# Places among a passage's tokens or matches, each with its value.
_Marks = list[tuple[int, int]]

# What a token can be, as bits. One that `_OPENS` is the first word of a listed phrase.
_ENTITY, _HEAD, _SYMBOL, _INITIAL, _OPENS = 1, 2, 4, 8, 16

# An ion, such as Ca2+, or a symbol with its suffixes, such as TGF-β1.
_SYMBOL_FORM = re.compile(
    r"[A-Z][a-z]?\(?\d?\+\)?|[^\W_]+(?:-(?:[A-Zα-ω\d][^\W_]{0,3}|(?:alpha|beta|gamma|[abg])\d?)\b)*"
)
_EPITHET = re.compile(r"[A-Z]\. ?([a-z]{3,})\b")
_AFTER_BRACKET = re.compile(r" \((\w+)\)(-?(?:\d{1,2}[A-Za-zα-ω]?|[α-ω]\d?|alpha|beta|gamma))\b")
_GENE_FOLLOWS = re.compile(r"\)? (?:gene\b|mutations?|locus|alleles?|mRNA|promoter|knockout)")
_PREPOSITION = re.compile(r" (?:with|without|for|against|in|from) ")
# The one common verb that is also a common compound.
_LEAD = Sense(Kind.COMPOUND, "D007854")
_LEAD_AS_METAL = re.compile(
    r"\b[Ll]ead(?= (?:\(Pb|exposure|level|concentration|contamin|toxicity|ions?\b|and (?:cadmium|mercury|arsenic)))"
)


class SpanFinder:
    """A finder of candidates: the vocabulary's matches, and those that depend on usage, wording or definitions."""

    def __init__(self, vocabulary: Vocabulary, usage: CorpusUsage) -> None:
        self.senses = SenseInventory(vocabulary, usage)
        keys = {key.lower() for key in (*usage.genes, *usage.entities, *COMMON_NAMES, *NOT_ENTITIES)}
        keys |= {term_key(term).rstrip() for _, _, terms in meaning_rows() for term in terms}
        self._phrases = {key for key in keys if " " in key}
        self._words = keys - self._phrases
        firsts, seconds = np.array([[word_code(word) for word in key.split(" ")[:2]] for key in self._phrases]).T
        self._pairs = np.sort(_pair_codes(firsts, seconds))
        self._starts = {key[:at] for key in self._phrases for at, letter in enumerate(key) if letter == " "}
        self._roles = WordCache(self._roles_of)
        self._has_sense = WordCache(lambda surface: self.senses.read(_plain_hyphens(surface)) is not None)

    def find(self, passages: Sequence[Passage]) -> list[SpanSenses]:
        """Return each passage's candidates. Only the few tokens that have a role are looked at one by one."""
        if not passages:
            return []
        roles = self._roles.get(join_substrings([passage.words.tokens for passage in passages]))
        codes = np.concatenate([*(passage.words.codes for passage in passages), [0]])
        opening = np.flatnonzero(roles & _OPENS)
        pairs = _pair_codes(codes[opening], codes[opening + 1])
        # A word such as "acute" keeps this role only if a listed phrase goes on with the next word.
        roles[opening[self._pairs.take(self._pairs.searchsorted(pairs), mode="clip") != pairs]] ^= _OPENS
        marked = _nonzero_by_part(roles, [len(passage.words.codes) for passage in passages])
        has_sense = self._has_sense.get(join_substrings([passage.matched for passage in passages]))
        meaningful = _nonzero_by_part(has_sense, [len(passage.matched) for passage in passages])
        return list(map(self._find, passages, marked, meaningful))

    def _find(self, passage: Passage, marked: _Marks, meaningful: _Marks) -> SpanSenses:
        """Return the candidates, given the tokens that have a role and the matches that have a sense."""
        if (text := _plain_hyphens(passage.text)) != passage.text:
            passage = replace(passage, text=text)
        words, starts, ends = passage.words, passage.matched.starts.data, passage.matched.ends.data
        spans = {(starts[at], ends[at]) for at, _ in meaningful}
        spans.update(
            span for span in self._spans_at(text, words, marked) if span not in spans and stands_free(text, *span)
        )
        found = {span: sense for span in sorted(spans) if (sense := self.senses.read(text[span[0] : span[1]]))}
        for at, role in marked:
            if role & _INITIAL:
                self._add_species(passage, at, found)
        for start in [span[0] for span, sense in found.items() if sense.kind is Kind.DISEASE]:
            if text.endswith((" and ", " or ", " and/or "), 0, start):
                self._add_coordinated(passage, bisect_left(words.starts, start) - 1, found)
        if "ead " in text:
            found.update({lead.span(): _LEAD for lead in _LEAD_AS_METAL.finditer(text)})
        found.update(genes_before_changes(text, self.senses))
        for abbreviation in passage.abbreviations:
            self._add_defined(text, abbreviation, found)
        for span in [span for span, sense in found.items() if sense.genes or sense.kind is Kind.PROTEIN]:
            self._add_members(text, span, found)
        return found

    def _roles_of(self, token: str) -> int:
        word, usage = fold(token), self.senses.usage
        is_symbol = token[1:] != token[1:].lower() or (
            len(token) < 5 and token.istitle() and token.lower() not in usage.words
        )
        may_be_listed = is_symbol or word in self._words or bool(nouns_for(word))
        return (
            _ENTITY * (may_be_listed and self.senses.read(token) is not None)
            | _HEAD * (word in HEADS or word in IMPAIRED)
            | _SYMBOL * is_symbol
            | _INITIAL * (len(token) == 1 and token.isupper())
            | _OPENS * (word in self._starts)
        )

    def _spans_at(self, text: str, words: Words, roles: _Marks) -> Iterator[Span]:
        starts, ends = words.starts, words.ends
        for at, role in roles:
            start, end = starts[at], ends[at]
            if role & _ENTITY:
                yield start, end
            if role & _HEAD:
                yield from self._around_head(words, at)
            if role & _SYMBOL and text[end : end + 1] not in " ,." and (symbol := _SYMBOL_FORM.match(text, start)):
                yield symbol.span()
            if role & _OPENS:
                yield from self._phrases_at(words, at)

    def _phrases_at(self, words: Words, at: int) -> Iterator[Span]:
        phrase, last = fold(words.tokens[at]), at
        while phrase in self._starts and (last := last + 1) < len(words.tokens):
            phrase = f"{phrase} {fold(words.tokens[last])}"
            if phrase in self._phrases:
                yield words.starts[at], words.ends[last]

    def _around_head(self, words: Words, at: int) -> Iterator[Span]:
        """Yield the spans around a head word that name a disease: "renal tubular damage", "carcinoma of the lung"."""
        for first in range(at - 1, max(at - 3, -1), -1):
            phrase = words.folded(first, at + 1)
            if len(phrase[0]) < 3 or phrase[0] in STOP_WORDS:
                break
            if self.senses.concepts.reworded(" ".join(phrase)):
                yield words.starts[first], words.ends[at]
        if fold(words.tokens[at]) in IMPAIRED or words.folded(at + 1, at + 2) in (["of"], ["to"]):
            for last in range(at + 2, min(at + 5, len(words.tokens))):
                phrase = words.folded(at, last + 1)
                if phrase[-1] != "the" and self.senses.concepts.reworded(" ".join(phrase)):
                    yield words.starts[at], words.ends[last]

    def _add_species(self, passage: Passage, at: int, found: SpanSenses) -> None:
        """Add a name such as "E. coli", if the article spells out a genus that fits its initial."""
        text = passage.text
        if short := _EPITHET.match(text, passage.words.starts[at]):
            genera = re.findall(r"\b[A-Z][a-z]{2,}(?= [a-z])", text)
            names = [f"{genus} {short[1]}" for genus in genera if genus[0] == short[0][0]]
            for name in sorted(names, key=lambda name: name not in text):
                sense = self.senses.read(name)
                if name in text and not sense and name.split()[0].lower() not in self.senses.usage.words:
                    sense = self.senses.read(name.split()[0]) or NO_ENTITY
                if sense and sense.kind in (Kind.ORGANISM, None):
                    found[short.span()] = sense
                    break

    def _add_coordinated(self, passage: Passage, at: int, found: SpanSenses) -> None:
        """Add each site of "breast, colon and ovarian cancer" as a disease."""
        words = passage.words
        last = next(
            (
                one
                for one in range(at + 2, min(at + 5, len(words.ends)))
                if _is_disease(found.get((words.starts[at + 1], words.ends[one])))
            ),
            0,
        )
        if not last:
            return
        head = passage.text[words.starts[last] : words.ends[last]]
        site = at - 2 if words.tokens[at - 1] in (",", "and") else at - 1
        while site >= 0 and fold(words.tokens[site]) != BREAK:
            span = (words.starts[site], words.ends[site])
            sense = self.senses.read(f"{words.tokens[site]} {head}")
            if not sense or not _is_disease(sense) or span in found:
                break
            found[span] = sense
            site = site - 2 if words.tokens[site - 1] == "," else -1

    def _add_defined(self, text: str, abbreviation: Abbreviation, found: SpanSenses) -> None:
        long_span = (abbreviation.start, abbreviation.end)
        sense = self.senses.defined(abbreviation.short, text[abbreviation.start : abbreviation.end])
        if sense.concept or sense.genes:
            if sense.kind != Kind.DISEASE or long_span in found:
                found[long_span] = sense
        else:
            # "Idiopathic dilated cardiomyopathy (IDC)" is still a cardiomyopathy.
            heads = [
                span
                for span in found
                if span[1] == abbreviation.end and found[span].kind in (Kind.DISEASE, Kind.ORGANISM)
            ]
            # "People living with HIV (PLWH)" are no virus.
            is_head = heads and not _PREPOSITION.search(text, abbreviation.start, min(heads)[0])
            sense = found[min(heads)] if is_head else NO_ENTITY
        used = list(uses(abbreviation.short, text))
        found.update(dict.fromkeys(used, sense))
        # After "neurofibromatosis type 1 (NF1)", the NF1 gene is still a gene.
        as_genes = [] if sense.genes else [span for span in used if _GENE_FOLLOWS.match(text, span[1])]
        if as_genes and (gene := self.senses.official(abbreviation.short)):
            found.update(dict.fromkeys(as_genes, gene))
        numbered = _AFTER_BRACKET.match(text, abbreviation.end)
        if numbered and (member := self.senses.read(numbered[1] + numbered[2])):
            found[abbreviation.start, numbered.end()] = member

    def _add_members(self, text: str, span: Span, found: SpanSenses) -> None:
        """Add each gene of "BRCA1/2" or "MMP-2 and -9", in place of a family's name that covers them."""
        for place, name in members(text, *span):
            senses = (self.senses.read(one) for one in (name, name.replace(" ", "")))
            if sense := next((one for one in senses if one and one.genes), None):
                found[place] = sense
                if span[0] < place[0] < span[1]:
                    found.pop(span, None)


def _nonzero_by_part(values: Integers, sizes: Sequence[int]) -> list[_Marks]:
    """Cut the values into parts of these sizes, and return those of each part that are not 0, with their places."""
    places, firsts = np.flatnonzero(values), np.cumsum([0, *sizes])
    bounds = places.searchsorted(firsts)
    marks = list(zip((places - firsts[:-1].repeat(np.diff(bounds))).tolist(), values[places].tolist(), strict=True))
    return [marks[first:after] for first, after in pairwise(bounds.tolist())]


def _pair_codes(firsts: Integers, seconds: Integers) -> Integers:
    return 3 * firsts + seconds


def _plain_hyphens(text: str) -> str:
    return text.replace("‐", "-").replace("‑", "-")


def _is_disease(sense: Sense | None) -> bool:
    return sense is not None and sense.kind == Kind.DISEASE
