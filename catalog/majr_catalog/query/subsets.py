"""Subsets and filters: `medline[sb]`, `hasabstract`, `english[Filter]`. One that majr lacks is an error."""

import re
from dataclasses import replace
from functools import lru_cache

from majr_catalog.errors import QueryError
from majr_catalog.index.words import words
from majr_catalog.query.conditions import Condition, Meaning
from majr_catalog.query.dates import read_dates
from majr_catalog.query.mesh import read_heading
from majr_catalog.query.names import language_code, read_language
from majr_catalog.query.publication_types import read_type
from majr_catalog.query.scope import Scope, field_of, shown, tagged
from majr_catalog.query.tags import TAGS
from majr_catalog.query.tree import QueryTerm
from majr_catalog.vocabulary.compiled import Vocabulary

# Names are compared without spaces or punctuation. These are what `keys.subsets` holds.
_STORED = {
    **{name: [name] for name in ("medline", "oldmedline", "pubmednotmedline", "publisher", "pubmedpmc")},
    **{f"indexingmethod{name}": [f"indexingmethod{name}"] for name in ("automated", "curated", "manual")},
    "inprocess": ["inprocess", "indatareview"],
    "fha": ["hasabstract"],
    **{f"hascorrectedrepublished{end}": [f"hascorrectedandrepublished{end}"] for end in ("in", "from")},
}
_HAS = re.compile(
    "has(?:(?:structured)?abstract|comment[io]n|erratum(?:in|for)|expressionofconcern(?:in|for)|originalreportin"
    "|(?:retraction|update)(?:in|of)|(?:(?:corrected|retracted)and)?republished(?:in|from)|reprint(?:in|of)"
    "|summaryforpatientsin|associated(?:dataset|publication))"
)
# The subsets of the articles that have any value in a field.
_FILLED = {"haskeyword": "keywords", "hasdatabanklist": "secondary_ids"}
# What PubMed takes as a subset with no tag, or what can only be meant as one. `hashimoto` and `hasten` are words.
_BARE = re.compile(
    "has_?(?:abs|assoc|author|cit|coi|comm|conflict|correct|data|doi|errat|expression|free|full|grant|keyw|mesh|nonenglish"
    "|orig|partial|pmc|reference|repr|repub|retract|struct|summ|suppl|updat)[a-z_]*"
    "|(?:pubstatus|loattr|loprov|jsubset)[a-z]+|(?:pmcbook|indexingmethod|ispreviousversion)[a-z_]*"
    "|owner(?:hmd|hsr|kie|nasa|nlm|pip)"
)
# The filters of PubMed's side bar, and the heading that each stands for, with whether it explodes.
_HEADINGS = {
    **{name: (name, True) for name in ("humans", "female", "male", "adolescent", "aged")},
    **dict.fromkeys(("animal", "animals", "otheranimals"), ("animals", False)),
    "newborn": ("infant, newborn", True),
    "allinfant": ("infant", True),
    "infant": ("infant", False),
    "preschoolchild": ("child, preschool", True),
    "child": ("child", False),
    "youngadult": ("young adult", True),
    "alladult": ("adult", True),
    "adult": ("adult", False),
    "middleaged": ("middle aged", True),
    "80andover": ("aged, 80 and over", True),
}
_INSTEAD = {
    "systematic": 'Try "systematic review"[pt] OR "systematic review"[ti].',
    "pubstatusaheadofprint": "Take it out, or try publisher[sb], which finds the records that NLM has yet to process.",
}
_RECENT = re.compile("y([0-9]{1,2})")


def is_bare_subset(word: str) -> bool:
    """Return whether a word names a subset with no tag, be it one that majr has or not."""
    return bool(_BARE.fullmatch(word.lower().rstrip(".,;")))


def read_subset(term: QueryTerm, scope: Scope) -> Meaning:
    name = "".join(words(term.text))
    if name == "all":
        return Condition(tagged(name, term), clauses=[{"match_all": {}}])
    if name in _STORED or _HAS.fullmatch(name):
        return Condition(tagged(name, term), {field_of(term): _STORED.get(name, [name])})
    if name in _FILLED:
        return Condition(tagged(name, term), clauses=[{"exists": {"field": _FILLED[name]}}])
    if name in _HEADINGS:
        heading, explodes = _HEADINGS[name]
        return read_heading(replace(term, text=heading, tag=TAGS["mh"], explodes=explodes), scope)
    if recent := _RECENT.fullmatch(name):
        return read_dates(replace(term, text=f"last {recent[1]} years", tag=TAGS["dp"]), scope)
    if language_code(term.text):
        return read_language(replace(term, tag=TAGS["la"]), scope)
    if concept := _types(scope.vocabulary).get(name):
        return read_type(replace(term, text=concept, tag=TAGS["pt"]), scope)
    raise QueryError(f"majr has no subset or filter {shown(term.text)}. {_INSTEAD.get(name, 'Take it out.')}")


@lru_cache(maxsize=2)
def _types(vocabulary: Vocabulary) -> dict[str, str]:
    """Return the id of each publication type, by its name as a filter."""
    ids = (owner for number, owner in vocabulary.tree.owners.items() if number.startswith("V"))
    return {"".join(words(vocabulary.name(one))): one for one in ids}
