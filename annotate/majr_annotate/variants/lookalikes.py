"""Tells changes from the cell lines, strains and codes that are spelled like them."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from majr_annotate.variants.context import LinkedText
from majr_catalog.record.annotation import Kind
from majr_catalog.variants.forms import Needs
from majr_catalog.variants.names import UNLISTED_PROTEIN
from majr_catalog.variants.spellings import Spelling

# Cell lines, strains and proteins that articles on mutations name with no word beside them to tell what they are.
_CODES = frozenset(
    """T47D T98G H295R C33A L5178Y P388D A375P A375M A2780S A2780R K562R K562S H69V H69P A549T A549R H1975R C57L C57M
    F344N N27A H520R G292R V79E V79M E14T R28S S180A T24T T24R D54M L929S P815Y
    F11R F13A P450C P450R S100A S100G S100P""".split()  # noqa: SIM905
)

_SHORT = re.compile(r"[A-Z][0-9][A-Z*]|([A-Z])[0-9]+\1")
# Beside G1359A, A1359A is a person with two copies of the new base.
_GENOTYPE = re.compile(r"([ACGT])[0-9]+\1")
_IN_LETTERS = re.compile(r"[A-Z][0-9]+[A-Z*]")
_IN_CODES = re.compile(r"p\.|[A-Z][a-z]{2}[0-9]|rs[0-9]{4}|Δ[A-Z]")
_WORD_BEFORE = re.compile(r"[A-Za-z0-9.]+$")
# The start of "UVR8W285F mutant", but not that of "RAD51C mutations".
_UNLINKED_SYMBOL = re.compile(r"\w{2,}[a-z0-9]|\w+[a-z][A-Z]+")
_VARIATION = r"mutat|mutant|variant|substitut|polymorph|allel|genotyp|missense|nonsense|haplotyp|snps?\b|zygo"
_GENETIC = re.compile(rf"{_VARIATION}|mutagen|residues|knock-?in|transgenic|deletion")
# Few codes have this shape, but for the type strain of a new species, which ends in a T.
_TYPICAL = re.compile(r"[A-Z][0-9]{3,4}[A-Z]|Δ[A-Z][0-9]{3}")
_NEW_SPECIES = re.compile(r"sp\. nov|type strain")
_VIRAL = re.compile(r"virus|sars-cov|covid")
_CALLED_VARIANT = re.compile(r"[\])]?[ -](?:point |missense |gene )?(?:mutat|mutant|substitut|polymorph|SNP)")
_CALLED_OTHER = re.compile(
    r"\)?[ -](?:(?:[a-z]+ ){0,2}(?:cancer|carcinoma|tumou?r) )?(?:cells?|lines?|xenografts?|antibod|primer)"
)
_OTHER_BEFORE = re.compile(
    r"(?i:\b(?:lines?|strains?|isolates?|clones?|figs?\.?|figures?|tables?|compounds?|antibody|cat\.?|no\.|model|type"
    r"|code|phages?|primers?) \(?|#|\bICD\S* )$"
)
# The rest of a longer code, as in NCI-H295R, or the start of one, as in K12T-3.
_CODE_AFTER = re.compile(r"[-.][0-9]")


class _Verdict(Enum):
    CHANGE = auto()
    # It is a change unless the same letters are something else elsewhere in the article.
    LIKELY = auto()
    # It is a change only if the same letters are one elsewhere, or if it is listed with one.
    DOUBTFUL = auto()
    OTHER = auto()
    PART_OF_NAME = auto()


def real_changes(spellings: Sequence[Spelling], context: LinkedText) -> list[Spelling]:
    """Return the spellings that name a change. One clear use of a spelling decides for all of its uses."""
    judged = [(one, _judge(one, context)) for one in spellings]
    judged = [(one, verdict) for one, verdict in judged if verdict != _Verdict.PART_OF_NAME]
    real = {reading for one, verdict in judged if verdict == _Verdict.CHANGE for reading in one.readings}
    others = {one.readings[0] for one, verdict in judged if verdict == _Verdict.OTHER} - real
    real |= {one.readings[0] for one, verdict in judged if verdict == _Verdict.LIKELY} - others
    kept = [one for one, _ in judged]
    for left, right in pairwise(kept):
        pair = {left.readings[0], right.readings[0]}
        if pair & real and pair.isdisjoint(others) and context.are_listed(left.end, right.start):
            real |= pair
    return [one for one in kept if not real.isdisjoint(one.readings)]


def _judge(spelling: Spelling, context: LinkedText) -> _Verdict:
    text, start, end = context.text, spelling.start, spelling.end
    product = context.product_before(start)
    gap = text[product.end : start] if product and start - product.end < 3 else None
    if _is_in_name(spelling, context, gap):
        return _Verdict.PART_OF_NAME
    if spelling.needs == Needs.GENE_BEFORE:
        return _Verdict.CHANGE if gap in ("", " ", "-", "(") else _Verdict.DOUBTFUL
    if spelling.needs != Needs.CONTEXT:
        return _Verdict.CHANGE
    if _IN_LETTERS.fullmatch(text, start, end):
        return _judge_letters(spelling, context, gap)
    is_clear = gap is not None or _CALLED_VARIANT.match(text, end) or _has_reason(spelling, context)
    return _Verdict.CHANGE if is_clear else _Verdict.DOUBTFUL


def _judge_letters(spelling: Spelling, context: LinkedText, gap: str | None) -> _Verdict:
    """Judge a letter, a number and a letter, which is the shape of most lookalikes."""
    text, start, end = context.text, spelling.start, spelling.end
    written, follows_gene = text[start:end], gap in (" ", "-", " (", ":")
    is_called_variant, is_called_other = _CALLED_VARIANT.match(text, end), _CALLED_OTHER.match(text, end)
    if gap in ("", "(") or context.before(start, 1).isalnum():
        return _Verdict.CHANGE if not _SHORT.fullmatch(written) or gap is None else _Verdict.DOUBTFUL
    if written in _CODES or _GENOTYPE.fullmatch(written) or _CODE_AFTER.match(text, end):
        return _Verdict.OTHER
    if _SHORT.fullmatch(written):
        return _Verdict.CHANGE if follows_gene and is_called_variant else _Verdict.DOUBTFUL
    if is_called_variant or (follows_gene and not is_called_other):
        return _Verdict.CHANGE
    # A virus's strain is named after its change, as in "the D614G strain", and a bacterium's after its shelf.
    is_strain = text.startswith(" strain", end) and not context.is_about(_VIRAL)
    if not follows_gene and (is_called_other or is_strain or _OTHER_BEFORE.search(context.before(start, 12))):
        return _Verdict.OTHER
    return _Verdict.LIKELY if follows_gene or _has_reason(spelling, context) else _Verdict.DOUBTFUL


def _has_reason(spelling: Spelling, context: LinkedText) -> bool:
    """Say whether a gene follows the spelling, or the text is one in which a change can be expected."""
    start, end = spelling.start, spelling.end
    following = context.product_after(end)
    if following and following.start == end + 1 and context.text[end] in " -":
        return True
    # A body's methods are full of codes, so there it takes a word in the same sentence.
    if end > context.head_end:
        return _GENETIC.search(context.sentence_text(start, end)) is not None
    if context.is_about(_GENETIC):
        return True
    is_biological = any(one.kind != Kind.COMPOUND for one in context.mentions)
    return is_biological and bool(_TYPICAL.fullmatch(context.text, start, end)) and not context.is_about(_NEW_SPECIES)


def _is_in_name(spelling: Spelling, context: LinkedText, gap: str | None) -> bool:
    """Say whether the spelling is all or part of another thing's name, such as S100P, TMEM16A or IL-10 in IL-10 G/A.

    `gap` is what stands between it and a gene or a protein just before it.
    """
    start, end = spelling.start, spelling.end
    mention = context.mention_at(start)
    if mention and (spelling.needs == Needs.CONTEXT or mention.kind == Kind.GENE):
        # The "valine" of "valine 600 to glutamate" is a compound too.
        is_word = mention.kind == Kind.COMPOUND and mention.end < end
        # A famous change, such as G12D, can pass for a name of its gene. `_CODES` has the real symbols of that shape.
        is_alias = mention.start == start and mention.end == end
        if is_alias and (mention.kind == Kind.GENE or _CALLED_VARIANT.match(context.text, end)):
            return False
        if not is_word and (mention.start < start or mention.end >= end) and not _IN_CODES.match(context.text, start):
            return True
    word = _WORD_BEFORE.search(context.before(start, 12))
    if not word or not word[0][-1].isalnum() or not context.text[start].isalnum() or gap == "":
        return False
    if word[0] == "p" or (len(word[0]) > 1 and UNLISTED_PROTEIN.fullmatch(word[0])):
        return False
    is_mutant = _UNLINKED_SYMBOL.fullmatch(word[0]) and _CALLED_VARIANT.match(context.text, end)
    return not is_mutant and not _IN_CODES.match(context.text, start)
