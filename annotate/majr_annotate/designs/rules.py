"""The designs that an article cannot have, however much it sounds like one. The training records have few such."""

import re
from collections.abc import Collection, Mapping

from majr_annotate.designs.cues import LowerText
from majr_catalog.record.designs import CASE_REPORTS, DESIGNS, META_ANALYSIS, REVIEW, SYSTEMATIC_REVIEW, TRIAL

_REVIEWS = frozenset({REVIEW, SYSTEMATIC_REVIEW, META_ANALYSIS})

# "Correction of a deformity" and "Response to therapy" are studies, so those words need a colon or a quotation.
_NOTICE = re.compile(
    r"""^\W*(?:
        (?:errat(?:um|a)|corrigend(?:um|a)|addendum|expression\ of\ concern|retraction\ not(?:e|ice)|notice\ of\ retr)
      | (?:(?:author|publisher)\ )?(?:correction|retraction)(?:\ (?:to|for|of))?\ ?[:"“'‘]
      | (?:(?:an?|invited|editorial)\ )*comment(?:s|ary)?(?:\ (?:on|to|regarding)\b|\ ?:)
      | (?:(?:the\ )?authors?'?s?'?\ |in\ |a\ )?reply\b | re\ ?: | editorial\b | letter\ (?:to|regarding|re|in|on)\b
      | letter\ ?(?::|by\b) | correspondence\ (?:on|regarding)\b
      | (?:regarding|concerning|discussion\ (?:of|on))\ ?[:"“'‘]
      | (?:authors?'?s?'?\ |in\ |a\ )?response(?:\ to)?(?:\ ?[:"“'‘]|\ (?:the\ |a\ )?(?:letter|comment|correspond))
    )
    | \bet\ al\b | [:.?-]\ ?(?:(?:the\ )?authors?'?s?'?\ |in\ |a\ )?(?:reply|erratum|corrigendum|correction)\W*$
    | \b(?:comment(?:s|ary)?\ on|reply\ to|response\ to)\ ?[:"“‘]
    """,
    re.VERBOSE,
)
# "A sedation protocol for children: a randomized trial" is a trial.
_PROTOCOL_TITLE = re.compile(
    r"""\b(?:study|trial|review|research|analysis)\)?\ protocol\b
    | (?:^\W*|[:.?)-]\ ?)(?:an?\ |the\ )?protocol
      (?:\W*$|\ ?:|\ (?:for|of|and)\ [^:]{0,120}\b(?:trial|study|review|analysis|rct)\b(?![^:]*:[^:]*random))
    | \bprotocol\ (?:for|of)\ an?\ (?:[^\ :]+\ ){0,4}(?:randomi[sz]ed|systematic|scoping|meta-)
    | \b(?:rationale,?\ (?:and\ |&\ )?(?:study\ |trial\ )?(?:design|protocol|methods)|design,?\ (?:and\ )?rationale)\b
    | (?:^\W*|[:.?-]\ ?)(?:the\ )?(?:(?:study|trial)\ design
      |(?:experimental\ )?design\ (?:and\ [a-z]+\ )?(?:of|for)\ (?:an?|the)\b[^:]{0,120}\btrial\b)
    | \bstatistical\ analysis\ plan\b
    """,
    re.VERBOSE,
)
_PLAN = re.compile(
    r"""will\ (?:[a-z]+\ )?(?:be\ (?:[a-z]+ly\ )?(?:randomi[sz]|assigned|allocated|recruited|enrolled|searched|screened
      |extracted|pooled)|search|recruit|enrol|randomi[sz]e|randomly)
    | (?:are|is)\ (?:being|to\ be)\ (?:recruited|randomi[sz]ed|enrolled)
    | this\ is\ (?:a|the)\ protocol\ (?:for|of) | (?:describes?|presents?|outlines?|reports?)\ (?:a|the)\ (?:study\ )?
      protocol\ (?:for|of)\ an?\ [^.]{0,80}(?:trial|review)
    """,
    re.VERBOSE,
)
# A narrative review may be in the future tense too: "we will discuss".
_MUCH_FUTURE = 3
_OF_A_STUDY = re.compile(
    r"\b(?:this|the|our) (?:[^. ]+ ){0,5}(?:trial|study|systematic review|meta-analysis) will\b"
    r"|(?:outcomes?|participants|patients|data|studies) will\b"
)
_DONE = re.compile(r"\b(?:were|was) (?:randomi[sz]ed|randomly|searched)|\bwe (?:searched|randomi[sz]ed|randomly)")
_OF_A_TRIAL = frozenset(
    f"abstract: {name}"
    for name in ("randomised", "assigned at random", "this trial", "blinded", "crossover", "placebo")
) | {"title: rct", "title: blinded"}
_OTHER_DESIGN = re.compile(
    r"(?:cohort|observational|cross-sectional|case-control) study|retrospective|quasi[- ]|non-? ?randomi|single-arm"
    r"|mendelian"
)
_PEOPLE = re.compile(
    r"\b(?:patients?|participants?|subjects|volunteers|(?:wo)?men|children|adults|infants|neonates|adolescents|people"
    r"|students|individuals|persons|mothers|parents|smokers|athletes|nurses|residents|workers|humans|players"
    r"|boys|girls|veterans|survivors|caregivers|couples|users|employees|teachers|physicians|outpatients)\b"
)
_NOT_PEOPLE = re.compile(
    r"\b(?:rats?|mice|mouse|rabbits?|(?:mini)?pigs|piglets|swine|sows|gilts|barrows|boars|dogs|cats|horses|mares|foals"
    r"|cows|calves|heifers|steers|bulls|cattle|sheep|ewes|lambs|rams|goats|broilers?|chick(?:en)?s|hens|birds|ducks"
    r"|quails?|fish(?! oil)|zebrafish|shrimps?|monkeys|macaques|hamsters|animals|larvae|plants|seedlings|plots"
    r"|specimens|cadavers?|cadaveric|in vitro|ex vivo|extracted (?:[a-z-]+ ){0,3}(?:teeth|(?:pre)?molars|incisors))\b"
)
_OF_RECORDS = re.compile(
    r"\b(?:chart|records?|notes?|case[- ]note|retrospective|peer|book|medication|utili[sz]ation)[- ]review"
    r"|\breview of (?:[^ ]+ ){0,3}(?:charts|records)\b"
)
_OF_LITERATURE = re.compile(
    r"literature review|review of (?:[a-z]+ ){0,3}literature|review (?:the )?(?:[a-z]+ )?literature|meta-analy|pubmed"
    r"|medline|(?:systematic|narrative|scoping) review"
)


