"""Brings older records' headings up to date, so that a model learns how NLM indexes today.

NLM seldom indexes a record again. So a record keeps the broader headings that stood in for a descriptor which MeSH did
not yet have, and the headings that indexers then added by habit.
"""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from majr_annotate.arrays import Array, from_rows, highest
from majr_annotate.headings.learned.counts import Examples
from majr_annotate.headings.learned.thesaurus import BRANCHES, Thesaurus
from majr_catalog.vocabulary.check_tags import CHECK_TAGS

# NLM numbers descriptors as it makes them. These are roughly the first numbers of some editions of MeSH.
_EDITIONS = {
    16_000: 1991, 17_000: 1993, 18_000: 1994, 19_000: 1996, 20_000: 1999, 21_000: 2001, 30_000: 2002,
    40_000: 2004, 47_000: 2005, 50_000: 2006, 53_000: 2007, 54_000: 2008, 55_000: 2009, 56_000: 2010,
    57_500: 2011, 59_000: 2012, 61_000: 2013, 64_000: 2014, 65_500: 2015, 66_330: 2016, 70_500: 2017,
    73_000: 2018, 76_000: 2019, 78_500: 2020, 81_500: 2021, 86_500: 2022, 91_000: 2023, 94_500: 2024,
}  # fmt: skip
# A descriptor in the title counts as this many mentions, which is more than the abstract can give.
_IN_TITLE = 4
# A name in a title is taken for the descriptor only this many years before there was one. Its sense can drift.
_YEARS_IN_WAITING = 3

# A habit is a heading that went with another in this many records, and in this share of the other's.
_MIN_HABIT_RECORDS = 10
_MIN_HABIT_SHARE = 0.2
# A star mostly marks a true subject, so it takes this share to call a starred heading a habit.
_MIN_STARRED_SHARE = 0.4
# It has ended if later records have this share of what it predicts, or less, and chance cannot explain that.
_MAX_LEFT = 0.2
_MIN_EVIDENCE = 7


@dataclass(frozen=True)
class Habit:
    """A heading that indexers added beside any of its `companions`, up to the year `until`. Each has its share."""

    companions: Mapping[int, float]
    until: int

    def explains(self, headings: Iterable[int], year: int, is_starred: bool) -> bool:
        """Say whether a record with these headings would have been given this one out of habit."""
        share = max(self.companions.get(heading, 0) for heading in headings)
        return year <= self.until and share >= (_MIN_STARRED_SHARE if is_starred else _MIN_HABIT_SHARE)


def year_introduced(ui: str) -> int:
    """Return about when a descriptor came into MeSH, or 0 if that was before 1991."""
    at = bisect_right(list(_EDITIONS), int(ui[1:] or 0))
    return list(_EDITIONS.values())[at - 1] if at else 0


def find_ended_habits(sample: Sequence[Examples]) -> dict[int, Habit]:
    """Return the headings that NLM has all but stopped giving where the text does not name them.

    Rarity alone shows nothing, since a topic may only have gone out of the sample. So later records must have the
    heading's companions, and still lack it.
    """
    years = np.concatenate([one.years for one in sample])
    headings = sparse.vstack([one.headings for one in sample], format="csr")[years > 0]
    unnamed = headings - headings * sparse.vstack([_mentions(one) > 0 for one in sample], format="csr")[years > 0]
    years, size = years[years > 0], headings.shape[1]
    pairs, best, habits = sparse.csr_array((size, size), dtype=np.float32), np.full(size, float(_MIN_EVIDENCE)), {}
    for year in np.unique(years)[:-1].tolist():
        pairs += headings[years == year].T.tocsr() @ unnamed[years == year]
        before, after = (years <= year) @ headings, (years > year) @ headings
        cells = pairs.tocoo()
        shares = cells.data / before[cells.row]
        usual = (cells.data >= _MIN_HABIT_RECORDS) & (shares >= _MIN_HABIT_SHARE) & (cells.row != cells.col)
        companions, added, shares = cells.row[usual], cells.col[usual], shares[usual]
        expected, left = highest(added, shares * after[companions], size), (years > year) @ unnamed
        # The log of Poisson's likelihood ratio picks the year in which the habit most likely ended.
        evidence = expected - left - left * np.log((expected + 1e-9) / (left + 1e-9))
        for heading in np.flatnonzero((left <= _MAX_LEFT * expected) & (evidence > best)):
            best[heading] = evidence[heading]
            own = added == heading
            habits[int(heading)] = Habit(dict(zip(companions[own].tolist(), shares[own].tolist(), strict=True)), year)
    return habits


