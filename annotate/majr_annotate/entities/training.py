"""Counts how terms are used. `majr.train_entities` makes the shipped file with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from majr_annotate.entities.candidates import SpanFinder
from majr_annotate.entities.examples import Example
from majr_annotate.entities.genes import GeneInventory
from majr_annotate.entities.linker import choose_spans
from majr_annotate.entities.spans import Sense, Span
from majr_annotate.entities.usage import CorpusUsage, MeaningCount, usage_key
from majr_annotate.text.abbreviations import find_abbreviations
from majr_annotate.text.passage import Passage, read_passages
from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import HUMAN, Concept, is_mesh_id
from majr_catalog.vocabulary.kinds import is_drug_class
from majr_catalog.vocabulary.matcher import stands_free
from majr_catalog.vocabulary.spelling import BREAK, term_key

_MIN_WORD_USES = 4
_MIN_DEFINITIONS = 2
_MAX_WORDS = 6
# A class of drugs is a chemical in PubTator if this many more articles mark it as one than do not.
# A class by structure is one unless this many fewer do.
_MIN_MARKED = 2
_WORD = re.compile(r"(?<![.?!:] )(?<![\w-])[A-Za-z]{2,}(?![\w-])")
# Annotators may give a gene's number to a variant, such as G12D, or to the last part of a name.
_NO_NAME = re.compile(r"[A-Z]\d{2,4}[A-Z]|(?:alpha|beta|gamma|delta|[α-ω])\W*\d?\W*")
_ABOUT_GENES = re.compile(r"\b(?:gene[st ]|protein|express|muta[nt]|kinase|receptor|signall?ing|enzym|cytokine|serum)")

Chosen = Sequence[tuple[Span, Sense]]
Meanings = defaultdict[str, Counter[tuple[Kind, str]]]


def count_words(texts: Iterable[str]) -> CorpusUsage:
    """Count which words are ordinary in unannotated abstracts, and what short forms usually stand for."""
    spellings: Counter[str] = Counter()
    definitions: defaultdict[str, Counter[str]] = defaultdict(Counter)
    elsewhere: Counter[str] = Counter()
    for text in texts:
        spellings.update(used := set(_WORD.findall(text)))
        if not _ABOUT_GENES.search(text):
            elsewhere.update(filter(str.isupper, used))
        for one in find_abbreviations(text):
            definitions[one.short][text[one.start : one.end]] += 1
    words = frozenset(
        word
        for word, uses in spellings.items()
        if word.islower() and uses >= max(_MIN_WORD_USES, spellings[word.title()] / 2)
    )
    verbs = frozenset(word for word in words if _is_verb(word, spellings))
    usual = {short: _usual(forms) for short, forms in definitions.items() if forms.total() >= _MIN_DEFINITIONS}
    acronyms = frozenset(word for word, uses in elsewhere.items() if uses > 1 and 2 * uses >= spellings[word])
    return CorpusUsage(long_forms=usual, acronyms=acronyms, words=words, verbs=verbs)


def _is_verb(word: str, spellings: Counter[str]) -> bool:
    stem = word.removesuffix("e")
    return len(word) > 3 and 5 * (spellings[f"{stem}ing"] + spellings[f"{stem}ed"]) > spellings[word]


def _usual(long_forms: Counter[str]) -> tuple[str, int]:
    """Return the commonest long form and its share. "Confidence interval" and "confidence limit" count as one."""
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for long_form, uses in sorted(long_forms.items()):
        meanings[term_key(long_form)[:5]][long_form] = uses
    best = max(meanings.values(), key=Counter.total)
    return best.most_common(1)[0][0], 100 * best.total() // long_forms.total()


def count_meanings(examples: Sequence[Example], vocabulary: Vocabulary, words: CorpusUsage) -> CorpusUsage:
    """Add what annotated articles show: terms that vocabularies lack, and terms that seldom mean what is listed."""
    passages = read_passages([example.article for example in examples], vocabulary)
    genes: Meanings = defaultdict(Counter)
    entities: Meanings = defaultdict(Counter)
    inventory = GeneInventory(vocabulary, words)
    as_human = [_with_human_genes(example, inventory, vocabulary) for example in examples]
    about = Counter(gene for one in as_human for gene in {m.id for m in one.mentions if m.kind == Kind.GENE})
    words = replace(words, gene_articles={gene: n for gene, n in about.items() if vocabulary.concepts.get(gene)})
    for example, passage in zip(as_human, passages, strict=True):
        for key, kind, concept in _annotated_terms(example, passage, vocabulary):
            (genes if kind == Kind.GENE else entities)[key][kind, concept] += 1
    hopeful = replace(words, genes=_best(genes), entities=_best(entities))
    misses: Counter[tuple[bool, str]] = Counter()
    marked: Counter[str] = Counter()
    for example, passage, found in zip(as_human, passages, SpanFinder(vocabulary, hopeful).find(passages), strict=True):
        chosen = choose_spans(passage, found)
        misses.update(_misses(example, passage, chosen, vocabulary))
        marked.update(_marked_classes(example, chosen, vocabulary))
    actions = (vocabulary[one] for place, one in vocabulary.tree.owners.items() if place.startswith("D27"))
    unmarked = frozenset(one.id for one in actions if is_drug_class(one) and marked[one.id] < _MIN_MARKED)
    unmarked |= {one for one, count in marked.items() if count <= -_MIN_MARKED}
    usages = {True: dict(hopeful.genes), False: dict(hopeful.entities)}
    for (is_gene, key), missed in misses.items():
        used = usages[is_gene].get(key) or MeaningCount(Kind.GENE if is_gene else Kind.COMPOUND, "", 0, 0)
        if used.meant or missed > 1:
            usages[is_gene][key] = replace(used, seen=used.meant + missed)
    return replace(words, genes=usages[True], entities=usages[False], drug_classes=unmarked)


def _with_human_genes(example: Example, inventory: GeneInventory, vocabulary: Vocabulary) -> Example:
    """Put its human orthologue in the place of each mouse gene, since the two go by the same names."""
    mentions = (
        replace(one, id=inventory.in_humans(one.id) or one.id)
        if one.kind == Kind.GENE and vocabulary.concepts.get(one.id)
        else one
        for one in example.mentions
    )
    return Example(example.article, tuple(dict.fromkeys(mentions)), example.kinds)


def _annotated_terms(example: Example, passage: Passage, vocabulary: Vocabulary) -> set[tuple[str, Kind, str]]:
    """Return the annotated terms, but for short forms, which differ by article, and other species' genes."""
    defined = {one.short.removesuffix("s") for one in passage.abbreviations}
    per_span = Counter((mention.start, mention.end) for mention in example.mentions)
    terms = set()
    for mention in example.mentions:
        surface, concept = passage.text[mention.start : mention.end], vocabulary.concepts.get(mention.id)
        key = usage_key(surface)
        if (
            concept
            and _is_of_kind(concept, mention.kind)
            and per_span[mention.start, mention.end] == 1
            and surface.removesuffix("s") not in defined
            and len(surface) > 1
            and surface[0].isalnum()
            and BREAK not in key
            and not _NO_NAME.fullmatch(surface)
            and stands_free(passage.text, mention.start, mention.end)
            and len(key.split()) <= _MAX_WORDS
        ):
            terms.add((key, mention.kind, mention.id))
    return terms


