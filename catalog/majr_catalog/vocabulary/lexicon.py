"""What one added file holds, whatever its format."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from majr_catalog.errors import InputError
from majr_catalog.vocabulary.concepts import Concept, Standing, Term
from majr_catalog.vocabulary.qualifiers import MeshQualifier

# Compiling holds every added term in memory.
MAX_TERMS = 4_000_000

# A description that more concepts of a species share, such as "hypothetical protein", names none of them.
_MAX_SHARING = 3


class Lexicon(msgspec.Struct):
    # What the file is about, such as its species. With nothing here, the file is known by its name.
    covers: list[str] = []
    concepts: dict[str, Concept] = {}
    terms: list[Term] = []
    # The taxon of a MeSH record.
    organisms: dict[str, str] = {}
    # The species of a strain, and how many taxa were read to find those.
    species: dict[str, str] = {}
    taxa: int = 0
    # At each taxon's number, that of its parent, as an array of 32-bit integers. A dictionary would take 400 MB.
    lineage: bytes = b""
    # The classes just above each class of an ontology.
    ontology: dict[str, list[str]] = {}
    # For a concept of the starter, the one that takes its place.
    successors: dict[str, str] = {}
    # For a concept of an ontology, the MeSH record that it refers to, or "" for none.
    in_mesh: dict[str, str] = {}
    # Set for a user's own table, with the line of each id that the vocabulary must have already.
    own: bool = False
    references: dict[str, str] = {}
    qualifiers: list[MeshQualifier] = []
    stopped: list[str] = []

    def add(self, concept: Concept, synonyms: Iterable[str] = (), aliases: Iterable[str] = ()) -> None:
        self.concepts[concept.id] = concept
        self.name(concept.id, [concept.name], Standing.NAME)
        self.name(concept.id, synonyms, Standing.SYNONYM)
        self.name(concept.id, aliases, Standing.ALIAS)

    def name(self, concept_id: str, texts: Iterable[str], standing: Standing) -> None:
        self.terms += [Term(text, concept_id, standing) for text in texts if text]
        if len(self.terms) > MAX_TERMS:
            raise InputError(f"it has more than {MAX_TERMS:,} terms, which is the limit. Add a part of it")

    def drop_shared_descriptions(self) -> None:
        """Drop the descriptions that many concepts of a species share. Symbols stay, however many have them."""

        def meaning(term: Term) -> tuple[str, str]:
            return term.text, self.concepts[term.concept].taxon

        sharing = Counter(meaning(term) for term in self.terms if " " in term.text or term.standing == Standing.SYNONYM)
        self.terms = [
            term
            for term in self.terms
            if sharing[meaning(term)] <= _MAX_SHARING or (" " not in term.text and term.standing != Standing.SYNONYM)
        ]

    @property
    def records(self) -> int:
        return len(self.concepts.keys() | self.references) + len(self.qualifiers) + len(self.stopped) or self.taxa
