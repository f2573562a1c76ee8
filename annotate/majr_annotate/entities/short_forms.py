"""What a defined short form means, where its long form alone does not settle it."""

from msgspec.structs import replace

from majr_annotate.entities.genes import GeneInventory
from majr_annotate.entities.spans import NO_ENTITY, Sense
from majr_annotate.entities.symbols import Trust
from majr_annotate.entities.usage import CorpusUsage, usage_key
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import HUMAN
from majr_catalog.vocabulary.spelling import term_key


class ShortForms:
    """The rules that weigh a short form's own sense against its long form's."""

    def __init__(self, genes: GeneInventory, usage: CorpusUsage) -> None:
        self._genes = genes
        self._usage = usage

    def reconcile(self, short: str, listed: Sense | None, long_form: str, long: Sense | None) -> Sense:
        """Return a short form's meaning, given the sense that is `listed` for it and that of its long form."""
        if long and not long.genes and listed and listed.concept == long.concept and self._is_family(short):
            return long
        genes = listed.genes if listed and listed.genes else self._genes.shortened_to(short)
        if not (long or listed or genes):
            return NO_ENTITY
        called = self._genes.called
        if long and long.genes:
            agreed = {
                taxon: tuple(one for one in ids if one in genes.get(taxon, ())) or ids
                for taxon, ids in long.genes.items()
            }
            others = {one: agreed.get(one) or called(ids, short, long_form) or ids for one, ids in genes.items()}
            return replace(long, genes=others | agreed, trust=Trust.SURE)
        genes = {taxon: fitting for taxon, ids in genes.items() if (fitting := called(ids, short, long_form))}
        if HUMAN in genes:
            genes = self._genes.orthologues(genes[HUMAN][0]) | genes
        if long or genes:
            return replace(long or NO_ENTITY, genes=genes, trust=Trust.SURE)
        if listed and listed.concept and self._sounds_like(listed, long_form):
            return Sense(listed.kind, listed.concept)
        return NO_ENTITY

    def _is_family(self, short: str) -> bool:
        """Say whether a protein's short form is only an alias of one gene or another, as HDAC is of HDAC9."""
        is_used = (used := self._usage.genes.get(usage_key(short))) is not None and used.holds and used.meant > 1
        return short.isascii() and short.isalpha() and not (is_used or self._genes.with_symbol(short.upper()))

    def _sounds_like(self, listed: Sense, long_form: str) -> bool:
        is_formula = any(len(word) > 8 and word not in self._usage.words for word in term_key(long_form).split())
        return (listed.kind == Kind.COMPOUND and is_formula) or self._genes.share(listed.concept, long_form) >= 0.5
