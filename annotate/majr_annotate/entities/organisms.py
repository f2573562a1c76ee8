"""The everyday names of organisms, and the groups that matter for whose genes an article means."""

from enum import Enum, auto
from functools import lru_cache

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.compiled import Vocabulary
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.species import model_organism
from majr_catalog.vocabulary.spelling import term_key

# Each is a name that vocabularies have, with the words that articles use for it.
_CALLED = {
    "Humans": "patient, inpatient, outpatient, man, men, woman, women",
    "Mice": "murine, Mus musculus",
    "Rats": "Rattus norvegicus",
    "Cattle": "bovine, Bos taurus",
    "Swine": "porcine, piglet, Sus scrofa",
    "Dogs": "canine",
    "Cats": "feline",
    "Horses": "equine",
    "Sheep": "ovine, Ovis aries",
    "Goats": "caprine",
    "Chickens": "chick, broiler",
    "Macaca mulatta": "rhesus monkey, rhesus macaque",
    "Drosophila melanogaster": "Drosophila",
    "Saccharomyces cerevisiae": "yeast, budding yeast",
    "Schizosaccharomyces": "fission yeast, Schizosaccharomyces pombe, S. pombe",
    "Arabidopsis": "Arabidopsis thaliana, A. thaliana",
    "Oryza": "rice, Oryza sativa",
    "Zea mays": "maize",
    "Triticum": "wheat, Triticum aestivum",
    "Hordeum": "barley",
    "Glycine max": "soybean",
    "Solanum lycopersicum": "tomato",
    "Solanum tuberosum": "potato",
}
COMMON_NAMES = {term_key(word).rstrip(): name for name, words in _CALLED.items() for word in words.split(", ")}

# Ways of life, such as "Animals, Wild", "Trees" and "Spores".
_FORMS = ("B01.050.050", "B01.650", "B05")


class OrganismGroup(Enum):
    VIRUS = auto()
    PROKARYOTE = auto()
    VERTEBRATE = auto()
    OTHER = auto()


_BRANCHES = [
    (("B04",), OrganismGroup.VIRUS),
    (("B02", "B03"), OrganismGroup.PROKARYOTE),
    (("B01.050.150.900",), OrganismGroup.VERTEBRATE),
]


@lru_cache(maxsize=1 << 14)
def group_of(organism: str, vocabulary: Vocabulary) -> OrganismGroup:
    """Return an organism's group, by its place in the MeSH tree or, if MeSH lacks it, by that of its genus."""
    concept = vocabulary.concepts.get(organism)
    if concept is None:
        return OrganismGroup.OTHER
    places = [vocabulary.concepts.get(heading) for heading in concept.headings]
    places = places or [vocabulary.descriptor(concept.name), vocabulary.descriptor(concept.name.partition(" ")[0])]
    trees = [tree for place in places if place for tree in place.trees]
    for branches, group in _BRANCHES:
        if any(tree.startswith(branches) for tree in trees):
            return group
    return OrganismGroup.VIRUS if "virus" in concept.name or "phage" in concept.name else OrganismGroup.OTHER


def is_organism(concept: Concept, vocabulary: Vocabulary) -> bool:
    """Say whether a concept is a taxon, or a descriptor for one. A model organism's strains do not count."""
    if concept.kind == Kind.ORGANISM:
        return True
    if not concept.trees or not all(tree.startswith("B") and not tree.startswith(_FORMS) for tree in concept.trees):
        return False
    above = (one for ancestor in concept.ancestors for one in vocabulary.named(vocabulary.name(ancestor)))
    return not any(model_organism(one.id) for one in above)
