"""The class of entity that a place in the MeSH tree stands for."""

from collections.abc import Sequence

from majr_catalog.record.annotation import Kind

# The first row that holds one of a descriptor's tree numbers decides.
_BRANCHES: list[tuple[tuple[str, ...], Kind | None]] = [
    # Disease attributes such as Recurrence, animal models, and nucleic acids as a class.
    (("C23.550.288", "C23.550.291", "C22.232", "D13.444"), None),
    (("C", "F03"), Kind.DISEASE),
    (("D12.776.", "D08.811.", "D12.644.276.", "D12.644.360.", "D12.644.548."), Kind.PROTEIN),
    # Polymers.
    (("D05.750.",), Kind.COMPOUND),
    (
        ("D01.", "D02.", "D03.", "D04.", "D06.", "D08.211.", "D09.", "D10.", "D12.125.", "D12.644.", "D13."),
        Kind.COMPOUND,
    ),
]


def kind_of(trees: Sequence[str]) -> Kind | None:
    for branches, kind in _BRANCHES:
        if any(tree.startswith(branches) for tree in trees):
            return kind
    return None
