"""The MeSH tree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

# The letters that tree numbers start with. They are not descriptors.
CATEGORIES = {
    "A": "Anatomy",
    "B": "Organisms",
    "C": "Diseases",
    "D": "Chemicals and Drugs",
    "E": "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
    "F": "Psychiatry and Psychology",
    "G": "Phenomena and Processes",
    "H": "Disciplines and Occupations",
    "I": "Anthropology, Education, Sociology, and Social Phenomena",
    "J": "Technology, Industry, and Agriculture",
    "K": "Humanities",
    "L": "Information Science",
    "M": "Named Groups",
    "N": "Health Care",
    "V": "Publication Characteristics",
    "Z": "Geographicals",
}


class Tree:
    """The MeSH tree. `owners` maps each tree number to the id of its descriptor."""

    def __init__(self, owners: Mapping[str, str]) -> None:
        self.owners = owners
        self._below: dict[str, list[str]] = defaultdict(list)
        for number in sorted(owners):
            self._below[number.rpartition(".")[0] or number[0]].append(number)

    def below(self, place: str) -> list[str]:
        """Return the tree numbers one level under a tree number, or under a category's letter."""
        return self._below.get(place, [])

    def ancestors(self, concept_id: str, numbers: Sequence[str]) -> tuple[str, ...]:
        """Return a descriptor's ancestors by tree number, as PubMed explodes, and not by a parent's other places."""
        above = {number[:at] for number in numbers for at, letter in enumerate(number) if letter == "."}
        return tuple(sorted({self.owners[number] for number in above if number in self.owners} - {concept_id}))
