"""Words that are spelled like an entity's name, but are a unit, a dose, or a part of another name."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from majr_annotate.entities.drug_names import is_adjective
from majr_annotate.entities.spans import Sense, Span
from majr_annotate.entities.symbols import Trust
from majr_annotate.text.names import goes_on, is_study, name_spans
from majr_annotate.text.passage import Passage
from majr_catalog.record.annotation import Kind

# The end of what stands before a part of a systematic name, as in "2-methyl-6-(phenylethynyl)pyridine".
_SUBSTITUENT = re.compile(r"(?:yl|oxy|[a-z]{2}ro|mino|omo|[-,]\d|\dH)[)\]-]+$")
_REST_OF_CODE = re.compile(r"[-‐‑](?:[A-Z]{2}[-‐‑]?)?\d")
# A unit, an ion, a time of dosing after a dose, the start of Nav1.5, a spectroscopy, a unit of exercise, and the
# enzymes that make bacteria resistant.
_NO_GENE = re.compile(
    r"""(?:[mμµdn][Ll]|[mμµnk]g|[cmn]m|min|mol|ha)[-‐‑−]\d\b
    | (?:Cd|Ca|Co|Cu|Fe|Mg|Mn|Ni|Pb|Zn|Hg|Al|Cr)\(?\d\ ?\+
    | (?:(?<=g\ )|(?<=g,\ )|(?<=\d\ )|(?<=PO\ )|(?<=ly\ )|(?<=[-(]))(?:BID|TID|QID|bid|tid)\b
    | (?:Nav|NaV|Cav|CaV|Kv|Kir|NK)\d+(?=\.\d)
    | ATR(?=[-/ ](?:FT|IR)) | MET(?=[-·/ ](?:h|min))
    | (?:KPC|NDM|OXA|VIM|SHV|TEM|CMY|GES|CTX-M)-\d+""",
    re.VERBOSE,
)
# Superoxide and nitrite have a charge, and the O3 of "Al2 O3" ends a formula.
_NO_GAS = re.compile(r"N?O\d ?\(?[•·∙.]?[-−](?![A-Za-z])|(?<=[A-Za-z]\d )")
_SALTS = frozenset(
    """sodium potassium calcium sulfate sulphate chloride bromide acetate citrate maleate fumarate succinate tartrate
    phosphate mesylate""".split()  # noqa: SIM905
)
_SHORTEST_DRUG = 7
_ION_ITSELF = re.compile(r"[ -](?:channel|current|level|concentration|transport|exchang|co-?transport|intake)")


def is_lookalike(text: str, start: int, end: int, sense: Sense) -> bool:
    """Say whether what stands around a span shows that it does not have this sense."""
    if sense.genes and not sense.is_own and (other := _NO_GENE.match(text, start)):
        return other.end() >= end
    if sense.kind != Kind.COMPOUND:
        return False
    if sense.is_class:
        return is_adjective(text, start, end)
    if text.endswith(("mm Hg", "mm of Hg", "mm/Hg", "mm. Hg"), 0, end):
        return True
    if text[start:end] in ("O2", "O3", "NO2") and _NO_GAS.match(text, start):
        return True
    # A code such as MDA-MB-231.
    if text[start:end].isupper() and _REST_OF_CODE.match(text, end):
        return True
    return text[start - 1] in "-)]" and _SUBSTITUENT.search(text, max(start - 10, 0), start) is not None


def is_counter_ion(text: str, span: Span, before: tuple[Span, Sense]) -> bool:
    """Say whether a span only gives the salt of the compound before it, as in "thiopental sodium"."""
    (first, last), drug = before
    if drug.kind != Kind.COMPOUND or text[last : span[0]] != " " or last - first < _SHORTEST_DRUG:
        return False
    return text[span[0] : span[1]] in _SALTS and not _ION_ITSELF.match(text, span[1])


def without_names(passage: Passage, chosen: Sequence[tuple[Span, Sense]]) -> list[tuple[Span, Sense]]:
    """Drop what stands in the name of a scale or a body, and the acronyms of studies and programs.

    An acronym that is surely an entity stays, as in "HIV study", unless it is only a word in capitals: "CANARY trial".
    """
    text = passage.text
    capitalised = [span for span, _ in chosen if text[span[0]].isupper()]
    acronyms = {text[start:end] for start, end in capitalised if is_study(text, start, end)}
    may_be_named = any(start > passage.title_end and goes_on(text, end) for start, end in capitalised)
    names = list(name_spans(text, passage.title_end)) if may_be_named else []
    if not names and not acronyms:
        return list(chosen)
    defined = {one.short for one in passage.abbreviations}

    def is_name(start: int, end: int, sense: Sense) -> bool:
        surface = text[start:end]
        if surface in acronyms and surface not in defined:
            return sense.trust != Trust.SURE or (len(surface) > 4 and sense.kind != Kind.DISEASE and not sense.genes)
        # Names end in order, so only the first that reaches this far can hold the span.
        at = bisect_left(names, end, key=lambda name: name[1])
        return not surface.isupper() and at < len(names) and names[at][0] <= start

    return [(span, sense) for span, sense in chosen if sense.is_own or not is_name(*span, sense)]
