"""Tells of the articles that a sync removed from under a reviewer's labels or another collection."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from majr_catalog.state.topics import list_topics
from majr_catalog.wording import counted
from majr_ingest.pubmed.loading import Loader

_NAMED = 20


@contextmanager
def telling_removals(loader: Loader, collection: str) -> Iterator[None]:
    """Warn of what the block removes. If it is stopped, the next sync does."""
    library = loader.library
    library.sql.execute(
        "INSERT INTO unreported_sync SELECT ? WHERE NOT EXISTS (SELECT 1 FROM unreported_sync)", [library.last_change()]
    )
    yield
    since = library.value("SELECT change FROM unreported_sync")
    # An id that was merged into another counts as deleted too, but has no records of its own.
    query = "SELECT id FROM articles WHERE change > ? AND deleted AND EXISTS (SELECT 1 FROM records WHERE article = id)"
    if gone := {row[0] for row in library.sql.execute(query, (since,))}:
        for name, articles in _in_other_collections(loader, since, collection).items():
            loader.warn(f"PubMed deleted {_listed(articles)}, which the collection {name!r} has lost too.")
        for name, articles in _labelled(loader, gone).items():
            loader.warn(
                f"PubMed no longer has {_listed(articles)} that the topic {name!r} has labelled. Searches leave out "
                "such an article, and its labels are kept."
            )
    library.sql.execute("DELETE FROM unreported_sync")


def kept_elsewhere(collection: str, articles: Collection[str]) -> str:
    """Return the warning for articles that were pruned from the synced collection alone."""
    return f"NLM's files no longer hold {_listed(articles)}: gone from {collection!r}, and kept in other collections."


def _in_other_collections(loader: Loader, since: int, collection: str) -> dict[str, set[str]]:
    query = """
        SELECT collection, id FROM articles CROSS JOIN records ON article = id CROSS JOIN memberships ON record = number
        WHERE change > ? AND deleted AND collection != ?
    """
    found = defaultdict(set)
    for name, article in loader.library.sql.execute(query, (since, collection)):
        found[name].add(article)
    return found


def _labelled(loader: Loader, gone: set[str]) -> dict[str, set[str]]:
    """Return, by the name of each topic, those of the articles that it has a label for."""
    state, found = loader.job.state, {}
    for topic in list_topics(state, archived=True):
        labelled = (row[0] for row in state.sql.execute("SELECT article FROM labels WHERE topic = ?", (topic.id,)))
        if articles := gone.intersection(loader.library.current_ids(labelled).values()):
            found[topic.name] = articles
    return found


def _listed(articles: Collection[str]) -> str:
    named = sorted(articles, key=lambda article: (len(article), article))[:_NAMED]
    return f"{counted(len(articles), 'article')} ({', '.join(named)}{', and more' if len(articles) > _NAMED else ''})"
