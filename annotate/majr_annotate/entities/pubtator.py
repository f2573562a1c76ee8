"""Writes an article with its mentions, variants and relations as PubTator."""

import re
from collections.abc import Sequence

from majr_annotate.entities.usage import starter_usage
from majr_catalog.record.annotation import Kind, Mention, Relation
from majr_catalog.record.article import Article
from majr_catalog.variants.names import NamedVariant

TYPES = {
    Kind.GENE: "Gene",
    Kind.PROTEIN: "Protein",
    Kind.COMPOUND: "Chemical",
    Kind.ORGANISM: "Species",
    Kind.DISEASE: "Disease",
}
# The database that PubTator's readers take each type's identifiers to be from. "" is MeSH.
_DATABASES = {Kind.GENE: "NCBIGene", Kind.ORGANISM: "NCBITaxon", Kind.COMPOUND: "", Kind.DISEASE: ""}


def as_pubtator(
    article: Article,
    mentions: Sequence[Mention],
    number: int,
    variants: Sequence[NamedVariant] = (),
    relations: Sequence[Relation] = (),
) -> str:
    """Return one record, with the empty line that ends it. `number` names an article that has no identifier."""
    name = re.sub(r"[|\t]", "_", article.pmid or article.source_id or article.doi or f"record-{number}")
    # The format has no line for a body, so it follows the abstract.
    text = article.full_text
    lines = [f"{name}|t|{article.title}", f"{name}|a|{text[len(article.title) + 1 :]}"]
    marks = [(one.start, one.end, _type(one), _identifier(one)) for one in mentions]
    marks += [(one.start, one.end, "Variant", one.name) for one in variants]
    marks.sort(key=lambda mark: mark[0])
    lines += [f"{name}\t{start}\t{end}\t{text[start:end]}\t{kind}\t{value}" for start, end, kind, value in marks]
    for one in relations:
        subject, target = (_identifier(end).rpartition("\t")[2] for end in (one.subject, one.object))
        lines.append(f"{name}\t{one.predicate}\t{subject}\t{target}\t{one.chance:.3f}")
    return "\n".join(lines) + "\n\n"


def _type(mention: Mention) -> str:
    """Return a mention's type. PubTator's chemicals are substances, and only a few classes of drugs, as estrogens."""
    return "ChemicalClass" if mention.id in starter_usage().drug_classes else TYPES[mention.kind]


def _identifier(mention: Mention) -> str:
    """Return the id's columns. Another database's goes in a seventh, or MGI:98834 would be read as NCBI's 98834."""
    database, _, number = starter_usage().in_ncbi.get(mention.id, mention.id).rpartition(":")
    if database != _DATABASES.get(mention.kind, database):
        return f"-\t{mention.id if database else f'MESH:{number}'}"
    if not database:
        return f"MESH:{number}"
    return mention.id if mention.kind == Kind.PROTEIN else number


def corpus_id(mention: Mention) -> str:
    """Return the id with no prefix, as a corpus would mark the entity, or "" if the corpora have no such ids."""
    first = _identifier(mention).partition("\t")[0]
    return "" if first == "-" or _type(mention) in ("Protein", "ChemicalClass") else first.rpartition(":")[2]
