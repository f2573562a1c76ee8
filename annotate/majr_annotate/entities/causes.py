"""Diseases that MeSH names more exactly by their cause, where the article states it: a drug, or a pathogen."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from majr_annotate.entities.senses import SenseInventory
from majr_annotate.entities.spans import Sense, Span, SpanSenses
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary

_INFECTIONS = "D007239"
_HYPERSENSITIVITY, _LIVER_DISEASES = "D006967", "D008107"
# Each condition, with the descriptor that it has when a drug causes it.
_FROM_DRUGS = {
    _HYPERSENSITIVITY: "D004342",
    _LIVER_DISEASES: "D056486",
    "D006505": "D056486",  # Hepatitis
    "D011618": "D011605",  # Psychotic Disorders
    "D020734": "D010302",  # Parkinsonian Disorders
    "D020820": "D004409",  # Dyskinesias
}
HAS_CAUSES = frozenset([_INFECTIONS, *_FROM_DRUGS])

# Alcohol's harm to the liver and the mind has descriptors of its own.
_ALCOHOL = ("D000431", "D000438")
# Elements, polymers and sugars, such as nickel, latex and lactose, cause allergies but are no drugs.
_NO_DRUGS = ("D01", "D05", "D09.698", "D09.947")
_REACH = 60
_ADJECTIVES = r"(?:(?:acute|severe|chronic|fatal|fulminant|toxic|cholestatic|abnormal|[a-z]+(?:al|ic|ive)) ){0,2}"
# What stands between a drug and the harm that follows it, and between a harm and its drug.
_CAUSES = re.compile(
    rf"\)?(?:[- ](?:induced|associated|related)|(?: can| may)? (?:cause|induce|elicit)[sd]?) {_ADJECTIVES}"
)
_CAUSED_BY = re.compile(
    r"(?: \w+){0,2} (?:(?:due|secondary|attributed) to|(?:caused|induced) by|associated with|after|following|during)"
    r" (?:[\w-]+ ){0,4}"
)
_ALLERGIC_TO = re.compile(r"(?: reactions?)? to (?:\w+ )?")
_ANY_DRUG = re.compile(rf"\b[Dd]rug[- ](?:induced|related) {_ADJECTIVES}$")
# Between a pathogen and "infection".
_INFECTS = re.compile(r"(?: \([\w-]+\)|\))?[ -]")


def by_cause(text: str, found: SpanSenses, senses: SenseInventory) -> Iterator[tuple[Span, Sense]]:
    """Yield the spans whose disease has a stated cause, with their exact senses. One statement holds for an article."""
    spans = sorted(found)
    conditions = [(span, found[span].concept) for span in spans if found[span].concept in HAS_CAUSES]
    # An article on a drug's harm to the liver may also speak of "liver disease" from other causes.
    conditions = [(span, one) for span, one in conditions if "isease" not in text[span[0] : span[1]]]
    caused = {sense.concept for sense in found.values() if not sense.context}
    for span, condition in conditions:
        near = spans[bisect_left(spans, (span[0] - _REACH, 0)) : bisect_left(spans, (span[1] + _REACH, 0))]
        if condition == _INFECTIONS:
            pathogens = (found[one] for one in near if one[1] < span[0] and _INFECTS.fullmatch(text, one[1], span[0]))
            if infection := _infection_with(next(pathogens, None), senses):
                yield span, infection
        elif _follows_drug(
            text, span, condition, [one for one in near if _is_drug(found[one], condition, senses.vocabulary)]
        ):
            caused.add(_FROM_DRUGS[condition])
    for span, condition in conditions:
        exact = _FROM_DRUGS.get(condition, "")
        if exact in caused and senses.vocabulary.concepts.get(exact) and not found[span].is_own:
            yield span, Sense(Kind.DISEASE, exact)


def _is_drug(sense: Sense, condition: str, vocabulary: Vocabulary) -> bool:
    if sense.kind != Kind.COMPOUND or sense.concept in _ALCOHOL:
        return False
    return condition != _HYPERSENSITIVITY or not any(
        one.startswith(_NO_DRUGS) for one in vocabulary[sense.concept].trees
    )


def _follows_drug(text: str, span: Span, condition: str, drugs: Sequence[Span]) -> bool:
    start, end = span
    if _ANY_DRUG.search(text, max(start - _REACH, 0), start):
        return True
    # The hypersensitivity that a compound induces is often one to pain.
    if condition == _HYPERSENSITIVITY and text[start:end].lower().endswith("ity"):
        return any(_ALLERGIC_TO.fullmatch(text, end, drug[0]) for drug in drugs)
    after = (_CAUSED_BY, _ALLERGIC_TO) if condition == _HYPERSENSITIVITY else (_CAUSED_BY,)
    return any(
        _CAUSES.fullmatch(text, drug[1], start) or any(one.fullmatch(text, end, drug[0]) for one in after)
        for drug in drugs
    )


def _infection_with(pathogen: Sense | None, senses: SenseInventory) -> Sense | None:
    """Return the disease that is named after an organism or its genus, as Proteus Infections is."""
    if not pathogen or pathogen.kind != Kind.ORGANISM:
        return None
    name = senses.vocabulary.name(pathogen.concept)
    for agent in (name, re.split("[ -]", name)[0]):
        if (sense := senses.read(f"{agent} infection")) and sense.kind == Kind.DISEASE:
            return sense
    return None
