"""Changes in words, such as "valine to glutamic acid at codon 600", and those that have a size or an exon only."""

import re

from majr_catalog.variants.dna import GROUPED_NUMBER, indel, on_any_sequence, plain_place
from majr_catalog.variants.forms import ARROW, END, NUMBER, START, Needs, Notation, Readings
from majr_catalog.variants.protein import NO_PLACE_AFTER
from majr_catalog.variants.residues import BASE, CODE, LETTER, NAME, base_of, letter_of, translated

_RESIDUE = f"(?:{NAME}|{CODE})"
# An amino acid, a codon, a base or an amino acid's letter. `_substitution` checks that the two sides are alike.
_UNIT = f"{_RESIDUE}|stop|termination|[ACGT]{{3}}|{BASE}|{LETTER}"
_ASIDE = r"(?: residue| codon)?(?: ?\([A-Za-z]{1,3}\))?"
_TO = rf"(?: ?(?:{ARROW}|/) ?|[- ](?P<word>to|into|by|with|for)[- ](?:an? )?(?:premature )?)"
_PAIR = rf"(?P<old>{_UNIT}){_ASIDE}{_TO}(?P<new>{_UNIT}){END}{_ASIDE}"
_FILLER = (
    r"(?:substitution|transition|transversion|mutation|change|exchange|replacement|conversion|polymorphism|variant"
    r"|missense|nonsense|point|single|base|nucleotide|amino acid|SNP|was|is|identified|found|located|occurring)"
)
_WHERE = (
    r"(?P<where>(?:[Cc]odon|[Rr]esidue|[Pp]osition|amino[- ]acid|(?:cDNA )?(?:[Nn]ucleotide|base(?: pair)?)|nt\.?)"
    r"(?: position| residue| number)?)"
)
_PLACE = rf"(?:c\.)?(?P<place>[-+]?{GROUPED_NUMBER})(?![0-9A-Za-z]|\.[0-9])"
_AT = rf"\)?(?: {_FILLER}){{0,4}} (?:at|in|of) (?:the )?(?:{_WHERE} ?|(?=[-+])){_PLACE}"
_EVENT = r"(?P<event>[Dd]el|[Ii]ns|[Dd]up)(?:etion|ertion|lication)s?"
_LOST = rf"(?P<content>{_RESIDUE}|[ACGT]{{2,20}}|{BASE})(?: residue| nucleotide)?"

_SIZE = (
    rf"(?P<size>{GROUPED_NUMBER}(?:\.[0-9]{{1,3}})?)[- ]?"
    r"(?P<unit>bps?|kbp?|nt|base[- ]?pairs?|bases?|nucleotides?)"
)
_EVENTS = {"del": "deletion", "ins": "insertion", "dup": "duplication"}


def _substitution(found: re.Match[str]) -> Readings:
    old, new, place = found["old"], found["new"], plain_place(found["place"])
    where = (found.groupdict().get("where") or "").lower()
    if found.groupdict().get("word") == "for":
        old, new = new, old
    counts_residues = where.startswith(("codon", "residue", "amino"))
    if all(re.fullmatch(BASE, one) for one in (old, new)) and not where.startswith(("residue", "amino")):
        # A codon's number does not say which of its bases has changed.
        return () if counts_residues or old == new else on_any_sequence(f"{place}{base_of(old)}>{base_of(new)}")
    if not place.isdigit() or (where and not counts_residues and not where.startswith("position")):
        return ()
    if all(re.fullmatch("[ACGT]{3}", one) for one in (old, new)):
        return (f"{translated(old)}{place}{translated(new)}",) if counts_residues else ()
    old, new = letter_of(old), letter_of(new)
    return (f"{old}{place}{new}",) if old != new and len(old + new) == 2 else ()


def _placed_indel(found: re.Match[str]) -> Readings:
    content, place, event = found["content"], plain_place(found["place"]), found["event"].lower()
    if re.fullmatch(_RESIDUE, content):
        return (f"{letter_of(content)}{place}{event}",) if event != "ins" and place.isdigit() else ()
    if (found["where"] or "").lower().startswith(("codon", "residue", "amino")):
        return ()
    return on_any_sequence(indel(place, event, base_of(content)))


def _sized_indel(found: re.Match[str]) -> Readings:
    size, unit = found["size"].replace(",", ""), "kb" if found["unit"].startswith("k") else "bp"
    return (f"{size}-{unit} {_EVENTS[found['event'].lower()]}",)


def _of_exon(found: re.Match[str]) -> Readings:
    return (f"exon {found['exon']} {_EVENTS.get(found['event'].lower(), 'skipping')}",)


SUBSTITUTIONS = (
    # valine to glutamic acid at codon 600, G-to-A transition at nucleotide 276
    Notation(rf"{START}{_PAIR}{_AT}", _substitution),
    # codon 358, tyrosine to histidine
    Notation(rf"{START}{_WHERE} {_PLACE}(?:[,:]? | ?\()(?:from )?{_PAIR}", _substitution),
    # leucine 269 to phenylalanine, glycine-594-valine
    Notation(
        rf"{START}(?P<old>{_RESIDUE}){_ASIDE}(?: at {_WHERE})?[- (]?(?P<place>{NUMBER})\)?"
        rf"(?:[- ](?:to|into|by|with)[- ](?:an? )?| ?{ARROW} ?|-?(?={NAME}))"
        rf"(?P<new>{_RESIDUE}|stop){END}{NO_PLACE_AFTER}(?! [0-9]| at (?:position|residue))",
        _substitution,
        Needs.CONTEXT,
    ),
)
INDELS = (
    # deletion of phenylalanine at position 508, cytosine insertion at position 3020
    Notation(rf"{START}{_EVENT} of (?:an? |the )?(?:single )?{_LOST}{_AT}", _placed_indel),
    Notation(rf"{START}{_LOST} {_EVENT}{_AT}", _placed_indel),
    # 32-bp deletion, insertion of 13 nucleotides
    Notation(
        rf"{START}(?<![.,]){_SIZE}(?:[- ](?:in-?frame|tandem|genomic|frameshift|h[a-z]{{3,5}}zygous))?[- ]{_EVENT}",
        _sized_indel,
        Needs.GENE,
    ),
    Notation(rf"{START}{_EVENT} of (?:an? )?{_SIZE}{END}", _sized_indel, Needs.GENE),
    # exon 19 deletion, ex20ins
    Notation(
        rf"{START}[Ee]x(?:on)?[- ]?(?P<exon>{NUMBER})[- ]?(?P<event>del|ins|dup|skipping)"
        rf"(?:(?:etion|ertion|lication)s?)?{END}",
        _of_exon,
        Needs.GENE,
    ),
    # deletion in exon 19, but not a 4-bp deletion in exon 3
    Notation(
        rf"{START}(?<!bp )(?<!pair )(?<!base )(?<!tide )(?<!/){_EVENT} (?:of|in) exon (?P<exon>{NUMBER}){END}"
        r"(?!(?:-|, | and | to | through )[0-9])",
        _of_exon,
        Needs.GENE,
    ),
    # CCR5Δ32
    Notation(rf"(?:Δ|[Dd]elta ?)(?P<size>[1-9][0-9]{{1,3}}){END}(?![-/.][0-9])", lambda found: (f"Δ{found['size']}",),
         Needs.GENE_BEFORE),
)  # fmt: skip
