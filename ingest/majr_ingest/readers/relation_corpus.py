"""The relations in a PubTator corpus, such as BC5CDR, BioRED or DrugProt."""

from collections import defaultdict
from pathlib import Path

from majr_annotate.relations.training.corpora import MarkedArticle, bare
from majr_catalog.decoding import open_text
from majr_catalog.errors import InputError
from majr_catalog.home.files import open_unpacked
from majr_ingest.readers.pubtator_corpus import read_corpus


def read_relation_corpus(path: Path) -> list[MarkedArticle]:
    """Return each article with its mentions and relations. A relation's line has an article, a type and two ids."""
    relations = defaultdict(list)
    with open_unpacked(path, str(path)) as file:
        for line in open_text(file, errors="replace"):
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) >= 4 and "|" not in cells[0] and not cells[1].isdecimal():
                relations[cells[0]].append((cells[1], bare(cells[2]), bare(cells[3])))
    if not relations:
        raise InputError(f"{path} marks no relations. Each needs a line with the article, the type and two ids.")
    only_causes = all(name == "CID" for own in relations.values() for name, _, _ in own)
    return [
        MarkedArticle(one.article, one.mentions, tuple(relations[one.article.source_id]), only_causes)
        for one in read_corpus(path)
    ]
