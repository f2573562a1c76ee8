"""Corrects the networks' chances where the text says which microbe or infection it is about.

A model that has read of one coronavirus expects that one wherever it sees another, and has no infection for a
pathogen that it has hardly met. MeSH's tree knows better.
"""

from dataclasses import dataclass, fields

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, ArticlePairs, entries, from_cells, highest, is_in
from majr_annotate.headings.learned.context import Shortlist
from majr_annotate.headings.learned.infections import INFECTIONS, Infections
from majr_annotate.headings.learned.matched import Hits, Route
from majr_annotate.headings.learned.statistics import CHANCES
from majr_annotate.headings.learned.thesaurus import BRANCHES, Thesaurus

_ANIMALS_AND_PLANTS = ("D000818", "D010944", "D057949")
_ANIMAL_DISEASES = "D000820"
# Rivals share an ancestor with no more descendants than this, and neither is above the other.
_MAX_GROUP = 30
# A usual companion goes with this share of a heading's records, or more.
_USUAL = 0.4
# A pathogen is a subject of the article if its chance of being major is above this.
_SUBJECT = 0.25


@dataclass(frozen=True, slots=True)
class Scored:
    """Candidates, each with its chance of being a heading and of being a major one."""

    cells: ArticlePairs
    heading: Array
    major: Array


class Rivals:
    """`likely` is the chance above which a heading is likely. `in_use` says which descriptors the vocabulary has."""

    def __init__(self, thesaurus: Thesaurus, companions: sparse.csr_array, in_use: Array, likely: float) -> None:
        self._in_use, self._likely = in_use, likely
        self._ancestors, self._infections = thesaurus.ancestors, Infections(thesaurus)
        # Other organisms and diseases have no true rivals: mice of several strains, or asthma and bronchial
        # hyperreactivity, are indexed together though the abstract names only one.
        self._is_microbe = thesaurus.branches[BRANCHES.index("B")] & ~thesaurus.under(*_ANIMALS_AND_PLANTS)
        self._is_disease = thesaurus.under(INFECTIONS, _ANIMAL_DISEASES)
        self._for, self._against = _weigh_up(thesaurus, companions, self._is_microbe | thesaurus.under(INFECTIONS))

    def correct(self, listed: Shortlist, heading: Array, major: Array, hits: Hits) -> tuple[Scored, Hits]:
        """Drop the headings that a named rival rules out, and raise the infection of each pathogen that is a subject.

        The pathogen's hits are added for its infection, as evidence.
        """

        def has(*names: str) -> Array:
            return listed.features[list(map(listed.names.index, names))] > 0

        cells, count = listed.cells, len(listed.cells.bounds) - 1
        known = np.minimum(cells.numbers, len(self._is_disease) - 1)
        in_title = has("whole_in_title")[0] | has("title_covered", "nearby").all(axis=0)
        matched = has("whole_count", "mapped_count", "linked_count").any(axis=0)
        named = matched | in_title
        infections = np.full(len(cells), -1)
        microbes = named & self._is_microbe[known]
        infections[microbes] = list(map(self._infections.of, known[microbes].tolist()))

        def reach(matrix: sparse.csr_array, chosen: Array) -> tuple[Array, Array]:
            """Return pairs of a chosen candidate and a key that it leads to, itself or by its infection."""
            own, pathogens = np.flatnonzero(chosen), np.flatnonzero(chosen & (infections >= 0))
            owners, others, _ = entries(matrix, np.append(known[own], infections[pathogens]))
            sources = np.append(own, pathogens)[owners]
            return sources, cells.articles[sources] * cells.width + others

        in_text = named | has("covered", "nearby").all(axis=0)
        winners, opposed = reach(self._against, in_title | named & (heading > self._likely))
        kept = in_text | ~is_in(cells.keys, opposed) | is_in(cells.keys, reach(self._for, in_text)[1])

        # The networks were right that the article is about such a microbe, and wrong only about which.
        lost = np.flatnonzero(~kept & self._is_microbe[known])
        heirs = is_in(opposed, cells.keys[lost]) & microbes[winners]
        losers = cells.keys.searchsorted(opposed[heirs])
        heading, major = (np.maximum(one, highest(winners[heirs], one[losers], len(one))) for one in (heading, major))

        keys = cells.articles * cells.width + infections
        likely = kept & (heading > self._likely)
        broader = reach(self._ancestors, named | likely)[1]
        leads = np.flatnonzero((infections >= 0) & matched & (major > _SUBJECT) & self._in_use[infections])
        leads = leads[~is_in(keys[leads], np.append(broader, cells.keys[likely]))]
        # E. coli in a study of plasmids infects nobody, so the chance is no better than that of some infection.
        illness = highest(cells.articles, heading * self._is_disease[known], count)[cells.articles[leads]]

        keys = np.append(cells.keys[kept], keys[leads])
        corrected = ArticlePairs(keys, count, cells.width)
        places = corrected.keys.searchsorted(keys)
        heading = highest(places, np.append(heading[kept], np.minimum(heading[leads], illness)), len(corrected))
        major = highest(places, np.append(major[kept], major[leads] * illness), len(corrected))
        return Scored(corrected, heading, major), _with_infections(
            hits, cells.keys[leads], infections[leads], cells.width
        )


def _weigh_up(
    thesaurus: Thesaurus, companions: sparse.csr_array, is_member: Array
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return, for each named microbe or infection, the headings that it speaks for, and those that it speaks against.

    A heading stands and falls with its usual companions, as COVID-19 does with SARS-CoV-2, and with the microbe or
    infection in its name, as COVID-19 Vaccines does.
    """
    members = _diagonal(is_member)
    ancestors = members @ thesaurus.ancestors
    groups = ancestors @ _diagonal(np.bincount(thesaurus.ancestors.indices, minlength=len(is_member)) <= _MAX_GROUP)
    near, above = groups @ groups.T, ancestors + members
    rivals = near - near * (above + above.T).sign()

    usual = members @ companions @ members
    usual.data = (CHANCES[usual.data.astype(int)] >= _USUAL).astype(np.float32)
    words = thesaurus.terms[thesaurus.names]
    owners, slots = np.nonzero(words)
    names = from_cells(
        owners, words[owners, slots], np.ones(len(owners), np.float32), (len(words), len(thesaurus.words))
    )
    within = _diagonal(~is_member) @ names @ (members @ names).T
    within.data = (within.data == np.diff(names.indptr)[within.indices]).astype(np.float32)
    dependants = ((within + members) @ (usual + members)).T
    return (above @ dependants).tocsr(), (rivals @ dependants).tocsr()


def _with_infections(hits: Hits, pathogens: Array, infections: Array, width: int) -> Hits:
    """Repeat each hit of the `pathogens`, which are keys in order, for its infection."""
    keys = hits.articles * width + hits.descriptors
    own = np.flatnonzero(is_in(keys, pathogens))
    repeated = Hits(*(np.append(column, column[own]) for column in (getattr(hits, one.name) for one in fields(hits))))
    repeated.descriptors[len(keys) :] = infections[pathogens.searchsorted(keys[own])]
    repeated.routes[len(keys) :] = Route.MAPPED
    return repeated


def _diagonal(chosen: Array) -> sparse.csr_array:
    return sparse.diags_array(chosen.astype(np.float32)).tocsr()