def _is_of_kind(concept: Concept, kind: Kind) -> bool:
    """Say whether a concept is of its annotated kind. Of the proteins, only peptide hormones are compounds here."""
    if kind == Kind.COMPOUND and concept.kind == Kind.PROTEIN:
        return any(tree.startswith("D06.472.699") for tree in concept.trees)
    return concept.taxon == HUMAN if kind == Kind.GENE else kind != Kind.ORGANISM


def _best(meanings: Meanings) -> dict[str, MeaningCount]:
    best = {key: max(sorted(counts.items()), key=lambda one: one[1]) for key, counts in meanings.items()}
    return {key: MeaningCount(kind, concept, uses, uses) for key, ((kind, concept), uses) in best.items()}


def _marked_classes(example: Example, chosen: Chosen, vocabulary: Vocabulary) -> dict[str, int]:
    """Return each class of compounds in an article, with 1 if the annotators took it for a chemical and -1 if not."""
    if Kind.COMPOUND not in example.kinds:
        return {}
    chemicals = {one.id for one in example.mentions if one.kind == Kind.COMPOUND}
    compounds = (vocabulary[sense.concept] for _, sense in chosen if sense.kind == Kind.COMPOUND)
    classes = (
        one for one in compounds if is_drug_class(one) or (one.name.endswith("s") and vocabulary.children(one.id))
    )
    return {one.id: 1 if one.id in chemicals else -1 for one in classes}


def _misses(example: Example, passage: Passage, chosen: Chosen, vocabulary: Vocabulary) -> set[tuple[bool, str]]:
    """Return the keys that would be linked, as genes or not, to something that the annotators did not find."""
    defined = {one.short.removesuffix("s") for one in passage.abbreviations}
    annotated = {mention.id for mention in example.mentions}
    genes = [mention for mention in example.mentions if mention.kind == Kind.GENE]
    retired = [one for one in example.mentions if is_mesh_id(one.id) and not vocabulary.concepts.get(one.id)]
    missed = set()
    for (start, end), sense in chosen:
        surface = passage.text[start:end]
        # An annotation with an id that MeSH has since retired says nothing against the present one.
        if surface.removesuffix("s") in defined or any(one.start < end and start < one.end for one in retired):
            continue
        if sense.genes and Kind.GENE in example.kinds:
            here = [vocabulary.concepts.get(one.id) for one in genes if one.start < end and start < one.end]
            # Another species' gene says nothing on which human gene the words name.
            if all(gene and gene.taxon == HUMAN for gene in here) and annotated.isdisjoint(sense.genes.get(HUMAN, ())):
                missed.add((True, usage_key(surface)))
        is_scored = sense.kind in example.kinds & {Kind.COMPOUND, Kind.DISEASE} and is_mesh_id(sense.concept)
        if is_scored and sense.concept not in annotated:
            missed.add((False, usage_key(surface)))
    return missed