class Practices:
    """What has changed in NLM's indexing: MeSH's newer descriptors, and the `habits` that have ended."""

    def __init__(self, thesaurus: Thesaurus, habits: Mapping[int, Habit]) -> None:
        self._habits = habits
        self._introduced = list(map(year_introduced, thesaurus.descriptors))
        self._parents, self._ancestors = thesaurus.parents, thesaurus.ancestors
        # A tumour is indexed by its site as well as by its type, and a check tag stands beside its descendants.
        self._stays = thesaurus.branches[BRANCHES.index("C04")] | np.isin(thesaurus.descriptors, CHECK_TAGS)

    def update(self, examples: Examples) -> Examples:
        """Return the examples with the headings that they would get today. A record with no date stays as it is."""
        records = []
        tables = map(_rows, (examples.headings, examples.majors, _mentions(examples)))
        for year, assigned, majors, mentions in zip(examples.years.tolist(), *tables, strict=True):
            headings = {heading: heading in majors for heading in assigned}
            if year:
                self._use_newer_descriptors(headings, mentions, year)
                for heading in headings.keys() & self._habits.keys():
                    if heading not in mentions and self._habits[heading].explains(assigned, year, headings[heading]):
                        del headings[heading]
            records.append(headings)

        def matrix(rows: Iterable[Iterable[int]]) -> sparse.csr_array:
            return from_rows([np.array(sorted(row)) for row in rows], examples.headings.shape[1])

        # That articles on COVID-19 now lack Coronavirus Infections must not count against it for those on MERS.
        displaced = ((_above(self._parents, one) & self._habits.keys()) - one.keys() for one in records)
        majors = (filter(one.get, one) for one in records)
        return replace(examples, headings=matrix(records), majors=matrix(majors), displaced=matrix(displaced))

    def _use_newer_descriptors(self, headings: dict[int, bool], mentions: Mapping[int, float], year: int) -> None:
        """Put each descriptor that is newer than the record in the place of its ancestors, with their star.

        NLM must have added it afterwards, which it does without a star, or else the title must name it.
        """
        stand_ins = set()
        for newer in sorted({*headings, *(number for number, count in mentions.items() if count >= _IN_TITLE)}):
            wait = self._introduced[newer] - year
            if wait > 0 and not headings.get(newer) and (newer in headings or wait <= _YEARS_IN_WAITING):
                ancestors = _above(self._ancestors, [newer])
                most = min(max(mentions.get(newer, 0), 1), _IN_TITLE)
                broader = [one for one in ancestors if one in headings and mentions.get(one, 0) < most]
                if any(headings[one] or not self._stays[one] for one in broader):
                    headings[newer] = any(headings[one] for one in broader)
                    stand_ins.update(broader)
        for heading in stand_ins:
            if not self._stays[heading]:
                del headings[heading]


def _above(tree: sparse.csr_array, descriptors: Iterable[int]) -> set[int]:
    return {one for at in descriptors for one in tree.indices[tree.indptr[at] : tree.indptr[at + 1]].tolist()}


def _mentions(examples: Examples) -> sparse.csr_array:
    """Return how often each text names each descriptor, up to 3, or else `_IN_TITLE` if its title does."""
    of_text = examples.of_text
    counts, in_title = (of_text.features[of_text.names.index(name)] for name in ("whole_count", "whole_in_title"))
    named = np.flatnonzero(counts)
    values: Array = np.where(in_title > 0, _IN_TITLE, np.expm1(counts).round().clip(max=_IN_TITLE - 1))[named]
    cells = (of_text.articles[named], of_text.descriptors[named])
    return sparse.csr_array((values.astype(np.float32), cells), shape=examples.headings.shape)


def _rows(matrix: sparse.csr_array) -> list[dict[int, float]]:
    rows = matrix.tolil()
    return [dict(zip(columns, values, strict=True)) for columns, values in zip(rows.rows, rows.data, strict=True)]
