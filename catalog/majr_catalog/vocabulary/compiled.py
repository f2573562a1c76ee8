"""A compiled vocabulary: concepts by id, and terms by their folded spelling."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept, Placement, Term, with_parents
from majr_catalog.vocabulary.phrases import PhraseFilter, write_phrases
from majr_catalog.vocabulary.qualifiers import OWN_QUALIFIERS, MeshQualifier, Qualifiers
from majr_catalog.vocabulary.spelling import term_key
from majr_catalog.vocabulary.table import DiskTable, write_table
from majr_catalog.vocabulary.tree import Tree

# Bounds the time that a completion takes for a start as common as "pro".
_KEYS_SCANNED = 20_000
_CACHED_CONCEPTS = 1 << 14


@dataclass(frozen=True)
class Summary:
    """A vocabulary's small parts. `base` is the one that it changes, as a path from the folder that holds it."""

    gene_taxa: frozenset[str]
    base: str = ""
    qualifiers: tuple[MeshQualifier, ...] = ()
    stopped: tuple[str, ...] = ()


class Vocabulary:
    """An open vocabulary. `terms` is for matching, so it lacks what a stop list names. `all_terms` lacks nothing.

    `spellings` has each concept's terms. `gene_taxa` are the species that have a gene list.
    """

    def __init__(self, folder: Path) -> None:
        summary = msgspec.json.decode((folder / "summary.json").read_bytes(), type=Summary)
        base = Vocabulary(folder.parent / summary.base) if summary.base else None
        self.folder = folder
        self.gene_taxa = summary.gene_taxa
        self.stopped = summary.stopped
        self.qualifiers = Qualifiers(summary.qualifiers or OWN_QUALIFIERS)
        self.concepts: DiskTable[Concept] = DiskTable(
            folder / "concepts", Concept, base.concepts if base else None, _CACHED_CONCEPTS
        )
        terms = tuple[Term, ...]
        self.spellings: DiskTable[tuple[Term, ...]] = DiskTable(
            folder / "spellings", terms, base.spellings if base else None
        )
        self.all_terms: DiskTable[tuple[Term, ...]] = DiskTable(
            folder / "terms", terms, base.all_terms if base else None
        )
        self.terms = DiskTable(folder / "stopped", terms, self.all_terms) if summary.stopped else self.all_terms
        self.phrases: PhraseFilter = PhraseFilter(folder, base.phrases if base else None)

    def __getitem__(self, concept_id: str) -> Concept:
        concept = self.concepts.get(concept_id)
        if concept is None:
            raise KeyError(concept_id)
        return concept

    def name(self, concept_id: str) -> str:
        """Return a concept's name. A heading that this vocabulary lacks has its name for its id."""
        concept = self.concepts.get(concept_id)
        return concept.name if concept else concept_id

    def named(self, text: str) -> list[Concept]:
        """Return the concepts that `text` is a term of: exact spellings first, then by standing."""
        terms = self.all_terms.get(term_key(text)) or ()
        exact_first = sorted(terms, key=lambda term: term.text.casefold() != text.casefold())
        return [self[concept] for concept in dict.fromkeys(term.concept for term in exact_first)]

    def descriptor(self, text: str) -> Concept | None:
        """Return the MeSH descriptor with this name or entry term."""
        return next((concept for concept in self.named(text) if concept.is_descriptor), None)

    def synonyms(self, concept_id: str) -> list[str]:
        """Return a concept's terms other than its name, by standing. Of those that differ only in case, one is kept."""
        texts: dict[str, str] = {}
        for term in self.spellings.get(concept_id) or ():
            texts.setdefault(term.text.casefold(), term.text)
        texts.pop(self.name(concept_id).casefold(), None)
        return list(texts.values())

    def starting_with(self, text: str, limit: int = 10) -> list[Concept]:
        """Return the concepts with a term that starts with `text`, shortest term first."""
        # The last word may be unfinished, and then must not be folded: "diabetes i" can go on as insipidus.
        before, _, last = text.rpartition(" ")
        starts = {term_key(text).rstrip(), (term_key(before) + last.casefold()).rstrip()} - {""}
        keys = {key for start in starts for key in islice(self.all_terms.keys(start), _KEYS_SCANNED)}
        found: dict[str, None] = {}
        for key in sorted(keys, key=lambda key: (len(key), key)):
            found.update(dict.fromkeys(term.concept for term in self.all_terms.get(key) or ()))
            if len(found) >= limit:
                break
        return [self[concept] for concept in islice(found, limit)]

    def without_terms(self, is_left_out: Callable[[Term], bool]) -> "Vocabulary":
        """Return a view of this vocabulary in which those terms name nothing."""

        def kept(terms: tuple[Term, ...]) -> tuple[Term, ...]:
            return tuple(filterfalse(is_left_out, terms))

        view = copy(self)
        view.terms, view.all_terms = self.terms.mapped(kept), self.all_terms.mapped(kept)
        return view

    @cached_property
    def tree(self) -> Tree:
        return Tree(msgspec.json.decode((self.folder / "tree.json").read_bytes(), type=dict[str, str]))

    def children(self, concept_id: str) -> list[Concept]:
        """Return the descriptors one level under any of a descriptor's places, in the tree's order."""
        owners = (self.tree.owners[number] for place in self[concept_id].trees for number in self.tree.below(place))
        return [self[owner] for owner in dict.fromkeys(owners)]


