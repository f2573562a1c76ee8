"""One level of the MeSH tree, with how many of a search's articles stand under each branch."""

from dataclasses import dataclass

from majr_catalog.errors import NotFoundError
from majr_catalog.query.scope import heading_set
from majr_catalog.search.corpus import Corpus
from majr_catalog.search.matching import matching
from majr_catalog.search.request import SearchRequest
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.tree import CATEGORIES


@dataclass(frozen=True)
class Branch:
    """A place in the tree. `place` is a tree number, or the letter of a category, which has no `id`.

    `count` is of the articles with this heading or one below it, wherever in the tree it stands.
    """

    place: str
    id: str | None
    name: str
    count: int
    has_children: bool


@dataclass(frozen=True)
class Level:
    """An open branch. `path` leads to it from a category, and `branches` are its children that have articles."""

    total: int
    path: list[Branch]
    branches: list[Branch]


def tree_level(place: str, request: SearchRequest, corpus: Corpus) -> Level:
    """Return the level under a tree number or a category's letter. An empty `place` gives the top of the tree."""
    vocabulary, tree = corpus.vocabulary, corpus.vocabulary.tree
    if place and place not in CATEGORIES and place not in tree.owners:
        raise NotFoundError(f"The MeSH tree has no number {place[:60]!r}.")
    above = [place[:1], *(place[:at] for at, letter in enumerate(place) if letter == "."), place]
    path = [one for one in dict.fromkeys(above) if one in CATEGORIES or one in tree.owners]
    below = tree.below(place) if place else list(CATEGORIES)
    field = f"headings.{heading_set(request.headings)}.tree"
    counting = {one: {"terms": {field: _headings_at(one, vocabulary)}} for one in (*path, *below)}
    reply = corpus.index.search(
        {
            "query": matching(request, corpus),
            "size": 0,
            "track_total_hits": True,
            "aggs": {"places": {"filters": {"filters": counting}}},
        },
    )
    counts = reply["aggregations"]["places"]["buckets"]

    def branch(at: str) -> Branch:
        owner = tree.owners.get(at)
        name = vocabulary.name(owner) if owner else CATEGORIES[at]
        return Branch(at, owner, name, counts[at]["doc_count"], bool(tree.below(at)))

    branches = sorted((one for one in map(branch, below) if one.count), key=lambda one: (-one.count, one.name))
    return Level(reply["hits"]["total"]["value"], [branch(one) for one in path], branches)


def _headings_at(place: str, vocabulary: Vocabulary) -> list[str]:
    """Return the id of the heading at a place, or for a category the ids of its top headings."""
    places = vocabulary.tree.below(place) if place in CATEGORIES else [place]
    return [vocabulary.tree.owners[one] for one in places]
