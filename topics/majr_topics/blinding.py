"""What a reviewer may see of the others' labels. Whatever the site shows of a topic is made from `seen_by`."""

from collections.abc import Mapping

from msgspec.structs import replace

from majr_topics.decisions import Decision


def seen_by(decisions: Mapping[str, Decision], reviewer: str) -> dict[str, Decision]:
    """Return the decisions without the others' labels on the articles that this reviewer may still have to judge.

    That applies only to a topic with two reviewers. Someone who has given no name, "", could be either of them.
    """
    seen = {article: _blinded(decision, reviewer) for article, decision in decisions.items()}
    return {article: decision for article, decision in seen.items() if decision.history or decision.is_hidden}


def _blinded(decision: Decision, reviewer: str) -> Decision:
    if decision.reviews < 2 or decision.outcome not in ("waiting", "open") or decision.has_vote(reviewer):
        return decision
    own = {label.number for label in decision.history if label.is_by(reviewer) and label.undoes is None}
    # That another has skipped an article is no verdict, and stopping waits for it. Their note may be one.
    skips = [one if one.number in own else replace(one, note="") for one in decision.standing if one.verdict == "skip"]
    history = [label for label in decision.history if (label.undoes or label.number) in own]
    history = sorted({*history, *skips}, key=lambda label: label.number)
    return Decision(decision.reviews, skips, history=history, hidden=decision.hidden + len(decision.votes))