def layers(folder: Path) -> Iterator[Path]:
    """Yield a vocabulary's folder, and then each that it is laid over. A folder is read only after it is yielded."""
    yield folder
    if base := msgspec.json.decode((folder / "summary.json").read_bytes(), type=Summary).base:
        yield from layers(folder.parent / base)


def compile_vocabulary(entries: Iterable[Concept | Term | Placement], folder: Path) -> None:
    """Write a vocabulary that has no base. A term whose concept is not among the entries is left out.

    A placement must come after its concept.
    """
    concepts: dict[str, Concept] = {}
    spellings: dict[str, list[Term]] = defaultdict(list)
    for entry in entries:
        if isinstance(entry, Concept):
            concepts[entry.id] = entry
        elif isinstance(entry, Term):
            spellings[entry.concept].append(entry)
        elif entry.parents and entry.concept in concepts:
            concepts[entry.concept] = with_parents(concepts[entry.concept], entry.parents)
    tree = Tree({number: concept.id for concept in concepts.values() for number in concept.trees})
    for owner in set(tree.owners.values()):
        concepts[owner] = replace(concepts[owner], ancestors=tree.ancestors(owner, concepts[owner].trees))
    write_summary(folder, Summary(gene_taxa_of(concepts.values())), tree)
    write_table(folder / "concepts", concepts)
    known = {concept: by_standing(spellings.pop(concept)) for concept in concepts if concept in spellings}
    del concepts, spellings
    write_table(folder / "spellings", known)
    terms = keyed(known.values())
    del known
    write_terms(folder, terms)


def write_terms(folder: Path, terms: Mapping[str, tuple[Term, ...] | None]) -> None:
    write_table(folder / "terms", terms)
    write_phrases(folder, terms)


def write_summary(folder: Path, summary: Summary, tree: Tree) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "summary.json").write_bytes(msgspec.json.encode(summary))
    (folder / "tree.json").write_bytes(msgspec.json.encode(tree.owners))


def gene_taxa_of(concepts: Iterable[Concept]) -> frozenset[str]:
    return frozenset(concept.taxon for concept in concepts if concept.kind == Kind.GENE and concept.taxon)


def by_standing(terms: Sequence[Term]) -> tuple[Term, ...]:
    """Sort terms by standing, the user's own before others of theirs, and keep each spelling of a concept once."""
    if len(terms) == 1:
        return tuple(terms)
    best: dict[tuple[str, str], Term] = {}
    for term in sorted(terms, key=lambda term: (term.standing, not term.is_own)):
        best.setdefault((term.text, term.concept), term)
    return tuple(best.values())


def keyed(spellings: Iterable[Iterable[Term]]) -> Mapping[str, tuple[Term, ...]]:
    """Return the terms under their keys, by standing."""
    rows: dict[str, tuple[Term, ...]] = {}
    shared = set()
    for terms in spellings:
        for term in terms:
            key = term_key(term.text)
            if key in rows:
                rows[key] += (term,)
                shared.add(key)
            elif key:
                rows[key] = (term,)
    for key in shared:
        rows[key] = by_standing(rows[key])
    return rows
