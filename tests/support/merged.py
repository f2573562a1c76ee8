"""A pilot and a trial that the rules take for one article, which then shows the trial."""

from majr_catalog.library.store import Library
from majr_catalog.record.article import Section
from majr_topics.labels.snapshots import read_decisions
from tests.support.duplicates import cited

PILOT = cited("pilot", journal="Posters", abstract=(Section(text="In 8 mice."),))
TRIAL = cited("trial", journal="Trials", volume="4", doi="10.1000/t", abstract=(Section(text="In 900 adults."),))
# It fits the pilot as well as the trial does, so once it has come the rules merge the pilot with neither.
RIVAL = cited("rival", journal="Letters", volume="9", doi="10.1000/r")


def add(library, *records):
    """Store each record in a collection of its own name, and return the id of the last one's article."""
    for record in records:
        library.store([record], record.source_id, "")
    return library.find(records[-1])


def labelled(state, topic):
    """Return each labelled article's outcome by its journal, with `?` after one whose label needs a check."""
    with Library(state.home) as library:
        return {
            library.last_known(article).journal: one.outcome + "?" * bool(one.unsure)
            for article, one in read_decisions(state, topic).items()
        }
