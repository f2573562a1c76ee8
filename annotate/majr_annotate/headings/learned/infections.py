"""The infection that MeSH indexes a pathogen under, found from the tree and from the words of their terms."""

from functools import cache, cached_property

import numpy as np

from majr_annotate.arrays import Array
from majr_annotate.headings.learned.thesaurus import Thesaurus
from majr_annotate.headings.learned.words import stem
from majr_catalog.vocabulary.concepts import Standing

INFECTIONS = "D007239"
# A genus or a family has no more descendants than this. Not all of a wider group, such as DNA Viruses, infect animals.
_MAX_FAMILY = 120

_Term = frozenset[int]


class Infections:
    """`of(organism)` is the number of its infection, or -1."""

    def __init__(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus
        self._sizes = np.bincount(thesaurus.ancestors.indices, minlength=len(thesaurus.descriptors))
        self.of = cache(self._find)

    def _find(self, organism: int) -> int:
        """Take the organism's own "X Infection", or else that of its genus or family.

        Under the latter there may be a disease that the organism is named for, as Measles virus is.
        """
        if self._sizes[organism] > _MAX_FAMILY:
            return -1
        own = self._terms(organism)
        for term in own:
            if term | self._word in self._by_term:
                return self._by_term[term | self._word]
        for group in sorted(self._ancestors(organism), key=self._sizes.__getitem__):
            name = self._name(group) | self._word
            infection = self._by_term.get(name, -1)
            if infection >= 0 and self._name(infection) == name != self._word and self._sizes[group] <= _MAX_FAMILY:
                named_for = (
                    one
                    for term in own
                    for words, one in self._by_term.items()
                    if words < term and words == self._name(one)
                )
                return next((one for one in named_for if infection in self._ancestors(one)), infection)
        return -1

    def _ancestors(self, descriptor: int) -> list[int]:
        tree = self._thesaurus.ancestors
        return list(tree.indices[tree.indptr[descriptor] : tree.indptr[descriptor + 1]].tolist())

    def _terms(self, descriptor: int) -> list[_Term]:
        """Return a descriptor's name, and then its synonyms."""
        thesaurus = self._thesaurus
        own = slice(*thesaurus.term_descriptors.searchsorted(np.array([descriptor, descriptor + 1], np.int32)))
        synonyms = thesaurus.terms[own][thesaurus.term_standings[own] == Standing.SYNONYM]
        return list(filter(None, [self._name(descriptor), *_as_sets(synonyms)]))

    def _name(self, descriptor: int) -> _Term:
        """Return the words of a descriptor's name, or none if it is too long for the thesaurus."""
        return _as_sets(self._thesaurus.terms[self._thesaurus.names[[descriptor]]])[0]

    @cached_property
    def _word(self) -> _Term:
        words, word = self._thesaurus.words, stem("infections")
        return frozenset([words.index(word) if word in words else -1])

    @cached_property
    def _by_term(self) -> dict[_Term, int]:
        thesaurus = self._thesaurus
        terms = np.flatnonzero(
            thesaurus.under(INFECTIONS)[thesaurus.term_descriptors] & (thesaurus.term_standings <= Standing.SYNONYM)
        )
        # Of two descriptors with the same words, the one that has them as its name comes last, and stays.
        terms = terms[(-thesaurus.term_standings[terms]).argsort(kind="stable")]
        return dict(zip(_as_sets(thesaurus.terms[terms]), thesaurus.term_descriptors[terms].tolist(), strict=True))


def _as_sets(terms: Array) -> list[_Term]:
    return [frozenset(filter(None, words)) for words in terms.tolist()]
