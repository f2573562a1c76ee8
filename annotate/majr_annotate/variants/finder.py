"""Finds an article's variants: what is spelled like a change, is one, and has a gene or can do without."""

from collections.abc import Sequence

from majr_annotate.variants.context import LinkedText
from majr_annotate.variants.genes import tie_genes
from majr_annotate.variants.lookalikes import real_changes
from majr_annotate.variants.readings import choose_readings
from majr_annotate.variants.short_forms import alleles, with_alternatives
from majr_catalog.record.annotation import Mention, Variant
from majr_catalog.record.article import Article
from majr_catalog.variants.forms import Needs
from majr_catalog.variants.spellings import find_spellings, plain_signs


def find_variants(article: Article, mentions: Sequence[Mention]) -> tuple[Variant, ...]:
    """Return the variants in the title, the abstract and the body, in text order. None overlaps another."""
    text = article.full_text
    if not (spellings := find_spellings(text)):
        return ()
    text, head_end = plain_signs(text), len(article.text)
    if not (spellings := real_changes(spellings, LinkedText(text, head_end, mentions))):
        return ()
    starts = {one.start for one in spellings}
    context = LinkedText(text, head_end, [one for one in mentions if one.start not in starts])
    changes = [
        Variant(one.start, one.end, change)
        for one, change in zip(spellings, choose_readings(spellings, context), strict=True)
    ]
    tied = zip(tie_genes(changes, context), spellings, strict=True)
    kept = [one for one, spelling in tied if one.gene or spelling.needs not in (Needs.GENE, Needs.GENE_BEFORE)]
    variants = list(with_alternatives(kept, text))
    return tuple(sorted((*variants, *alleles(variants, context)), key=lambda one: one.start))
