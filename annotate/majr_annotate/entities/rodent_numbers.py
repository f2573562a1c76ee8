"""Learns the NCBI Gene numbers of the starter's mouse and rat genes, which come with MGI's and RGD's alone."""

from collections import Counter
from collections.abc import Iterator, Sequence

from majr_annotate.entities.examples import Example
from majr_annotate.entities.linker import finder_for, link_entities
from majr_annotate.entities.symbols import is_name, latinised
from majr_annotate.entities.usage import CorpusUsage, usage_key
from majr_annotate.text.passage import read_passages
from majr_catalog.record.annotation import Kind, Mention
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, MOUSE, RAT


def learn_rodent_numbers(
    examples: Sequence[Example], vocabulary: Vocabulary, starter: Vocabulary, usage: CorpusUsage
) -> dict[str, str]:
    """Pair MGI's and RGD's ids with the numbers that annotators gave. `vocabulary` has NCBI's list of mouse genes."""
    annotated = {one.id for example in examples for one in example.mentions if one.kind == Kind.GENE}
    numbers = {}
    for gene in filter(None, map(vocabulary.concepts.get, sorted(annotated))):
        if gene.taxon == MOUSE:
            namesakes = starter.named(gene.name.partition(" ")[0])
            numbers.update({one.id: gene.id for one in namesakes if one.name == gene.name and one.id != gene.id})
    linked = link_entities(read_passages([example.article for example in examples], vocabulary), vocabulary, usage)
    pairs: Counter[tuple[str, str]] = Counter()
    for example, mentions in zip(examples, linked, strict=True):
        if RAT in (species := {one.id for one in mentions if one.kind == Kind.ORGANISM}):
            found = sorted(_rat_genes(example, mentions, vocabulary, usage))
            is_alone = species <= {RAT, MOUSE, HUMAN}
            pairs.update({(gene, number): 2 if is_own and is_alone else 1 for gene, number, is_own in found})
    # An alias may have been linked to the wrong gene, and a number may be another species'. Either takes two articles.
    for gene_id, number in sorted(pairs, key=lambda pair: (-pairs[pair], pair)):
        if pairs[gene_id, number] >= 2 and gene_id not in numbers and number not in numbers.values():
            numbers[gene_id] = number
    return numbers


def _rat_genes(
    example: Example, mentions: Sequence[Mention], vocabulary: Vocabulary, usage: CorpusUsage
) -> Iterator[tuple[str, str, bool]]:
    """Yield each rat gene with a number that no list has, and say whether it stood under its own or its usual name."""
    genes = finder_for(vocabulary, usage).senses.genes
    ours = {(one.start, one.end): one.id for one in mentions if one.kind == Kind.GENE}
    unlisted = [one for one in example.mentions if one.kind == Kind.GENE and not vocabulary.concepts.get(one.id)]
    per_span = Counter((one.start, one.end) for one in unlisted)
    for one in unlisted:
        if (gene := ours.get((one.start, one.end))) and per_span[one.start, one.end] == 1:
            human = genes.in_humans(gene)
            for of_rat in genes.orthologues(human).get(RAT, ()) if human else [gene]:
                surface, symbol = example.article.text[one.start : one.end], vocabulary.name(of_rat).partition(" ")[0]
                if of_rat.startswith("RGD:"):
                    used = usage.genes.get(usage_key(surface))
                    is_usual = used is not None and used.holds and used.concept == human
                    yield of_rat, one.id, is_usual or is_name(surface) or latinised(surface) == latinised(symbol)
