"""Ties each change to its gene. A wrong gene is worse than none, so a change stays untied where two genes fit."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from majr_annotate.variants.context import LinkedText
from majr_catalog.record.annotation import Kind, Mention, Variant
from majr_catalog.variants.names import UNLISTED_PROTEIN

# Stands for a gene that the article names and the vocabulary does not link, such as gyrA or the spike, or for one of
# several.
_UNLINKED = "?"
_LONGEST_GAP = 70

_FILLER = (
    r"(?i:genes?|proteins?|mutations?|mutants?|variants?|polymorphisms?|SNPs?|substitutions?|alleles?|genotypes?|locus"
    r"|missense|nonsense|frameshift|splice|splicing|site|point|promoter|region|(?:exon|intron|codon) [0-9]+|coding"
    r"|novel|germline|somatic|h[a-z]{3,5}zygous|pathogenic|activating|single[- ]nucleotide|genetic|functional|common"
    r"|[35]['′]-?UTR|(?:kinase )?domain|human|subunit|NM_[0-9.]+|de novo|rare|hotspot|founder|deletion|insertion)"
)
# What stands between a gene and its change, and between a change and its gene.
_TIGHT = re.compile(r"(?:\)|\*[0-9]+[A-Z]?)?[-:_ ]{0,2}[(\[]?")
_LEADS = re.compile(
    rf"\)?(?:[-: ]\(?{_FILLER}\)?){{1,5}}(?:[,:]|,? (?:including|namely|such as|at|of))? ?[(\[]?"
    r"|\)? (?:with|at)(?: the| an?)? "
)
_FOLLOWS = re.compile(
    rf"[\])]?,?(?: {_FILLER}){{0,3}}(?: (?:was |were |is )?(?:located|found|identified|detected))?"
    rf" (?:in|of|within)(?: (?:the|of|in|{_FILLER})){{0,6}} "
)
_PRECEDES = re.compile(r"[- ](?:mutant |mutated )?| \((?=[^ ()]+\))")
_AND = re.compile(r"(?: genes?)?(?:,? and |,? or |, |/)(?:the )?")

_VARIES = re.compile(r"(?:[Mm]uta(?:tion|nt|ted)|[Vv]ariant|[Pp]olymorphism|SNP|[Ss]ubstitution|[Aa]llele|gene\b)s?")
_NAME_BEFORE = re.compile(r"([\w.-]*\w)\)?[- :]?\(?$")
_NAME_AFTER = re.compile(r"\)? (?P<of>(?:in|of) (?:the )?(?:human )?)?(?P<name>[\w-]*\w)")
_SYMBOL = re.compile(r"(?!(?:[a-z]*[DR]NA|SNP|SNV|PCR|CI|OR|WT|[ACGT]{2})s?$)[A-Za-z]+[-.]?[A-Z0-9][\w.-]*")
_OF_PATHOGEN = re.compile(r"virus|viral(?! oncogene)|sars-cov|covid|\bhiv|influenza|bacteri|isolates|plasmodium")


def tie_genes(changes: Sequence[Variant], context: LinkedText) -> list[Variant]:
    """Return the changes with their genes.

    The surest evidence comes first: a gene written beside the change, beside the same change elsewhere, or beside
    the list that it is in. Last comes the only gene that its sentence or its abstract says is mutated.
    """
    starts = {one.start for one in changes}
    before = [_gene_before(one, context) for one in changes]
    after = [_gene_after(one, context, starts) for one in changes]
    genes = _spread(changes, [left or right for left, right in zip(before, after, strict=True)])
    for places in _lists(changes, context):
        # "KRAS G12C and T790M in EGFR" is two lists.
        ends = {before[places[0]], after[places[-1]]} - {""} or {genes[at] for at in places} - {""}
        for at in places:
            genes[at] = genes[at] or (next(iter(ends)) if len(ends) == 1 else "")
    genes = _spread(changes, genes)
    if not all(genes):
        genes = _with_guesses(changes, genes, context)
    return [
        Variant(one.start, one.end, one.change, "" if gene == _UNLINKED else gene)
        for one, gene in zip(changes, genes, strict=True)
    ]


def _id(product: Mention) -> str:
    return product.id if product.kind == Kind.GENE else _UNLINKED


def _gene_before(change: Variant, context: LinkedText) -> str:
    text, name = context.text, _NAME_BEFORE.search(context.before(change.start, 20))
    if name and UNLISTED_PROTEIN.fullmatch(name[1]):
        return _UNLINKED
    product = context.product_before(change.start)
    if not product or change.start - product.end > _LONGEST_GAP:
        return ""
    gap = text[product.end : change.start]
    if not (_TIGHT.fullmatch(gap) or _LEADS.fullmatch(gap)):
        return ""
    # In "IL6 and TNF polymorphisms (rs1800795, rs1800629)", the list is of both genes.
    other = context.product_before(product.start)
    is_shared = other and other.id != product.id and _AND.fullmatch(text, other.end, product.start)
    return _UNLINKED if is_shared and re.search(r"s\b", gap) else _id(product)


def _gene_after(change: Variant, context: LinkedText, starts: set[int]) -> str:
    text, product = context.text, context.product_after(change.end)
    if not product or product.start - change.end > _LONGEST_GAP:
        return ""
    leads = _PRECEDES.match(text, change.end)
    if leads and leads.end() == product.start:
        # In "V600E KRAS G12D" the gene has a change of its own, and "N501Y-ACE2" is two proteins.
        has_own = not starts.isdisjoint(range(product.end, product.end + 3))
        return "" if has_own or _may_be_of_pathogen(change, context) else _id(product)
    if not _FOLLOWS.fullmatch(text, change.end, product.start):
        return ""
    other = context.product_after(product.end)
    is_shared = other and other.id != product.id and _AND.fullmatch(text, product.end, other.start)
    return _UNLINKED if is_shared and other and starts.isdisjoint(range(other.end, other.end + 3)) else _id(product)


def _lists(changes: Sequence[Variant], context: LinkedText) -> Iterator[list[int]]:
    """Yield the places in `changes` of each run of them that stands as one list."""
    numbers = [0]
    for left, right in pairwise(changes):
        numbers.append(numbers[-1] + (not context.are_listed(left.end, right.start)))
    return (list(places) for _, places in groupby(range(len(changes)), key=numbers.__getitem__))


def _agreed(changes: Sequence[Variant], genes: Sequence[str]) -> defaultdict[str, str]:
    """Return the gene of each change whose mentions have just one. A linked gene wins over an unlinked name."""
    found = defaultdict(set)
    for one, gene in zip(changes, genes, strict=True):
        if gene:
            found[one.change].add(gene)
    linked = {change: named - {_UNLINKED} for change, named in found.items()}
    return defaultdict(str, {change: one.pop() if len(one) == 1 else _UNLINKED for change, one in linked.items()})


def _spread(changes: Sequence[Variant], genes: Sequence[str]) -> list[str]:
    agreed = _agreed(changes, genes)
    return [agreed[one.change] if gene in ("", _UNLINKED) else gene for one, gene in zip(changes, genes, strict=True)]


def _with_guesses(changes: Sequence[Variant], genes: Sequence[str], context: LinkedText) -> list[str]:
    """Return the genes, filled in where all the mentions of a change point to the same mutated gene."""
    tied = ((one.start, gene) for one, gene in zip(changes, genes, strict=True) if gene)
    mutated = sorted((*tied, *_said_to_vary(changes, context)))
    in_head = {gene for at, gene in mutated if at < context.head_end}
    guesses = defaultdict(set)
    for one, gene in zip(changes, genes, strict=True):
        guesses[one.change].add(gene or _only_mutated(one, context, mutated, in_head))
    sole = {change: named.pop() for change, some in guesses.items() if len(named := some - {""}) == 1}
    return [gene or sole.get(one.change, "") for one, gene in zip(changes, genes, strict=True)]


def _may_be_of_pathogen(change: Variant, context: LinkedText) -> bool:
    """Say whether a change may be in a pathogen's protein, while the genes that its article names are the host's."""
    return change.change[0].isupper() and context.is_about(_OF_PATHOGEN)


def _said_to_vary(changes: Sequence[Variant], context: LinkedText) -> Iterator[tuple[int, str]]:
    """Yield the place and the gene of each phrase such as "KRAS mutations", "variants in gyrA" or "gyrA S83L"."""
    starts = {one.start for one in changes}
    places = [*(word.span() for word in _VARIES.finditer(context.text)), *((one.start, one.end) for one in changes)]
    for start, end in places:
        names = []
        if name := _NAME_BEFORE.search(near := context.before(start, 20)):
            names.append((start - len(near) + name.start(1), name[1]))
        if (name := _NAME_AFTER.match(context.text, end, end + 50)) and (name["of"] or start not in starts):
            names.append((name.start("name"), name["name"]))
        for first, word in names:
            mention = context.mention_at(first + len(word) - 1) or context.mention_at(first)
            if UNLISTED_PROTEIN.fullmatch(word):
                yield first, _UNLINKED
            elif mention and mention.kind in (Kind.GENE, Kind.PROTEIN):
                yield first, _id(mention)
            elif not mention and _SYMBOL.fullmatch(word) and starts.isdisjoint(range(first - 12, first + len(word))):
                yield first, _UNLINKED


def _only_mutated(change: Variant, context: LinkedText, mutated: Sequence[tuple[int, str]], in_head: set[str]) -> str:
    """Return the one gene that the change's sentence says is mutated, or else the one of the title and abstract.

    There is none if the genes that stand nearest to the change in its sentence are others.
    """
    # The genes that are said to be mutated beside a mitochondrial change are mostly those of the nucleus.
    if change.change.startswith("m.") or _may_be_of_pathogen(change, context):
        return ""
    first, last = context.sentence(change.start, change.end)
    genes = {gene for _, gene in mutated[bisect_left(mutated, (first, "")) : bisect_left(mutated, (last, ""))]}
    if not genes and change.start < context.head_end:
        genes = in_head
    around = (context.product_before(change.start), context.product_after(change.end))
    nearest = {one.id for one in around if one and one.kind == Kind.GENE and first <= one.start < last}
    return next(iter(genes)) if len(genes) == 1 and (not nearest or nearest & genes) else ""
