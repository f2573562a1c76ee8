"""Very many copies of one record."""

import random
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from majr_catalog.batches import batches
from majr_catalog.errors import InputError
from majr_catalog.home.paging import Paging
from majr_catalog.library import collections, decisions
from majr_catalog.library.duplicates import copies, neighbours, regroup
from majr_catalog.library.merges import View, list_duplicates
from majr_catalog.library.store import Outcome
from majr_catalog.record.article import Deletion, Origin
from tests.support.duplicates import articles, cited, random_record

KINDS = {
    "no identifier": {},
    "DOI": {"doi": "10.1000/a"},
    "PMID": {"pmid": "1"},
    "PubMed's": {"pmid": "1", "origin": Origin.PUBMED_XML, "revised": "2020-01-01"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_one_more_copy_is_stored_without_reading_the_others(library, monkeypatch, kind):
    for batch in batches((cited(str(number), **KINDS[kind]) for number in range(150)), 125):
        library.store(batch, "c", "")
    read, unpack, before = [], neighbours.unpack, library.last_change()
    monkeypatch.setattr(neighbours, "unpack", lambda content: read.append(content) or unpack(content))
    assert library.store([cited("a", **KINDS[kind]), cited("b", **KINDS[kind])], "d", "") == {Outcome.MERGED: 2}
    (change,) = library.changes(before, 10)
    assert (len(change.records), change.collections, library.count()) == (152, ("c", "d"), 1)
    assert len(read) <= 5


def test_one_of_very_many_copies_can_be_taken_out_and_merged_again(library, monkeypatch):
    monkeypatch.setattr(decisions, "MAX_PAIRS", 300)
    library.store([cited(str(number)) for number in range(250)], "c", "")
    side = list_duplicates(library, View.MERGED, "", Paging()).cases[0].sides[1]
    with pytest.raises(InputError, match="more than 300 pairs"):
        decisions.undo(library, side.article)
    rest, taken = decisions.undo(library, side.article, side.record)
    assert (library.count(), library.last_known(taken).source_id) == (2, "1")
    assert (decisions.merge(library, rest, taken), library.count()) == ([rest], 1)


def history(library, seed):
    """Store copies of a few records, with decisions, exports and removals between. Return each state."""
    draw, states = random.Random(seed), []
    originals = [random_record(draw, str(number)) for number in range(3)]
    for step in range(12):
        batch = [replace(draw.choice(originals), source_id=f"{step}.{at}") for at in range(draw.randint(1, 5))]
        ids = [row[0] for row in library.sql.execute("SELECT name FROM records ORDER BY number")]
        action = draw.random() if ids else 1
        if action < 0.08:
            collections.remove(library, min(collections.collection_names(library)))
        elif action < 0.16 and not ids[-1].isdigit() and len(library.ids_of(library.article_id(ids[-1]))) > 1:
            try:
                decisions.undo(library, ids[-1], len(ids))
            except decisions.AlreadySoError:
                continue
        elif action < 0.24:
            batch.append(cited(draw.choice(ids), title=""))
        elif action < 0.3:
            batch.append(Deletion("1"))
        outcomes = library.store(batch, draw.choice("xy"), "")
        rows = library.sql.execute("SELECT id, deleted, reasons FROM articles ORDER BY id").fetchall()
        states.append((outcomes, articles(library), rows))
    return states


def test_the_articles_are_those_that_grouping_all_records_gives(library, monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_BLOCK", 2)
    monkeypatch.setattr(copies, "_SEARCHED", 4)
    found = []

    def noting(*arguments):
        sets = list(copies.find_copies(*arguments))
        found.extend(sets)
        return sets

    with closing(sqlite3.connect(":memory:")) as empty:
        library.sql.backup(empty)
        for seed in range(12):
            results = []
            for find in (noting, lambda *arguments: []):
                empty.backup(library.sql)
                monkeypatch.setattr(regroup, "find_copies", find)
                results.append(history(library, seed))
            assert results[0] == results[1]
    assert len(found) > 50
