"""The phrases by which authors state a design. The model learns what each is worth."""

import re
from dataclasses import dataclass

from majr_annotate.designs.terms import has_abstract
from majr_catalog.record.article import Article

Span = tuple[int, int]

# Designs are stated early. Reading no further bounds the time that a very long text takes.
MAX_CHARACTERS = 10_000

_RANDOMISED = r"(?<!non)(?<!non[- ])(?<!not )(?<!quasi[- ])(?<!pseudo)randomi[sz]ed"
_STUDY = r"(?:trial|study|comparison|experiment|evaluation|investigation|design|fashion|manner|order)\b"
_NOT_WISHED_FOR = r"(?![^.]{0,80}\b(?:needed|warranted|required|necessary|should|planned|justified|feasible)\b)"
_NOT_PLURAL = r"(?![^.]{0,50}(?:trials|studies))"
# Patients are divided at random to validate a score, too.
_NOT_A_SPLIT = (
    r"(?![^.]{0,100}\b(?:(?:training|derivation|development|discovery|test) (?:sets?|cohorts?|data)|validation))"
)
_META_ANALYSIS = r"meta[- ]?analy(?:sis|tic)"
# Many reviews that pool nothing follow the "Preferred Reporting Items for Systematic Reviews and Meta-Analyses".
_NOT_PRISMA = r"(?<!reviews and )(?<!for systematic review and )"
_SYSTEMATIC = r"systematic(?:,? [a-z-]+){0,3}? (?:review|overview)\b"
_OWN = r"\b(?:this|our|present|current|(?:we|to) [a-z]+(?: out)? an?|by|through|using)\b"


@dataclass(frozen=True)
class LowerText:
    """An article's title and abstract in lower case and with plain hyphens, at the offsets of `Article.text`."""

    text: str
    title: str
    has_abstract: bool


def lower_text(article: Article) -> LowerText:
    text = article.text[:MAX_CHARACTERS]
    if not text.isascii():
        # İ is the one letter that grows in lower case.
        for odd, plain in ("İi", "‐-", "‑-", "–-", "\xa0 ", "’'"):
            text = text.replace(odd, plain)
    text = text.lower()
    return LowerText(text, text[: len(article.title)], has_abstract(article))


