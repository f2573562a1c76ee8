"""How far to believe that a name means the gene that annotators gave it."""

from majr_annotate.entities.genes import Genes
from majr_annotate.entities.symbols import Trust, is_name
from majr_annotate.entities.usage import CorpusUsage, MeaningCount
from majr_catalog.vocabulary.concepts import HUMAN


def is_believed(used: MeaningCount, listed: Genes, other_concept: str, key: str, usage: CorpusUsage) -> bool:
    """Say whether enough annotated articles link a name to a gene.

    Annotators link a family's name to the member that one article is about, which says little of the next.
    """
    if not used.holds or used.concept in listed.get(HUMAN, ()):
        return used.holds
    return used.meant >= (3 if other_concept else 2 if usage.words.issuperset(key.split()) else 1)


def trust_in_usage(surface: str, used: MeaningCount, usage: CorpusUsage) -> Trust:
    """Return the trust in a name that annotators link to a gene. All of their articles are about genes."""
    word = surface.lower().rstrip("0123456789 -")
    if not is_name(word) and (word in usage.words or word.removesuffix("s") in usage.words):
        if surface.islower() and not any(map(str.isdigit, surface.partition(" ")[0])):
            return Trust.NEVER
        if surface.isalpha() and not (surface.isupper() and used.meant > 2):
            return Trust.DOUBTFUL
    if used.meant == 1 and len(surface) <= 5 and surface.isalpha() and surface.islower():
        return Trust.DOUBTFUL
    if len(surface) <= 2 or surface in usage.acronyms:
        return Trust.LIKELY if used.meant > 2 and surface.isalpha() else Trust.DOUBTFUL
    return Trust.LIKELY if surface.isalpha() and len(surface) <= 4 and used.meant < 3 else Trust.SURE