def apply_rules(chances: Mapping[str, float], lower: LowerText, cues: Collection[str]) -> dict[str, float]:
    """Return the likely designs that no rule excludes, with their chances, in the order of `DESIGNS`.

    A systematic review is a review too.
    """
    if not chances or _NOTICE.search(lower.title):
        return {}
    kept = set(chances)
    if kept != {CASE_REPORTS} and _is_protocol(lower):
        return {}
    if not (lower.has_abstract or cues):
        # By its title alone, an editorial sounds like a review.
        kept &= {CASE_REPORTS}
    if kept & _REVIEWS and _reviews_records(lower):
        kept -= _REVIEWS
    if TRIAL in kept and not (_states_a_trial(lower, cues) and _is_on_people(lower)):
        kept.remove(TRIAL)
    if TRIAL in kept and kept & _REVIEWS:
        is_trial = all(chances[TRIAL] > chances[review] for review in kept & _REVIEWS) and "title: trials" not in cues
        kept -= _REVIEWS if is_trial else {TRIAL}
    found = {design: chances[design] for design in kept}
    if SYSTEMATIC_REVIEW in found:
        found[REVIEW] = max(found[SYSTEMATIC_REVIEW], found.get(REVIEW, 0))
    return {design: found[design] for design in DESIGNS if design in found}


def _is_protocol(lower: LowerText) -> bool:
    """Say whether the title calls it a protocol, or the abstract tells of work that is yet to be done."""
    if _PROTOCOL_TITLE.search(lower.title):
        return True
    text = lower.text
    future = text.count(" will ")
    if future >= _MUCH_FUTURE and future > text.count(" was ") + text.count(" were ") and _OF_A_STUDY.search(text):
        return True
    may_plan = future or any(word in text for word in ("protocol", " being ", " to be r", " to be e"))
    return bool(may_plan and _PLAN.search(text) and not _DONE.search(text))


def _reviews_records(lower: LowerText) -> bool:
    """Say whether the review that it speaks of is of patients' charts or the like, and not of the literature."""
    if "review" not in lower.text:
        return False
    if _OF_RECORDS.search(lower.title):
        return not _OF_LITERATURE.search(lower.title) and "this review" not in lower.text
    is_of_charts = "chart review" in lower.text or "retrospective review" in lower.text
    return is_of_charts and "review" not in lower.title and not _OF_LITERATURE.search(lower.text)


def _states_a_trial(lower: LowerText, cues: Collection[str]) -> bool:
    """Say whether it tells of randomising, blinding or crossing over, and its title names no other design."""
    if "title: a trial" in cues:
        return True
    return not _OF_A_TRIAL.isdisjoint(cues) and not _OTHER_DESIGN.search(lower.title)


def _is_on_people(lower: LowerText) -> bool:
    """Say whether it names people at least as often as animals and specimens. NLM's trials are those on people."""
    return len(_NOT_PEOPLE.findall(lower.text)) <= len(_PEOPLE.findall(lower.text))
