"""Drugs that are named by their target, as in "the PARP inhibitor olaparib". Such a phrase needs no model."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from majr_catalog.record.annotation import Kind, Mention

_SHORT_FORM = r"(?: \((?=[^()]{0,8}(?-i:[A-Z]{2}))[^()]{1,15}\))?"
_AGENT = re.compile(
    rf"\)?{_SHORT_FORM}(?:[\s‐‑-](?:receptor|tyrosine|kinase|channel|enzyme|checkpoint|selective|specific|dual|"
    r"monoclonal|blocking|neutrali[sz]ing)){0,3}[\s‐‑-]"
    r"(?:(?P<raises>agonist|activator)|inhibitor|antagonist|blocker|degrader|TKI|mAb|(?P<antibody>antibod(?:y|ie))|"
    rf"(?P<drug>agent|drug))(?P<plural>s?)\b{_SHORT_FORM}",
    re.IGNORECASE,
)
_BEFORE_DRUG = re.compile(r",? (?:such as|including|like|namely) |: | \(?")
# Up to four adjectives may stand before the target. A word of grammar there starts another phrase.
_AFTER_DRUG = re.compile(
    rf"\)?{_SHORT_FORM}(?:(?:, | \(| (?P<verb>is) )an? | (?P<plural>are) | \()"
    r"(?:(?!(?:not?|non|with|without|of|in|to|for|by|as|after|than|or|plus|an?|the|\w+ing)\b)[\w‐‑-]+,? ){0,4}"
    r"(?:anti[\s‐‑-]?)?",
    re.IGNORECASE,
)
_OF_TARGET = re.compile(
    rf"\)?{_SHORT_FORM}(?:, | \(| (?P<verb>is) )an? (?:(?!not?\b)[\w‐‑-]+,? ){{0,3}}"
    r"(?:(?P<raises>agonist|activator)|inhibitor|antagonist|blocker) of (?:the )?"
)
_PHRASE_END = re.compile(r"[,.;)]| \(| (?:that|which|with|in|activity)\b")
_ANTI = re.compile(r"anti[\s‐‑-]?$", re.IGNORECASE)
# In characters.
_REACH = 80


class Targeted(NamedTuple):
    """The `drugs` that a phrase describes, by their ids. It `is_claim` in "A is a B inhibitor", which may be asked."""

    drugs: frozenset[str]
    raises: bool
    is_claim: bool


def targeted(text: str, start: int, end: int, before: Sequence[Mention], after: Sequence[Mention]) -> Targeted | None:
    """Return the drugs of which the text says that they act on the genes named from `start` to `end`.

    `before` and `after` are the lists of mentions next to those genes. One inhibitor is only the nearest drug of a
    list, as in "the EGFR inhibitor erlotinib and cisplatin".
    """
    is_near = bool(before) and start - before[-1].end <= _REACH
    if is_near and _are_drugs(before) and (link := _OF_TARGET.fullmatch(text, before[-1].end, start)):
        found = Targeted(frozenset([before[-1].id]), bool(link["raises"]), bool(link["verb"]))
        # In "an inhibitor of A-induced B" or "of A degradation", the target is not A.
        return found if _PHRASE_END.match(text, end) else None
    if not (agent := _AGENT.match(text, end)):
        return None
    earlier = text[max(start - _REACH // 2, 0) : start]
    if (agent["drug"] and not _ANTI.search(earlier)) or (agent["antibody"] and "agonist" in earlier.lower()):
        return None
    drugs: Sequence[Mention] = ()
    is_claim = False
    if is_near and (link := _AFTER_DRUG.fullmatch(text, before[-1].end, start)):
        drugs, is_claim = before if agent["plural"] else before[-1:], bool(link["verb"] or link["plural"])
    if not _are_drugs(drugs):
        later = [one for one in after if one.start >= agent.end()]
        is_named = bool(later and _BEFORE_DRUG.fullmatch(text, agent.end(), later[0].start))
        drugs, is_claim = (later if agent["plural"] else later[:1]) if is_named else (), False
    return Targeted(frozenset(one.id for one in drugs), bool(agent["raises"]), is_claim) if _are_drugs(drugs) else None


def _are_drugs(mentions: Sequence[Mention]) -> bool:
    return bool(mentions) and mentions[0].kind == Kind.COMPOUND
