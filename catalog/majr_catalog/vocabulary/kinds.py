"""The class of entity that a MeSH record is: by its place in the tree, and for a drug by its name too."""

import re
from collections.abc import Sequence

from majr_catalog.record.annotation import Kind
from majr_catalog.vocabulary.concepts import Concept
from majr_catalog.vocabulary.drugs import classes_by_name, is_biologic_name

# Disease attributes, such as Recurrence and Chronic Disease, and animal models. A place there makes nothing a disease.
_ATTRIBUTES = ("C23.550.288", "C23.550.291", "C22.232")

# The first row that holds one of a descriptor's tree numbers decides.
_BRANCHES: list[tuple[tuple[str, ...], Kind | None]] = [
    # Nucleic acids as a class.
    (("D13.444",), None),
    (("C", "F03"), Kind.DISEASE),
    (("D12.776.", "D08.811.", "D12.644.276.", "D12.644.360.", "D12.644.548."), Kind.PROTEIN),
    # Polymers.
    (("D05.750.",), Kind.COMPOUND),
    (
        ("D01.", "D02.", "D03.", "D04.", "D06.", "D08.211.", "D09.", "D10.", "D12.125.", "D12.644.", "D13."),
        Kind.COMPOUND,
    ),
]

# The branches in which every record is a biologic.
_BIOLOGICS = (
    "D06.472.699.587.200.200",  # Biphasic Insulins
    "D06.472.699.587.200.300",  # Insulin, Long-Acting
    "D06.472.699.587.200.400",  # Insulin, Short-Acting
    "D12.776.124.486.485.114.224.060.",  # Humanized monoclonal antibodies
    "D12.776.124.486.485.114.573.601.",  # Antitoxins
    "D12.776.124.486.485.114.632",  # Immunoglobulins, Intravenous
    "D20.215.894.",  # Vaccines
)
# Short peptides and rings, such as bradykinin, colistin and LDL cholesterol, are compounds wherever else they stand.
_SMALL = ("D04.", "D12.644.456.", "D12.644.548.691.692.433", "D09.698.718.594")
_PROTEIN_NAME = re.compile(r"(?i)\b(?:protein|receptor|precursor|angiotensinogen)\b|^pre-?pro")

# Classes by what their members do: mechanisms, effects, therapeutic uses, contrast media and pesticides.
_ACTIONS = ("D27.505.519.", "D27.505.696.", "D27.505.954.", "D27.505.259.500", "D27.720.031.700")
# Those that say too little to be an entity, or whose names articles mostly use for what the body makes.
_EMPTY_CLASSES = frozenset(
    """Enzyme Inhibitors; Enzyme Activators; Enzyme Reactivators; Protective Agents; Growth Substances;
    Growth Inhibitors; Immunologic Factors; Neurotransmitter Agents; Micronutrients; Trace Elements; Mitogens;
    Agglutinins; Hemagglutinins; Central Nervous System Agents; Peripheral Nervous System Agents; Sensory System Agents;
    Membrane Transport Modulators; Angiogenesis Inducing Agents; Angiogenesis Modulating Agents; Secretagogues;
    Endothelium-Dependent Relaxing Factors; Gasotransmitters; Plant Growth Regulators; Adjuvants, Immunologic;
    Siderophores; Coagulants; Astringents; Emetics; Oxidants; Pyrogens; Pulmonary Surfactants; Sequestering Agents;
    Pharmaceutical Solutions; Protease Inhibitors; Serine Proteinase Inhibitors; Cysteine Proteinase Inhibitors;
    Trypsin Inhibitors; Natriuretic Agents; Renal Agents; Pesticide Residues""".replace("\n   ", "").split("; ")
)


def descriptor_concept(ui: str, name: str, trees: tuple[str, ...], actions: tuple[str, ...] = ()) -> Concept:
    """Return a descriptor with its kind."""
    places = [tree for tree in trees if not tree.startswith(_ATTRIBUTES)]
    kind = next((kind for branches, kind in _BRANCHES if _is_under(places, branches)), None)
    is_biologic = _is_under(trees, _BIOLOGICS) or (_is_under(trees, ("D",)) and is_biologic_name(name))
    is_protein = kind == Kind.PROTEIN and (is_biologic or (_is_under(trees, _SMALL) and not _PROTEIN_NAME.search(name)))
    if is_biologic or is_protein or (not kind and _is_under(trees, _ACTIONS) and name not in _EMPTY_CLASSES):
        kind = Kind.COMPOUND
    parents = classes_by_name(name) if kind == Kind.COMPOUND else ()
    return Concept(ui, name, kind, (ui,), trees, actions=actions, parents=parents, is_protein=is_protein)


def supplementary_concept(
    ui: str, name: str, headings: Sequence[Concept], actions: tuple[str, ...] = (), is_drug: bool = False
) -> Concept:
    """Return a supplementary concept, of the kind of its first heading that has one.

    A heading that says what it is goes before one that says what it does. `is_drug` makes a protein a biologic.
    """
    deciding = min((one for one in headings if one.kind), key=_is_by_use, default=None)
    kind, is_protein = (deciding.kind, deciding.is_protein) if deciding else (None, False)
    if is_protein and _PROTEIN_NAME.search(name):
        kind, is_protein = Kind.PROTEIN, False
    if kind in (Kind.PROTEIN, None) and (is_biologic_name(name) or (is_drug and kind)):
        kind, is_protein = Kind.COMPOUND, kind == Kind.PROTEIN
    parents = classes_by_name(name) if kind == Kind.COMPOUND else ()
    ids = tuple(one.id for one in headings)
    return Concept(ui, name, kind, ids, actions=actions, parents=parents, is_protein=is_protein)


def is_drug_class(concept: Concept) -> bool:
    """Say whether a concept is a class of compounds by what they do, as the statins are."""
    return concept.kind == Kind.COMPOUND and bool(concept.trees) and all(one[:3] == "D27" for one in concept.trees)


def _is_by_use(heading: Concept) -> bool:
    return all(tree.startswith(("D20", "D27")) for tree in heading.trees)


def _is_under(trees: Sequence[str], branches: tuple[str, ...]) -> bool:
    return any(tree.startswith(branches) for tree in trees)
