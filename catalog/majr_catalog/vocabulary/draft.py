"""A vocabulary as its differences from a base. Only the rows that differ are written, so a small change is quick."""

from collections.abc import Collection, Iterable
from pathlib import Path

from majr_catalog.vocabulary.compiled import (
    Summary,
    Vocabulary,
    by_standing,
    gene_taxa_of,
    keyed,
    write_summary,
    write_terms,
)
from majr_catalog.vocabulary.concepts import Concept, Term, with_parents
from majr_catalog.vocabulary.table import write_table


class Draft:
    """The changes to a base vocabulary so far. A concept that is gone is None."""

    def __init__(self, base: Vocabulary) -> None:
        self.base = base
        self.tree = base.tree
        self.concepts: dict[str, Concept | None] = {}
        self.spellings: dict[str, tuple[Term, ...]] = {}
        self.qualifiers = list(base.qualifiers)
        self.stopped: set[str] = set()
        # The species of each strain.
        self.species: dict[str, str] = {}
        # As in `Lexicon`.
        self.lineage = b""

    def concept(self, concept_id: str) -> Concept | None:
        return self.concepts[concept_id] if concept_id in self.concepts else self.base.concepts.get(concept_id)

    def terms(self, concept_id: str) -> tuple[Term, ...]:
        if concept_id in self.spellings:
            return self.spellings[concept_id]
        return self.base.spellings.get(concept_id) or ()

    def put(self, concept: Concept, terms: list[Term]) -> None:
        self.concepts[concept.id] = concept
        self.spellings[concept.id] = by_standing(terms)

    def extend(self, concept_id: str, terms: Iterable[Term]) -> None:
        """Give a concept these spellings too, whichever concept they were made for."""
        if self.concept(concept_id):
            more = (Term(term.text, concept_id, term.standing, term.is_own) for term in terms)
            self.spellings[concept_id] = by_standing([*self.terms(concept_id), *more])

    def place(self, concept_id: str, parents: Collection[str]) -> None:
        if parents and (concept := self.concept(concept_id)):
            self.concepts[concept_id] = with_parents(concept, parents)

    def drop(self, concept_id: str) -> None:
        self.concepts[concept_id] = None
        self.spellings[concept_id] = ()

    def gene_taxa(self) -> frozenset[str]:
        return self.base.gene_taxa | gene_taxa_of(filter(None, self.concepts.values()))

    def write(self, folder: Path, base: str) -> None:
        """Write the rows that differ from the base, whose path is as in `Summary`."""
        summary = Summary(self.gene_taxa(), base, tuple(self.qualifiers), tuple(sorted(self.stopped)))
        write_summary(folder, summary, self.tree)
        write_table(folder / "concepts", self.concepts)
        write_table(folder / "spellings", {concept: terms or None for concept, terms in self.spellings.items()})
        write_terms(folder, self._changed_terms())
        write_table(folder / "stopped", dict.fromkeys(self.stopped))

    def _changed_terms(self) -> dict[str, tuple[Term, ...] | None]:
        gained: list[Term] = []
        lost: set[Term] = set()
        for concept_id, terms in self.spellings.items():
            before = set(self.base.spellings.get(concept_id) or ())
            gained += (term for term in terms if term not in before)
            lost |= before.difference(terms)
        rows: dict[str, tuple[Term, ...] | None] = dict.fromkeys(keyed([lost]))
        rows.update(keyed([gained]))
        for key, new in rows.items():
            kept = [term for term in self.base.all_terms.get(key) or () if term not in lost]
            if kept or len(new or ()) > 1:
                rows[key] = by_standing([*kept, *(new or ())])
        return rows
