"""A tiny MeSH, and made-up records that were indexed by known rules."""

import random

from majr_catalog.record.article import Article, NlmHeading, Section
from majr_catalog.vocabulary.compiled import Vocabulary, compile_vocabulary
from majr_catalog.vocabulary.concepts import Concept, Standing, Term

ORGANS = ["Liver", "Kidney", "Spleen", "Pancreas", "Thymus", "Retina", "Cornea", "Placenta"]
DRUGS = ["Aspirin", "Heparin", "Insulin", "Morphine", "Caffeine", "Digoxin", "Warfarin", "Lithium"]
TREES = {
    "Viscera": "A01",
    **{name: f"A01.{at}" for at, name in enumerate(ORGANS)},
    **{name: f"D02.{at}" for at, name in enumerate(DRUGS)},
    "Humans": "B01.1",
    "Zebrafish": "B01.2",
    "Axolotl": "B01.3",
    "Renal Artery|Kidney Artery": "A07.1",
    "Renal Veins|Kidney Veins": "A07.2",
    "Kidney Transplantation": "E04.1",
}
# How often the drug in a title is starred. Nothing in the text tells when.
STARRED = 0.7


def tiny_vocabulary(folder, trees=TREES):
    entries = []
    for at, (names, tree) in enumerate(trees.items()):
        ui, (name, *synonyms) = f"D{at:06}", names.split("|")
        entries += [Concept(ui, name, None, (ui,), (tree,)), Term(name, ui, Standing.NAME)]
        entries += [Term(synonym, ui, Standing.SYNONYM) for synonym in synonyms]
    compile_vocabulary(entries, folder)
    return Vocabulary(folder)


def indexed_articles(count, seed=0):
    """The title's organ is major. A drug that only the abstract names is no heading. Larvae mean Zebrafish."""
    draw = random.Random(seed)
    for pmid in range(1, count + 1):
        organ, (drug, aside), fish = draw.choice(ORGANS), draw.sample(DRUGS, 2), draw.random() < 0.3
        subjects = "larvae" if fish else "volunteers"
        yield Article(
            pmid=str(pmid),
            title=f"{drug} and the {organ.lower()}.",
            abstract=(Section(f"We studied {seed}{pmid:05} {subjects}. None had taken {aside.lower()}."),),
            date="2020",
            nlm_headings=(
                NlmHeading(organ, starred=True),
                NlmHeading(drug, starred=draw.random() < STARRED),
                NlmHeading("Zebrafish" if fish else "Humans"),
            ),
        )
