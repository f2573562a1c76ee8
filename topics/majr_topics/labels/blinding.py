"""What a reviewer may see of the others' labels. Whatever the site shows of a topic is made from `seen_by`."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from majr_catalog.library.store import Library
from majr_catalog.state.store import State
from majr_catalog.state.topics import Topic
from majr_topics.labels.decisions import Decision, read_decisions


def seen_by(decisions: Mapping[str, Decision], reviewer: str) -> dict[str, Decision]:
    """Return the decisions without the others' labels on the articles that this reviewer may still have to judge.

    That applies only to a topic with two reviewers. Someone who has given no name, "", could be either of them.
    """
    seen = {article: _blinded(decision, reviewer) for article, decision in decisions.items()}
    return {article: decision for article, decision in seen.items() if decision.history or decision.is_hidden}


def hidden_scores(state: State, topics: Iterable[Topic], reviewer: str) -> dict[str, frozenset[str]]:
    """Return, by topic, the articles whose scores this reviewer may not see: the model has learned their labels."""
    blind = [topic for topic in topics if topic.reviews > 1 and topic.model]
    if not blind:
        return {}
    with Library(state.home) as library:
        label = state.sql.execute("SELECT number, created FROM labels ORDER BY number DESC LIMIT 1").fetchone()
        version = (library.id, library.last_change(), label)
    return {topic.id: _hidden_articles(state.home, topic, reviewer, version) for topic in blind}


@lru_cache(maxsize=64)
def _hidden_articles(home: Path, topic: Topic, reviewer: str, version: object) -> frozenset[str]:
    """Return the articles whose labels are hidden. Every search asks, so the answer is kept while `version` lasts."""
    with State(home) as state:
        seen = seen_by(read_decisions(state, topic), reviewer)
    return frozenset(article for article, decision in seen.items() if decision.is_hidden)


def _blinded(decision: Decision, reviewer: str) -> Decision:
    if decision.reviews < 2 or decision.outcome not in ("waiting", "open") or decision.has_vote(reviewer):
        return decision
    own = {label.number for label in decision.history if label.is_by(reviewer) and label.undoes is None}
    # That another has skipped an article is no verdict, and stopping waits for it. Their note may be one.
    skips = [one if one.number in own else replace(one, note="") for one in decision.standing if one.verdict == "skip"]
    history = [label for label in decision.history if (label.undoes or label.number) in own]
    history = sorted({*history, *skips}, key=lambda label: label.number)
    return Decision(decision.reviews, skips, history=history, hidden=decision.hidden + len(decision.votes))
