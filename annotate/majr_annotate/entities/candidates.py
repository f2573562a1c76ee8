"""The stretches of an article's text that may name an entity, each with what it can mean."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from majr_annotate.entities.before_changes import genes_before_changes
from majr_annotate.entities.causes import HAS_CAUSES, by_cause
from majr_annotate.entities.concepts import REWORDED_ENDINGS
from majr_annotate.entities.coordinations import add_coordinated, add_members
from majr_annotate.entities.exceptions import NOT_ENTITIES
from majr_annotate.entities.formulas import ION
from majr_annotate.entities.meanings import meaning_rows
from majr_annotate.entities.organisms import COMMON_NAMES
from majr_annotate.entities.senses import SenseInventory
from majr_annotate.entities.signatures import MAX_WORDS
from majr_annotate.entities.spans import NO_ENTITY, Sense, Span, SpanSenses
from majr_annotate.entities.usage import CorpusUsage
from majr_annotate.entities.wordings import HEAD_BITS, stem_code
from majr_annotate.text.abbreviations import Abbreviation, uses
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.matcher import stands_free
from majr_catalog.vocabulary.spelling import Words, fold, term_key, word_code
from majr_catalog.vocabulary.word_cache import Integers, WordCache, join_substrings

# Places among a passage's tokens or matches, each with its value.
_Marks = list[tuple[int, int]]

# What a token can be, as bits. One that `_OPENS` is the first word of a listed phrase.
_ENTITY, _SYMBOL, _INITIAL, _OPENS = 1, 2, 4, 8
# The next bits each say that a disease's name may begin here: one of two tokens, of three, and so on.
_REWORDED = 2 * _OPENS
# The higher bits of the same number hold those of the token's stem code.
_ROLES = (1 << HEAD_BITS) - 1

# An ion, such as Ca2+, or a symbol with its suffixes, such as TGF-β1.
_SYMBOL_FORM = re.compile(ION + r"|[^\W_]+(?:-(?:[A-Zα-ω\d][^\W_]{0,3}|(?:alpha|beta|gamma|[abg])\d?)\b)*")
_ENDS_SYMBOL = " ,.;:)]/"
_EPITHET = re.compile(r"[A-Z]\. ?([a-z]{3,})\b")
_GENUS = re.compile(r"[A-Z](?<!\w.)[a-z]{2,}(?= [a-z])")
_AFTER_BRACKET = re.compile(r" \((\w+)\)(-?(?:\d{1,2}[A-Za-zα-ω]?|[α-ω]\d?|alpha|beta|gamma))\b")
_GENE_FOLLOWS = re.compile(r"\)? (?:gene\b|mutations?|locus|alleles?|mRNA|promoter|knockout)")
_PUNCTUATION = re.compile(r"[^\w\s'’-]")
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
        firsts, lasts = self.senses.concepts.wordings.stretches(roles)
        roles &= _ROLES
        np.bitwise_or.at(roles, firsts, _OPENS << (lasts - firsts))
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
        spans.update([span for span in {*self._spans_at(text, words, marked)} - spans if stands_free(text, *span)])
        read = self.senses.read
        found = {span: sense for span in sorted(spans) if (sense := read(text[span[0] : span[1]]))}
        initials = (_EPITHET.match(text, words.starts[at]) for at, role in marked if role & _INITIAL)
        if shortened := list(filter(None, initials)):
            self._add_species(text, shortened, found)
        add_coordinated(passage, found, self.senses)
        if "ead " in text:
            found.update({lead.span(): _LEAD for lead in _LEAD_AS_METAL.finditer(text)})
        found.update(genes_before_changes(text, self.senses))
        for abbreviation in passage.abbreviations:
            self._add_defined(text, abbreviation, found)
        add_members(text, found, self.senses)
        if not HAS_CAUSES.isdisjoint([sense.concept for sense in found.values()]):
            found.update(list(by_cause(text, found, self.senses)))
        return found

    def _roles_of(self, token: str) -> int:
        word, usage = fold(token), self.senses.usage
        is_symbol = token[1:] != token[1:].lower() or (
            len(token) < 5 and token.istitle() and token.lower() not in usage.words
        )
        roles = stem_code(word) & ~_ROLES
        if is_symbol:
            roles |= _SYMBOL | _INITIAL if len(token) == 1 else _SYMBOL
        if word in self._starts:
            roles |= _OPENS
        is_listed = word in self._words or (is_symbol and self.senses.may_have_sense(token))
        is_reworded = word.endswith(REWORDED_ENDINGS) and self.senses.concepts.reworded(word)
        if (is_listed or is_reworded) and self.senses.read(token):
            roles |= _ENTITY
        return roles

    def _spans_at(self, text: str, words: Words, roles: _Marks) -> Iterator[Span]:
        starts, ends = words.starts, words.ends
        for at, role in roles:
            start, end = starts[at], ends[at]
            if role & _ENTITY:
                yield start, end
            # A stretch may run on into the batch's next article.
            for last in range(at + 1, min(at + MAX_WORDS, len(ends))) if role >= _REWORDED else ():
                if role >> (last - at) & _OPENS and not _PUNCTUATION.search(text, start, ends[last]):
                    yield start, ends[last]
            if (
                role & _SYMBOL
                and text[end : end + 1] not in _ENDS_SYMBOL
                and (symbol := _SYMBOL_FORM.match(text, start))
            ):
                yield symbol.span()
            if role & _OPENS:
                yield from self._phrases_at(words, at)

    def _phrases_at(self, words: Words, at: int) -> Iterator[Span]:
        phrase, last = fold(words.tokens[at]), at
        while phrase in self._starts and (last := last + 1) < len(words.tokens):
            phrase = f"{phrase} {fold(words.tokens[last])}"
            if phrase in self._phrases:
                yield words.starts[at], words.ends[last]

    def _add_species(self, text: str, shortened: Sequence[re.Match[str]], found: SpanSenses) -> None:
        """Add names such as "E. coli", if the article spells out a genus that fits their initial."""
        genera = list(dict.fromkeys(_GENUS.findall(text)))
        senses: dict[str, Sense | None] = {}
        for short in shortened:
            if short[0] not in senses:
                names = [f"{genus} {short[1]}" for genus in genera if genus[0] == short[0][0]]
                senses[short[0]] = self._species(text, names)
            if sense := senses[short[0]]:
                found[short.span()] = sense

    def _species(self, text: str, names: Sequence[str]) -> Sense | None:
        """Return the first of these names that is an organism. Those that the text spells out come first."""
        for name in sorted(names, key=lambda name: name not in text):
            sense = self.senses.read(name)
            if name in text and not sense and name.split()[0].lower() not in self.senses.usage.words:
                sense = self.senses.read(name.split()[0]) or NO_ENTITY
            if sense and sense.kind in (Kind.ORGANISM, None):
                return sense
        return None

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
