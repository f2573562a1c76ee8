"""The annotations in a PubTator corpus, such as BC5CDR or BioRED: what the linker learns from and is scored on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from majr_annotate.entities.examples import Example
from majr_annotate.entities.pubtator import TYPES
from majr_catalog.decoding import open_text
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_catalog.record.annotation import Kind, Mention
from majr_ingest.readers.formats import read_articles
from majr_ingest.readers.records import Rejection

_KINDS = {
    **{name: kind for kind, name in TYPES.items()},
    "GeneOrGeneProduct": Kind.GENE,
    "ChemicalEntity": Kind.COMPOUND,
    "OrganismTaxon": Kind.ORGANISM,
    "DiseaseOrPhenotypicFeature": Kind.DISEASE,
}
_PREFIXES = {Kind.GENE: "NCBIGene:", Kind.ORGANISM: "NCBITaxon:"}


def read_corpus(path: Path) -> list[Example]:
    def refuse(rejection: Rejection) -> None:
        raise InputError(str(rejection))

    articles = list(read_articles([path], refuse))
    with open_unpacked(path, str(path)) as file:
        mentions = read_annotations(open_text(file, errors="replace"))
    kinds = frozenset(mention.kind for found in mentions.values() for mention in found)
    return [Example(article, tuple(mentions[article.source_id]), kinds) for article in articles]


def read_annotations(lines: Iterable[str]) -> defaultdict[str, list[Mention]]:
    """Return the mentions that have an identifier, under their article's."""
    mentions = defaultdict(list)
    for line in lines:
        cells = line.rstrip("\n").split("\t")
        if len(cells) >= 6 and cells[1].isdecimal() and cells[2].isdecimal() and (kind := _KINDS.get(cells[4])):
            for part in re.split("[|,;]", cells[5]):
                if (number := part.strip().rpartition(":")[2]) not in ("", "-", "-1"):
                    concept = _PREFIXES.get(kind, "") + number
                    mentions[cells[0]].append(Mention(int(cells[1]), int(cells[2]), kind, concept))
    return mentions
