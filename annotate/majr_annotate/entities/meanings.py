"""What articles mean by common terms that vocabularies lack or give to another concept. It is model-labelled."""

import csv
from functools import cache
from pathlib import Path

from majr_annotate.entities.usage import usage_key

_TABLE = Path(__file__).with_name("meanings.tsv")


@cache
def meaning_rows() -> list[tuple[str, str, list[str]]]:
    """Return each row: "gene" and a human gene's symbol, or "mesh" and a record's name, and then the terms."""
    with _TABLE.open(encoding="utf-8", newline="") as file:
        return [(row["source"], row["name"], row["terms"].split("; ")) for row in csv.DictReader(file, delimiter="\t")]


@cache
def meanings(source: str) -> dict[str, str]:
    """Return the names from one source, each under the `usage_key` of its terms."""
    return {usage_key(term): name for one, name, terms in meaning_rows() if one == source for term in terms}