# Under a word that every match holds, which is much quicker to look for than the pattern.
_IN_TITLE = {
    "random": {
        "a trial": rf"{_RANDOMISED}\b(?![^.:]*\b(?:trials|studies)\b)(?:[^.:]{{0,80}}?{_STUDY})?",
        "trials": r"randomi[sz]ed[^.:]{0,40}(?:trials|studies)",
    },
    "trial": {"trial": r"\btrial\b"},
    "blind": {"blinded": rf"(?:double|single|triple)[- ]blind{_NOT_PLURAL}"},
    "rct": {"rct": r"\b(?:an?|pilot|cent(?:er|re)) rct\b"},
    "systematic": {"systematic review": _SYSTEMATIC},
    "meta": {"meta-analysis": _META_ANALYSIS},
    "review": {
        "a review": r"(?:^\[?|[:.?-] ?|\ban? )(?:[a-z-]+ ){0,3}review\b",
        "literature review": r"literature review|review of (?:the )?(?:[a-z]+ )?literature",
    },
    "case": {
        "a case": r"\bcase (?:report|presentation)\b|\b(?:an?|one|first) (?:[a-z]+ ){0,2}case\b(?: report)?"
        r"(?![- ](?:control|for|stud|series|cohort|cross|based))",
        "cases": r"\bcase reports|\b(?:two|three|four|[234]) (?:[a-z]+ )?cases",
    },
}
_IN_ABSTRACT = {
    "random": {
        "randomised": rf"(?:{_RANDOMISED}|(?<!mendelian )randomi[sz]ation)\b"
        rf"{_NOT_PLURAL}{_NOT_WISHED_FOR}{_NOT_A_SPLIT}",
        "assigned at random": rf"(?:\b(?:were|was|we|been|then|patients|participants) (?:[a-z]+ )?{_RANDOMISED}\b"
        rf"(?![^.]{{0,20}}(?:trials|studies))|{_RANDOMISED} (?:to|into|between|in a|\(?[0-9])"
        r"|randomly,? (?:[a-z]+ ){0,2}?(?:assign|allocat|allot|divid|distribut|receiv|given|treated|administ|separat)"
        r"|(?:assigned|allocated|allotted|divided),? (?:[a-z]+ ){0,4}?(?:randomly|at random)"
        r"|(?:underwent|after|block|before) randomi[sz]ation"
        rf"|random(?:i[sz]ed)? (?:assignment|allocation|order|sequence|number table)){_NOT_A_SPLIT}",
        "this trial": rf"(?:\b(?:this|an?|our|present)\b|[.:] )(?:[^. ]+ ){{0,8}}? ?{_RANDOMISED}\b"
        rf"{_NOT_PLURAL}[^.]{{0,90}}?{_STUDY}{_NOT_WISHED_FOR}",
        "other trials": r"randomi[sz]ed[^.]{0,50}(?:trials|studies)",
        "not at random": r"(?:non[- ]?|not |quasi[- ])random",
        "random effects": r"random[- ]effects?",
    },
    "blind": {"blinded": rf"(?:double|single|triple)[- ]blind{_NOT_PLURAL}"},
    "placebo": {"placebo": "placebo"},
    "cross": {"crossover": r"cross-?over,? (?:[a-z-]+ )?(?:study|trial|design|fashion)"},
    "trial": {
        "registered": r"clinicaltrials\.gov|\bnct ?0[0-9]{7}|isrctn|trials? regist",
        "the trial": rf"\b(?:this|the) (?:[^. ]+ ){{0,4}}?trial\b{_NOT_WISHED_FOR}",
    },
    "retrospective": {"retrospective": r"retrospective(?:ly)?"},
    "systematic": {
        "this systematic review": rf"{_OWN} (?:[a-z-]+ ){{0,3}}?{_SYSTEMATIC}|{_SYSTEMATIC}[^.]{{0,100}} (?:was|were) "
        r"(?:conducted|performed|undertaken|carried|done)|systematically review",
        "systematic search": r"systematic(?:ally)? (?:[a-z]+ )?search|searched systematically",
    },
    "meta-an": {
        "this meta-analysis": rf"{_OWN} (?:[a-z-]+ ){{0,5}}?{_META_ANALYSIS}"
        rf"|{_NOT_PRISMA}meta-analys[ie]s[^.]{{0,100}} "
        r"(?:was|were) (?:conducted|performed|undertaken|carried|done|used)",
        "meta-analysis": rf"{_NOT_PRISMA}meta-analy",
    },
    "search": {"databases": r"medline|pubmed|embase|cochrane|web of science|scopus|cinahl"},
    "review": {
        "this review": r"(?:this|present|current|our) (?:[a-z-]+ )?(?:mini-?)?review\b"
        r"|(?:we|article|paper|chapter|here,? i) (?:will |also |briefly |critically )?reviews?\b|(?:is|are) reviewed",
    },
    "-old": {"one patient": r"\ban? (?:[a-z]+ ){0,2}[a-z0-9.]+[- ](?:year|month|week|day)s?-old"},
    " case": {"this case": r"(?:report|present|describe)s? (?:[a-z]+,? ){0,4}?case\b|this case\b"},
}
_TITLE_CUES, _ABSTRACT_CUES = (
    [(word, [(f"{place}: {name}", re.compile(one)) for name, one in cues.items()]) for word, cues in table.items()]
    for place, table in (("title", _IN_TITLE), ("abstract", _IN_ABSTRACT))
)
CUES = tuple(name for _, cues in (*_TITLE_CUES, *_ABSTRACT_CUES) for name, _ in cues)

# How far a phrase may stand from its word.
_REACH = 150


def find_cues(lower: LowerText) -> dict[str, Span]:
    """Return the first place of each cue that the text has."""
    found = {}
    for table, text, start in ((_TITLE_CUES, lower.title, 0), (_ABSTRACT_CUES, lower.text, len(lower.title))):
        for word, cues in table:
            if (first := text.find(word, start)) < 0:
                continue
            # The stretch begins at a space, since a pattern would take a cut word for a whole one.
            begin = max(text.rfind(" ", start, max(first - _REACH, start)), start - 1, 0)
            for name, pattern in cues:
                if match := pattern.search(text, begin, text.rfind(word) + _REACH):
                    found[name] = match.span()
    return found
